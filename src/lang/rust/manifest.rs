//! `Cargo.toml`: which crate a name in a path stands for.

use serde_json::{Map, Value, json};

use crate::base::paths;
use crate::lang::{ManifestFormat, formats};
use crate::link::{Reader, SourceFile};

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| name == "Cargo.toml",
    reduce: |_, text| Ok(Some(reduce(&formats::toml(text)?))),
    name_field: Some("library"),
    provides: |_| None,
};

fn reduce(manifest: &Value) -> Value {
    let targets = manifest["target"].as_object().into_iter().flat_map(Map::values);
    let tables = [manifest].into_iter().chain(targets).flat_map(|owner| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|table| &owner[table])
    });
    let library = manifest["lib"]["name"].as_str().or(manifest["package"]["name"].as_str());
    json!({
        "library": library.map(crate_name),
        "entry": manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs"),
        "is_2015": manifest["package"].get("edition").is_none_or(|edition| edition == "2015"),
        "dependencies": reduce_dependencies(tables),
        "is_workspace": manifest.get("workspace").is_some(),
        "workspace": reduce_dependencies([&manifest["workspace"]["dependencies"]]),
        "patches": reduce_dependencies(manifest["patch"].as_object().into_iter().flat_map(Map::values)),
    })
}

fn reduce_dependencies<'v>(tables: impl IntoIterator<Item = &'v Value>) -> Value {
    let mut reduced = Map::new();
    for (name, source) in tables.into_iter().filter_map(Value::as_object).flatten() {
        let entry = reduced.entry(crate_name(name)).or_insert(json!({}));
        for field in ["path", "workspace", "package"] {
            if let Some(value) = source.get(field) {
                entry[field] = value.clone();
            }
        }
    }
    reduced.into()
}

fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

fn manifest<'a>(reader: &mut Reader<'a>, folder: &str) -> Option<&'a Value> {
    reader.manifest(&paths::join(folder, "Cargo.toml"))
}

pub fn package_folder<'p>(reader: &mut Reader, path: &'p str) -> Option<&'p str> {
    paths::ancestors(path).find(|folder| {
        manifest(reader, folder).is_some_and(|manifest| manifest["library"].is_string())
    })
}

pub fn is_2015(reader: &mut Reader, path: &str) -> bool {
    package_folder(reader, path)
        .and_then(|folder| manifest(reader, folder))
        .is_some_and(|manifest| manifest["is_2015"] == true)
}

/// `None` if no crate has that name here, and `Some(None)` if one outside the repository has.
pub fn dependency<'a>(
    reader: &mut Reader<'a>,
    from: &str,
    name: &str,
) -> Option<Option<&'a SourceFile>> {
    let folder = package_folder(reader, from)?;
    let package = manifest(reader, folder)?;
    let dependencies = package["dependencies"].as_object()?;
    if package["library"] == name && !dependencies.contains_key(name) {
        return Some(library_in(reader, folder));
    }
    if let Some(source) = dependencies.get(name) {
        return Some(
            dependency_folder(reader, folder, name, source)
                .and_then(|folder| library_in(reader, &folder)),
        );
    }
    // A package can give its library another name than its own.
    let mut local = dependencies.iter().filter(|(_, source)| {
        source.get("package").is_none()
            && source.as_object().is_some_and(|source| !source.is_empty())
    });
    let renamed = local.find_map(|(key, source)| {
        dependency_folder(reader, folder, key, source).filter(|folder| {
            manifest(reader, folder).is_some_and(|package| package["library"] == name)
        })
    })?;
    Some(library_in(reader, &renamed))
}

fn dependency_folder(
    reader: &mut Reader,
    folder: &str,
    name: &str,
    source: &Value,
) -> Option<String> {
    if let Some(path) = source["path"].as_str() {
        return Some(paths::join(folder, path));
    }
    let own = paths::join(folder, "Cargo.toml");
    let root = paths::ancestors(&own)
        .find(|root| {
            manifest(reader, root).is_some_and(|manifest| manifest["is_workspace"] == true)
        })
        .unwrap_or(folder);
    let workspace = manifest(reader, root)?;
    let inherited =
        workspace["workspace"][name]["path"].as_str().filter(|_| source["workspace"] == true);
    let package = source["package"].as_str().map_or(name.to_owned(), crate_name);
    inherited.or(workspace["patches"][package]["path"].as_str()).map(|path| paths::join(root, path))
}

fn library_in<'a>(reader: &mut Reader<'a>, folder: &str) -> Option<&'a SourceFile> {
    let entry = manifest(reader, folder)?["entry"].as_str()?;
    reader.file(&paths::join(folder, entry))
}
