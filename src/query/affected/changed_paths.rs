//! The paths that count as changed: those that differ, as far as the question names them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::answers::AffectedOptions;
use super::tree::Listing;
use crate::base::error::{Error, ErrorKind, Result};
use crate::git::{FileChange, Pathspec, Revision, TreeId};
use crate::graph::{Graph, Overlay};
use crate::lang::testing::Tree;
use crate::snapshot::{Rules, SETTINGS_PATH};

/// How far back to look for the former name of a path that comes without a range.
const COMMITS_SEARCHED: usize = 500;

pub fn changed_paths(
    old: &Graph,
    new: &Graph,
    listing: &Listing,
    options: &AffectedOptions,
) -> Result<BTreeSet<String>> {
    let changed = differing_paths(old, new)?;
    let Some(given) = &options.paths else { return Ok(changed) };

    let repository = &new.catalog.repository;
    let mut known = BTreeSet::from_iter(listing.paths().iter().chain(&changed).cloned());
    if !options.assume_changed {
        known.extend(repository.links_in(new.state.tree)?);
    }
    let (mut named, unknown) = named_among(&known, given, new)?;
    if options.assume_changed {
        named.extend(unknown.into_iter().map(|(_, reading)| reading));
    } else if let Some((path, _)) = unknown.first() {
        // The second of two revisions is taken for a path if it is misspelt.
        let near = repository.near_revisions(path.trim_start_matches("./"));
        let usual = "check its spelling; revisions go before `--`, and paths after it";
        return Err(Error::new(
            ErrorKind::Usage,
            format!("`{path}` is a path in neither revision"),
        )
        .with_hint(near.as_deref().unwrap_or(usual)));
    } else {
        named.retain(|path| changed.contains(path));
    }

    // Of a renamed file git lists the new name alone, but its users know it by the old one.
    let before = |paths: Vec<&str>| -> Result<Vec<FileChange>> {
        let blobs = repository.blobs_at(old.state.tree, &paths)?;
        let file = |(path, blob): (&str, _)| {
            let restored = old.state.overlay.iter().find(|change| change.path == path);
            restored.cloned().unwrap_or(FileChange { path: path.to_owned(), blob })
        };
        Ok(paths.into_iter().zip(blobs).map(file).collect())
    };
    let deleted = changed.difference(&named).map(String::as_str).filter(|path| !listing.has(path));
    let mut deleted = before(deleted.collect())?;
    deleted.retain(|file| file.blob.is_some());
    let mut added = before(named.iter().map(String::as_str).collect())?;
    added.retain(|file| listing.has(&file.path) && (options.assume_changed || file.blob.is_none()));
    let texts = added.iter().map(|file| listing.read(&file.path).unwrap_or_default());
    named.extend(repository.renamed_among(deleted, texts).into_iter().map(|file| file.path));
    Ok(named)
}

fn differing_paths(old: &Graph, new: &Graph) -> Result<BTreeSet<String>> {
    let differing =
        new.catalog.changes(Some(&old.state), &new.state)?.into_iter().map(|change| change.path);
    let unreadable = new.unreadable.iter().map(|(path, _)| path);
    let mut changed: BTreeSet<_> =
        differing.chain(new.other_dirty.iter().chain(unreadable).cloned()).collect();
    changed.extend(new.links_changed_since(old)?);
    Ok(changed)
}

/// Each changed path, at or below `paths` if there are any, and whether the two sides have a file there.
pub fn changed_files(
    old: &Graph,
    new: &Graph,
    paths: &[String],
) -> Result<Vec<(String, bool, bool)>> {
    let changed =
        if paths.is_empty() { differing_paths(old, new)? } else { changed_at(old, new, paths)? };
    let changed = Vec::from_iter(changed.iter().map(String::as_str));
    let presence = |graph: &Graph| -> Result<Vec<bool>> {
        let repository = &graph.catalog.repository;
        let overlay: BTreeMap<_, _> =
            graph.state.overlay.iter().map(|it| (it.path.as_str(), it.blob)).collect();
        let unindexed = graph.other_dirty.iter().chain(graph.unreadable.iter().map(|it| &it.0));
        let unindexed: BTreeSet<_> = unindexed.map(String::as_str).collect();
        let is_there = |(path, blob): (&&str, Option<_>)| match unindexed.contains(path) {
            true => graph.capture.copies.is_file(repository, path),
            false => overlay.get(path).unwrap_or(&blob).is_some(),
        };
        Ok(changed
            .iter()
            .zip(repository.blobs_at(graph.state.tree, &changed)?)
            .map(is_there)
            .collect())
    };
    let sides = presence(old)?.into_iter().zip(presence(new)?);
    Ok(changed.iter().zip(sides).map(|(path, (was, is))| (path.to_string(), was, is)).collect())
}

/// The changed paths at or below `paths`, with the former names of those that were renamed.
pub fn changed_at(old: &Graph, new: &Graph, paths: &[String]) -> Result<BTreeSet<String>> {
    changed_paths(old, new, &Listing::new(new)?, &AffectedOptions::at(paths))
}

