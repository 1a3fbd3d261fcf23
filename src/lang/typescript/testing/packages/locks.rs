//! The lockfiles of npm, pnpm and yarn.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::manifests::{declared, package_json, packages_below};
use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::Tree;
use crate::lang::testing::packages::{Lock, members, remove};

/// What other packages commonly take as a peer, which the first formats do not record.
const PEERS: &str = "react* vue* svelte preact graphql rxjs zod ajv express fastify koa redux* \
    mobx chart.js three d3 jquery moment dayjs luxon date-fns axios mongoose sequelize typeorm knex \
    chai sinon winston ws immer styled-components @emotion/* @mui/* @nestjs/* @tanstack/* \
    @apollo/* @aws-sdk/* @opentelemetry/* */core */dom";

pub fn read(tree: &dyn Tree, path: &str) -> Option<Lock> {
    let mut lock = Lock::new(paths::folder(path));
    match paths::file_name(path) {
        "package-lock.json" | "npm-shrinkwrap.json" => {
            npm(&mut lock, tree, &formats::json(tree.read(path)?).ok()?)?
        }
        "pnpm-lock.yaml" => pnpm(&mut lock, formats::only_yaml(tree.read(path)?)?)?,
        "yarn.lock" => yarn(&mut lock, tree, tree.read(path)?)?,
        _ => return None,
    }
    Some(lock.finish())
}

fn npm(lock: &mut Lock, tree: &dyn Tree, root: &Value) -> Option<()> {
    let mut nested = Map::new();
    let installed = match root["packages"].as_object() {
        Some(installed) => installed,
        None => {
            root["dependencies"].as_object()?;
            lock.shared = PEERS;
            nested.insert(String::new(), package_json(tree, &lock.folder)?);
            flatten("", root, &mut nested);
            &nested
        }
    };
    for (place, package) in installed {
        let name = place.rsplit_once("node_modules/").map(|found| found.1);
        let folder = paths::join(&lock.folder, place);
        match name {
            Some(name) => {
                let fields = ["name", "version", "resolved", "integrity"].map(|it| &package[it]);
                lock.add_package(place, name, &json!(fields).to_string());
            }
            None => lock.add_member(&folder),
        }
        for (needed, _) in declared(package) {
            let mut places = paths::upwards(place)
                .map(|above| paths::join(above, &format!("node_modules/{needed}")));
            match places.find(|place| installed.contains_key(place)) {
                Some(found) if name.is_some() => lock.add_need(place, &found),
                Some(found) => lock.add_direct(&folder, needed, &found),
                None => {}
            }
        }
    }
    Some(())
}

/// Gives the packages of the first format the places and fields of the later ones.
fn flatten(place: &str, parent: &Value, installed: &mut Map<String, Value>) {
    for (name, package) in members(&parent["dependencies"]) {
        let place = paths::join(place, &format!("node_modules/{name}"));
        flatten(&place, package, installed);
        let [version, resolved, integrity, dependencies] =
            ["version", "resolved", "integrity", "requires"].map(|field| &package[field]);
        installed.insert(
            place,
            json!({ "version": version, "resolved": resolved, "integrity": integrity, "dependencies": dependencies }),
        );
    }
}

fn pnpm(lock: &mut Lock, mut root: Value) -> Option<()> {
    let format: f32 = root["lockfileVersion"].as_str()?.parse().ok()?;
    if !(5.0..10.0).contains(&format) {
        return None;
    }
    let separator = if format < 6.0 { '/' } else { '@' };
    let graph = if format < 9.0 { &root["packages"] } else { &root["snapshots"] };
    let id_of = |name: &str, version: &Value| {
        let version = version.get("version").unwrap_or(version).as_str().unwrap_or("");
        let usual = format!("{}{name}{separator}{version}", if format < 9.0 { "/" } else { "" });
        // An alias, and a package from elsewhere than the registry, has its whole id there.
        if graph.get(&usual).is_none() { version.to_owned() } else { usual }
    };
    for (id, package) in members(graph) {
        let bare = id.split('(').next().unwrap_or(id);
        let path = bare.trim_start_matches('/');
        let scope = path.find('/').filter(|_| path.starts_with('@')).map_or(0, |slash| slash + 1);
        let name = path[scope..].find(separator).map_or(path, |end| &path[..scope + end]);
        let own = if format < 9.0 { package } else { &root["packages"][bare] };
        let contents = format!("{id} {}", own["resolution"]);
        lock.add_package(id, own["name"].as_str().unwrap_or(name), &contents);
        for (needed, version) in ["dependencies", "optionalDependencies"]
            .iter()
            .flat_map(|section| members(&package[section]))
        {
            lock.add_need(id, &id_of(needed, version));
        }
    }
    let only = root.get("importers").is_none().then_some((".", &root));
    for (place, importer) in members(&root["importers"]).map(|it| (it.0.as_str(), it.1)).chain(only)
    {
        let folder = paths::join(&lock.folder, place);
        lock.add_member(&folder);
        for (name, version) in declared(importer) {
            lock.add_direct(&folder, name, &id_of(name, version));
        }
    }
    // What these do shows in the graph.
    let known = "lockfileVersion importers packages snapshots specifiers *ependencies catalogs \
        overrides time packageExtensionsChecksum";
    remove(&mut root, &[], known);
    lock.settings = root;
    Some(())
}

