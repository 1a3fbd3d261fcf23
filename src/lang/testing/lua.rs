//! busted.

use super::text::{entries, strings, tokens};
use super::{Code, Conventions, Ecosystem, Tree, files};
use crate::facts::SymbolKind;
use crate::lang::paths;
use crate::runners::{Runner, Suite, TestFile};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["lua"],
    by_name: &["lua"],
    open: |tree| Box::new(Lua { tree }),
    markers: &[".busted"],
    is_project_file: |name| name == ".busted" || name.ends_with(".rockspec"),
    line_comments: &["--"],
    is_duck_typed: true,
    imports_run_code: true,
    initialises_on_load: true,
    is_special_method: |method| method.name().starts_with("__"),
    loaders: &["require", "dofile", "loadfile"],
    ..Ecosystem::PLAIN
};

struct Lua<'t> {
    tree: &'t dyn Tree,
}

impl Conventions for Lua<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        let declares_tests = files::has_test_name(code.path)
            && code.symbols().any(|(_, symbol)| symbol.kind == SymbolKind::Test);
        (code.path.ends_with("_spec.lua") || declares_tests).then(|| self.whole(code))
    }

    fn whole(&self, code: Code) -> TestFile {
        let home = paths::ancestors(code.path).find(|folder| paths::file_name(folder) == "spec");
        let folder = self
            .tree
            .nearest(code.path, ECOSYSTEM.markers)
            .or(home.map(paths::folder))
            .unwrap_or("");
        let settings = tokens(self.tree.read(&paths::join(folder, ".busted")).unwrap_or(""));
        let helpers = entries(&settings)
            .filter(|entry| entry.0 == "helper")
            .flat_map(|entry| strings(entry.1));
        TestFile {
            tools: helpers.map(|helper| paths::join(folder, helper)).collect(),
            ..TestFile::whole(Suite::new(Runner::Busted, folder))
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
