//! The templates of Django and of Jinja, which are read as one language.

mod scanner;

use std::sync::LazyLock;

use super::dialect::{Dialect, has_any};
use super::{extension, is_in_template_folder, is_template_folder, tails};
use crate::base::paths;
use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::Behaviour;
use crate::lang::detect::{Claim, Odds};
use crate::lang::python::PYTHON;
use crate::lang::{Language, load_prelude};
use crate::link::policy::{ModuleRules, Semantics};
use crate::link::{Frameworks, Key, Reader, Resolution, SourceFile};
use crate::syntax::Reading;

const CHANNEL: &str = "template";
/// What else is rendered from a folder of templates.
const TEXTS: &[&str] = &[
    "txt", "text", "xml", "json", "md", "eml", "mjml", "svg", "csv", "ics", "vcf", "rss", "atom",
    "tex", "sql", "yaml", "yml", "ini", "conf", "subject", "email",
];
/// What the pages of other engines have, which keep theirs in a folder of the same name.
const FOREIGN_SIGNS: &[&str] = &["<%", " th:", "<#", " ng-", "<template", "<apex:"];

pub static JINJA: Language = Language {
    claim: Some(Claim { by_path, by_text }),
    host: Some(&PYTHON),
    ..Language::new("jinja", &["j2", "jinja", "jinja2", "djhtml"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    &[include_str!("../../../../queries/jinja/code.scm")],
    "",
    Conventions {
        reading: Reading::Translated(|source| Ok(scanner::translate(source))),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| load_prelude(&JINJA, ""));

static SEMANTICS: Semantics = Semantics {
    frameworks: Frameworks { served_by_path, ..Frameworks::NONE },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;

fn by_path(path: &str) -> Odds {
    let is_jekylls = |folder: &str| matches!(folder, "_includes" | "_layouts" | "_posts");
    match extension(path) {
        "html" | "htm" | "tmpl" | "tpl" if path.split('/').any(is_jekylls) => Odds::None,
        "html" | "htm" if is_in_template_folder(path) => Odds::Certain,
        "tmpl" | "tpl" if is_in_template_folder(path) => Odds::Likely,
        "html" | "htm" | "tmpl" | "tpl" => Odds::Possible,
        other if TEXTS.contains(&other) && is_in_template_folder(path) => Odds::Likely,
        _ => Odds::None,
    }
}

fn by_text(text: &str, odds: Odds) -> bool {
    match Dialect::of(text) {
        Dialect::Jinja => true,
        Dialect::Values => odds >= Odds::Likely,
        Dialect::Text => odds == Odds::Certain && !has_any(text, FOREIGN_SIGNS),
        Dialect::Go | Dialect::Other => false,
    }
}

/// What it is rendered by. Outside the usual folders, a loader may start at any.
fn names(path: &str) -> impl Iterator<Item = &str> {
    let is_usual =
        paths::folder(path).split('/').any(|name| name == "templates" || name == "jinja2");
    tails(path).filter(move |tail| !is_usual || is_template_folder(tail.0)).map(|tail| tail.1)
}

/// A page that names nothing may as well be one of Go's.
fn served_by_path(file: &SourceFile) -> Vec<(&'static str, String)> {
    let is_plain = file.facts.sites.is_empty();
    let as_other = if is_plain { super::go::served_by_path(file) } else { Vec::new() };
    names(&file.path).map(|name| (CHANNEL, name.to_owned())).chain(as_other).collect()
}

/// The library of tags and filters that a module of Python is, by the name that loads it.
pub fn library_at(path: &str) -> Option<(&'static str, String)> {
    let (_, inside) = tails(path).find(|tail| tail.0 == "templatetags")?;
    let name = inside.strip_suffix(".py")?.trim_end_matches("/__init__");
    Some(("template library", name.replace('/', ".")))
}

struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        let mut files = reader.providers(Key::provided(CHANNEL, specifier));
        files.retain(|file| names(&file.path).any(|name| name == specifier));
        let nearest = paths::nearest(&from.path, files, |file| &file.path);
        nearest.map_or_else(|| Resolution::External(specifier.into()), Resolution::file)
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        names(&file.path).for_each(|name| add(Key::provided(CHANNEL, name), 0));
    }
}
