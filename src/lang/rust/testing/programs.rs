//! The programs of a workspace, which code of any crate can start by a name.

use rustc_hash::FxHashMap;

use super::modules::items;
use super::package::Package;
use crate::base::paths;
use crate::lang::testing::Tree;

/// What a name is that of.
#[derive(Clone, Copy)]
enum Naming {
    Binary,
    Package,
    Example,
}

/// Their roots, by name.
#[derive(Default)]
pub struct Programs(FxHashMap<String, Vec<(Naming, String)>>);

impl Programs {
    pub fn of(packages: &[Package]) -> Self {
        let mut all = Self::default();
        for package in packages {
            for target in &package.targets {
                let names = match target.kind {
                    "bin" => {
                        &[(&target.name, Naming::Binary), (&package.name, Naming::Package)][..]
                    }
                    "example" => &[(&target.name, Naming::Example)],
                    _ => continue,
                };
                for &(name, naming) in names {
                    all.0.entry(name.clone()).or_default().push((naming, target.root.clone()));
                }
            }
        }
        all
    }

    pub fn names_of<'p>(&'p self, root: &str) -> impl Iterator<Item = &'p str> {
        let named = self.0.iter().filter(move |(_, all)| all.iter().any(|it| it.1 == root));
        named.map(|(name, _)| name.as_str())
    }

    /// The roots of those that a string in `from` may start. A test may hand the name to a helper,
    /// while other code counts only where it starts a process itself.
    pub fn started(
        &self,
        tree: &dyn Tree,
        from: &str,
        text: &str,
        is_test: impl Fn() -> bool,
    ) -> Vec<&str> {
        let name = paths::file_name(text);
        let Some(named) = self.0.get(name.trim_end_matches(".exe")) else { return Vec::new() };
        let has = |word: &str| {
            items(tree, from).is_some_and(|it| it.programs.iter().any(|it| it == word))
        };
        let is_meant = |(naming, _): &&(Naming, String)| match naming {
            Naming::Binary => has(name) || is_test(),
            Naming::Package => has(name) && has("run"),
            Naming::Example => {
                has("--example") || has("examples") || paths::folder(text).ends_with("examples")
            }
        };
        named.iter().filter(is_meant).map(|(_, root)| root.as_str()).collect()
    }
}
