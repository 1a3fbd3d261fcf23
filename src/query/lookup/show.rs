//! `show`: a symbol's text, which is read from git rather than kept in the store.

use std::ops::{Range, RangeInclusive};

use serde::Serialize;

use super::find::MAX_ANSWERED;
use super::reach::too_many;
use crate::base::error::Result;
use crate::graph::{Graph, SymbolRef};
use crate::query::answers::SourceRange;
use crate::query::{Answer, Symbol};

const MAX_SIGNATURE: usize = 240;

/// The definitions of the symbols that a question names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Definitions {
    /// The symbols that the question names. If there are very many, none is shown.
    pub symbols: Vec<Symbol>,
    /// One for each of them.
    pub results: Vec<Definition>,
}

/// A symbol with its text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// The symbol.
    pub symbol: Symbol,
    /// Its declaration without the body, on one line.
    pub signature: String,
    /// Its doc comment or docstring, without the comment marks.
    pub doc: String,
    /// The line on which `source` starts, which is that of the first overload or decorator.
    pub first_line: u32,
    /// The whole lines that it stands on.
    pub source: String,
    /// Its declarations that stand apart from those lines, such as a second assignment.
    pub other_sources: Vec<SourceRange>,
    /// The symbols directly inside it, and a type's methods wherever they are declared.
    pub members: Vec<Symbol>,
}

pub fn show(graph: &Graph, spec: &str) -> Result<Answer<Definitions>> {
    let found = graph.find(spec)?;
    let answered = if found.len() > MAX_ANSWERED { &[][..] } else { &found };
    let results =
        answered.iter().map(|&symbol| definition(graph, symbol)).collect::<Result<_>>()?;
    let body =
        Definitions { symbols: found.iter().map(|&symbol| symbol.into()).collect(), results };
    Ok(Answer::of(graph, body)
        .omitting(found.len() - answered.len(), || too_many(spec, found.len())))
}

pub fn definition(graph: &Graph, symbol: SymbolRef) -> Result<Definition> {
    let text = graph.source(symbol.file)?;
    let lines: Vec<_> = text.lines().collect();
    let line = |number: u32| lines.get((number as usize).saturating_sub(1)).copied();
    let range = |run: RangeInclusive<u32>| SourceRange {
        line: *run.start(),
        end_line: *run.end(),
        text: run.map_while(line).collect::<Vec<_>>().join("\n"),
    };
    let mut runs = declared_runs(symbol, &text, |number| line(number).unwrap_or_default());
    let main = runs.iter().position(|run| run.contains(&symbol.outline().line));
    let main = range(runs.remove(main.unwrap_or_default()));
    Ok(Definition {
        symbol: symbol.into(),
        signature: signature_text(symbol, &text),
        doc: documentation(symbol, &text),
        first_line: main.line,
        source: main.text,
        other_sources: runs.into_iter().map(range).collect(),
        members: symbol
            .children()
            .chain(graph.detached_members(symbol)?)
            .map(Symbol::from)
            .collect(),
    })
}

/// The lines of all of a symbol's declarations, in order. Those that have only blank lines or its
/// doc between them are one run.
pub fn declared_runs<'t>(
    symbol: SymbolRef,
    source: &str,
    line: impl Fn(u32) -> &'t str,
) -> Vec<RangeInclusive<u32>> {
    let doc = slice(source, &symbol.outline().doc);
    let is_filler = |number| doc.contains(line(number).trim());
    let mut declarations: Vec<_> = symbol.outline().declarations().collect();
    declarations.sort_by_key(|lines| *lines.start());
    declarations.dedup_by(|next, run| {
        let is_joined = (run.end() + 1..*next.start()).all(is_filler);
        if is_joined {
            *run = *run.start()..=*run.end().max(next.end());
        }
        is_joined
    });
    declarations
}

fn slice<'t>(text: &'t str, range: &Range<u32>) -> &'t str {
    text.get(range.start as usize..range.end as usize).unwrap_or("")
}

pub fn signature_text(symbol: SymbolRef, source: &str) -> String {
    // A decorator on a line of its own is no part of what a reader calls the signature.
    let lines = slice(source, &symbol.outline().signature)
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("//"));
    let from_name =
        lines.skip_while(|line| line.starts_with(['@', '#']) && !line.contains(symbol.name()));
    let joined = from_name
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
        .replace("( ", "(")
        .replace(", )", ")")
        .replace(" )", ")");
    let signature = joined.trim_end_matches("=>").trim_end_matches([' ', '=', ':', ';', '{']);
    match signature.char_indices().nth(MAX_SIGNATURE) {
        Some((end, _)) => format!("{}…", &signature[..end]),
        None => signature.to_owned(),
    }
}

pub fn documentation(symbol: SymbolRef, source: &str) -> String {
    let comment = slice(source, &symbol.outline().doc);
    let string = comment.trim_start_matches(['r', 'R', 'u']);
    let is_string = string.starts_with(['"', '\'']);
    let inner = if is_string {
        string.trim_matches(['"', '\''])
    } else {
        comment.trim_end().trim_end_matches("*/")
    };
    let lines = inner.lines().map(|line| {
        if is_string {
            line.trim()
        } else {
            line.trim_start().trim_start_matches(['/', '*', '#', '!']).trim()
        }
    });
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}
