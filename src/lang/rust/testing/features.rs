//! The features that Cargo turns on when it tests some packages together.

use std::env::consts;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::package::Package;
use crate::base::paths;
use crate::lang::rust::items;
use crate::lang::strings;

/// The feature that every crate in a build has.
const BUILT: &str = "";

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Crate {
    /// By its place among the repository's packages.
    Local(usize),
    External(String),
    /// Its features are the words of `--features`, each of which some tested package must know.
    CommandLine,
}

pub struct Dependency {
    /// What the features of its user call it.
    key: String,
    pub to: Crate,
    is_optional: bool,
    pub is_for_tests: bool,
    pub is_for_script: bool,
    /// It is built apart, with features of its own.
    is_apart: bool,
    features: Vec<String>,
}

/// The value of a `cfg` that describes this machine.
pub fn of_platform(name: &str) -> Option<bool> {
    match name.split_once('=') {
        None if matches!(name, "unix" | "windows") => Some(name == consts::FAMILY),
        Some(("target_family", family)) => Some(family == consts::FAMILY),
        Some(("target_os", system)) => Some(system == consts::OS),
        Some(("target_arch", architecture)) => Some(architecture == consts::ARCH),
        _ => None,
    }
}

/// `root` is the folder and the manifest of its workspace.
pub fn dependencies(
    package: &Package,
    root: (&str, &Value),
    by_folder: &FxHashMap<String, usize>,
) -> Vec<Dependency> {
    let (workspace, top) = (&root.1["workspace"], &root.1["package"]);
    let is_first_resolver = match workspace.get("resolver").or(top.get("resolver")) {
        Some(resolver) => resolver == "1",
        None => top.get("edition").is_none_or(|edition| edition == "2015" || edition == "2018"),
    };
    let platforms =
        package.manifest["target"].as_object().into_iter().flatten().map(|(key, owner)| {
            let text = key.strip_prefix("cfg(").and_then(|rest| rest.strip_suffix(')'));
            (owner, text.and_then(|text| items::condition(text).holds(&of_platform)) == Some(false))
        });
    let mut found = Vec::new();
    for (owner, is_foreign) in [(&package.manifest, false)].into_iter().chain(platforms) {
        for table in ["dependencies", "dev-dependencies", "build-dependencies"] {
            for (key, own) in owner[table].as_object().into_iter().flatten() {
                let (from, source) = match own["workspace"] == true {
                    true => (root.0, &workspace["dependencies"][key]),
                    false => (package.folder.as_str(), own),
                };
                let name = source["package"].as_str().unwrap_or(key);
                let patch = root.1["patch"]["crates-io"][name]["path"].as_str();
                let folder = (source["path"].as_str().map(|path| paths::join(from, path)))
                    .or(patch.map(|path| paths::join(root.0, path)));
                let local = folder.and_then(|folder| by_folder.get(&folder).copied());
                let has_default = own["default-features"] == true
                    || (source["default-features"] != false && source["default_features"] != false);
                let features = strings(&own["features"]).chain(strings(&source["features"]));
                found.push(Dependency {
                    key: key.clone(),
                    to: local.map_or_else(|| Crate::External(name.to_owned()), Crate::Local),
                    is_optional: own["optional"] == true,
                    is_for_tests: table == "dev-dependencies",
                    is_for_script: table == "build-dependencies",
                    is_apart: !is_first_resolver && (is_foreign || table == "build-dependencies"),
                    features: features
                        .chain([BUILT])
                        .chain(has_default.then_some("default"))
                        .map(str::to_owned)
                        .collect(),
                });
            }
        }
    }
    found
}

/// What the command line asks of each tested package.
#[derive(Clone, Default)]
pub struct Request {
    pub named: Vec<String>,
    pub all: bool,
    pub no_default: bool,
}

pub type Features = FxHashSet<(Crate, String)>;

/// The repository's packages, and the dependencies of each.
pub struct Crates {
    pub packages: Vec<Package>,
    pub dependencies: Vec<Vec<Dependency>>,
}

impl Crates {
    /// Those of its table, and those that its optional dependencies imply.
    pub fn features_of(&self, package: usize) -> Vec<&str> {
        let table = self.packages[package].manifest["features"].as_object().into_iter().flatten();
        let hidden: FxHashSet<_> = table
            .clone()
            .flat_map(|(_, list)| strings(list))
            .filter_map(|one| one.strip_prefix("dep:"))
            .collect();
        let optional = self.dependencies[package]
            .iter()
            .filter(|one| one.is_optional && !hidden.contains(one.key.as_str()));
        table.map(|(name, _)| name.as_str()).chain(optional.map(|one| one.key.as_str())).collect()
    }

