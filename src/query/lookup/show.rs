//! `show`: a symbol's text, which is read from git rather than kept in the store.

use std::ops::Range;

use serde::Serialize;

use super::find::MAX_ANSWERED;
use super::reach::too_many;
use crate::base::error::Result;
use crate::graph::{Graph, SymbolRef};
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
    /// The line on which `source` starts, which is that of the first decorator.
    pub first_line: u32,
    /// The whole lines that it stands on.
    pub source: String,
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
    let (text, lines) = (graph.source(symbol.file)?, symbol.outline().lines());
    let first_line = *lines.start();
    Ok(Definition {
        symbol: symbol.into(),
        signature: signature_text(symbol, &text),
        doc: documentation(symbol, &text),
        first_line,
        source: text
            .lines()
            .skip(first_line.saturating_sub(1) as usize)
            .take(lines.count())
            .collect::<Vec<_>>()
            .join("\n"),
        members: symbol
            .children()
            .chain(graph.detached_members(symbol)?)
            .map(Symbol::from)
            .collect(),
    })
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
