//! What differs between two versions of a manifest or a lockfile.
//!
//! Each ecosystem has [`Packages`], whose readers reduce its files to a [`Manifest`] or a [`Lock`].
//! [`Packages::compare`] gives the [`Changes`] between two of those. Whatever a reader does not know
//! stays among the settings, and a file that it cannot read is not compared at all.

mod lock;
mod manifest;

use std::collections::{BTreeMap, BTreeSet};

use super::{ECOSYSTEMS, Ecosystem, Tree};
use crate::base::paths;
use crate::link::policy::PackageNames;
pub use lock::Lock;
pub use manifest::{Dependency, Manifest, Usage, members, remove, remove_where};

pub static PACKAGES: &[&Packages] = &[
    &crate::lang::typescript::testing::PACKAGES,
    &crate::lang::python::testing::PACKAGES,
    &crate::lang::rust::testing::PACKAGES,
    &crate::lang::go::testing::PACKAGES,
];

/// The lists are of patterns for [`is_listed`].
pub struct Packages {
    pub ecosystem: &'static Ecosystem,
    /// `None` for a file of another name, too.
    pub manifest: fn(&dyn Tree, path: &str) -> Option<Manifest>,
    pub lock: fn(&dyn Tree, path: &str) -> Option<Lock>,
    /// The lockfiles that a manifest may have beside or above it.
    pub locks: &'static [&'static str],
    /// What a runner, a framework or the build loads by itself.
    pub loaded: &'static str,
    /// What does nothing to a test that does not import it: linters and their like.
    pub idle: &'static str,
    pub uses: Uses,
}

/// How code is seen to use a package.
pub enum Uses {
    Imports(Imports),
    /// By paths that start with its name, in the files of the project that declares it.
    Paths(Paths),
}

pub struct Imports {
    pub names: &'static PackageNames,
    /// What [`PackageNames::of`] gives for the modules of a package.
    pub modules: fn(package: &str) -> Vec<String>,
    /// Lines of `modules: packages`, with all that those modules may load. Any other may load anything.
    pub needs: &'static str,
}

/// Links leave out what stands in attributes and in the definitions of macros.
pub struct Paths {
    pub extension: &'static str,
    pub of_package: fn(source: &str, package: &str) -> Vec<Place>,
    pub of_metadata: fn(source: &str) -> Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Line(u32),
    /// The examples in the file's documentation.
    Examples,
    Project,
}

/// Whom a changed package concerns besides the code that uses it.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Users,
    /// The project, if no code shows what the package is there for.
    Unknown,
    Project,
}

/// A package that a project declares.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Changed {
    pub folder: String,
    pub name: String,
    pub usage: Usage,
    /// Nothing says which other packages use it.
    pub is_shared: bool,
}

#[derive(Default)]
pub struct Changes {
    /// That of the project whose file it is.
    pub folder: String,
    pub direct: BTreeSet<Changed>,
    /// Every package of the lockfile that changed. Code can import those without declaring them.
    pub installed: BTreeSet<String>,
    pub lock: Option<Lock>,
    /// As in [`Manifest`].
    pub borrowed: Vec<String>,
    pub name: String,
    pub has_new_settings: bool,
    pub has_new_metadata: bool,
    pub has_new_servers: bool,
}

impl Packages {
    /// The place of its ecosystem in the list.
    pub fn family(&self) -> Option<usize> {
        ECOSYSTEMS.iter().position(|other| other.languages == self.ecosystem.languages)
    }

    pub fn compare(&self, old: Option<&dyn Tree>, new: &dyn Tree, path: &str) -> Option<Changes> {
        let mut changes = if let Some(after) = (self.lock)(new, path)
            && let Some(before) = (self.lock)(old?, path)
        {
            self.compare_locks([old?, new], &before, after)
        } else {
            let after = (self.manifest)(new, path)?;
            self.compare_manifests(new, &(self.manifest)(old?, path)?, after)
        };
        let mut named = BTreeMap::new();
        let with_settings = |mut changed: Changed| {
            let is_named_in = |folder: &str| {
                let words = named
                    .entry(folder.to_owned())
                    .or_insert_with(|| self.words_of_settings(new, folder));
                words.iter().any(|word| paths::is_within(word, &changed.name))
            };
            if changed.usage == Usage::Plain && paths::upwards(&changed.folder).any(is_named_in) {
                changed.usage = Usage::Loaded;
            }
            changed
        };
        changes.direct = changes.direct.into_iter().map(with_settings).collect();
        Some(changes)
    }

