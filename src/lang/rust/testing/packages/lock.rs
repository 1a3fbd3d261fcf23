//! `Cargo.lock`.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::crate_name;
use super::manifest::{declared, packages_below, parse};
use crate::base::paths;
use crate::lang::strings;
use crate::lang::testing::Tree;
use crate::lang::testing::packages::Lock;

pub fn read(tree: &dyn Tree, path: &str) -> Option<Lock> {
    let root = (paths::file_name(path) == "Cargo.lock").then(|| parse(tree, path))??;
    let mut lock = Lock::new(paths::folder(path));
    let packages = root["package"].as_array()?;
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for (index, package) in packages.iter().enumerate() {
        by_name.entry(package["name"].as_str()?).or_default().push(index);
    }
    // An entry has the version only if several are locked.
    let found = |entry: &str| {
        let mut words = entry.split(' ');
        let (all, version) = (words.next().and_then(|name| by_name.get(name)), words.next());
        let is_meant = |index: &usize| version.is_none_or(|it| packages[*index]["version"] == it);
        Vec::from_iter(all.into_iter().flatten().copied().filter(is_meant))
    };
    let workspace = parse(tree, &paths::join(&lock.folder, "Cargo.toml"))?;
    let manifests = packages_below(tree, &lock.folder);
    for (index, package) in packages.iter().enumerate() {
        let (id, name) = (index.to_string(), package["name"].as_str()?);
        let needs = Vec::from_iter(strings(&package["dependencies"]).flat_map(found));
        let is_local = package.get("source").is_none();
        let homes = manifests.iter().filter(|it| is_local && it.1["package"]["name"] == name);
        let homes = Vec::from_iter(homes);
        // The graph follows the code of a member, so that is a leaf unless a patch makes others use it.
        let is_patch = || {
            let others = packages.iter().filter(|other| other.get("source").is_some());
            let mut needs = others.flat_map(|other| strings(&other["dependencies"]));
            needs.any(|entry| entry.split(' ').next() == Some(name))
        };
        let fields = ["version", "source", "checksum"].map(|field| &package[field]);
        let contents = if is_local { Value::Null } else { json!(fields) };
        lock.add_package(&id, &crate_name(name), &contents.to_string());
        if homes.is_empty() || is_patch() {
            needs.iter().for_each(|need| lock.add_need(&id, &need.to_string()));
        }
        for (folder, manifest) in homes {
            lock.add_member(folder);
            for &need in &needs {
                for key in keys_of(packages[need]["name"].as_str()?, manifest, &workspace) {
                    lock.add_direct(folder, &crate_name(key), &need.to_string());
                }
            }
        }
    }
    Some(lock.finish())
}

/// The names that a manifest gives to a package.
fn keys_of<'m>(package: &'m str, manifest: &'m Value, workspace: &Value) -> Vec<&'m str> {
    let named = declared(manifest).filter(|(_, key, own)| {
        let inherited = &workspace["workspace"]["dependencies"][key.as_str()];
        let source = if own["workspace"] == true { inherited } else { own };
        source["package"].as_str().unwrap_or(key) == package
    });
    let keys: Vec<_> = named.map(|found| found.1.as_str()).collect();
    if keys.is_empty() { vec![package] } else { keys }
}
