//! The files that an import of one of the repository's packages may load. The graph has an edge to
//! one of them, but which it is depends on the conditions that the runner sets.

use std::cell::LazyCell;

use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::setup::resolve;
use super::stem_of;
use crate::base::paths;
use crate::lang::testing::{Code, Tree};
use crate::lang::typescript::entry_points::{self, Loading, Target, split_package};
use crate::lang::typescript::manifest::MANIFESTS;

const MAIN_FIELDS: [&str; 4] = ["main", "module", "browser", "source"];

pub struct Packages<'t> {
    tree: &'t dyn Tree,
    by_folder: FxHashMap<&'t str, Value>,
    by_name: FxHashMap<String, Vec<&'t str>>,
    /// What has been worked out: the entries by their importer, and the file of each target.
    loaded: FrozenMap<String, Vec<String>>,
    files: FrozenMap<(String, String), Box<Option<String>>>,
}

impl<'t> Packages<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        let mut this = Self {
            tree,
            by_folder: FxHashMap::default(),
            by_name: FxHashMap::default(),
            loaded: FrozenMap::new(),
            files: FrozenMap::new(),
        };
        let is_own = |path: &&String| {
            paths::file_name(path) == "package.json" && !path.contains("node_modules/")
        };
        for path in tree.paths().iter().filter(is_own) {
            let reduce = |text| (MANIFESTS.reduce)("package.json", text).ok().flatten();
            let Some(package) = tree.read(path).and_then(reduce) else { continue };
            if let Some(name) = package["name"].as_str() {
                this.by_name.entry(name.to_owned()).or_default().push(paths::folder(path));
            }
            this.by_folder.insert(paths::folder(path), package);
        }
        this
    }

    pub fn name_of(&self, folder: &str) -> Option<&str> {
        self.by_folder.get(folder)?["name"].as_str()
    }

    /// If the file is a way into a package, the others, whose importers may get it instead.
    pub fn other_entries(&self, path: &str) -> Option<Vec<String>> {
        let (&folder, package) =
            paths::ancestors(path).find_map(|at| self.by_folder.get_key_value(at))?;
        let fields = MAIN_FIELDS.iter().chain(&["exports", "imports"]).map(|field| &package[field]);
        let (mut pending, mut targets) = (Vec::from_iter(fields), Vec::new());
        while let Some(value) = pending.pop() {
            match value {
                Value::String(target) => targets.push(target.as_str()),
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => pending.extend(members.values()),
                _ => {}
            }
        }
        let name = paths::file_name(stem_of(path));
        let is_namesake =
            |other: &&String| other.contains(name) && paths::file_name(stem_of(other)) == name;
        let has_patterns = targets.iter().any(|target| target.contains('*'));
        // A target that leads to the file has its name, or that of a folder's entry.
        let may_lead =
            |target: &&str| target.contains(name) || paths::file_name(path).starts_with("index.");
        if !has_patterns && !targets.iter().any(may_lead) {
            return None;
        }
        let namesakes = self.tree.below(folder).iter().filter(|_| has_patterns).filter(is_namesake);
        let files = targets.iter().filter_map(|target| self.file_of(folder, target));
        let mut entries: Vec<_> = files.chain(namesakes.cloned()).collect();
        entries.sort_unstable();
        entries.dedup();
        let own = entries.iter().position(|entry| entry == path)?;
        entries.remove(own);
        Some(entries)
    }

    pub fn loaded_by(&self, code: Code) -> &[String] {
        let known = self.loaded.get(code.path);
        known.unwrap_or_else(|| self.loaded.insert(code.path.to_owned(), self.find_loaded(code)))
    }

    fn find_loaded(&self, code: Code) -> Vec<String> {
        let own = paths::ancestors(code.path).find_map(|at| self.by_folder.get_key_value(at));
        let own = own.map(|(&folder, package)| (folder, package));
        let mut found = Vec::new();
        for specifier in code.specifiers() {
            let loading = LazyCell::new(|| Loading::of(code.path, code.facts(), specifier));
            let may_run = |target: &Target| target.may_run(*loading);
            let of_package = |specifier: &str| {
                let (name, subpath) = split_package(specifier);
                let linked = own.and_then(|(folder, package)| {
                    Some(paths::join(folder, package["links"][name].as_str()?))
                });
                let named = self.by_name.get(name).into_iter().flatten().copied();
                let folder =
                    linked.as_deref().or_else(|| paths::nearest(code.path, named, |at| at));
                folder.map_or(Vec::new(), |folder| self.entries(folder, subpath, &may_run))
            };
            if specifier.starts_with('.') {
                found.extend(self.main_files(&paths::join(paths::folder(code.path), specifier)));
            } else if let Some((folder, package)) = own.filter(|_| specifier.starts_with('#')) {
                let targets = entry_points::listed(&package["imports"], specifier);
                for Target { path, .. } in targets.into_iter().filter(may_run) {
                    match path.starts_with('.') {
                        true => found.extend(self.file_of(folder, &path)),
                        false => found.extend(of_package(&path)),
                    }
                }
            } else {
                found.extend(of_package(specifier));
            }
        }
        found.retain(|path| path != code.path);
        found
    }

    fn entries(
        &self,
        folder: &str,
        subpath: &str,
        may_run: &dyn Fn(&Target) -> bool,
    ) -> Vec<String> {
        let Some(package) = self.by_folder.get(folder) else { return Vec::new() };
        let targets = entry_points::exported(package, subpath);
        if targets.is_empty() && subpath.is_empty() {
            return self.main_files(folder);
        }
        let targets = targets.into_iter().filter(may_run);
        targets.filter_map(|target| self.file_of(folder, &target.path)).collect()
    }

    fn main_files(&self, folder: &str) -> Vec<String> {
        let Some(package) = self.by_folder.get(folder) else { return Vec::new() };
        let files = MAIN_FIELDS.iter().filter_map(|field| package[field].as_str());
        files.filter_map(|file| self.file_of(folder, file)).collect()
    }

    /// The target as it is committed, or the source that it is built from.
    fn file_of(&self, folder: &str, target: &str) -> Option<String> {
        let key = (folder.to_owned(), target.to_owned());
        if let Some(known) = self.files.get(&key) {
            return known.clone();
        }
        let path = paths::join(folder, target);
        let own = [path.clone(), stem_of(&path).to_owned()];
        let mut places = own.into_iter().chain(entry_points::sources_of(folder, target));
        self.files.insert(key, places.find_map(|place| resolve(self.tree, &place)).into()).clone()
    }
}
