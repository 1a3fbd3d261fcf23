//! Shares the budget among the best symbols.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use rayon::prelude::*;

use super::answers::{Exploration, ExploredEdge, ExploredFile, SourceRange};
use super::excerpt::{Excerpt, Source};
use super::neighbourhood::Neighbourhood;
use super::ranking::FILES_SHOWN;
use crate::query::graph::File;
use crate::query::search::{LineScores, Scores};
use crate::query::{Answer, Graph};

/// A symbol with less than this share of the best score is no part of the answer.
const RELEVANT: f32 = 0.1;
/// What the best two symbols of a file add to the score of its text.
const BEST_SYMBOL: f32 = 0.5;
const SECOND_SYMBOL: f32 = 0.25;
const SAME_FILE: f32 = 1.0;
/// A symbol is shown whole if it takes no more than this many times its share.
const STRETCH: f32 = 1.5;
const SHARE_POWER: f32 = 1.0;
const MIN_SHARE: usize = 300;
/// The characters around a line, a run of lines and a file in the text.
const LINE_COST: usize = 9;
const RANGE_COST: usize = 8;
const MAX_LINE: usize = 240;
/// The share of the room that is kept for the names that are left out.
const NAMES_SHARE: usize = 25;

pub struct Packer<'p> {
    graph: &'p Graph<'p>,
    near: &'p Neighbourhood<'p>,
    scores: RefCell<LineScores<'p>>,
    /// Best first.
    files: Vec<(&'p File, OnceCell<Source>)>,
    /// In the order in which they get room.
    items: Vec<Item>,
    /// How many of them the room is meant for.
    main: usize,
}

struct Item {
    node: usize,
    file: usize,
    excerpt: OnceCell<Excerpt>,
}

/// The lines that have been chosen so far.
struct Choice {
    lines: Vec<BTreeSet<u32>>,
    room: usize,
}

impl<'p> Packer<'p> {
    pub fn new(
        graph: &'p Graph<'p>,
        near: &'p Neighbourhood<'p>,
        scores: &'p Scores,
        order: &[usize],
        main: usize,
    ) -> Self {
        let mut files: Vec<(&File, f32, usize)> = Vec::new();
        let top = order.first().map_or(1.0, |&best| near.nodes[best].score);
        for node in order.iter().map(|&place| &near.nodes[place]) {
            let share = (node.score / top).sqrt();
            match files.iter_mut().find(|file| file.0.path == node.symbol.path()) {
                Some((_, score, count)) => {
                    *score += if *count == 1 { SECOND_SYMBOL * share } else { 0.0 };
                    *count += 1;
                }
                None => files.push((
                    node.symbol.file,
                    node.file + BEST_SYMBOL * share + if node.is_named { NAMED_FILE } else { 0.0 },
                    1,
                )),
            }
        }
        files.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut items: Vec<Item> = Vec::new();
        let mut counts = vec![0; files.len()];
        let mut urgency = Vec::new();
        for (rank, &node) in order.iter().enumerate() {
            let own = &near.nodes[node];
            let file = files.iter().position(|file| file.0.path == own.symbol.path()).unwrap_or(0);
            let leads = counts[file] == 0 && file < FILES_SHOWN.min(main / 4);
            let score = own.score * SAME_FILE.powi(counts[file]);
            counts[file] += 1;
            if leads || own.score >= RELEVANT * top {
                urgency.push((if leads { rank.min(main / 2) } else { rank }, score));
                items.push(Item { node, file, excerpt: OnceCell::new() });
            }
        }
        let mut items: Vec<_> = urgency.into_iter().zip(items).collect();
        items.sort_by_key(|((rank, _), _)| *rank);
        let items: Vec<Item> = items.into_iter().map(|(_, item)| item).collect();

        let is_main = |file| items.iter().take(main).any(|item| item.file == file);
        let wanted: Vec<_> =
            files.iter().enumerate().map(|(at, file)| (file.0, is_main(at))).collect();
        let read = |(file, is_main)| {
            let source = OnceCell::new();
            if is_main {
                source.get_or_init(|| read(graph, file));
            }
            (file, source)
        };
        let files = wanted.into_par_iter().map(read).collect();
        Self { graph, near, scores: RefCell::new(scores.of_lines()), files, items, main }
    }

