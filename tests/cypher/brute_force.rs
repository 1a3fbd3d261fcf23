//! Random patterns on random graphs, against a matcher that tries every edge at every step.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use fastrand::Rng;
use serde_json::{Value, json};

use super::ask;
use crate::support::{Repo, export};

const GRAPHS: u64 = 40;
const QUERIES: usize = 120;
const NODES: usize = 5;
const VARIABLES: [&str; 4] = ["a", "b", "c", "d"];

struct Edge {
    from: usize,
    to: usize,
    is_call: bool,
    line: u64,
}

struct Hop {
    left: usize,
    right: usize,
    /// 1 along, -1 against, 0 either.
    direction: i8,
    is_call: Option<bool>,
    length: Option<(usize, Option<usize>)>,
    has_even_lines: bool,
}

/// Hops between variables, some of which are pinned to a node.
struct Pattern {
    hops: Vec<Hop>,
    pinned: [Option<usize>; 4],
}

/// The node of each variable, and the edges of each hop.
type Found = ([Option<usize>; 4], Vec<Vec<usize>>);

#[test]
fn random_patterns_agree_with_brute_force() {
    let (repo, mut matched) = (Repo::new(), 0);
    let project = repo.project("store");
    for seed in 0..GRAPHS {
        let mut random = Rng::with_seed(seed);
        repo.commit(&[("g.py", &program(&mut random))]);
        let edges = edges_in(&export(&project, Some("HEAD")));
        for _ in 0..QUERIES {
            let (query, mut expected) = question(&mut random, &edges);
            let mut rows: Vec<_> =
                ask(&project, &query).rows.into_iter().map(Value::from).collect();
            rows.sort_by_key(Value::to_string);
            expected.sort_by_key(Value::to_string);
            assert_eq!(rows, expected, "graph {seed}: {query}");
            matched += usize::from(rows.len() > 1);
        }
    }
    assert!(matched > GRAPHS as usize * QUERIES / 4, "only {matched} queries had several rows");
}

/// With loops, parallel edges and two kinds of edge.
fn program(random: &mut Rng) -> String {
    let mut bodies = vec![String::new(); NODES];
    for _ in 0..random.usize(3..=7) {
        let (from, to) = (random.usize(..NODES), random.usize(..NODES));
        let line = if random.u8(..4) > 0 {
            format!("    f{to}()\n")
        } else {
            format!("    print(f{to})\n")
        };
        bodies[from] += &line.repeat(1 + usize::from(random.u8(..7) == 0));
    }
    bodies
        .iter()
        .enumerate()
        .map(|(node, body)| format!("def f{node}():\n{body}    pass\n"))
        .collect()
}

fn edges_in(export: &str) -> Vec<Edge> {
    let records = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let node = |id: &Value| id.as_str().unwrap()["g.py#f".len()..][..1].parse().unwrap();
    let edge = |it: Value| Edge {
        from: node(&it["from"]),
        to: node(&it["to"]),
        is_call: it["kind"] == "calls",
        line: it["line"].as_u64().unwrap(),
    };
    records.filter(|record| record["type"] == "edge").map(edge).collect()
}

