//! `package.json`, and the files of a workspace.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::Tree;
use crate::lang::testing::packages::{
    Dependency, Manifest, Usage, is_listed, members, remove, remove_where,
};
use crate::lang::testing::workflows::may_run_tests;

pub const SECTIONS: &str = "dependencies devDependencies optionalDependencies peerDependencies";
const WITHOUT_EFFECT: &str = "\
    $schema description keywords author authors contributors maintainers license licenses homepage \
    repository bugs funding sponsor private publishConfig man eslintConfig eslintIgnore prettier \
    stylelint xo standard remarkConfig commitlint husky lint-staged nano-staged simple-git-hooks \
    release release-it np size-limit bundlewatch knip typedocOptions renovate";
/// The first words of the scripts that run tests, or prepare for them.
const STEPS: &str = "test* spec unit integration e2e cy cypress playwright install prepare \
    build compile bundle generate codegen";
const SERVERS: &str = "start dev serve server preview";

pub fn read(tree: &dyn Tree, path: &str) -> Option<Manifest> {
    let folder = paths::folder(path);
    match paths::file_name(path) {
        "package.json" => {
            let local = local_versions(tree, folder);
            Some(package(package_json(tree, folder)?, folder, &|name, range| {
                let version = range.as_str().unwrap_or("").trim_start_matches("workspace:");
                local
                    .get(name)
                    .is_some_and(|own| own == version.trim_start_matches(['^', '~', '=', '>']))
            }))
        }
        "pnpm-workspace.yaml" => workspace(tree, folder, formats::only_yaml(tree.read(path)?)?),
        "lerna.json" => {
            let mut settings = formats::json(tree.read(path)?).ok()?;
            remove(&mut settings, &[], "$schema version changelog");
            remove(&mut settings, &["command"], "version publish");
            Some(Manifest { settings, ..Manifest::new(folder) })
        }
        _ => None,
    }
}

pub fn package_json(tree: &dyn Tree, folder: &str) -> Option<Value> {
    formats::json(tree.read(&paths::join(folder, "package.json"))?).ok().filter(Value::is_object)
}

/// Those in and below the folder, each with its own.
pub fn packages_below<'t>(
    tree: &'t dyn Tree,
    folder: &str,
) -> impl Iterator<Item = (&'t str, Value)> + use<'t> {
    let found = tree.below(folder).iter().filter(|path| {
        paths::file_name(path) == "package.json" && paths::below(path, "node_modules").is_none()
    });
    let folders = found.map(|path| paths::folder(path));
    folders.filter_map(move |folder| Some((folder, package_json(tree, folder)?)))
}

/// Each with its range.
pub fn declared(package: &Value) -> impl Iterator<Item = (&String, &Value)> {
    SECTIONS.split(' ').flat_map(|section| members(&package[section]))
}

fn package(mut root: Value, folder: &str, is_link: &dyn Fn(&str, &Value) -> bool) -> Manifest {
    let mut manifest = Manifest { is_locked: true, ..Manifest::new(folder) };
    remove(&mut root, &[], WITHOUT_EFFECT);
    manifest.metadata = remove(&mut root, &[], "version");
    let sections = remove(&mut root, &[], SECTIONS);
    let scripts = root["scripts"].clone();
    let steps = with_called(&scripts, |name, text| starts_with(STEPS, name) || may_run_tests(text));
    let servers = with_called(&scripts, |name, _| starts_with(SERVERS, name));
    manifest.servers = remove_where(&mut root, &["scripts"], &|name| !steps.contains(name));
    remove_where(&mut manifest.servers, &[], &|name| !servers.contains(name));
    if members(&manifest.servers).next().is_none() {
        manifest.servers = Value::Null;
    }
    // The order of conditions and of mappers counts, so fields are compared as text.
    let fields: Map<_, _> = members(&root)
        .map(|(key, value)| match key.as_str() {
            "scripts" => (key.clone(), value.clone()),
            _ => (key.clone(), value.to_string().into()),
        })
        .collect();
    remove(&mut root, &[], "name exports imports files bin *Meta overrides resolutions pnpm");
    let text = root.to_string();
    let named: BTreeSet<_> = text.split(['"', '\'', '\\', ' ', '=']).collect();
    for (section, ranges) in members(&sections) {
        for (name, range) in members(ranges) {
            let is_named = named.iter().any(|word| paths::is_within(word, name));
            let usage = match () {
                _ if is_named => Usage::Loaded,
                _ if name.starts_with("@types/") => Usage::Imported,
                _ => Usage::Plain,
            };
            let range = if is_link(name, range) { &Value::Null } else { range };
            manifest.add(name, usage, format!("{section} {range}"));
        }
    }
    Manifest { settings: fields.into(), ..manifest }
}

/// The hooks before and after a script count as that script.
fn starts_with(list: &str, script: &str) -> bool {
    let first = script.split([':', '-', '_', '.']).next().unwrap_or(script);
    let mut forms = ["", "pre", "post"].into_iter().filter_map(|hook| first.strip_prefix(hook));
    forms.any(|form| is_listed(list, form)) && Usage::of_group(script) != Usage::Aside
}

/// The names of those scripts, and of all that they may call.
fn with_called(scripts: &Value, is_meant: impl Fn(&str, &str) -> bool) -> BTreeSet<&str> {
    let texts: BTreeMap<_, _> =
        members(scripts).map(|(name, text)| (name.as_str(), text.as_str().unwrap_or(""))).collect();
    let mut pending: Vec<_> =
        texts.iter().filter(|it| is_meant(it.0, it.1)).map(|it| *it.0).collect();
    let mut found = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if !found.insert(name) {
            continue;
        }
        let hooks = format!("pre{name} post{name}");
        let words = texts[name].split([' ', '"', '\'', '&', ';', '(', ')']).chain(hooks.split(' '));
        for word in words {
            let word = word.trim_start_matches("npm:").trim_start_matches("pnpm:");
            // `run-s` takes globs, and pnpm a regular expression.
            let is_pattern = word.ends_with('*') || word.starts_with("/^");
            let start = word.trim_start_matches("/^").split(['*', '.', '/', '(']).next();
            let start = start.filter(|start| is_pattern && !start.is_empty());
            let is_called =
                |other: &&str| *other == word || start.is_some_and(|it| other.starts_with(it));
            pending.extend(texts.keys().copied().filter(is_called));
        }
    }
    found
}

