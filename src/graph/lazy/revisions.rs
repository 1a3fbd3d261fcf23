//! The graph of a commit, of the working tree or the index, or of other files over a commit.

use std::sync::Arc;

use super::Graph;
use crate::base::error::Result;
use crate::git::{DirtyFiles, FileChange, Revision};
use crate::graph::{Capture, Label, Overlay};
use crate::snapshot::{Catalog, Rules, State};

impl<'c> Graph<'c> {
    pub fn of(catalog: &'c Catalog, capture: &Arc<Capture>) -> Result<Self> {
        let (Label { revision, overlay }, dirty) = (capture.label, &capture.dirty);
        let snapshot = match overlay {
            Some(overlay) => {
                catalog.of_overlay(&revision, dirty.changes.clone(), overlay.name())?
            }
            None => catalog.of_revision(&revision)?,
        };
        Ok(Self::new(catalog, snapshot, capture, dirty.clone()))
    }

    pub fn at(catalog: &'c Catalog, revision: &Revision) -> Result<Self> {
        Self::of(catalog, &Arc::new(Capture::of_revision(*revision)))
    }

    /// The old side of a change, which may be the one that mends its settings.
    pub fn before(catalog: &'c Catalog, revision: &Revision) -> Result<Self> {
        let capture = Arc::new(Capture::of_revision(*revision));
        Ok(Self::new(catalog, catalog.of_base(revision)?, &capture, DirtyFiles::default()))
    }

    /// `head` with changes over it.
    pub fn over(
        catalog: &'c Catalog,
        head: &Revision,
        changes: Vec<FileChange>,
        overlay: Overlay,
    ) -> Result<Self> {
        let label = Label { revision: *head, overlay: Some(overlay) };
        Self::of(catalog, &Arc::new(Capture::new(label, DirtyFiles::only(changes))))
    }

    /// The same files under other rules, or `None` if those are its own. `near` are graphs that
    /// may spare work.
    pub fn under(&self, rules: &Rules, near: &[&Graph]) -> Result<Option<Self>> {
        if *rules == self.snapshot.rules {
            return Ok(None);
        }
        let (catalog, capture, filter) = (self.catalog, &self.capture, self.catalog.filter(rules)?);
        let is_other =
            |path: &str| self.other_dirty.binary_search_by(|it| (**it).cmp(path)).is_ok();
        let wanted = |path: &str| filter.indexed_kind(path).is_some() || !is_other(path);
        let dirty = if capture.dirty.other.iter().any(|path| wanted(path)) {
            let more =
                catalog.repository.with_more_wanted(&capture.dirty, &wanted, &capture.copies)?;
            catalog.guard_store_for(&more);
            more
        } else {
            capture.dirty.clone()
        };
        let state = State { tree: self.state.tree, overlay: dirty.changes.clone() };
        let near: Vec<_> = near.iter().map(|graph| (&graph.state, &graph.snapshot)).collect();
        Ok(Some(Self::new(catalog, catalog.of_variant(&state, rules, &near)?, capture, dirty)))
    }

    /// The symlinks and submodules that differ from those of an older graph's tree.
    pub fn links_changed_since(&self, old: &Graph) -> Result<Vec<String>> {
        self.capture.links_changed_since(&self.catalog.repository, old.state.tree)
    }
}
