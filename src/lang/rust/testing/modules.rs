//! The files that `mod` declarations lead to from the roots of crates.

use rustc_hash::{FxHashMap, FxHashSet};

use super::package::Place;
use crate::base::paths;
use crate::facts::{Condition, Items};
use crate::lang::testing::Tree;

/// `None` for a file that could not be parsed.
pub fn items<'t>(tree: &'t dyn Tree, path: &str) -> Option<&'t Items> {
    tree.outline(path)?.items.as_deref()
}

/// The same, without opening a file that has no tests, examples, modules or macros.
pub fn items_for_tests<'t>(tree: &'t dyn Tree, path: &str) -> Option<&'t Items> {
    tree.shows_tests(path).then(|| items(tree, path))?
}

#[derive(Default)]
pub struct Modules {
    pub places: FxHashMap<String, Vec<Place>>,
    /// The file that declares each, unless several do.
    pub parents: FxHashMap<String, Option<String>>,
}

impl Modules {
    /// The target of a place counts into the `roots`.
    pub fn of<'r>(tree: &dyn Tree, roots: impl Iterator<Item = &'r String>) -> Self {
        let mut all = Self::default();
        let root = |(target, path): (usize, &String)| {
            (
                path.clone(),
                true,
                Place { target, prefix: String::new(), condition: Condition::ALWAYS },
            )
        };
        let mut pending: Vec<_> = roots.enumerate().map(root).collect();
        let mut repeated = FxHashSet::default();
        while let Some((path, owns_folder, mut place)) = pending.pop() {
            let known = all.places.entry(path.clone()).or_default();
            // A file that is declared twice is taken to be there either way, and so are those below it.
            if let Some(first) = known.iter().position(|known| known.target == place.target) {
                if !repeated.insert((path.clone(), place.target)) {
                    continue;
                }
                if known.remove(first).prefix != place.prefix {
                    place.prefix.clear();
                }
                place.condition = Condition::Unknown;
            }
            let (folder, stem) = (paths::folder(&path), path.trim_end_matches(".rs"));
            for (item, written) in items_for_tests(tree, &path).into_iter().flat_map(Items::modules)
            {
                let home = paths::join(if owns_folder { folder } else { stem }, &item.inline);
                let from = if item.inline.is_empty() { folder } else { &home };
                let mut files: Vec<_> =
                    written.iter().map(|file| (paths::join(from, file), true)).collect();
                if files.is_empty() {
                    let stem = paths::join(&home, &item.name);
                    files = vec![(format!("{stem}.rs"), false), (format!("{stem}/mod.rs"), true)];
                }
                let name = paths::join(&item.inline, &item.name).replace('/', "::");
                let mut condition = place.condition.and(&item.condition);
                if written.len() > 1 {
                    condition = condition.and(&Condition::Unknown);
                }
                let child = Place {
                    target: place.target,
                    prefix: format!("{}{name}::", place.prefix),
                    condition,
                };
                for (file, owns_folder) in files.into_iter().filter(|file| tree.has(&file.0)) {
                    let parent = all.parents.entry(file.clone()).or_insert(Some(path.clone()));
                    parent.take_if(|parent| *parent != path);
                    pending.push((file, owns_folder, child.clone()));
                }
            }
            known.push(place);
        }
        all
    }
}
