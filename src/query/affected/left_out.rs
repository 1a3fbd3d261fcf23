//! Code that the graph leaves out still runs, and so carries a change to the tests.
//!
//! Tests are therefore selected in a wider graph, which is stored and updated like any other. Of
//! its vendored files only those are loaded that lead to the project's code. The others count
//! as any dependency does.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::program::Program;
use super::tree::Listing;
use crate::base::error::Result;
use crate::graph::Graph;
use crate::lang::testing::Tree;
use crate::lang::vendoring::Origin;
use crate::link::{Key, Links};
use crate::snapshot::{Extent, FileEntry, FileKind, Filter, Rules, Skip};

/// Both sides with the code that they leave out, or `None` if the new one leaves out none.
pub fn widened<'c>(
    old: &Graph<'c>,
    new: &Graph<'c>,
    listing: &Listing,
) -> Result<Option<(Graph<'c>, Graph<'c>)>> {
    let Some(extent) = extent_for(new, listing)? else { return Ok(None) };
    Ok(with_extent(old, extent)?.zip(with_extent(new, extent)?))
}

/// One graph with the code that it leaves out, if it leaves out any.
pub fn with_left_out<'c>(graph: &Graph<'c>) -> Result<Option<Graph<'c>>> {
    extent_for(graph, &Listing::new(graph)?)?.map_or(Ok(None), |extent| with_extent(graph, extent))
}

fn with_extent<'c>(graph: &Graph<'c>, extent: Extent) -> Result<Option<Graph<'c>>> {
    graph.under(&Rules { extent, ..graph.snapshot.rules.clone() }, &[graph])
}

fn extent_for(graph: &Graph, listing: &Listing) -> Result<Option<Extent>> {
    let (catalog, filter) = (graph.catalog, graph.filter()?);
    let is_left_out = |path: &&String| {
        filter.settings.kind_of(path).is_some_and(|kind| !matches!(kind, FileKind::Claimed))
            && filter.exclusion_of(path).is_some()
    };
    let (isolated, others): (Vec<_>, Vec<_>) =
        listing.paths().iter().filter(is_left_out).partition(|path| filter.is_isolated(path));
    if !isolated.is_empty()
        && catalog.isolated_may_import_own(&graph.snapshot, &filter, &listing.blobs())?
    {
        return Ok(Some(Extent::Everything));
    }
    let skipped = graph.snapshot.skipped(&catalog.store)?;
    let has_skipped = skipped.iter().filter_map(FileEntry::skip).any(Skip::is_by_choice);
    Ok((has_skipped || !others.is_empty()).then_some(Extent::WithoutIsolated))
}

/// The vendored files from which no link leads, directly or not, to the project's code.
pub fn idle_files<'e>(
    graph: &Graph,
    filter: &Filter,
    entries: &'e [FileEntry],
) -> Result<FxHashSet<&'e str>> {
    let is_vendored =
        |entry: &&FileEntry| entry.language().is_some() && filter.origin_of(&entry.path).is_some();
    let read = |entry: &'e FileEntry| -> Result<(&str, Option<BTreeSet<String>>)> {
        let hash = entry.source().and_then(|source| source.links);
        let links = hash.map(|hash| graph.catalog.store.get::<Links>(hash)).transpose()?;
        Ok((&entry.path, links.map(|links| links.files().map(str::to_owned).collect())))
    };
    let vendored: Vec<_> =
        entries.par_iter().filter(is_vendored).map(read).collect::<Result<_>>()?;
    let mut idle: FxHashSet<_> = vendored.iter().map(|file| file.0).collect();
    let (mut users, mut pending) = (FxHashMap::<&str, Vec<&str>>::default(), Vec::new());
    for (path, targets) in &vendored {
        // What has no links may use anything.
        pending.extend(targets.is_none().then_some(*path));
        for target in targets.iter().flatten() {
            match idle.contains(target.as_str()) {
                true => users.entry(target).or_default().push(path),
                false => pending.push(path),
            }
        }
    }
    while let Some(path) = pending.pop() {
        idle.remove(path);
        pending.extend(users.remove(path).unwrap_or_default());
    }
    Ok(idle)
}

/// What a package manager has installed has no tests of the project's, whatever it leads to.
pub fn may_hold_tests(filter: &Filter, path: &str) -> bool {
    filter.origin_of(path).is_none_or(|origin| origin == Origin::Copied)
}

/// The changed files whose users may be out of sight: vendored code, and other files that are left
/// out and to which no link leads from the project's code or its tests.
pub fn strays<'c>(program: &Program, changed: &'c BTreeSet<String>) -> FxHashSet<&'c str> {
    let is_left_out = |path: &str| {
        program.filter.exclusion_of(path).is_some()
            || program.module(path).is_some_and(|module| module.is_minified)
    };
    // Whether the project's code or a test links to it, directly or through other such files.
    let is_in_use = |path: &'c str| {
        let (mut pending, mut seen) = (Vec::from_iter(program.module(path)), FxHashSet::default());
        while let Some(module) = pending.pop() {
            if program.tests(module).is_some() || !is_left_out(module.path()) {
                return true;
            }
            let keys = module.symbols().iter().map(|it| Key::name(module.path(), it.name()));
            let users = program.readers(keys).into_iter();
            let users =
                users.filter(|user| user.links().links.files().any(|it| it == module.path()));
            pending.extend(users.filter(|user| seen.insert(user.id)));
        }
        false
    };
    let is_test = |path| program.module(path).is_some_and(|it| program.tests(it).is_some());
    let is_stray = |&path: &&'c str| {
        is_left_out(path)
            && !is_test(path)
            && (program.filter.origin_of(path).is_some() || !is_in_use(path))
    };
    changed.iter().map(String::as_str).filter(is_stray).collect()
}
