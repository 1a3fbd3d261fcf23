//! Merges two commits in memory. No object, reference or file is written, and no program is run.

use std::sync::Arc;

use gix::bstr::{BStr, BString};
use gix::merge::tree::{Conflict, FileFavor, ResolutionFailure, TreatAsUnresolved};
use gix::worktree::stack::state::attributes::Source;
use rustc_hash::FxHashMap;

use super::trees::sorted_changes;
use super::{BlobId, CommitId, FileChange, Repository, TreeId, paths};
use crate::base::error::{Error, ErrorKind, Result};

/// The result of a merge. The blobs that it made can be read for as long as it lives.
pub(crate) struct Merge {
    /// How it differs from our side, sorted by path. Where lines conflict, it has ours.
    pub(crate) changes: Vec<FileChange>,
    /// Each path that conflicts, sorted, with what the two sides did to it.
    pub(crate) conflicts: Vec<(String, &'static str)>,
    /// The paths that git would hand to a merge driver, sorted. They were merged as text.
    pub(crate) undriven: Vec<String>,
    _blobs: Vec<Arc<Vec<u8>>>,
}

impl Repository {
    pub(crate) fn merge(&self, ours: CommitId, theirs: CommitId) -> Result<Merge> {
        let failed = |cause| {
            Error::caused(
                ErrorKind::Repository,
                format!("cannot merge {ours:.12} and {theirs:.12}"),
                cause,
            )
            .with_hint("see what `git merge-tree` makes of them")
        };
        let base = self.merge_base(ours, theirs)?.tree;
        let (our_tree, their_tree) = (self.revision_of(ours)?.tree, self.revision_of(theirs)?.tree);
        self.fetch_changed_blobs(base, [our_tree, their_tree])?;

        let mut repo = self.local().with_object_memory();
        let drivers = forget_programs(&mut repo).map_err(failed)?;
        let options =
            repo.tree_merge_options().map_err(failed)?.with_file_favor(Some(FileFavor::Ours));
        let merged = repo.merge_commits(ours.0, theirs.0, Default::default(), options.into());
        let mut merged = merged.map_err(failed)?.tree_merge;
        let tree = TreeId(merged.tree.write().map_err(failed)?.detach());

        let named = named_drivers(&repo, &merged.conflicts).map_err(failed)?;
        let mut undriven: Vec<_> = (named.iter())
            .filter(|(_, driver)| drivers.contains(driver))
            .map(|(path, _)| paths::escape(path))
            .collect();
        undriven.sort_unstable();
        // To gix, keeping the lines of both sides is as forced as keeping ours.
        let unresolved = merged.conflicts.iter().filter(|conflict| {
            conflict.is_unresolved(match named.get(conflict.ours.location()) {
                Some(driver) if driver == "union" => TreatAsUnresolved::git(),
                _ => TreatAsUnresolved::forced_resolution(),
            })
        });
        let mut conflicts: Vec<_> = unresolved
            .flat_map(|conflict| {
                [&conflict.ours, &conflict.theirs]
                    .map(|change| (paths::escape(change.location()), reason(conflict)))
            })
            .collect();
        conflicts.sort_unstable();
        conflicts.dedup_by(|a, b| a.0 == b.0);

        let mut differences = Vec::new();
        self.trees_of(repo.clone()).compare(
            Vec::new(),
            Some(our_tree),
            Some(tree),
            &mut differences,
        )?;
        let changes = sorted_changes(differences);
        let made = repo.objects.reset_object_memory().unwrap_or_default();
        let keep = |id: BlobId| Some(self.keep_blob(id, made.get(&id.0)?.1.clone()));
        let blobs = changes.iter().filter_map(|change| keep(change.blob?)).collect();
        Ok(Merge { changes, conflicts, undriven, _blobs: blobs })
    }

    /// gix fetches nothing on demand, and one missing blob stops it.
    fn fetch_changed_blobs(&self, base: TreeId, sides: [TreeId; 2]) -> Result<()> {
        let mut differences = Vec::new();
        for side in sides.into_iter().filter(|_| !self.promisor_remotes().is_empty()) {
            self.trees().compare(Vec::new(), Some(base), Some(side), &mut differences)?;
        }
        let blobs = differences.iter().flat_map(|difference| [difference.old, difference.new]);
        self.fetch_missing(&blobs.flatten().collect::<Vec<_>>());
        Ok(())
    }
}

/// Takes the merge drivers out of this handle's configuration, and the filters, which
/// `merge.renormalize` would run. Returns the names of the drivers.
fn forget_programs(repo: &mut gix::Repository) -> gix::Result<Vec<BString>> {
    let (mut config, mut drivers) = (repo.config_snapshot_mut(), Vec::new());
    for kind in ["merge", "filter"] {
        let sections = config.sections_by_name(kind).into_iter().flatten();
        let named = sections.filter_map(|section| {
            let name = section.header().subsection_name()?;
            drivers.extend(section.value("driver").map(|_| name.to_owned()));
            Some(section.id())
        });
        for id in named.collect::<Vec<_>>() {
            config.remove_section_by_id(id);
        }
    }
    config.commit()?;
    Ok(drivers)
}

/// The driver that git would use for each file that both sides have changed, if one is named.
fn named_drivers(
    repo: &gix::Repository,
    merges: &[Conflict],
) -> gix::Result<FxHashMap<BString, BString>> {
    let index = repo.index_or_load_from_head_or_empty()?;
    let mut attributes = repo.attributes_only(&index, Source::IdMapping)?;
    let mut found = attributes.selected_attribute_matches(["merge"]);
    let default = repo.config_snapshot().string("merge.default");
    let mut drivers = FxHashMap::default();
    for merge in merges.iter().filter(|merge| merge.content_merge().is_some()) {
        let path: &BStr = merge.ours.location();
        attributes.at_entry(path, None)?.matching_attributes(&mut found);
        let driver = found.iter_selected().next().and_then(|found| match found.assignment.state {
            state if state.is_unspecified() => default.clone(),
            state => state.as_bstr().map(BStr::to_owned),
        });
        drivers.extend(driver.map(|driver| (path.to_owned(), driver)));
    }
    Ok(drivers)
}

fn reason(conflict: &Conflict) -> &'static str {
    match conflict.resolution {
        Ok(_) => "both sides changed the same lines",
        Err(ResolutionFailure::OursModifiedTheirsDeleted) => {
            "one side changed it and the other deleted it"
        }
        Err(ResolutionFailure::OursDeletedTheirsRenamed) => {
            "one side renamed it and the other deleted it"
        }
        Err(ResolutionFailure::OursRenamedTheirsRenamedDifferently { .. }) => {
            "the sides renamed it differently"
        }
        Err(ResolutionFailure::DirectoryRename { .. }) => {
            "one side added it to a folder that the other renamed"
        }
        Err(_) => "the sides disagree on its place, type or mode",
    }
}
