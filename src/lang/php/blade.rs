//! Blade. A template is the PHP in its tags and directives, one statement after another.
//!
//! `blade.scm` reads the signs before a list: `+` names a view first, `-` second, and `~` a component.

use std::ops::Range;

use super::{BEHAVIOUR, CODE, CONVENTIONS, FRAMEWORKS, PHP, SEMANTICS, STRINGS, TYPES};
use crate::extract::{Conventions, Syntax};
use crate::lang::Language;
use crate::lang::templates::code::find_from;
use crate::syntax::{Reading, Translation};

pub static BLADE: Language = Language {
    host: Some(&PHP),
    ..Language::new("blade", &["blade.php"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_php::LANGUAGE_PHP.into(),
    &[CODE, include_str!("../../../queries/php/blade.scm"), FRAMEWORKS, STRINGS],
    TYPES,
    Conventions { reading: Reading::Translated(|source| Ok(translate(source))), ..CONVENTIONS },
);

/// An opener, its closer, and what is written around the text between them if that is code.
type Tag = (&'static str, &'static str, Option<[&'static str; 2]>);

const LIST: [&str; 2] = ["[", "\n];"];
const TAGS: [Tag; 8] = [
    ("{{--", "--}}", None),
    ("@{{", "}}", None),
    ("@verbatim", "@endverbatim", None),
    ("{{", "}}", Some(LIST)),
    ("{!!", "!!}", Some(LIST)),
    ("<?=", "?>", Some(["echo ", "\n;"])),
    ("<?php", "?>", Some(["", "\n;"])),
    ("@php", "@endphp", Some(["", "\n;"])),
];

/// Any other word is taken for a directive only if its arguments follow at once.
const DIRECTIVES: &[(&[&str], [&str; 2])] = &[
    (&["foreach", "forelse"], ["foreach(", "\n){}"]),
    (&["for"], ["for(", "\n){}"]),
    (&["include", "includeIf", "extends", "each", "component"], ["+[", "\n];"]),
    (&["includeWhen", "includeUnless"], ["-[", "\n];"]),
    (
        &["if", "elseif", "unless", "while", "switch", "case", "isset", "empty", "can", "section"],
        LIST,
    ),
    (&["php"], ["", "\n;"]),
];
/// A style sheet has these.
const AT_RULES: [&str; 3] = ["media", "supports", "container"];

fn translate(source: &str) -> Translation {
    let mut template = Template { source, code: Translation::default(), is_in_component: false };
    template.code.write("<?php ");
    let mut at = Some(0);
    while let Some(start) =
        at.and_then(|at| Some(at + source[at..].find(['{', '@', '<', '>', ':'])?))
    {
        at = template.step(start);
    }
    template.code
}

struct Template<'s> {
    source: &'s str,
    code: Translation,
    /// Between `<x-` and `>`.
    is_in_component: bool,
}

impl Template<'_> {
    /// Returns where to go on, unless something is left open.
    fn step(&mut self, start: usize) -> Option<usize> {
        let (before, rest) = self.source.split_at(start);
        let is_tag = |tag: &&Tag| {
            rest.strip_prefix(tag.0).is_some_and(|after| {
                tag.0 != "@php" || !after.trim_start_matches(' ').starts_with('(')
            })
        };
        if let Some(&(opener, closer, around)) = TAGS.iter().find(is_tag) {
            let end = find_from(self.source, start + opener.len(), closer)?;
            around.inspect(|&around| self.copy(around, start + opener.len()..end));
            return Some(end + closer.len());
        }
        match rest.as_bytes() {
            [b'@', ..] if !before.ends_with(|it: char| it.is_alphanumeric() || it == '@') => {
                return self.directive(start + 1);
            }
            [b'<', b'x', b'-', ..] => {
                let name = start + 3..self.end_of_name(start + 3, ".-_:");
                self.is_in_component = true;
                self.copy(["~['", "'];"], name.clone());
                return Some(name.end);
            }
            [b':', ..] if self.is_in_component && before.ends_with(char::is_whitespace) => {
                let end = self.end_of_name(start + 1, "-_");
                if self.source[end..].starts_with("=\"") {
                    let value = end + 2..find_from(self.source, end + 2, "\"")?;
                    self.copy(LIST, value.clone());
                    return Some(value.end);
                }
            }
            [b'>', ..] => self.is_in_component = false,
            _ => {}
        }
        Some(start + 1)
    }

    fn directive(&mut self, start: usize) -> Option<usize> {
        let end = self.end_of_name(start, "_");
        let (name, rest) = (&self.source[start..end], self.source[end..].trim_start_matches(' '));
        let open = self.source.len() - rest.len();
        let known = DIRECTIVES.iter().find(|it| it.0.contains(&name)).map(|it| it.1);
        let is_custom = open == end && !name.is_empty() && !AT_RULES.contains(&name);
        let Some(around) = known.or(is_custom.then_some(LIST)).filter(|_| rest.starts_with('('))
        else {
            return Some(end);
        };
        let close = open + closing_bracket(rest)?;
        self.copy(around, open + 1..close);
        Some(close + 1)
    }

    fn end_of_name(&self, start: usize, signs: &str) -> usize {
        let rest = self.source[start..]
            .trim_start_matches(|it: char| it.is_alphanumeric() || signs.contains(it));
        self.source.len() - rest.len()
    }

    fn copy(&mut self, [before, after]: [&str; 2], piece: Range<usize>) {
        self.code.write(before);
        self.code.copy(self.source, piece.start as u32..piece.end as u32);
        self.code.write(after);
    }
}

/// For a text that starts with `(`.
fn closing_bracket(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut bytes) = (0, None, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(open), _) => quote = quote.filter(|_| byte != open),
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') if depth == 1 => return Some(at),
            (None, b')') => depth -= 1,
            (None, _) => {}
        }
    }
    None
}
