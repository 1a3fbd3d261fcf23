//! What a crate publishes: all that the root of its library leads to.

mod expansion;
mod item;
mod rules;
mod shape;

use serde_json::Value;

use crate::base::paths;
use crate::lang::api::code::Lexicon;
use crate::lang::api::{Api, Files, Imports, Package, module_path};
use crate::lang::formats;

pub static API: Api = Api {
    languages: &["rust"],
    manifests: &["Cargo.toml"],
    package,
    is_library,
    address: |_, package, file| {
        (!package.has_manifest()).then(|| module_path(&file.path).replace('/', "::"))
    },
    separators: ["::", "::"],
    imports: Imports::Marked,
    hoists_macros: true,
    expand: Some(expansion::expand),
    lexicon: Lexicon::Lifetimes,
    is_hidden: item::is_hidden,
    shape: shape::shape,
    implementations: Some(shape::implementations),
    ..Api::DEFAULT
};

fn read(files: &dyn Files, manifest: &str) -> Value {
    formats::toml(&files.read(manifest)).unwrap_or_default()
}

fn package(files: &dyn Files, manifest: &str) -> Option<Package> {
    let project = read(files, manifest);
    let mut package = Package::new(manifest, project["package"]["name"].as_str());
    let root = package.path(project["lib"]["path"].as_str().unwrap_or("src/lib.rs"));
    package.entries.extend(files.has(&root).then(|| (String::new(), root)));
    Some(package)
}

/// A crate that is not published serves its own program or its workspace. One that has neither is
/// there to be used from git.
fn is_library(files: &dyn Files, package: &Package) -> bool {
    let project = read(files, &package.manifest);
    let above = paths::ancestors(&package.folder).filter(|_| !package.folder.is_empty());
    let mut above = above.map(|folder| read(files, &paths::join(folder, "Cargo.toml")));
    let workspace = above.find(|root| root["workspace"].is_object());
    let publish = match &project["package"]["publish"] {
        Value::Object(_) => {
            &workspace.as_ref().unwrap_or(&project)["workspace"]["package"]["publish"]
        }
        own => own,
    };
    let is_withheld = *publish == false || publish.as_array().is_some_and(Vec::is_empty);
    let has_program = || {
        project["bin"].is_array()
            || files.has(&package.path("src/main.rs"))
            || !files.below(&package.path("src/bin")).is_empty()
    };
    !package.entries.is_empty() && !(is_withheld && (workspace.is_some() || has_program()))
}
