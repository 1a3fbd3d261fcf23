//! The templates of Go's standard library.

mod scanner;

use std::sync::LazyLock;

use super::dialect::{Dialect, has_any};
use super::{extension, is_in_template_folder, tails};
use crate::base::paths;
use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::Behaviour;
use crate::lang::detect::{Claim, Odds};
use crate::lang::go::GO;
use crate::lang::{Language, load_prelude};
use crate::link::policy::{ModuleRules, Semantics};
use crate::link::{Frameworks, Reader, Resolution, SourceFile};
use crate::syntax::Reading;

const CHANNEL: &str = "named template";
/// What the charts of Helm have, which no code of the repository renders.
const HELM_SIGNS: &[&str] = &[" .Values.", "$.Values.", " .Chart.Name", " .Release.Name"];
/// The same for the layouts of Hugo, though the views of an application may have them too.
const HUGO_SIGNS: &[&str] =
    &[" .Site.", "{{ site.", ".RelPermalink", " .Params.", " partial \"", "partialCached"];

pub static GO_TEMPLATE: Language = Language {
    claim: Some(Claim { by_path, by_text }),
    host: Some(&GO),
    ..Language::new("go-template", &["gohtml"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    &[include_str!("../../../../queries/go_template/code.scm")],
    "",
    Conventions {
        reading: Reading::Translated(|source| Ok(scanner::translate(source))),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| load_prelude(&GO_TEMPLATE, ""));

static SEMANTICS: Semantics = Semantics {
    frameworks: Frameworks { served_by_path, ..Frameworks::NONE },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;

fn is_among_views(path: &str) -> bool {
    is_in_template_folder(path) || paths::folder(path).split('/').any(|folder| folder == "views")
}

fn by_path(path: &str) -> Odds {
    let is_hugos =
        |folder: &str| matches!(folder, "_default" | "shortcodes" | "_shortcodes" | "_partials");
    match extension(path) {
        "gotmpl" | "gotpl" | "gotxt" => Odds::Certain,
        "tmpl" if is_among_views(path) => Odds::Certain,
        "html" | "htm" if is_among_views(path) => Odds::Likely,
        "txt" | "xml" | "md" if is_in_template_folder(path) => Odds::Likely,
        "html" if path.split('/').any(is_hugos) => Odds::None,
        "html" | "htm" | "tmpl" | "tpl" => Odds::Possible,
        _ => Odds::None,
    }
}

fn by_text(text: &str, odds: Odds) -> bool {
    let is_hugos = || odds == Odds::Possible && has_any(text, HUGO_SIGNS);
    match Dialect::of(text) {
        Dialect::Go => !has_any(text, HELM_SIGNS) && !is_hugos(),
        Dialect::Text | Dialect::Values => odds == Odds::Certain,
        Dialect::Jinja | Dialect::Other => false,
    }
}

/// The library names a template after its file. Engines over it take more of the path, and may leave
/// out the extension.
pub(super) fn served_by_path(file: &SourceFile) -> Vec<(&'static str, String)> {
    let names = || tails(&file.path).map(|tail| tail.1);
    let stems = names().filter_map(|name| Some(name.rsplit_once('.')?.0));
    let stems = stems.filter(|_| is_among_views(&file.path));
    names().chain(stems).map(|name| (CHANNEL, name.to_owned())).collect()
}

struct Modules;

impl ModuleRules for Modules {
    /// A template imports nothing.
    fn resolve<'a>(&self, _: &mut Reader<'a>, _: &'a SourceFile, _: &str) -> Resolution {
        Resolution::Missing
    }
}
