//! Liquid. A template is a file that imports the snippets, sections and layouts that it names.

mod modules;
mod scanner;

use std::sync::LazyLock;

use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::Behaviour;
use crate::lang::{Language, load_prelude};
use crate::link::SourceFile;
use crate::link::policy::Semantics;
use crate::syntax::Reading;
use modules::Modules;

pub static LIQUID: Language = Language::new("liquid", &["liquid"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    &[include_str!("../../../queries/liquid/code.scm")],
    "",
    Conventions {
        reading: Reading::Translated(|source| Ok(scanner::translate(source))),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| load_prelude(&LIQUID, ""));

static SEMANTICS: Semantics = Semantics::new(&Modules, || &PRELUDE);

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;
