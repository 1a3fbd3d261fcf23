//! The lockfiles of uv, Poetry and PDM, which are all a list of packages.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{manifests, name_of, normalise};
use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::Tree;
use crate::lang::testing::packages::{Lock, members, remove};

pub fn read(tree: &dyn Tree, path: &str) -> Option<Lock> {
    let is_lock = super::PACKAGES.locks.contains(&paths::file_name(path));
    let mut root = formats::toml(is_lock.then(|| tree.read(path))??).ok()?;
    let mut lock = Lock::new(paths::folder(path));
    let packages = root["package"].as_array()?;
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for (index, package) in packages.iter().enumerate() {
        by_name.entry(normalise(package["name"].as_str()?)).or_default().push(index.to_string());
    }
    let ids = |name: &str| by_name.get(name).into_iter().flatten();
    let mut has_members = false;
    for (index, package) in packages.iter().enumerate() {
        let (id, name) = (index.to_string(), normalise(package["name"].as_str()?));
        let needs = needs_of(package);
        let Some(place) = place_of(package) else {
            let fields =
                ["version", "source", "revision", "resolution-markers", "markers", "marker"];
            let contents = json!([fields.map(|field| &package[field]), needs]);
            lock.add_package(&id, &name, &contents.to_string());
            needs.iter().flat_map(|need| ids(&need.0)).for_each(|need| lock.add_need(&id, need));
            continue;
        };
        // The graph follows the code of a project in the repository, so here it is a leaf.
        lock.add_package(&id, &name, place);
        let folder = paths::join(&lock.folder, place);
        has_members |= folder == lock.folder;
        lock.add_member(&folder);
        for (name, condition) in &needs {
            let edge = format!("{id} {name} {condition}");
            lock.add_package(&edge, "", &format!("{name} {condition}"));
            lock.add_direct(&folder, name, &edge);
            ids(name).for_each(|need| lock.add_need(&edge, need));
        }
    }
    if !has_members {
        let manifest = manifests::read(tree, &paths::join(&lock.folder, "pyproject.toml"))?;
        lock.add_member(&manifest.folder);
        for name in manifest.dependencies.iter().map(|dependency| &dependency.name) {
            ids(name).for_each(|id| lock.add_direct(&manifest.folder, name, id));
        }
    }
    // What these do shows in the graph.
    remove(&mut root, &[], "package version revision manifest options extras resolution-markers");
    remove(&mut root, &["metadata"], "content-hash content_hash lock* files groups");
    lock.settings = root;
    Some(lock.finish())
}

/// The folder of a package that is installed from one.
fn place_of(package: &Value) -> Option<&str> {
    let source = &package["source"];
    let of_poetry = source["url"].as_str().filter(|_| source["type"] == "directory");
    let of_uv = ["editable", "virtual", "directory"].iter().find_map(|kind| source[kind].as_str());
    of_uv.or(of_poetry)
}

/// Each with the conditions under which it is installed.
fn needs_of(package: &Value) -> Vec<(String, String)> {
    let groups = ["optional-dependencies", "dev-dependencies"].map(|field| &package[field]);
    let lists = groups.into_iter().flat_map(members).map(|group| group.1);
    let entries = lists.chain([&package["dependencies"]]).filter_map(Value::as_array).flatten();
    let listed = entries.filter_map(|entry| match entry.as_str() {
        Some(requirement) => Some((name_of(requirement)?, requirement.to_owned())),
        None => {
            let condition = json!(["marker", "extra", "version"].map(|field| &entry[field]));
            Some((normalise(entry["name"].as_str()?), condition.to_string()))
        }
    });
    let keyed = members(&package["dependencies"]);
    keyed
        .map(|(name, wanted)| (normalise(name), wanted["markers"].to_string()))
        .chain(listed)
        .collect()
}
