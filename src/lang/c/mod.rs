//! C, C++ and Objective-C, which share their headers and call each other.
//!
//! No preprocessor runs, so every branch of an `#if` is read. What a source file defines without
//! `static` is in sight everywhere, and what a header defines is in sight where it is included.

#[cfg(feature = "cpp")]
pub mod cpp;
mod detect;
mod expansions;
mod includes;
mod macros;
mod modules;
#[cfg(feature = "objc")]
pub mod objc;
mod patches;
mod test_macros;
pub mod testing;
pub mod vendoring;

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::extract::{Conventions, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::{Behaviour, Dispatch, Variants};
use crate::lang::detect::SharedExtension;
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::{Arity, Calls, Imports, Semantics, TopLevel};
use crate::syntax::Reading;
use modules::Modules;

const CODE: &str = concat!(
    include_str!("../../../queries/c/code.scm"),
    include_str!("../../../queries/c/runtime.scm")
);

static LIBRARY: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("../../../queries/c/builtins.txt").split_whitespace().collect());

pub static C: Language = Language {
    shared_extension: Some(SharedExtension {
        extension: "h",
        language_of: detect::language_of_header,
    }),
    ..Language::new("c", &["c", "h"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_c::LANGUAGE.into(),
    &[CODE],
    include_str!("../../../queries/c/types.scm"),
    Conventions {
        mentions: Mentions::Words,
        reading: Reading::Respelled(macros::blank),
        scan_clues: test_macros::clues,
        expand_macros: expansions::functions,
        is_public_name: |_| true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| load_prelude(&C, ""));

static SEMANTICS: Semantics = Semantics {
    top_level: TopLevel::Global { family: "c", imports: Imports::Containers },
    calls: Calls { arity: Arity::Likely, ..Calls::DEFAULT },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour =
    Behaviour { variants: Variants::Numbered, dispatch: Dispatch::ByFields, ..Behaviour::DEFAULT };

fn is_header(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| {
        ending.starts_with(['h', 'H']) || ["inl", "ipp", "tpp"].contains(&ending)
    })
}

#[cfg(feature = "objc")]
fn is_objc(file: &SourceFile) -> bool {
    file.follows(&objc::SEMANTICS)
}

#[cfg(not(feature = "objc"))]
fn is_objc(_file: &SourceFile) -> bool {
    false
}
