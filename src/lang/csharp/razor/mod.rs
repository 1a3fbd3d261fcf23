//! Razor. The [`scanner`] makes a view or a component one class without a name, which has its
//! directives, its members, and its markup as the body of a method. [`names`] says what else that
//! class has in sight, and [`views`] how code finds the file.

pub mod names;
mod scanner;
pub mod views;

use super::{BEHAVIOUR, CONVENTIONS, CSHARP, QUERIES, SEMANTICS, TYPES};
use crate::base::paths;
use crate::extract::{Conventions, Syntax};
use crate::lang::Language;
use crate::syntax::Reading;

pub static RAZOR: Language = Language {
    host: Some(&CSHARP),
    ..Language::new("razor", &["cshtml", "razor"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_c_sharp::LANGUAGE.into(),
    OWN_QUERIES,
    TYPES,
    Conventions { reading: Reading::Translated(scanner::translate), ..CONVENTIONS },
);

const OWN_QUERIES: &[&str] =
    &[include_str!("../../../../queries/csharp/razor.scm"), QUERIES[0], QUERIES[1], QUERIES[2]];

/// What `queries/csharp/razor.scm` calls the class of a file.
const CLASS: &str = "@code";

pub fn is_razor(path: &str) -> bool {
    is_component(path) || path.ends_with(".cshtml")
}

fn is_component(path: &str) -> bool {
    path.ends_with(".razor")
}

fn stem(path: &str) -> &str {
    let name = paths::file_name(path);
    name.rsplit_once('.').filter(|_| is_razor(name)).map_or(name, |(stem, _)| stem)
}
