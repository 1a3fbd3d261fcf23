//! Tags that give a component what it has stopped naming, or lack what it has begun to require.

use super::{Fault, Verdict};
use crate::base::error::Result;
use crate::extract::pascal_case;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Edges, File, SymbolRef};
use crate::link::EdgeKind;
use crate::query::answers::Breakage;
use crate::query::diff::changes::Differences;
use crate::query::diff::texts::words;

/// Any element takes these.
const COMMON: [&str; 8] = ["class", "style", "id", "key", "ref", "slot", "role", "click"];
/// What stands before the name of an attribute that is bound, or of an event.
const BINDERS: [char; 4] = [':', '@', '[', '('];
/// How a prop says that it is required, where its type does not.
const REQUIREMENTS: [&str; 4] =
    ["required: true", "input.required", "model.required", "EditorRequired"];
/// These give a tag attributes that it does not name.
const SPREADS: [&str; 3] = ["v-bind=", "{...", "@attributes"];
const MAX_TAG_LINES: u32 = 40;

pub fn unfit_tags<'g>(differences: &Differences<'g>) -> Result<Vec<Fault<'g>>> {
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
        let required = newly_required(differences, new)?;
        for (component, edge) in edges {
            let (owner, text) = (edge.other, differences.texts.of(edge.other.file)?);
            let source = text.lines(edge.line, edge.line + MAX_TAG_LINES);
            let Some(start) =
                source.lines().next().and_then(|line| line.find(&format!("<{}", edge.name)))
            else {
                continue;
            };
            let (given, end) = attributes(source, start);
            let tag = &source[start..end];
            let is_given = |prop: &str| {
                given.iter().any(|it| in_camel_case(it.1) == prop)
                    || SPREADS.iter().any(|it| tag.contains(it))
                    || tag.contains(&format!("{{{prop}}}"))
                    || tag.contains("v-model") && ["value", "modelValue"].contains(&prop)
                    || prop == "children"
            };
            let target = differences.predecessor(component)?;
            let fault = |(line, column), name: &str, reason, doubt| Fault {
                owner,
                line,
                column,
                name: name.to_owned(),
                kind: Breakage::Arguments,
                target,
                reason,
                verdict: Verdict::Suspected(doubt),
            };
            if let Some(prop) = required.iter().find(|prop| !is_given(prop)) {
                let place = (edge.line, start as u32 + 2);
                faults.push(fault(
                    place,
                    edge.name,
                    format!("now needs {prop}"),
                    "it may be given a default",
                ));
            }
            for (offset, name) in given {
                let own = in_camel_case(name);
                let is_lost = before.names.find(&own).is_some() && after.names.find(&own).is_none();
                if is_lost && !COMMON.contains(&name) && !is_in_code(differences, new, &own)? {
                    let line = edge.line + source[..offset].matches('\n').count() as u32;
                    let column =
                        (offset - source[..offset].rfind('\n').map_or(0, |it| it + 1)) as u32 + 1;
                    let reason = format!("is no longer declared by {}", component.name());
                    faults.push(fault(
                        (line, column),
                        name,
                        reason,
                        "it may be passed on to an element",
                    ));
                }
            }
        }
    }
    Ok(faults)
}

fn is_in_code(differences: &Differences, file: &File, name: &str) -> Result<bool> {
    let lines = differences.texts.of(file)?.source.lines();
    let code = lines.filter(|line| !line.trim_start().starts_with(['/', '*']));
    Ok(code.flat_map(words).any(|word| word == name))
}

/// The props of a component's file that its users could leave out before.
fn newly_required<'g>(differences: &Differences<'g>, file: &'g File) -> Result<Vec<&'g str>> {
    let is_required = |prop: SymbolRef<'g>| -> Result<bool> {
        let (text, holder) = (differences.texts.of_symbol(prop)?, prop.parent());
        let is_typed_prop = file.language.behaviour.must_import_names()
            && (holder.is_file() || holder.name().to_lowercase().ends_with("props"));
        Ok(is_typed_prop && !prop.has(DeclFlags::DISPENSABLE)
            || REQUIREMENTS.iter().any(|it| text.contains(it)))
    };
    let mut names = Vec::new();
    for change in &differences.changes {
        let Some(prop) =
            change.new.filter(|it| it.path() == file.path && it.kind() == SymbolKind::Field)
        else {
            continue;
        };
        let was_required = change.old.map_or(Ok(false), is_required)?;
        let is_defaulted =
            differences.texts.of(file)?.source.contains(&format!(" {} =", prop.name()));
        names.extend((is_required(prop)? && !was_required && !is_defaulted).then_some(prop.name()));
    }
    Ok(names)
}

/// The names in the tag that opens at `start`, each with its offset, and where the tag ends.
fn attributes(source: &str, start: usize) -> (Vec<(usize, &str)>, usize) {
    let (mut found, mut closers, mut previous) = (Vec::new(), Vec::new(), '<');
    let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    for (offset, letter) in source[start..].char_indices().map(|(at, letter)| (start + at, letter))
    {
        match letter {
            _ if closers.last() == Some(&letter) => _ = closers.pop(),
            '{' if closers.last().is_none_or(|it| *it == '}') => closers.push('}'),
            _ if !closers.is_empty() => {}
            '"' | '\'' => closers.push(letter),
            '>' => return (found, offset),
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
    (found, source.len())
}

fn in_camel_case(name: &str) -> String {
    match name.split_once('-') {
        Some((first, rest)) => format!("{first}{}", pascal_case(rest)),
        None => name.to_owned(),
    }
}
