//! The aliases that the configuration of a bundler or a test runner declares.

use crate::base::paths;
use crate::facts::{Detail, PATH_ALIAS};
use crate::link::{DeclRef, Key, Reader, SourceFile};

/// An alias is found by what stands before its first slash.
fn key(specifier: &str) -> Key {
    Key::provided(PATH_ALIAS, specifier.split('/').next().unwrap_or_default().trim_end_matches('$'))
}

fn alias_of<'a>(decl: DeclRef<'a>) -> Option<[&'a str; 2]> {
    let facts = &decl.file.facts;
    match facts.detail(decl.id)? {
        Detail::PathAlias(names) => Some(names.map(|name| facts.name(name))),
        _ => None,
    }
}

pub(super) fn provide(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    let aliases = file.decls().filter(|decl| decl.name() == PATH_ALIAS).filter_map(alias_of);
    aliases.for_each(|[start, _]| add(key(start), 0));
}

/// The paths that a specifier may stand for, by the nearest configurations first. One counts in
/// its package, and its paths start at its own folder or at that of the package.
pub(super) fn aliased_paths(reader: &mut Reader, from: &str, specifier: &str) -> Vec<String> {
    let mut found = Vec::new();
    for file in reader.providers(key(specifier)) {
        let is_package =
            |folder: &&str| reader.manifest(&paths::join(folder, "package.json")).is_some();
        let package = paths::ancestors(&file.path).find(is_package).unwrap_or_default();
        if !paths::is_inside(from, package) {
            continue;
        }
        for [start, target] in reader.named(file, PATH_ALIAS).into_iter().filter_map(alias_of) {
            // A dollar ends an alias that webpack takes only whole.
            let rest = match start.strip_suffix('$').filter(|whole| !whole.is_empty()) {
                Some(whole) => (whole == specifier).then_some(""),
                None => specifier.strip_prefix(start.trim_end_matches('/')),
            };
            if let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
                let path = [target, rest].concat();
                let path = path.trim_start_matches('/');
                let folders = [paths::folder(&file.path), package];
                found.extend(folders.map(|folder| (package.len(), paths::join(folder, path))));
            }
        }
    }
    found.sort_by_key(|&(depth, _)| std::cmp::Reverse(depth));
    found.into_iter().map(|(_, path)| path).collect()
}
