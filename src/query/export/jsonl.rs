//! JSON lines, the one format that has the guesses too.

use std::io::Write;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::write_each;
use crate::base::error::{Error, Result};
use crate::facts::id_of;
use crate::graph::{File, Graph, Joined};
use crate::link::{Confidence, EdgeKind, Sent};
use crate::query::Symbol;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Record<'g> {
    Symbol(Symbol),
    Edge {
        kind: EdgeKind,
        from: String,
        to: Option<String>,
        path: &'g str,
        line: u32,
        column: u32,
        name: &'g str,
        confidence: Confidence,
    },
}

pub fn write(graph: &Graph, out: &mut impl Write) -> Result<()> {
    // Everything is read first, so that damage to the store shows before anything is written.
    let files = graph.all_files()?;
    let links = files.par_iter().map(|&file| Ok((file, &graph.links(file)?.links)));
    let implementations = graph.all_implementations(links.collect::<Result<Vec<_>>>()?)?;
    let mut joined = graph.all_joined()?;
    // A guess has no target, so a site needs only one.
    let guess = |it: &Joined<'_>| {
        (it.edge.confidence == Confidence::Guess).then_some((it.edge.line, it.sent.column))
    };
    joined.dedup_by(|a, b| a.from == b.from && guess(a).is_some() && guess(a) == guess(b));
    let guessable: FxHashSet<&str> = files
        .iter()
        .flat_map(|file| file.symbols())
        .filter(|symbol| symbol.may_be_guessed())
        .map(|symbol| symbol.name())
        .collect();

    write_each(out, &files, |file| {
        Ok(encode(file.symbols().map(|symbol| Record::Symbol(symbol.into()))))
    })?;
    write_each(out, &files, |file| Ok(encode(edges(graph, file, &guessable)?)))?;
    let implicit = implementations.into_iter().map(|(kind, from, to)| {
        let (line, column) = (from.outline().line, from.outline().column);
        Record::Edge {
            kind,
            from: from.id(),
            to: Some(to.id()),
            path: from.path(),
            line,
            column,
            name: from.name(),
            confidence: Confidence::Inferred,
        }
    });
    let joined =
        joined.into_iter().map(|Joined { from, edge, sent: &Sent { column, .. } }| Record::Edge {
            kind: edge.kind,
            from: from.id(),
            to: (edge.confidence != Confidence::Guess).then(|| edge.other.id()),
            path: edge.path,
            line: edge.line,
            column,
            name: edge.name,
            confidence: edge.confidence,
        });
    out.write_all(&encode(implicit.chain(joined))).map_err(Error::from_output)
}

/// A guess is listed only if some symbol has its name.
fn edges<'g>(
    graph: &'g Graph,
    file: &'g File,
    guessable: &FxHashSet<&str>,
) -> Result<impl Iterator<Item = Record<'g>>> {
    let index = graph.links(file)?;
    let id = |end| {
        let (path, key) = index.place(end, &file.path);
        id_of(path, key)
    };
    Ok(index.links.edges.iter().filter_map(move |link| {
        let name = index.links.names.get(link.name);
        let confidence = link
            .outcome
            .confidence()
            .filter(|&confidence| confidence != Confidence::Guess || guessable.contains(name))?;
        let to = link.outcome.is_resolved().then(|| id(link.to));
        Some(Record::Edge {
            kind: link.kind,
            from: id(link.from),
            to,
            path: &file.path,
            line: link.line,
            column: link.column,
            name,
            confidence,
        })
    }))
}

fn encode<'g>(records: impl Iterator<Item = Record<'g>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for record in records {
        // Plain data cannot fail to be written into memory.
        let _ = serde_json::to_writer(&mut bytes, &record);
        bytes.push(b'\n');
    }
    bytes
}