/// Those of the packages in the workspace around the folder. A range that follows one stays a link.
fn local_versions(tree: &dyn Tree, folder: &str) -> BTreeMap<String, String> {
    let is_workspace = |root: &&str| {
        ["pnpm-workspace.yaml", "lerna.json"].iter().any(|name| tree.has(&paths::join(root, name)))
            || package_json(tree, root).is_some_and(|package| package.get("workspaces").is_some())
    };
    let root = paths::upwards(folder).filter(is_workspace).last();
    let packages = root.into_iter().flat_map(|root| packages_below(tree, root));
    packages
        .filter_map(|(_, it)| Some((it["name"].as_str()?.into(), it["version"].as_str()?.into())))
        .collect()
}

/// An entry of a catalog is a dependency of each package that refers to it.
fn workspace(tree: &dyn Tree, folder: &str, mut settings: Value) -> Option<Manifest> {
    let catalogs = remove(&mut settings, &[], "catalog catalogs");
    remove(&mut settings, &[], "minimumReleaseAge* auditConfig updateConfig");
    let mut manifest = Manifest { settings, is_locked: true, ..Manifest::new(folder) };
    for (member, package) in packages_below(tree, folder) {
        let own = self::package(package.clone(), member, &|_, _| false);
        for Dependency { folder, name, usage, .. } in own.dependencies {
            let ranges = declared(&package).filter(|declared| *declared.0 == name);
            for catalog in ranges.filter_map(|(_, range)| range.as_str()?.strip_prefix("catalog:"))
            {
                let catalog = if catalog.is_empty() { "default" } else { catalog };
                let usual = catalogs["catalog"].get(&name).filter(|_| catalog == "default");
                let wanted = usual.unwrap_or(&catalogs["catalogs"][catalog][&name]).to_string();
                let (folder, name) = (folder.clone(), name.clone());
                manifest.dependencies.insert(Dependency { folder, name, usage, wanted });
            }
        }
    }
    // Overrides can refer to a catalog too.
    for (name, _) in members(&manifest.settings["overrides"].clone()) {
        let named = members(&catalogs["catalogs"]).map(|catalog| &catalog.1[name]);
        let ranges = Vec::from_iter(named.chain([&catalogs["catalog"][name]]).cloned());
        manifest.add(name, Usage::Loaded, Value::from(ranges).to_string());
    }
    manifest.settings.is_object().then_some(manifest)
}
