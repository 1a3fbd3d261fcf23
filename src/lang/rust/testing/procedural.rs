//! The macros that the compiler runs from the repository's own crates.

use std::collections::BTreeSet;

use super::modules::items;
use crate::facts::Macro;
use crate::lang::rust::items::renaming;
use crate::lang::testing::Tree;

/// The name and the function of each in the root of a crate, and whether it is an attribute.
pub fn defined_in<'t>(
    tree: &'t dyn Tree,
    root: &str,
) -> impl Iterator<Item = (&'t str, &'t str, bool)> + use<'t> {
    items(tree, root).into_iter().flat_map(|items| &items.macros).filter_map(|it| match it {
        Macro::Procedural { name, function, is_attribute } => {
            Some((name.as_str(), function.as_str(), *is_attribute))
        }
        Macro::Rules { .. } => None,
    })
}

/// The files that apply one of them. A call under its own name is left to the links.
pub fn users(tree: &dyn Tree, root: &str, can_see: impl Fn(&str) -> bool) -> Vec<String> {
    let mut pending = Vec::from_iter(defined_in(tree, root).map(|it| (it.0, it.2)));
    let (mut seen, mut users) = (BTreeSet::new(), BTreeSet::new());
    let applying = |name: &str| tree.applying(name).into_iter().filter(|path| can_see(path));
    while let Some(next @ (name, counts)) = pending.pop() {
        if seen.insert(next) {
            users.extend(counts.then(|| applying(name)).into_iter().flatten());
            let renames = applying(&renaming(name)).filter_map(|path| items(tree, &path));
            let renames = renames.flat_map(|items| &items.renames).filter(|it| it.0 == name);
            pending.extend(renames.map(|rename| (rename.1.as_str(), true)));
        }
    }
    Vec::from_iter(users)
}
