//! `verify`, `gc` and `cache`: what was done to the store.

use std::time::Duration;

use serde::Serialize;

use super::Answer;
use super::affected::recorded;
use crate::base::error::{Error, ErrorKind, Result};
use crate::git::Revision;
use crate::graph::{Graph, Label};
use crate::remote::{Address, Remote};
use crate::snapshot::Catalog;
use crate::snapshot::shared_cache::Transfer;

/// What checking the store has shown.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// Whether all was well. If not, the store has been removed, to be rebuilt from git.
    pub ok: bool,
    /// The objects whose hash was checked.
    pub objects: usize,
    /// The snapshots in the store.
    pub snapshots: usize,
    /// What was wrong, in words.
    pub problems: Vec<String>,
    /// The files for which the stored graph and a fresh one differ.
    pub differences: Vec<String>,
}

/// What a collection has done.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Collected {
    /// Snapshots that stay.
    pub kept: usize,
    /// Snapshots that were dropped.
    pub removed: usize,
    /// The size on disk before, with the stores of other versions.
    pub bytes_before: u64,
    /// The size on disk now.
    pub bytes_after: u64,
}

/// What went to or came from a shared cache.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Transferred {
    /// `push` or `pull`.
    pub direction: &'static str,
    /// The cache.
    pub url: String,
    /// The git tree whose snapshot was pushed, or from which later commands will start.
    pub tree: Option<String>,
    /// The packs that were moved.
    pub packs: usize,
    /// Their size.
    pub bytes: u64,
    /// The files of recordings that were moved.
    pub recordings: usize,
}

/// `graph` is asked for only once the store has proved intact, since damage would be mended then.
pub fn verify<'c>(
    catalog: &'c Catalog,
    revision: &Revision,
    graph: impl FnOnce() -> Result<Graph<'c>>,
) -> Result<Answer<Verified>> {
    let mut answer = Answer::about(Label::of(*revision), Verified::default());
    match inspect(catalog, graph, &mut answer) {
        Err(error) if error.kind() == ErrorKind::DamagedStore => {
            answer.body.problems.push(error.to_string());
        }
        outcome => outcome?,
    }
    answer.body.ok = answer.body.problems.is_empty();
    if !answer.body.ok {
        catalog.store.discard();
    }
    Ok(answer)
}

fn inspect<'c>(
    catalog: &'c Catalog,
    graph: impl FnOnce() -> Result<Graph<'c>>,
    answer: &mut Answer<Verified>,
) -> Result<()> {
    let (audit, found) = (catalog.store.audit()?, &mut answer.body);
    found.objects = audit.objects;
    if audit.damaged > 0 {
        let (damaged, all) = (audit.damaged, audit.objects + audit.rows);
        found.problems.push(format!("the hash does not match in {damaged} of {all} records"));
        return Ok(());
    }
    // Reading a file of recordings checks it, and removes it if it is damaged.
    let stored = catalog.stored_recordings(&answer.subject.new.revision, None);
    stored.iter().for_each(|stored| drop(catalog.read_recordings(stored)));
    let (snapshots, is_whole) = catalog.check_snapshots()?;
    found.snapshots = snapshots;
    if !is_whole {
        found.problems.push("a snapshot lacks some of its objects".into());
        return Ok(());
    }
    let graph = graph()?;
    answer.set_subject(graph.label.into());
    let found = &mut answer.body;
    match catalog.compare_with_fresh(&graph.snapshot, &graph.state)? {
        Some((true, _)) => {}
        Some((false, paths)) => {
            found.problems.push("the stored graph differs from a fresh build".into());
            found.differences = paths;
        }
        None => answer.note("no graph was compared, as a file cannot be read just now".into()),
    }
    Ok(())
}

pub fn gc(catalog: &Catalog, keep_for: Duration) -> Result<Answer<Collected>> {
    let (store, head) = (&catalog.store, catalog.repository.head()?);
    let bytes_before = store.size_on_disk() + store.remove_other_versions();
    let collection = recorded::collect(catalog, keep_for).and_then(|()| catalog.collect(keep_for));
    let collection = match collection {
        Err(error) if error.kind() == ErrorKind::DamagedStore => {
            store.warn(format!("{error}, so it is removed"));
            store.discard();
            Default::default()
        }
        outcome => outcome?.ok_or_else(|| {
            Error::new(ErrorKind::Io, "another process is shrinking the store")
                .with_hint("try again when it has finished")
        })?,
    };
    let (kept, removed) = (collection.kept, collection.removed);
    let body = Collected { kept, removed, bytes_before, bytes_after: store.size_on_disk() };
    Ok(Answer::about(Label::of(head), body))
}

pub fn push(
    catalog: &Catalog,
    revision: &Revision,
    address: &Address,
    timeout: Duration,
) -> Result<Answer<Transferred>> {
    let remote = Remote::open(address, true, timeout);
    let outcome = remote.and_then(|remote| {
        Ok((catalog.push(revision, &remote)?, catalog.push_recordings(revision, &remote)))
    });
    report(catalog, revision, address, "push", outcome)
}

pub fn pull(
    catalog: &Catalog,
    revision: &Revision,
    address: &Address,
    timeout: Duration,
) -> Result<Answer<Transferred>> {
    let remote = Remote::open(address, false, timeout);
    let outcome = remote.and_then(|remote| {
        let snapshot = catalog.pull(revision, &remote);
        let both = snapshot.map(|it| (it, catalog.pull_recordings(revision, &remote)));
        catalog.note_pull(!matches!(both, Ok((_, Ok(_)))));
        both
    });
    report(catalog, revision, address, "pull", outcome)
}

/// A job can always do without the cache, so its failure is a warning.
fn report(
    catalog: &Catalog,
    revision: &Revision,
    address: &Address,
    direction: &'static str,
    outcome: Result<(Transfer, Result<usize>)>,
) -> Result<Answer<Transferred>> {
    let (Transfer { tree, packs, bytes }, recordings) =
        outcome.unwrap_or_else(|error| (Transfer::default(), Err(error)));
    let (recordings, failure) = match recordings {
        Err(error) if error.kind() == ErrorKind::Io => (0, Some(error)),
        moved => (moved?, None),
    };
    let (url, tree) = (address.to_string(), tree.map(|tree| tree.to_string()));
    let body = Transferred { direction, url, tree, packs, bytes, recordings };
    let mut answer = Answer::about(Label::of(*revision), body);
    if let Some(error) = failure {
        catalog.store.warn(error.to_string());
        answer.note(format!("the {direction} failed, and the warning says why"));
    }
    Ok(answer)
}