fn question(random: &mut Rng, edges: &[Edge]) -> (String, Vec<Value>) {
    let pattern = Pattern::random(random);
    let (text, found) = (pattern.text(), pattern.matches(edges));
    let name = |node: usize| format!("f{node}");
    let mentioned =
        |place: &usize| pattern.hops.iter().any(|hop| [hop.left, hop.right].contains(place));
    let shown: Vec<usize> = (0..4).filter(mentioned).filter(|_| random.bool()).collect();
    let columns: String =
        shown.iter().map(|&place| format!("{}.name, ", VARIABLES[place])).collect();
    let key =
        |row: &Found| Vec::from_iter(shown.iter().map(|&place| json!(name(row.0[place].unwrap()))));
    let rows = |last: &dyn Fn(&Found) -> Value| {
        Vec::from_iter(found.iter().map(|row| Value::from([key(row), vec![last(row)]].concat())))
    };
    let lines = |taken: &[usize]| Value::from_iter(taken.iter().map(|&edge| edges[edge].line));
    let starts_at = |node| found.iter().filter(|row| row.0[0] == Some(node)).count();
    let for_each = |value: &dyn Fn(usize) -> Value| {
        (0..NODES).map(|it| json!([name(it), value(it)])).collect()
    };
    let first = &pattern.hops[0];
    match random.u8(..9) {
        0 => (format!("MATCH {text} RETURN {columns}0"), rows(&|_| json!(0))),
        1 => {
            let distinct: BTreeSet<_> = rows(&|_| json!(0)).iter().map(Value::to_string).collect();
            let distinct = distinct.iter().map(|row| serde_json::from_str(row).unwrap()).collect();
            (format!("MATCH {text} RETURN DISTINCT {columns}0"), distinct)
        }
        2 => {
            let mut counts =
                BTreeMap::from_iter(shown.is_empty().then(|| (String::new(), (Vec::new(), 0))));
            for row in &found {
                counts
                    .entry(key(row).iter().map(Value::to_string).collect())
                    .or_insert((key(row), 0))
                    .1 += 1;
            }
            let counts =
                counts.into_values().map(|(key, count)| [key, vec![json!(count)]].concat().into());
            (format!("MATCH {text} RETURN {columns}count(*)"), counts.collect())
        }
        3 => {
            let hop = random.usize(..pattern.hops.len());
            let list = if pattern.hops[hop].length.is_some() {
                format!("r{hop}")
            } else {
                format!("[r{hop}]")
            };
            (
                format!("MATCH {text} RETURN {columns}[r IN {list} | r.line]"),
                rows(&|row| lines(&row.1[hop])),
            )
        }
        4 => (
            format!("MATCH (a:Function) RETURN a.name, EXISTS {{ MATCH {text} }}"),
            for_each(&|node| json!(starts_at(node) > 0)),
        ),
        5 => (
            format!("MATCH (a:Function) OPTIONAL MATCH {text} RETURN a.name, count(*)"),
            for_each(&|node| json!(starts_at(node).max(1))),
        ),
        6 => (format!("MATCH {text} WITH 0 AS x SKIP 1 LIMIT 5 RETURN count(*)"), {
            vec![json!([found.len().saturating_sub(1).min(5)])]
        }),
        _ if pattern.hops.len() > 1 || first.length.is_none_or(|(min, _)| min > 1) => {
            (format!("MATCH {text} RETURN count(DISTINCT a)"), {
                vec![json!([(0..NODES).filter(|&node| starts_at(node) > 0).count()])]
            })
        }
        choice => {
            // Without a direction there is no shortest way back to the start.
            let is_path = |row: &&Found| {
                first.direction != 0 || row.0[0] != row.0[first.right] || row.1[0].is_empty()
            };
            let is_shortest = |row: &&Found| {
                found.iter().all(|it| it.0 != row.0 || it.1[0].len() >= row.1[0].len())
            };
            let mut shortest: Vec<_> = found.iter().filter(is_path).filter(is_shortest).collect();
            let (selector, value) = if choice == 7 {
                shortest.sort();
                shortest.dedup_by_key(|row| row.0);
                ("ANY", "length(p)")
            } else {
                ("ALL", "[r IN relationships(p) | r.line]")
            };
            let last =
                |row: &Found| if choice == 7 { json!(row.1[0].len()) } else { lines(&row.1[0]) };
            let rows = shortest.iter().map(|row| [key(row), vec![last(row)]].concat().into());
            (
                format!("MATCH p = {selector} SHORTEST {text} RETURN {columns}{value}"),
                rows.collect(),
            )
        }
    }
}