    /// A runner's or a build's settings name the packages that it loads, such as a set-up file.
    fn words_of_settings<'t>(&self, tree: &'t dyn Tree, folder: &str) -> BTreeSet<&'t str> {
        let settings = tree.below(folder).iter().filter(|path| {
            let name = paths::file_name(path);
            paths::folder(path) == folder
                && (self.ecosystem.is_project_file)(name)
                && !self.locks.contains(&name)
                && (self.manifest)(tree, path).is_none()
        });
        let texts = settings.filter_map(|path| tree.read(path));
        let is_gap = |letter: char| letter.is_whitespace() || "\"'`,[]".contains(letter);
        texts.flat_map(|text| text.split(is_gap)).collect()
    }

    pub fn reach(&self, changed: &Changed) -> Reach {
        match changed.usage {
            Usage::Aside => Reach::Users,
            _ if is_listed(self.idle, &changed.name) => Reach::Users,
            Usage::Loaded => Reach::Project,
            _ if is_listed(self.loaded, &changed.name) => Reach::Project,
            Usage::Imported => Reach::Users,
            Usage::Plain => Reach::Unknown,
        }
    }

    /// Whether other packages may load it as tests run.
    pub fn may_be_needed(&self, changed: &Changed) -> bool {
        changed.is_shared && changed.usage != Usage::Aside && !is_listed(self.idle, &changed.name)
    }

    fn compare_manifests(&self, tree: &dyn Tree, old: &Manifest, new: Manifest) -> Changes {
        let differing = Vec::from_iter(old.dependencies.symmetric_difference(&new.dependencies));
        let mut locks = paths::upwards(&new.folder)
            .flat_map(|folder| self.locks.iter().map(move |name| paths::join(folder, name)));
        let lock = locks.find(|path| new.is_locked && !differing.is_empty() && tree.has(path));
        let lock = lock.and_then(|path| (self.lock)(tree, &path));
        let mut direct = BTreeSet::new();
        for Dependency { folder, name, usage, .. } in differing {
            let lock = lock.as_ref().filter(|lock| lock.has_member(folder));
            let is_shared = lock.is_none_or(|lock| is_listed(lock.shared, name));
            let own =
                Changed { folder: folder.clone(), name: name.clone(), usage: *usage, is_shared };
            let lock = lock.filter(|_| *usage != Usage::Aside && !is_listed(self.idle, name));
            for user in lock.into_iter().flat_map(|lock| lock.users_of(folder, name)) {
                let usage = new.usage_of(user).unwrap_or(Usage::Plain);
                let (folder, name) = (folder.clone(), user.to_owned());
                direct.insert(Changed { folder, name, usage, is_shared: false });
            }
            direct.insert(own);
        }
        Changes {
            direct,
            has_new_settings: old.settings != new.settings || old.borrowed != new.borrowed,
            has_new_metadata: old.metadata != new.metadata,
            has_new_servers: old.servers != new.servers,
            folder: new.folder.clone(),
            borrowed: new.borrowed,
            name: new.name,
            ..Changes::default()
        }
    }

    fn compare_locks(&self, trees: [&dyn Tree; 2], old: &Lock, new: Lock) -> Changes {
        let (members, installed) = new.changes_since(old);
        let mut direct = BTreeSet::new();
        for (folder, names) in members {
            let path = paths::join(&folder, self.ecosystem.markers[0]);
            let manifests = trees.map(|tree| (self.manifest)(tree, &path));
            for name in names {
                let declared = manifests.iter().flatten().filter_map(|own| own.usage_of(&name));
                let usage = new.usage.or(declared.max()).unwrap_or(Usage::Plain);
                let is_shared = is_listed(new.shared, &name);
                direct.insert(match paths::is_within(&folder, &new.folder) {
                    true => Changed { folder: folder.clone(), name, usage, is_shared },
                    // A project elsewhere runs with these versions only as a part of this one.
                    false => Changed {
                        folder: new.folder.clone(),
                        name,
                        usage: Usage::Loaded,
                        is_shared,
                    },
                });
            }
        }
        Changes {
            folder: new.folder.clone(),
            direct,
            installed,
            has_new_settings: old.settings != new.settings,
            lock: Some(new),
            ..Changes::default()
        }
    }
}

impl Imports {
    /// Whether the module outside the repository may load that package.
    pub fn may_need(&self, specifier: &str, package: &str) -> bool {
        let module = (self.names.of)(specifier).unwrap_or_default();
        let is_meant = |modules| is_listed(modules, &module) || is_listed(modules, specifier);
        let known = rows(self.needs).find(|row| is_meant(row.0));
        !(self.names.is_standard)(specifier) && known.is_none_or(|row| is_listed(row.1, package))
    }
}

/// The list has space between its patterns, each of which may have a `*` at either end.
pub fn is_listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|pattern| {
        let core = pattern.trim_matches('*');
        match (pattern.starts_with('*'), pattern.ends_with('*')) {
            (true, true) => name.contains(core),
            (true, false) => name.ends_with(core),
            (false, true) => name.starts_with(core),
            (false, false) => name == core,
        }
    })
}

/// The two sides of each line of a table that has a colon.
pub fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.lines().filter_map(|line| line.split_once(':'))
}