fn yarn(lock: &mut Lock, tree: &dyn Tree, text: &str) -> Option<()> {
    let is_berry = text.lines().any(|line| line.trim_end() == "__metadata:");
    let mut root = if is_berry { formats::only_yaml(text)? } else { classic(text)? };
    remove(&mut root, &[], "__metadata");
    lock.shared = if is_berry { "" } else { PEERS };
    let (mut by_range, mut by_name) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
    let mut folders = Vec::new();
    for (id, package) in members(&root) {
        let resolution = package["resolution"].as_str().unwrap_or("");
        if let Some((_, place)) = resolution.split_once("@workspace:") {
            folders.push(paths::join(&lock.folder, place));
            continue;
        }
        for descriptor in id.split(',').map(|it| it.trim().trim_matches('"')) {
            let end = descriptor.match_indices('@').find(|at| at.0 > 0)?.0;
            let (name, range) = (&descriptor[..end], &descriptor[end + 1..]);
            by_range.insert((name, range.trim_start_matches("npm:")), id.as_str());
            by_name.entry(name).or_default().push((range, id.as_str()));
            let fields = ["version", "resolution", "resolved", "integrity"].map(|it| &package[it]);
            lock.add_package(id, name, &json!(fields).to_string());
        }
    }
    // Resolutions, catalogs and peers lead to an entry of another range, and so do patches.
    let ids = |name: &str, range: &Value| -> Vec<&str> {
        let exact = by_range.get(&(name, range.as_str().unwrap_or("").trim_start_matches("npm:")));
        let all = by_name.get(name).into_iter().flatten();
        all.filter(|(range, id)| exact.is_none_or(|it| it == id) || range.starts_with("patch:"))
            .map(|found| found.1)
            .collect()
    };
    for (id, package) in members(&root).filter(|(id, _)| !id.contains("@workspace:")) {
        for (name, range) in declared(package) {
            ids(name, range).into_iter().for_each(|needed| lock.add_need(id, needed));
        }
    }
    let top = lock.folder.clone();
    let has_members = package_json(tree, &top)?.get("workspaces").is_some();
    for (folder, package) in packages_below(tree, &top) {
        let is_member = match is_berry {
            true => folders.iter().any(|member| member == folder),
            false => has_members && !tree.has(&paths::join(folder, "yarn.lock")),
        };
        if is_member || folder == top {
            lock.add_member(folder);
            for (name, range) in declared(&package) {
                ids(name, range).into_iter().for_each(|id| lock.add_direct(folder, name, id));
            }
        }
    }
    Some(())
}

/// Yarn's first format is YAML but for the colon after a key with a plain value.
fn classic(text: &str) -> Option<Value> {
    let mut root = Map::new();
    let (mut entry, mut section) = ("", "");
    for line in text.lines().map(str::trim_end).filter(|it| !it.is_empty() && !it.starts_with('#'))
    {
        let bare = line.trim_start();
        let pair = || {
            let (key, value) = bare.split_once(' ')?;
            Some((key.trim_matches('"').to_owned(), Value::from(value.trim_matches('"'))))
        };
        match (line.len() - bare.len(), bare.strip_suffix(':')) {
            (0, Some(key)) => {
                entry = key;
                root.insert(key.to_owned(), json!({}));
            }
            (2, Some(key)) => {
                section = key;
                root.get_mut(entry)?[key] = json!({});
            }
            (2, None) => root.get_mut(entry)?.as_object_mut()?.extend([pair()?]),
            (4, None) => root.get_mut(entry)?.get_mut(section)?.as_object_mut()?.extend([pair()?]),
            _ => return None,
        }
    }
    Some(root.into())
}
