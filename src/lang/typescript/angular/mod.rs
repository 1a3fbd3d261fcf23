//! The templates of Angular, in a file of their own or in the decorator of their component.
//!
//! [`markup`] writes the elements and blocks of one as TypeScript, and [`expressions`] what is bound
//! in them. [`declarables`] finds its component, and the classes behind its selectors and pipes.

pub(super) mod declarables;
mod expressions;
pub(super) mod markup;

use super::{BEHAVIOUR, CONVENTIONS, DEFINITIONS, EXPRESSIONS, SEMANTICS, TYPES, TYPESCRIPT};
use crate::base::paths;
use crate::extract::{Conventions, Syntax};
use crate::lang::Language;
use crate::lang::detect::{Claim, Odds};
use crate::lang::templates::dialect::{Dialect, has_any};
use crate::lang::templates::{extension, is_in_template_folder};
use crate::syntax::Reading;

pub(super) const PATTERNS: &str = include_str!("../../../../queries/typescript/angular.scm");
const BLOCKS: &[&str] =
    &["*ngIf=", "*ngFor=", "@if (", "@for (", "@switch (", "<ng-content", "<router-outlet"];

pub static ANGULAR: Language = Language {
    claim: Some(Claim { by_path, by_text }),
    host: Some(&TYPESCRIPT),
    ..Language::new("angular", &[], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    &[PATTERNS, DEFINITIONS, EXPRESSIONS],
    TYPES,
    Conventions {
        reading: Reading::Translated(|source| Ok(markup::translate_file(source))),
        repair: None,
        ..CONVENTIONS
    },
);

fn by_path(path: &str) -> Odds {
    if extension(path) != "html" || paths::file_name(path) == "index.html" {
        Odds::None
    } else if path.ends_with(".component.html") || path.ends_with(".ng.html") {
        Odds::Certain
    } else if (path.starts_with("src/app/") || path.contains("/src/app/"))
        && !is_in_template_folder(path)
    {
        Odds::Likely
    } else {
        Odds::Possible
    }
}

fn by_text(text: &str, odds: Odds) -> bool {
    odds == Odds::Certain
        || match Dialect::of(text) {
            Dialect::Jinja | Dialect::Go | Dialect::Other => false,
            Dialect::Values if odds == Odds::Likely => true,
            Dialect::Values | Dialect::Text => {
                has_any(text, BLOCKS)
                    || has_binding(text)
                    || (odds == Odds::Likely && text.contains("<app-"))
            }
        }
}

/// Whether an attribute is written as `[value]="` or `(click)="`.
fn has_binding(text: &str) -> bool {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || ".-".contains(letter);
    memchr::memmem::find_iter(text.as_bytes(), b"=\"").any(|at| {
        text[..at].strip_suffix([')', ']']).is_some_and(|rest| {
            let opening = rest.trim_end_matches(')').trim_end_matches(is_in_name);
            let before = opening.trim_end_matches(['(', '[']);
            before.len() < opening.len() && before.ends_with(char::is_whitespace)
        })
    })
}
