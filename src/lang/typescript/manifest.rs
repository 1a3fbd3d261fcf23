//! `package.json`, `tsconfig.json` with whatever it extends, and workspace lists.

use serde_json::{Map, Value, json};

use crate::lang::{ManifestFormat, formats, strings};
use crate::link::Key;

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    // A tsconfig can extend a JSON file of any name.
    accepts: |name| {
        (name.ends_with(".json") && !name.ends_with("lock.json")) || name == "pnpm-workspace.yaml"
    },
    reduce,
    name_field: Some("name"),
    provides: |manifest| manifest["name"].as_str().map(package_key),
};

pub fn package_key(name: &str) -> Key {
    Key::provided("npm", name)
}

fn reduce(name: &str, text: &str) -> Result<Option<Value>, String> {
    let is_named_config = name.starts_with("tsconfig") || name.starts_with("jsconfig");
    Ok(match name {
        "pnpm-workspace.yaml" => {
            Some(json!({ "workspaces": formats::yaml_member(text, "packages")? }))
        }
        "lerna.json" => Some(json!({ "workspaces": formats::json(text)?["packages"] })),
        "package.json" => Some(reduce_package(&formats::json(text)?)),
        _ if is_named_config => Some(reduce_config(&formats::json(text)?)),
        _ if text.contains("\"compilerOptions\"") => {
            formats::json(text).ok().map(|config| reduce_config(&config))
        }
        _ => None,
    })
}

fn pick(source: &Value, fields: &[&str]) -> Map<String, Value> {
    fields
        .iter()
        .filter_map(|&field| Some((field.to_owned(), source.get(field)?.clone())))
        .collect()
}

fn reduce_package(package: &Value) -> Value {
    let mut reduced = pick(
        package,
        &["name", "exports", "imports", "source", "types", "typings", "module", "main", "browser"],
    );
    let workspaces = package["workspaces"].get("packages").unwrap_or(&package["workspaces"]);
    reduced.insert("workspaces".into(), strings(workspaces).collect());
    let tables = ["dependencies", "devDependencies", "peerDependencies"]
        .map(|table| package[table].as_object());
    let imports_unasked = |table: &&Map<_, _>| {
        ["nuxt", "unplugin-auto-import", "unplugin-vue-components"]
            .iter()
            .any(|&name| table.contains_key(name))
    };
    if tables.iter().flatten().any(imports_unasked) {
        reduced.insert("auto_imports".into(), true.into());
    }
    if tables.iter().any(Option::is_some) {
        let is_listed = |name: &&str| tables.iter().flatten().any(|it| it.contains_key(*name));
        reduced.insert("routers".into(), ["next", "nuxt"].into_iter().filter(is_listed).collect());
    }
    let local = tables.into_iter().flatten().flatten().filter_map(|(name, version)| {
        let (protocol, path) = version.as_str()?.split_once(':')?;
        matches!(protocol, "file" | "link" | "portal").then(|| (name.clone(), Value::from(path)))
    });
    reduced.insert("links".into(), local.collect());
    reduced.into()
}

fn reduce_config(config: &Value) -> Value {
    let mut reduced = pick(&config["compilerOptions"], &["baseUrl", "paths"]);
    reduced.extend(pick(config, &["extends"]));
    let references = config["references"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|reference| reference["path"].as_str());
    reduced.insert("references".into(), references.collect());
    reduced.into()
}