    pub fn resolve(&self, tested: &[usize], request: &Request) -> Features {
        let (mut on, mut pending) = (Features::default(), Vec::new());
        let used = |package: usize| {
            let is_tested = tested.contains(&package);
            self.dependencies[package]
                .iter()
                .filter(move |one| !one.is_apart && (is_tested || !one.is_for_tests))
        };
        for &package in tested {
            let (known, own) =
                (self.features_of(package), format!("{}/", self.packages[package].name));
            let mut asked = if request.all { known.clone() } else { Vec::new() };
            asked.extend([BUILT].into_iter().chain((!request.no_default).then_some("default")));
            for word in &request.named {
                let feature = word.strip_prefix(&own).unwrap_or(word);
                let key = feature.split_once('/').map(|found| found.0.trim_end_matches('?'));
                if known.contains(&feature)
                    || used(package).any(|one| Some(one.key.as_str()) == key)
                {
                    asked.push(feature);
                    on.insert((Crate::CommandLine, word.clone()));
                }
            }
            pending.extend(
                asked.into_iter().map(|feature| (Crate::Local(package), feature.to_owned())),
            );
        }
        // Each `key?/feature` waits for its dependency to be turned on.
        let mut waiting = FxHashMap::<(Crate, String), Vec<_>>::default();
        while let Some(next) = pending.pop() {
            let (Crate::Local(package), true) = (next.0.clone(), on.insert(next.clone())) else {
                continue;
            };
            pending.extend(waiting.remove(&next).unwrap_or_default());
            let (feature, own) = (next.1.as_str(), |name: &str| (next.0.clone(), name.to_owned()));
            let listed = self.packages[package].manifest["features"].get(feature);
            pending.extend(listed.into_iter().flat_map(strings).map(own));
            for one in used(package) {
                let (switch, of) = (
                    || own(&format!("dep:{}", one.key)),
                    |name: &str| (one.to.clone(), name.to_owned()),
                );
                let rest = feature.strip_prefix(one.key.as_str());
                if (feature == BUILT && !one.is_optional)
                    || feature.strip_prefix("dep:") == Some(&one.key)
                {
                    pending.extend(one.features.iter().map(|name| of(name)));
                } else if rest == Some("") && listed.is_none() {
                    pending.push(switch());
                } else if let Some(name) = rest.and_then(|rest| rest.strip_prefix('/')) {
                    pending.push(of(name));
                    pending
                        .extend([switch(), own(&one.key)].into_iter().filter(|_| one.is_optional));
                } else if let Some(name) = rest.and_then(|rest| rest.strip_prefix("?/")) {
                    match !one.is_optional || on.contains(&switch()) {
                        true => pending.push(of(name)),
                        false => waiting.entry(switch()).or_default().push(of(name)),
                    }
                }
            }
        }
        on
    }

    /// The value of `cfg(feature = "...")`, or of an entry of `required-features`.
    pub fn is_on(&self, features: &Features, package: usize, name: &str) -> bool {
        let Some((key, name)) = name.split_once('/') else {
            return features.contains(&(Crate::Local(package), name.to_owned()));
        };
        let mut named = self.dependencies[package].iter().filter(|one| one.key == key);
        named.any(|one| features.contains(&(one.to.clone(), name.to_owned())))
    }

    /// The package, with as few others as give it and its dependencies the features that they have
    /// in `together`. `alone` has the features that each tested package turns on by itself.
    pub fn companions(
        &self,
        package: usize,
        together: &Features,
        alone: &[(usize, Features)],
    ) -> Vec<usize> {
        let mut relevant = FxHashSet::from_iter([Crate::Local(package), Crate::CommandLine]);
        let mut pending = vec![package];
        while let Some(user) = pending.pop() {
            for one in self.dependencies[user].iter().filter(|one| !one.is_apart) {
                let is_used = (user == package || !one.is_for_tests)
                    && (!one.is_optional
                        || together.contains(&(Crate::Local(user), format!("dep:{}", one.key))));
                if is_used
                    && relevant.insert(one.to.clone())
                    && let Crate::Local(next) = one.to
                {
                    pending.push(next);
                }
            }
        }
        let mut missing: Vec<_> = together.iter().filter(|one| relevant.contains(&one.0)).collect();
        let (mut chosen, mut next) = (Vec::new(), alone.iter().find(|one| one.0 == package));
        while let Some((member, features)) = next {
            chosen.push(*member);
            missing.retain(|one| !features.contains(one));
            let gain = |one: &(usize, Features)| {
                missing.iter().filter(|wanted| one.1.contains(wanted)).count()
            };
            let best = alone.iter().max_by_key(|one| (gain(one), std::cmp::Reverse(one.1.len())));
            next = best.filter(|one| gain(one) > 0);
        }
        // What is left is turned on only by several packages at once.
        if missing.is_empty() { chosen } else { alone.iter().map(|one| one.0).collect() }
    }
}
