//! Attributes that a template still gives to a component which has stopped naming them.

use super::{Fault, Verdict};
use crate::base::error::Result;
use crate::extract::pascal_case;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Edges, SymbolRef};
use crate::link::EdgeKind;
use crate::query::answers::Breakage;
use crate::query::diff::changes::Differences;
use crate::query::diff::texts::words;

/// Any element takes these.
const COMMON: [&str; 8] = ["class", "style", "id", "key", "ref", "slot", "role", "click"];
/// What stands before the name of an attribute that is bound, or of an event.
const BINDERS: [char; 4] = [':', '@', '[', '('];
const MAX_TAG_LINES: u32 = 40;

pub fn unknown_attributes<'g>(differences: &Differences<'g>) -> Result<Vec<Fault<'g>>> {
    let (graph, mut faults) = (differences.new, Vec::new());
    let edited = differences.pairing.files.iter().filter_map(|&(old, new)| old.zip(new));
    for (old, new) in edited.filter(|(old, new)| old.blob != new.blob) {
        let mut edges = Vec::new();
        for component in
            new.symbols().filter(|it| matches!(it.kind(), SymbolKind::File | SymbolKind::Class))
        {
            // Only a class that a decorator registers has a tag.
            if component.is_file() || component.has(DeclFlags::DECORATED) {
                let calls =
                    graph.incoming_where(component, |kind| kind == EdgeKind::Calls)?.into_iter();
                edges.extend(calls.map(|edge| (component, edge)));
            }
        }
        if edges.is_empty() {
            continue;
        }
        let (before, after) = (differences.old.facts(old)?, graph.facts(new)?);
        for (component, edge) in edges {
            let (owner, text) = (edge.other, differences.texts.of(edge.other.file)?);
            let source = text.lines(edge.line, edge.line + MAX_TAG_LINES);
            let Some(start) =
                source.lines().next().and_then(|line| line.find(&format!("<{}", edge.name)))
            else {
                continue;
            };
            for (offset, name) in attributes(source, start) {
                let own = in_camel_case(name);
                let is_lost = before.names.find(&own).is_some() && after.names.find(&own).is_none();
                if is_lost
                    && !COMMON.contains(&name)
                    && !words(&differences.texts.of(new)?.source).any(|it| it == own)
                {
                    let line = edge.line + source[..offset].matches('\n').count() as u32;
                    let column =
                        (offset - source[..offset].rfind('\n').map_or(0, |it| it + 1)) as u32 + 1;
                    faults.push(fault(
                        owner,
                        (line, column),
                        name,
                        component,
                        differences.predecessor(component)?,
                    ));
                }
            }
        }
    }
    Ok(faults)
}

fn fault<'g>(
    owner: SymbolRef<'g>,
    (line, column): (u32, u32),
    name: &str,
    component: SymbolRef,
    target: Option<SymbolRef<'g>>,
) -> Fault<'g> {
    let reason = format!("is no longer declared by {}", component.name());
    let verdict = Verdict::Suspected("it may be passed on to an element");
    Fault {
        owner,
        line,
        column,
        name: name.to_owned(),
        kind: Breakage::Arguments,
        target,
        reason,
        verdict,
    }
}

/// The names in the tag that opens at `start`, each with its offset.
fn attributes(source: &str, start: usize) -> Vec<(usize, &str)> {
    let (mut found, mut closers, mut previous) = (Vec::new(), Vec::new(), '<');
    let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    for (offset, letter) in source[start..].char_indices().map(|(at, letter)| (start + at, letter))
    {
        match letter {
            _ if closers.last() == Some(&letter) => _ = closers.pop(),
            '{' if closers.last().is_none_or(|it| *it == '}') => closers.push('}'),
            _ if !closers.is_empty() => {}
            '"' | '\'' => closers.push(letter),
            '>' => break,
            _ if letter.is_alphabetic()
                && (previous.is_whitespace() || BINDERS.contains(&previous)) =>
            {
                found.extend(
                    source[offset..].split(|it| !is_in_name(it)).next().map(|name| (offset, name)),
                );
            }
            _ => {}
        }
        previous = letter;
    }
    found
}

fn in_camel_case(name: &str) -> String {
    match name.split_once('-') {
        Some((first, rest)) => format!("{first}{}", pascal_case(rest)),
        None => name.to_owned(),
    }
}
