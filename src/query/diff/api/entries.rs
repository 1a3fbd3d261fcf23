//! The modules at which a walk starts: the entry points that can lead to a change.

use std::collections::{BTreeMap, BTreeSet};

use super::packages::Packages;
use super::side::Side;
use crate::base::error::Result;
use crate::base::paths;
use crate::base::role::{Purpose, Role};
use crate::facts::{DeclFlags, DeclKind};
use crate::graph::Graph;
use crate::lang::api::Imports;
use crate::link::{DeclRef, Key, SourceFile, Sources};

/// By their address, the old modules and the new ones.
pub type Entries<'a> = BTreeMap<String, [Vec<DeclRef<'a>>; 2]>;

pub fn entries<'a>(packages: &Packages, sides: &[Side<'a>; 2]) -> Result<Entries<'a>> {
    let mut near = BTreeSet::new();
    for side in sides {
        near.extend(near_change(packages, side)?);
    }
    let mut entries = Entries::new();
    for side in sides.iter().filter(|side| side.is_library) {
        let mut add = |address: &str, module| {
            entries.entry(address.to_owned()).or_default()[side.index].push(module);
        };
        for (address, path) in &side.package.entries {
            side.sources.file(path).into_iter().for_each(|file| add(address, file.root()));
        }
        for file in near.iter().filter_map(|path| side.sources.file(path)) {
            let Some(address) = address_of(packages, side, file)? else { continue };
            add(&address, file.root());
            for namespace in file.decls().filter(|decl| decl.has(DeclFlags::NAMESPACE)) {
                add(namespace.name(), namespace);
            }
        }
    }
    Ok(entries)
}

/// That of a file which users can import by itself.
pub fn address_of(packages: &Packages, side: &Side, file: &SourceFile) -> Result<Option<String>> {
    let own = packages.around(side.index, side.api, &file.path);
    let is_own = side.speaks(&file.path)?
        && match own.has_manifest() {
            true => own.folder == side.package.folder,
            false if side.package.has_manifest() => {
                paths::is_inside(&file.path, &side.package.folder)
            }
            false => !packages.is_accessory(side.index, side.api, &file.path),
        };
    // Where nothing else can set code apart, a folder's name does.
    let is_internal = file.path.split('/').any(|part| part == "internal")
        && (matches!(side.api.imports, Imports::Private) || !side.package.has_manifest());
    if !is_own || is_internal || !is_published(side.graph, &file.path)? {
        return Ok(None);
    }
    Ok((side.api.address)(&packages.revisions[side.index], side.package, file))
}

/// The changed files, those whose types they add to, and those that may pass their names on.
fn near_change(packages: &Packages, side: &Side) -> Result<BTreeSet<String>> {
    let is_listed = side.package.entries.iter().all(|(address, _)| !address.contains('*'));
    if !side.package.entries.is_empty() && is_listed {
        return Ok(BTreeSet::new());
    }
    let mut near: BTreeSet<_> = side.changed.iter().map(|file| file.path.clone()).collect();
    let mut open = side.changed.clone();
    for file in &side.changed {
        near.extend(side.blocks_in(file).iter().map(|(owner, _)| owner.file.path.clone()));
    }
    while let Some(file) = open.pop() {
        let is_public = address_of(packages, side, file)?.is_some();
        let is_changed = packages.changed.contains(&file.path);
        let bases = file.decls().filter(|decl| decl.kind().is_class() && decl.decl().is_symbol());
        let hidden_bases = bases.filter(|base| !is_public || !base.has(DeclFlags::EXPORTED));
        let mut names: Vec<_> = hidden_bases.map(DeclRef::name).collect();
        names.extend((!matches!(side.api.imports, Imports::Private)).then_some(""));
        // What a public file passes on is judged there.
        if is_public && !is_changed {
            continue;
        }
        for name in names {
            for entry in side.graph.index.readers(Key::name(&file.path, name))? {
                if paths::is_inside(&entry.path, &side.package.folder)
                    && is_product(&entry.path)
                    && near.insert(entry.path.clone())
                {
                    open.extend(side.sources.file(&entry.path).filter(|user| may_pass_on(user)));
                }
            }
        }
    }
    Ok(near)
}

fn may_pass_on(file: &SourceFile) -> bool {
    file.decls().any(|decl| match decl.kind() {
        DeclKind::Alias => decl.has(DeclFlags::EXPORTED),
        kind => kind.is_class() && !decl.decl().bases.is_empty(),
    })
}

pub fn is_product(path: &str) -> bool {
    role_of(path) == Role::Product
}

/// Below `src/main` the folders spell a package, such as `com/example`.
fn role_of(path: &str) -> Role {
    match path.split_once("src/main/") {
        Some((project, rest)) if !rest.starts_with("generated") => {
            Role::of(project, Purpose::Review)
        }
        _ => Role::of(path, Purpose::Review),
    }
}

/// A module that is named like a test is a part of the product if that imports it.
pub fn is_published(graph: &Graph, path: &str) -> Result<bool> {
    Ok(match role_of(path) {
        Role::Test if is_product(&format!("{}/", paths::folder(path))) => {
            graph.index.readers(Key::name(path, ""))?.iter().any(|user| {
                is_product(&user.path) && paths::folder(&user.path) == paths::folder(path)
            })
        }
        role => role == Role::Product,
    })
}
