//! `Cargo.toml`, with what the members of a workspace inherit.

use serde_json::{Value, json};

use super::crate_name;
use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::Tree;
use crate::lang::testing::packages::{Dependency, Manifest, Usage, members, remove};

const SECTIONS: &str = "dependencies dev-dependencies dev_dependencies build-dependencies \
    build_dependencies";
const PROSE: &str = "keywords categories documentation publish";
/// Cargo gives these to the compiler as variables.
const METADATA: &str =
    "version description authors homepage repository license license-file readme";
const TOOLS: &str = "docs docs.rs playground release dist binstall deb generate-rpm spellcheck \
    typos cargo-shear cargo-machete cargo-udeps cargo-semver-checks cargo_check_external_types";

pub fn read(tree: &dyn Tree, path: &str) -> Option<Manifest> {
    let mut root = (paths::file_name(path) == "Cargo.toml").then(|| parse(tree, path))??;
    let mut manifest = Manifest { is_locked: true, ..Manifest::new(paths::folder(path)) };
    for (section, name, wanted) in declared(&root) {
        manifest.add(&crate_name(name), usage_of(&section), format!("{section} {}", bare(wanted)));
    }
    let inherited = remove(&mut root, &["workspace", "dependencies"], "*");
    let heirs = (!inherited.is_null()).then(|| packages_below(tree, &manifest.folder));
    for (folder, member) in heirs.into_iter().flatten() {
        for (section, name, _) in declared(&member).filter(|it| it.2["workspace"] == true) {
            manifest.dependencies.insert(Dependency {
                folder: folder.to_owned(),
                name: crate_name(name),
                usage: usage_of(&section),
                wanted: format!("workspace {}", bare(&inherited[name])),
            });
        }
    }
    remove(&mut root, &[], SECTIONS);
    for target in Vec::from_iter(members(&root["target"]).map(|target| target.0.clone())) {
        remove(&mut root, &["target", &target], SECTIONS);
    }
    let homes: [&[&str]; 2] = [&["package"], &["workspace", "package"]];
    manifest.metadata = json!(homes.map(|home| {
        remove(&mut root, home, PROSE);
        remove(&mut root, home, METADATA)
    }));
    for home in ["package", "workspace"] {
        remove(&mut root, &[home, "metadata"], TOOLS);
    }
    remove(&mut root, &[], "lints badges");
    remove(&mut root, &["workspace"], "lints");
    Some(Manifest { settings: root, ..manifest })
}

pub fn parse(tree: &dyn Tree, path: &str) -> Option<Value> {
    formats::toml(tree.read(path)?).ok()
}

/// Each with its folder.
pub fn packages_below<'t>(tree: &'t dyn Tree, folder: &str) -> Vec<(&'t str, Value)> {
    let found = tree.below(folder).iter().filter(|it| paths::file_name(it) == "Cargo.toml");
    found.filter_map(|path| Some((paths::folder(path), parse(tree, path)?))).collect()
}

/// The section, the name and the source of each dependency.
pub fn declared(root: &Value) -> impl Iterator<Item = (String, &String, &Value)> {
    let targets = members(&root["target"]).map(|(target, tables)| (target.as_str(), tables));
    targets.chain([("", root)]).flat_map(|(target, tables)| {
        SECTIONS.split(' ').flat_map(move |section| {
            let entries = members(&tables[section]);
            entries.map(move |(name, wanted)| (format!("{section} {target}"), name, wanted))
        })
    })
}

fn usage_of(section: &str) -> Usage {
    if section.starts_with("build") { Usage::Loaded } else { Usage::Plain }
}

/// A dependency with a path is that folder, whatever version it gives for publishing.
fn bare(wanted: &Value) -> Value {
    let mut wanted = if wanted.is_string() { json!({ "version": wanted }) } else { wanted.clone() };
    if wanted.get("path").is_some() {
        remove(&mut wanted, &[], "version");
    }
    wanted.sort_all_objects();
    wanted
}
