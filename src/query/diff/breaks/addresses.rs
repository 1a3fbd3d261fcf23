//! The path of a route which is gone, spelt out on its way to a request that is not followed.

use super::{Fault, Verdict};
use crate::base::error::Result;
use crate::base::role::Role;
use crate::facts::SymbolKind;
use crate::graph::{File, SymbolRef};
use crate::link::{Key, Outcome};
use crate::query::answers::Breakage;
use crate::query::diff::changes::{Differences, SymbolChange};

/// Its owner, line and column.
type Spelling<'g> = (SymbolRef<'g>, u32, u32);

pub fn still_spelt<'g>(differences: &Differences<'g>) -> Result<Vec<Fault<'g>>> {
    let (graph, mut faults) = (differences.new, Vec::new());
    let is_route = |it: &SymbolRef| it.kind() == SymbolKind::Route;
    let path_of = |route: SymbolRef<'g>| route.name().split_once(' ').map_or("", |it| it.1);
    let routes = |side: fn(&SymbolChange<'g>) -> Option<SymbolRef<'g>>| {
        differences.changes.iter().filter_map(side).filter(is_route)
    };
    let mut gone = Vec::new();
    for route in routes(|change| change.old) {
        let path = path_of(route);
        // A short one may be any path, and examples repeat each other's.
        let is_particular = path.trim_matches('/').contains('/') && route.role() == Role::Product;
        let beside = graph.file(route.path())?.into_iter().flat_map(File::symbols).filter(is_route);
        let mut served = routes(|change| change.new).chain(beside);
        gone.extend((is_particular && !served.any(|it| path_of(it) == path)).then_some(route));
    }
    let mut templates = if gone.is_empty() { Vec::new() } else { graph.all_files()? };
    templates.retain(|file| file.language.is_template() && file.links_hash.is_some());
    for route in gone {
        let path = path_of(route);
        let mut spellings = in_strings(differences, path)?;
        spellings.extend(in_attributes(differences, &templates, path)?);
        for (owner, line, column) in spellings {
            let is_followed =
                graph.links(owner.file)?.links.channels.sent.iter().any(|sent| sent.line == line);
            let is_own = owner.file.symbols().any(|it| is_route(&it) && it.outline().line == line);
            if !is_own
                && !is_followed
                && !owner.is_test_code()
                && differences.had_line(owner, line, None)?
            {
                faults.push(Fault {
                    owner,
                    line,
                    column,
                    name: path.to_owned(),
                    kind: Breakage::Route,
                    target: Some(route),
                    reason: format!("its route {} is gone", route.name()),
                    verdict: Verdict::Suspected("the string may mean something else"),
                });
            }
        }
    }
    Ok(faults)
}

fn in_strings<'g>(differences: &Differences<'g>, path: &str) -> Result<Vec<Spelling<'g>>> {
    let (graph, mut found) = (differences.new, Vec::new());
    for file in Key::texts(path).last().map_or(Ok(Vec::new()), |key| graph.readers(key))? {
        let links = &graph.links(file)?.links;
        let texts = links.edges.iter().filter(|it| it.outcome == Outcome::Text);
        for link in texts.filter(|it| links.names.get(it.name) == path) {
            found.extend(graph.symbol_at(file, link.from)?.map(|it| (it, link.line, link.column)));
        }
    }
    Ok(found)
}

/// The markup of a template is not in the graph, so its text is searched.
fn in_attributes<'g>(
    differences: &Differences<'g>,
    templates: &[&'g File],
    path: &str,
) -> Result<Vec<Spelling<'g>>> {
    let mut found = Vec::new();
    for &file in templates {
        for (number, line) in (1..).zip(differences.texts.of(file)?.source.lines()) {
            let is_value = |&(at, _): &(usize, &str)| {
                line[..at].strip_suffix(['"', '\'']).is_some_and(|it| it.ends_with('='))
                    && line[at + path.len()..].starts_with(['"', '\'', '?', '#'])
            };
            let start = line.match_indices(path).find(is_value);
            found.extend(start.map(|(at, _)| (file.root(), number, at as u32)));
        }
    }
    Ok(found)
}
