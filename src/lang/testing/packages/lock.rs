//! The graph of a lockfile, and which direct dependencies lead to a difference.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Usage;
use crate::base::paths;
use crate::base::threads::checkpoint;

#[derive(Default)]
pub struct Lock {
    /// That of its project.
    pub folder: String,
    /// What it says besides the graph.
    pub settings: Value,
    /// The packages that others may use although the graph does not say so.
    pub shared: &'static str,
    /// That of all its packages, if no manifest tells.
    pub usage: Option<Usage>,
    ids: FxHashMap<String, usize>,
    packages: Vec<Package>,
    /// The direct dependencies of each project, by its folder and by the names that it gives them.
    members: BTreeMap<String, BTreeMap<String, Vec<usize>>>,
}

#[derive(Default)]
struct Package {
    name: String,
    /// A hash of all that tells its contents. An id that is only referred to has one of itself.
    contents: u64,
    needs: Vec<usize>,
}

impl Lock {
    pub fn new(folder: &str) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    /// An id only has to be unique in this file. It may be referred to before it is added.
    pub fn add_package(&mut self, id: &str, name: &str, contents: &str) {
        let index = self.index(id);
        let package = &mut self.packages[index];
        package.contents = xxh3_64_with_seed(contents.as_bytes(), xxh3_64(name.as_bytes()));
        name.clone_into(&mut package.name);
    }

    pub fn add_need(&mut self, user: &str, id: &str) {
        let (user, needed) = (self.index(user), self.index(id));
        self.packages[user].needs.push(needed);
    }

    pub fn add_member(&mut self, folder: &str) {
        self.members.entry(folder.to_owned()).or_default();
    }

    pub fn add_direct(&mut self, folder: &str, name: &str, id: &str) {
        let index = self.index(id);
        let direct = self.members.entry(folder.to_owned()).or_default();
        direct.entry(name.to_owned()).or_default().push(index);
    }

    /// What no project is seen to need is installed all the same, so it counts as the root's own.
    pub fn finish(mut self) -> Self {
        let direct = self.members.values().flat_map(BTreeMap::values).flatten();
        let mut reached = self.closure(direct.copied());
        let needed: FxHashSet<_> = self.packages.iter().flat_map(|it| &it.needs).copied().collect();
        let mut rest = Vec::from_iter(0..self.packages.len());
        rest.sort_by_key(|index| needed.contains(index));
        for index in rest {
            if !reached.contains(&index) {
                reached.extend(self.closure([index]));
                let direct = self.members.entry(self.folder.clone()).or_default();
                direct.entry(self.packages[index].name.clone()).or_default().push(index);
            }
        }
        self
    }

    pub fn has_member(&self, folder: &str) -> bool {
        self.members.contains_key(folder)
    }

    /// Whether a project around the file has a direct dependency of that name.
    pub fn is_declared_for(&self, path: &str, name: &str) -> bool {
        paths::ancestors(path)
            .any(|folder| self.members.get(folder).is_some_and(|direct| direct.contains_key(name)))
    }

    /// The other direct dependencies of a project that load its copy of this one.
    pub(super) fn users_of(&self, folder: &str, name: &str) -> Vec<&str> {
        let Some(direct) = self.members.get(folder) else { return Vec::new() };
        let is_meant = |index: &usize| match direct.get(name) {
            Some(own) => own.contains(index),
            None => self.packages[*index].name == name,
        };
        let is_user = |roots: &[usize]| self.closure(roots.iter().copied()).iter().any(is_meant);
        let users = direct.iter().filter(|(other, roots)| *other != name && is_user(roots));
        users.map(|user| user.0.as_str()).collect()
    }

    /// The direct dependencies of each project, and all the packages, that load something else now.
    pub(super) fn changes_since(
        &self,
        old: &Self,
    ) -> (BTreeMap<String, Vec<String>>, BTreeSet<String>) {
        let sides = [old, self].map(|lock| (lock, lock.fingerprints()));
        let [before, after] = sides.each_ref().map(|(lock, fingerprints)| {
            let mut direct = BTreeSet::new();
            for (folder, names) in &lock.members {
                for (name, indexes) in names {
                    direct.extend(indexes.iter().map(|&at| (folder, name, fingerprints[at])));
                }
            }
            let names = lock.packages.iter().map(|package| &package.name);
            (direct, BTreeSet::from_iter(names.zip(fingerprints)))
        });
        let mut direct = BTreeMap::<_, Vec<_>>::new();
        for &(folder, name, _) in before.0.symmetric_difference(&after.0) {
            direct.entry(folder.clone()).or_default().push(name.clone());
        }
        let installed = before.1.symmetric_difference(&after.1).map(|found| found.0.clone());
        (direct, installed.filter(|name| !name.is_empty()).collect())
    }

    /// For each package a hash of all that it loads, wherever in the file that stands.
    fn fingerprints(&self) -> Vec<u64> {
        let sum = |hashes: FxHashSet<u64>| hashes.into_iter().fold(0, u64::wrapping_add);
        let with_needs = |package: &Package| {
            let needs = package.needs.iter().map(|&index| self.packages[index].contents);
            xxh3_64_with_seed(&sum(needs.collect()).to_le_bytes(), package.contents)
        };
        let own: Vec<_> = self.packages.iter().map(with_needs).collect();
        let of = |index| sum(self.closure([index]).into_iter().map(|at| own[at]).collect());
        (0..own.len()).map(of).collect()
    }

    fn closure(&self, roots: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
        checkpoint();
        let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(index) = pending.pop() {
            if found.insert(index) {
                pending.extend(&self.packages[index].needs);
            }
        }
        found
    }

    fn index(&mut self, id: &str) -> usize {
        *self.ids.entry(id.to_owned()).or_insert_with(|| {
            self.packages.push(Package { contents: xxh3_64(id.as_bytes()), ..Package::default() });
            self.packages.len() - 1
        })
    }
}