impl Pattern {
    fn random(random: &mut Rng) -> Self {
        let (mut hops, mut last) = (Vec::<Hop>::new(), 0);
        let shared = (random.i8(-1..=1), random.choice([None, Some(true)]).unwrap());
        for place in 0..random.choice([1, 1, 2, 3]).unwrap() {
            let left = if random.u8(..6) == 0 { random.usize(..=place) } else { last };
            last = if random.u8(..6) == 0 { random.usize(..=place) } else { place + 1 };
            let own = (random.i8(-1..=1), random.choice([None, Some(true), Some(false)]).unwrap());
            let (direction, is_call) = if random.u8(..3) > 0 { shared } else { own };
            let min = random.choice([0, 1, 1, 2, 3]).unwrap();
            // Several unbounded hops have too many matches to list.
            let max =
                (place > 0 || direction == 0 || random.bool()).then(|| min + random.usize(..3));
            let length = (random.usize(..3) > place.min(1)).then_some((min, max));
            hops.push(Hop {
                left,
                right: last,
                direction,
                is_call,
                length,
                has_even_lines: random.u8(..8) == 0,
            });
        }
        Self {
            hops,
            pinned: [(); 4].map(|()| (random.u8(..6) == 0).then(|| random.usize(..NODES))),
        }
    }

    fn text(&self) -> String {
        let (mut text, mut previous) = (String::new(), None);
        let node = |place: usize| {
            let pin =
                self.pinned[place].map(|node| format!(" {{name: 'f{node}'}}")).unwrap_or_default();
            // With no edge at all, the file would match too.
            let may_stay = self.hops.iter().any(|hop| matches!(hop.length, Some((0, _))));
            format!("({}{}{pin})", VARIABLES[place], if may_stay { ":Function" } else { "" })
        };
        for (place, hop) in self.hops.iter().enumerate() {
            if previous != Some(hop.left) {
                write!(text, "{}{}", if place > 0 { ", " } else { "" }, node(hop.left)).unwrap();
            }
            let kind =
                hop.is_call.map_or("", |is_call| if is_call { ":CALLS" } else { ":REFERENCES" });
            let length = hop.length.map(|(min, max)| {
                format!("*{min}..{}", max.map(|it| it.to_string()).unwrap_or_default())
            });
            let test = if hop.has_even_lines {
                format!(" WHERE r{place}.line % 2 = 0")
            } else {
                String::new()
            };
            let (tail, head) = [("<-", "-"), ("-", "-"), ("-", "->")][(hop.direction + 1) as usize];
            write!(
                text,
                "{tail}[r{place}{kind}{}{test}]{head}{}",
                length.unwrap_or_default(),
                node(hop.right)
            )
            .unwrap();
            previous = Some(hop.right);
        }
        text
    }

    fn matches(&self, edges: &[Edge]) -> Vec<Found> {
        let mut rows: Vec<Found> = vec![([None; 4], Vec::new())];
        for hop in &self.hops {
            let bind = |mut row: Found, place: usize, node| {
                let fits =
                    [row.0[place], self.pinned[place]].iter().flatten().all(|&it| it == node);
                row.0[place] = Some(node);
                fits.then_some(row)
            };
            let (min, max) = hop.length.unwrap_or((1, Some(1)));
            let mut pending = Vec::new();
            for (row, node) in
                rows.drain(..).flat_map(|row| (0..NODES).map(move |node| (row.clone(), node)))
            {
                pending.extend(bind(row, hop.left, node).map(|row| (row, node, Vec::new())));
            }
            while let Some((row, node, taken)) = pending.pop() {
                for (number, edge) in edges.iter().enumerate().filter(|_| Some(taken.len()) != max)
                {
                    let along = (hop.direction >= 0 && edge.from == node).then_some(edge.to);
                    let against = (hop.direction <= 0 && edge.to == node).then_some(edge.from);
                    if let Some(next) = along.or(against)
                        && hop.is_call.is_none_or(|is_call| is_call == edge.is_call)
                        && (!hop.has_even_lines || edge.line % 2 == 0)
                        && !row.1.iter().flatten().chain(&taken).any(|&used| used == number)
                    {
                        pending.push((row.clone(), next, [&taken[..], &[number]].concat()));
                    }
                }
                if let Some(mut row) = bind(row, hop.right, node).filter(|_| taken.len() >= min) {
                    row.1.push(taken);
                    rows.push(row);
                }
            }
        }
        rows
    }
}
