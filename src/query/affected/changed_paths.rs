//! The paths that count as changed: those that differ, as far as the question names them.

use std::collections::BTreeSet;
use std::path::Path;

use super::answers::AffectedOptions;
use super::tree::Listing;
use crate::error::{Error, ErrorKind, Result};
use crate::lang::paths;
use crate::lang::testing::Tree;
use crate::query::Graph;

pub fn changed_paths(
    old: &Graph,
    new: &Graph,
    listing: &Listing,
    options: &AffectedOptions,
) -> Result<BTreeSet<String>> {
    let differing =
        new.catalog.changes(Some(&old.state), &new.state)?.into_iter().map(|change| change.path);
    let unreadable = new.unreadable.iter().map(|(path, _)| path);
    let mut changed: BTreeSet<_> =
        differing.chain(new.other_dirty.iter().chain(unreadable).cloned()).collect();
    changed.extend(new.links_changed_since(old)?);
    if let Some(given) = &options.paths {
        let mut kept = BTreeSet::new();
        for path in given {
            let mut readings = new.readings_of(path);
            readings.retain(|reading| reading.split('/').next() != Some(".."));
            let (given, root) = (Path::new(path), new.catalog.repository.work_dir());
            if readings.is_empty()
                || (given.is_absolute() && !root.is_some_and(|root| given.starts_with(root)))
            {
                return Err(Error::new(
                    ErrorKind::Usage,
                    format!("`{path}` is outside the repository"),
                )
                .with_hint("give paths from its root, as `git diff --name-only` prints them"));
            }
            let is_at =
                |reading: &str, path: &str| path == reading || paths::is_inside(path, reading);
            let exists = |reading: &&String| {
                listing.has(reading)
                    || !listing.below(reading).is_empty()
                    || changed.iter().any(|path| is_at(reading, path))
            };
            let reading = readings.iter().find(exists).unwrap_or(&readings[0]);
            kept.extend(changed.iter().filter(|path| is_at(reading, path)).cloned());
            if options.assume_changed {
                let inside = listing.below(reading);
                kept.extend(inside.iter().chain(inside.is_empty().then_some(reading)).cloned());
            }
        }
        changed = kept;
    }
    Ok(changed)
}
