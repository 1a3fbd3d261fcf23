//! Which crates a file is compiled into, and which others those can name.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::features::{Crate, Crates, Dependency};
use super::modules::Modules;
use super::suites::Cargo;
use crate::lang::testing::Tree;

/// One crate of a package.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Library,
    /// Another of its targets, by its place.
    Target(usize),
    Script,
    /// No `mod` names the file, so it may be in any.
    Any,
}

type Home = (usize, Part);

/// For each package, whether one package is built with its library.
struct Closures {
    library: Vec<bool>,
    tests: Vec<bool>,
    script: Vec<bool>,
}

pub struct Sight {
    homes: FxHashMap<String, Vec<Home>>,
    /// For each package, those that each of its dependencies may be.
    direct: Vec<Vec<Vec<usize>>>,
    closures: Vec<OnceLock<Closures>>,
}

impl Sight {
    pub fn new(tree: &dyn Tree, cargo: &Cargo) -> Self {
        let Crates { packages, dependencies } = &cargo.crates;
        let (mut homes, mut by_name) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, package) in packages.iter().enumerate() {
            by_name.entry(&package.name).or_default().push(index);
            for (path, places) in &package.modules(tree).places {
                let parts = places.iter().map(|place| match package.targets[place.target].kind {
                    "lib" => (index, Part::Library),
                    _ => (index, Part::Target(place.target)),
                });
                homes.entry(path.clone()).or_default().extend(parts);
            }
            for path in Modules::of(tree, package.script.iter()).places.into_keys() {
                homes.entry(path).or_default().push((index, Part::Script));
            }
        }
        // A patch or a vendored copy may stand in for what comes from elsewhere.
        let meant = |dependency: &Dependency| match &dependency.to {
            Crate::Local(index) => vec![*index],
            Crate::External(name) => by_name.get(name).cloned().unwrap_or_default(),
            Crate::CommandLine => Vec::new(),
        };
        let direct = dependencies.iter().map(|own| own.iter().map(meant).collect()).collect();
        Self { homes, direct, closures: packages.iter().map(|_| OnceLock::new()).collect() }
    }

    /// Empty outside every package.
    pub fn homes(&self, cargo: &Cargo, path: &str) -> impl Iterator<Item = Home> + Clone {
        let known = self.homes.get(path);
        let around = known.is_none().then(|| cargo.package_of(path)).flatten();
        known.into_iter().flatten().copied().chain(around.map(|package| (package, Part::Any)))
    }

    /// The files that `mod` declarations make a part of that crate.
    pub fn files_of(&self, home: Home) -> impl Iterator<Item = &String> {
        self.homes.iter().filter(move |file| file.1.contains(&home)).map(|file| file.0)
    }

    fn closures(&self, cargo: &Cargo, package: usize) -> &Closures {
        let used = |package: usize, counts: fn(&Dependency) -> bool| {
            let all = cargo.crates.dependencies[package].iter().zip(&self.direct[package]);
            all.filter(move |one| counts(one.0)).flat_map(|one| one.1.iter().copied())
        };
        let is_plain: fn(&Dependency) -> bool = |one| !one.is_for_tests && !one.is_for_script;
        // A library may hand on whatever it depends on.
        let from = |mut pending: Vec<usize>| {
            let mut found = vec![false; self.direct.len()];
            while let Some(next) = pending.pop() {
                if !std::mem::replace(&mut found[next], true) {
                    pending.extend(used(next, is_plain));
                }
            }
            found
        };
        self.closures[package].get_or_init(|| Closures {
            library: from(vec![package]),
            tests: from(used(package, |one| one.is_for_tests).chain([package]).collect()),
            script: from(used(package, |one| one.is_for_script).collect()),
        })
    }

    /// Whether that crate, or its tests, can name the library of a package.
    pub fn sees_library(&self, cargo: &Cargo, (package, part): Home, other: usize) -> bool {
        let Closures { tests, script, .. } = self.closures(cargo, package);
        (tests[other] && part != Part::Script)
            || (script[other] && matches!(part, Part::Script | Part::Any))
    }

    /// Whether whoever uses the library of `package` is built with the file.
    pub fn brings_along(&self, cargo: &Cargo, package: usize, path: &str) -> bool {
        let library = &self.closures(cargo, package).library;
        self.homes(cargo, path).any(|it| matches!(it.1, Part::Library | Part::Any) && library[it.0])
    }

    pub fn may_depend(&self, cargo: &Cargo, from: &str, to: &str) -> bool {
        let (mut users, used) = (self.homes(cargo, from), self.homes(cargo, to));
        let sees = |user: Home, (package, part): Home| {
            (user.0 == package && (user.1 == part || user.1 == Part::Any || part == Part::Any))
                || (matches!(part, Part::Library | Part::Any)
                    && self.sees_library(cargo, user, package))
        };
        users.clone().next().and(used.clone().next()).is_none()
            || users.any(|user| used.clone().any(|home| sees(user, home)))
    }
}