    /// Adds source and names that take about `room` characters.
    pub fn fill(&self, mut answer: Answer<Exploration>, room: usize) -> Answer<Exploration> {
        let lines = vec![BTreeSet::new(); self.files.len()];
        let mut choice = Choice { lines, room: room - room / NAMES_SHARE };
        let weight = |item: &Item| self.near.nodes[item.node].score.powf(SHARE_POWER);
        let total: f32 = self.items.iter().take(self.main).map(weight).sum();
        let source_room = choice.room as f32;
        let (mut shown, mut left_out) = (Vec::new(), Vec::new());
        for item in &self.items {
            let share = ((source_room * weight(item) / total) as usize).max(MIN_SHARE);
            let is_named = self.near.nodes[item.node].is_named;
            let limit = (share as f32 * if is_named { 2.0 * STRETCH } else { STRETCH }) as usize;
            let has_room = choice.room >= MIN_SHARE.min(room / 4);
            let is_shown = has_room && self.show(item, share, limit, &mut choice);
            if is_shown { &mut shown } else { &mut left_out }.push(item);
        }
        for item in &shown {
            self.show(item, choice.room, choice.room, &mut choice);
        }

        let symbol = |item: &Item| self.near.nodes[item.node].symbol;
        let mut names_room = choice.room + room / NAMES_SHARE;
        let named = left_out.iter().map(|item| symbol(item)).take(self.main).take_while(|symbol| {
            let cost = symbol.path().len() + symbol.qualified_name().len() + 8;
            names_room.checked_sub(cost).inspect(|&rest| names_room = rest).is_some()
        });
        answer.body.left_out = named.map(Into::into).collect();
        answer.body.symbols = shown.iter().map(|item| symbol(item).into()).collect();
        answer.body.edges = self.edges(&shown);
        let files = choice.lines.iter().enumerate().filter(|(_, lines)| !lines.is_empty());
        answer.body.files = files.map(|(file, lines)| self.file(file, lines)).collect();
        let omitted = left_out.len();
        answer.omitting(omitted, || format!("{omitted} weaker matches did not fit the budget"))
    }

    /// Shows all of an item if that takes at most `limit`, or else about `share` of it.
    fn show(&self, item: &Item, share: usize, limit: usize, choice: &mut Choice) -> bool {
        let (node, source) = (&self.near.nodes[item.node], self.source(item.file));
        let excerpt = item
            .excerpt
            .get_or_init(|| Excerpt::new(self.near, node, source, &mut self.scores.borrow_mut()));
        let is_new = !choice.lines[item.file].contains(&node.symbol.outline().line);
        let label = if is_new { node.symbol.qualified_name().len() + 12 } else { 0 }
            + if choice.lines[item.file].is_empty() { node.symbol.path().len() + 2 } else { 0 };
        let Some(room) = choice.room.checked_sub(label).filter(|_| !excerpt.whole.is_empty())
        else {
            return false;
        };
        let lines = &mut choice.lines[item.file];
        let mut take = |wanted: &[u32], most: usize| {
            let new: BTreeSet<u32> =
                wanted.iter().copied().filter(|line| !lines.contains(line)).collect();
            let is_taken = |line: u32| new.contains(&line) || lines.contains(&line);
            let cost = |&line: &u32| {
                let starts = if is_taken(line - 1) { 0 } else { RANGE_COST };
                source.line(line).len().min(MAX_LINE) + LINE_COST + starts
            };
            let cost = Some(new.iter().map(cost).sum::<usize>()).filter(|&cost| cost <= most)?;
            lines.extend(new);
            Some(cost)
        };
        let spent = match take(&excerpt.whole, limit.min(room)) {
            Some(cost) => cost,
            None => {
                let Some(mut spent) = take(&excerpt.head, room) else { return false };
                for window in &excerpt.windows {
                    let most = if spent < share { room - spent } else { 0 };
                    let Some(cost) = take(window, most) else { break };
                    spent += cost;
                }
                spent
            }
        };
        choice.room = room - spent;
        true
    }

    fn source(&self, file: usize) -> &Source {
        let (file, source) = &self.files[file];
        source.get_or_init(|| read(self.graph, file))
    }

    fn file(&self, file: usize, lines: &BTreeSet<u32>) -> ExploredFile {
        let source = self.source(file);
        let is_blank = |line: u32| source.line(line).trim().is_empty();
        let text = |&line: &u32| match source.line(line) {
            text if text.len() <= MAX_LINE => text.to_owned(),
            text => format!("{}…", &text[..text.floor_char_boundary(MAX_LINE)]),
        };
        let lines = Vec::from_iter(lines.iter().copied());
        // A gap of one blank line is shorter than the mark for it.
        let runs = lines.chunk_by(|&a, &b| b == a + 1 || (b == a + 2 && is_blank(a + 1)));
        let ranges = runs.filter_map(|run| {
            let mut filled = run.iter().copied().filter(|&line| !is_blank(line));
            let line = filled.next()?;
            let end_line = filled.next_back().unwrap_or(line);
            let text: Vec<_> = (line..=end_line).map(|line| text(&line)).collect();
            Some(SourceRange { line, end_line, text: text.join("\n") })
        });
        ExploredFile { path: self.files[file].0.path.clone(), ranges: ranges.collect() }
    }

    fn edges(&self, shown: &[&Item]) -> Vec<ExploredEdge> {
        let mut edges = Vec::new();
        for from in shown.iter().map(|item| &self.near.nodes[item.node]) {
            let hops = from.hops.iter().filter(|hop| shown.iter().any(|item| item.node == hop.to));
            edges.extend(hops.map(|hop| ExploredEdge {
                kind: hop.kind,
                from: from.symbol.id(),
                to: self.near.nodes[hop.to].symbol.id(),
                line: hop.line,
                confidence: hop.confidence,
            }));
        }
        edges
    }
}

const NAMED_FILE: f32 = 0.5;

/// A file that cannot be read has no lines, so its symbols are among those that are left out.
fn read(graph: &Graph, file: &File) -> Source {
    Source::new(graph.source(file).unwrap_or_default())
}
