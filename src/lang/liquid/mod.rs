//! Liquid. A template is a file that imports the snippets, sections and layouts that it names.

mod scanner;

use std::sync::LazyLock;

use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::Behaviour;
use crate::link::policy::{ModuleRules, Semantics};
use crate::link::{Reader, Resolution, SourceFile};
use crate::syntax::Reading;

use super::{Language, load_prelude};
use crate::base::paths;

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

struct Modules;

impl ModuleRules for Modules {
    /// The query puts the theme's folder before the name. Site generators have `_includes` instead.
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        let stem = specifier.trim_end_matches(".liquid");
        let name = stem.split_once('/').map_or(stem, |(_, name)| name);
        let places = [
            format!("{stem}.liquid"),
            format!("_includes/{name}.liquid"),
            format!("_layouts/{name}.liquid"),
        ];
        let mut candidates = paths::ancestors(&from.path)
            .flat_map(|folder| places.iter().map(move |place| paths::join(folder, place)));
        let is_other_file = name.contains('.');
        match candidates.find_map(|path| reader.file(&path)) {
            Some(file) => Resolution::file(file),
            None if is_other_file => Resolution::External(specifier.into()),
            None => Resolution::Missing,
        }
    }
}
