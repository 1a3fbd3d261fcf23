//! The modules that a project tells pytest to load as plugins.

use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::literals::Written;
use crate::lang::testing::{Tree, files};
use crate::syntax::Grammar;

pub const LIST: &str = "pytest_plugins";
const ENTRY_POINTS: &str = "pytest11";

/// A module's `pytest_plugins`.
#[derive(Default)]
pub struct Listed {
    pub names: Vec<String>,
    /// Code works out some of it, as a rule from the files in a folder.
    pub is_computed: bool,
}

fn parse(source: &str) -> Written {
    Written::of_code(&Grammar::new(tree_sitter_python::LANGUAGE.into()), source)
}

impl Listed {
    pub fn of(source: &str) -> Self {
        let mut listed = Self::default();
        if !source.contains(LIST) {
            return listed;
        }
        for (_, value) in parse(source).entries().filter(|entry| entry.0 == LIST) {
            let is_text = |part: &Written| part.as_text().is_some();
            listed.is_computed |= match value {
                Written::Other(parts) => parts.is_empty() || !parts.iter().all(is_text),
                // A comment has no parts, so it passes as a name does.
                _ => value.parts().iter().any(|part| !part.parts().is_empty()),
            };
            listed
                .names
                .extend(value.strings().flat_map(|text| text.split(',')).map(str::to_owned));
        }
        listed
    }
}

/// The modules that a computed list in a file may hold.
pub fn possible<'t>(tree: &'t dyn Tree, path: &str) -> impl Iterator<Item = &'t String> {
    let folder = paths::folder(path);
    tree.below(folder).iter().filter(move |other| {
        let (name, own) = (paths::file_name(other), paths::relative(other, folder));
        name.ends_with(".py")
            && !(name == "conftest.py" || name.starts_with("test_") || name.ends_with("_test.py"))
            && (files::is_in_test_folder(other)
                || own.contains("fixture")
                || own.contains("plugin"))
    })
}

/// Each `module` or `module:object` that a manifest has pytest load once its package is installed.
pub fn entry_points(tree: &dyn Tree, path: &str) -> Vec<String> {
    let name = paths::file_name(path);
    let is_manifest = matches!(name, "pyproject.toml" | "setup.cfg" | "setup.py");
    let text = is_manifest.then(|| tree.read(path)).flatten();
    let Some(text) = text.filter(|text| text.contains(ENTRY_POINTS)) else { return Vec::new() };
    let manifest = match name {
        "setup.py" => parse(text),
        "setup.cfg" => Written::of_data(formats::ini(text).unwrap_or_default()),
        _ => Written::of_data(formats::toml(text).unwrap_or_default()),
    };
    let tables = manifest.entries().filter(|entry| entry.0 == ENTRY_POINTS);
    let lines = tables.flat_map(|entry| entry.1.strings()).flat_map(str::lines);
    // `name = module [extra]`, where the name may be a key instead.
    let targets = lines.filter_map(|line| line.rsplit('=').next()?.split_whitespace().next());
    targets.map(str::to_owned).collect()
}
