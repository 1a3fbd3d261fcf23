//! busted.

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::facts::SymbolKind;
use crate::lang::testing::literals::Written;
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree, files};
use crate::runners::{Runner, Suite, TestFile};
use crate::syntax::Grammar;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["lua"],
    compares_words: true,
    open: |tree| Box::new(Lua::new(tree)),
    markers: &[".busted"],
    is_project_file: |name| name == ".busted" || name.ends_with(".rockspec"),
    is_duck_typed: true,
    imports_run_code: true,
    initialises_on_load: true,
    is_special_method: |method| method.name().starts_with("__"),
    ..Ecosystem::PLAIN
};

struct Lua<'t> {
    tree: &'t dyn Tree,
    /// Each `.busted`, by its folder.
    settings: FxHashMap<&'t str, Written>,
}

impl<'t> Lua<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let grammar = Grammar::new(tree_sitter_lua::LANGUAGE.into());
        let files = tree.paths().iter().filter(|path| paths::file_name(path) == ".busted");
        let settings = files.filter_map(|path| {
            Some((paths::folder(path), Written::of_code(&grammar, tree.read(path)?)))
        });
        Self { tree, settings: settings.collect() }
    }

    fn folder_of<'p>(&self, path: &'p str) -> &'p str {
        let home = paths::ancestors(path).find(|folder| paths::file_name(folder) == "spec");
        self.tree.nearest(path, ECOSYSTEM.markers).or(home.map(paths::folder)).unwrap_or("")
    }

    fn takes(&self, path: &str, declares_tests: bool) -> bool {
        let (folder, name) = (self.folder_of(path), paths::file_name(path));
        let is_conventional = name.ends_with("_spec.lua") || declares_tests;
        let [roots, wanted, unwanted] =
            ["ROOT", "pattern", "exclude-pattern"].map(|key| self.setting(folder, key));
        let holds = |root: &String| paths::is_within(path, &paths::join(folder, root));
        let is_found = wanted.iter().any(|one| has_part(name, one).unwrap_or(is_conventional))
            && (!roots.is_empty() || holds(&"spec".to_owned()));
        let is_left_out = (!roots.is_empty() && !roots.iter().any(holds))
            || unwanted.iter().any(|one| has_part(name, one) == Some(true));
        !is_left_out && if wanted.is_empty() { is_conventional } else { is_found }
    }

    /// What `.busted` gives a key in a run that names no task.
    fn setting(&self, folder: &str, key: &str) -> Vec<String> {
        let entries = self.settings.get(folder).into_iter().flat_map(Written::entries);
        let tasks = entries.filter(|task| matches!(task.0, "_all" | "default"));
        let values = tasks.flat_map(|task| task.1.entries()).filter(|entry| entry.0 == key);
        values.flat_map(|entry| entry.1.strings()).map(str::to_owned).collect()
    }
}

fn shows_tests(code: Code) -> bool {
    code.symbols().any(|(_, symbol)| symbol.kind == SymbolKind::Test)
}

/// `None` for a pattern of Lua's that is more than plain text.
fn has_part(name: &str, pattern: &str) -> Option<bool> {
    let plain = pattern.replace("%.", ".");
    (!plain.contains(['%', '^', '$', '*', '+', '-', '?', '[', '('])).then(|| name.contains(&plain))
}

impl Conventions for Lua<'_> {
    fn may_hide_tests(&self, path: &str) -> bool {
        self.takes(path, false)
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let declares_tests = files::has_test_name(code.path) && shows_tests(code);
        self.takes(code.path, declares_tests).then(|| self.whole(code))
    }

    fn whole(&self, code: Code) -> TestFile {
        let folder = self.folder_of(code.path);
        let deselects = ["tags", "exclude-tags", "filter", "filter-out"]
            .iter()
            .any(|key| !self.setting(folder, key).is_empty());
        TestFile {
            tools: self
                .setting(folder, "helper")
                .iter()
                .map(|helper| paths::join(folder, helper))
                .collect(),
            may_be_empty: !shows_tests(code),
            ..TestFile::whole(Suite { deselects, ..Suite::new(Runner::Busted, folder) })
        }
    }

    /// `package.module`, as `require` takes it.
    fn modules_named<'s>(&self, _from: &str, text: &'s str) -> Vec<(String, Option<&'s str>)> {
        let stem = text.replace('.', "/");
        let roots = ["", "lua/", "src/", "lib/"].into_iter().filter(|_| text.contains('.'));
        let files =
            roots.flat_map(|root| [format!("{root}{stem}.lua"), format!("{root}{stem}/init.lua")]);
        files.filter(|path| self.tree.has(path)).map(|path| (path, None)).collect()
    }
}
