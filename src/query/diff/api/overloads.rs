//! Finds and pairs the declarations of one name: overloads, or variants for several platforms.

use std::ops::Range;

use crate::facts::{DeclFlags, OutlineSymbol, PartKind};
use crate::lang::api::code::{self, Code, Lexicon};
use crate::lang::api::shape::{Fit, Shape};
use crate::link::DeclRef;

/// An old declaration and the one that serves its users best, by their places. One may be absent.
pub struct Match {
    pub places: [Option<usize>; 2],
    pub fit: Fit,
}

/// Leaves out those that are the same in both.
pub fn differences(old: &[Shape], new: &[Shape]) -> Vec<Match> {
    let is_kept = |new: &Shape| old.iter().any(|old| old.fit(new) == Fit::Same);
    let mut unmatched: Vec<_> = (0..new.len()).filter(|&place| !is_kept(&new[place])).collect();
    let mut matches = Vec::new();
    for (place, shape) in old.iter().enumerate() {
        let best = (0..new.len()).map(|other| (shape.fit(&new[other]), other)).min();
        let (fit, other) = match best {
            Some((Fit::Same, _)) => continue,
            Some((Fit::Wider, other)) => (Fit::Wider, Some(other)),
            _ => (Fit::Breaking, unmatched.first().copied()),
        };
        unmatched.retain(|&place| Some(place) != other);
        matches.push(Match { places: [Some(place), other], fit });
    }
    let added =
        unmatched.into_iter().map(|place| Match { places: [None, Some(place)], fit: Fit::Wider });
    matches.extend(added);
    matches
}

/// The signatures that stand before a function, and are no symbols by themselves.
pub fn of(function: DeclRef<'_>) -> impl Iterator<Item = DeclRef<'_>> {
    let earlier = function.file.decls().take(function.id.index());
    earlier.filter(move |it| it.has(DeclFlags::OVERLOAD) && implementation(*it) == function)
}

/// The function that such a signature is a part of. Anything else stands for itself.
pub fn implementation(decl: DeclRef<'_>) -> DeclRef<'_> {
    if !decl.has(DeclFlags::OVERLOAD) {
        return decl;
    }
    let mut later = decl.file.decls().skip(decl.id.index());
    let is_namesake = |it: &DeclRef| it.name() == decl.name() && it.is_child_of(decl.parent());
    later.find(|it| it.is_in_graph() && is_namesake(it)).unwrap_or(decl)
}

/// Where such a signature and its name stand. Its function's symbol only knows the lines.
pub fn place(code: &Code, symbol: &OutlineSymbol, decl: DeclRef) -> Option<(Range<usize>, usize)> {
    let function = Some(implementation(decl)).filter(|function| *function != decl)?;
    let mut end = 0;
    for (overload, lines) in of(function).zip(symbol.parts(PartKind::Declaration)) {
        let bytes = code.offset_at(*lines.start(), 1).max(end)..code.offset_at(lines.end() + 1, 1);
        let tokens: Vec<_> = code::tokens(code.source.get(bytes)?, Lexicon::Slashes).collect();
        let name = tokens.iter().position(|token| *token == decl.name())?;
        let modifiers = tokens[..name].iter().rev().take_while(|it| code::is_word(it)).count();
        let tail = code::outermost(&tokens[name..]).take_while(|&at| tokens[name + at] != ";");
        let text = code.span(&tokens[name - modifiers..=name + tail.last()?]);
        end = code.offset_of(text) + text.len();
        if overload == decl {
            return Some((code.offset_of(text)..end, code.offset_of(tokens[name])));
        }
    }
    None
}