/// Paths without a range may stem from commits, so that no side has what those deleted or renamed.
/// This is `base` with such files put back, where their importers find them again, and with the
/// settings as they were if those are among the paths.
pub fn with_former_files<'g>(
    base: &Revision,
    new: &Graph<'g>,
    given: &[String],
) -> Result<Option<Graph<'g>>> {
    let (Some(commit), repository) = (base.commit, &new.catalog.repository) else {
        return Ok(None);
    };
    let earlier = repository.earlier_trees(commit, COMMITS_SEARCHED);
    let Some(&oldest) = earlier.last() else { return Ok(None) };
    let listing = Listing::new(new)?;
    let (named, unknown) = named_among(&listing.paths().iter().cloned().collect(), given, new)?;
    let named: Vec<_> = named.iter().map(String::as_str).collect();
    let was_there = repository.blobs_at(oldest, &named)?;
    let mut former = Vec::new();
    if !unknown.is_empty() || was_there.contains(&None) || repository.is_shallow() {
        let deleted = repository.deleted_files(base.tree, &earlier)?;
        let gone = deleted.iter().map(|file| file.path.clone()).collect();
        let unknown: Vec<_> = unknown.into_iter().map(|(path, _)| path.to_owned()).collect();
        let (asked_for, _) = named_among(&gone, &unknown, new)?;
        let others;
        (former, others) = deleted.into_iter().partition(|file| asked_for.contains(&file.path));
        let texts = named.iter().map(|path| listing.read(path).unwrap_or_default());
        former.extend(repository.renamed_among(others, texts));
    }
    if given.iter().flat_map(|path| new.readings_of(path)).any(|path| path == SETTINGS_PATH) {
        former.retain(|file| file.path != SETTINGS_PATH);
        former.extend(former_settings(base, new, &earlier)?);
    }
    former.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    (!former.is_empty())
        .then(|| Graph::over(new.catalog, base, former, Overlay::Former))
        .transpose()
}

/// The settings before their last change, unless `base` has those. Invalid ones count as none.
fn former_settings(base: &Revision, new: &Graph, earlier: &[TreeId]) -> Result<Option<FileChange>> {
    for &tree in std::iter::once(&base.tree).chain(earlier) {
        let settings = new.catalog.repository.blob_at(tree, SETTINGS_PATH)?;
        if settings != new.snapshot.rules.settings {
            let is_valid = new.catalog.filter(&Rules { settings, ..Rules::default() }).is_ok();
            let blob = settings.filter(|_| is_valid);
            let file = FileChange { path: SETTINGS_PATH.to_owned(), blob };
            return Ok((tree != base.tree).then_some(file));
        }
    }
    Ok(None)
}

/// The file of the revision that a path names, from the root.
pub fn file_at(path: &str, graph: &Graph) -> Result<String> {
    let listing = Listing::new(graph)?;
    readings_of(path, graph)?.into_iter().find(|reading| listing.has(reading)).ok_or_else(|| {
        Error::new(ErrorKind::Usage, format!("there is no file `{path}`"))
            .with_hint("--why takes the path of one test file")
    })
}

/// A path as it was given, and as it reads from the root.
type Unknown<'a> = (&'a str, String);

/// The `known` paths that the `given` files, folders and pathspecs name, and those that name none.
fn named_among<'a>(
    known: &BTreeSet<String>,
    given: &'a [String],
    graph: &Graph,
) -> Result<(BTreeSet<String>, Vec<Unknown<'a>>)> {
    let repository = &graph.catalog.repository;
    let (mut named, mut unknown, mut exclusions) = (BTreeSet::new(), Vec::new(), Vec::new());
    for path in given {
        let readings = readings_of(path, graph)?;
        let mut at_readings = readings.iter().map(|reading| at_or_below(known, reading));
        let mut found = at_readings.find(|found| !found.is_empty()).unwrap_or_default();
        if found.is_empty() && Pathspec::is_pattern(path) {
            let mut pathspec = repository.pathspec(path)?;
            if pathspec.is_exclusion {
                exclusions.push(pathspec);
                continue;
            }
            found.extend(known.iter().filter(|path| pathspec.matches(path)));
        }
        unknown.extend(found.is_empty().then(|| (path.as_str(), readings[0].clone())));
        named.extend(found.into_iter().cloned());
    }
    if !exclusions.is_empty() && exclusions.len() == given.len() {
        let here = repository.prefix().trim_end_matches('/');
        named.extend(at_or_below(known, here).into_iter().cloned());
    }
    named.retain(|path| !exclusions.iter_mut().any(|pathspec| pathspec.matches(path)));
    Ok((named, unknown))
}

/// Those inside the repository, of which there is at least one.
fn readings_of(path: &str, graph: &Graph) -> Result<Vec<String>> {
    let mut readings = graph.readings_of(path);
    readings.retain(|reading| reading.split('/').next() != Some(".."));
    let (given, root) = (Path::new(path), graph.catalog.repository.work_dir());
    if readings.is_empty()
        || (given.is_absolute() && !root.is_some_and(|root| given.starts_with(root)))
    {
        return Err(Error::new(ErrorKind::Usage, format!("`{path}` is outside the repository"))
            .with_hint("give paths from its root, as `git diff --name-only` prints them"));
    }
    Ok(readings)
}

fn at_or_below<'k>(known: &'k BTreeSet<String>, path: &str) -> Vec<&'k String> {
    let folder = if path.is_empty() { String::new() } else { format!("{path}/") };
    let below = known.range(folder.clone()..).take_while(|path| path.starts_with(&folder));
    known.get(path).into_iter().chain(below).collect()
}
