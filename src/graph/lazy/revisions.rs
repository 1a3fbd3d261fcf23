//! The graph of a commit, of the working tree or the index, or of other files over a commit.

use super::Graph;
use crate::base::error::Result;
use crate::git::{FileChange, Revision};
use crate::graph::{Label, Overlay};
use crate::snapshot::{Catalog, Rules, State};

impl<'c> Graph<'c> {
    pub fn at(catalog: &'c Catalog, revision: &Revision) -> Result<Self> {
        Ok(Self::new(
            catalog,
            catalog.of_revision(revision)?,
            State::of(revision.tree),
            Label::of(*revision),
        ))
    }

    /// The old side of a change, which may be the one that mends its settings.
    pub fn before(catalog: &'c Catalog, revision: &Revision) -> Result<Self> {
        let state = State::of(revision.tree);
        Ok(Self::new(catalog, catalog.of_base(revision)?, state, Label::of(*revision)))
    }

    pub fn of_working_tree(catalog: &'c Catalog) -> Result<Self> {
        let head = catalog.repository.head()?;
        let dirty = catalog.dirty_files(head.tree)?;
        Ok(Self {
            unreadable: dirty.unreadable,
            other_dirty: dirty.other,
            ..Self::over(catalog, &head, dirty.changes, Overlay::WorkingTree)?
        })
    }

    pub fn of_index(catalog: &'c Catalog) -> Result<Self> {
        let head = catalog.repository.head()?;
        Self::over(catalog, &head, catalog.repository.staged_files(head.tree)?, Overlay::Index)
    }

    /// `head` with changes over it.
    pub fn over(
        catalog: &'c Catalog,
        head: &Revision,
        changes: Vec<FileChange>,
        overlay: Overlay,
    ) -> Result<Self> {
        let snapshot = catalog.of_overlay(head, changes.clone(), overlay.name())?;
        Ok(Self::new(
            catalog,
            snapshot,
            State { tree: head.tree, overlay: changes },
            Label { revision: *head, overlay: Some(overlay) },
        ))
    }

    /// The same files under other rules, or `None` if those are its own. `near` are graphs that
    /// may spare work.
    pub fn under(&self, rules: &Rules, near: &[&Graph]) -> Result<Option<Self>> {
        if *rules == self.snapshot.rules {
            return Ok(None);
        }
        let (catalog, filter) = (self.catalog, self.catalog.filter(rules)?);
        let (mut state, is_indexed) =
            (self.state.clone(), |path: &str| filter.indexed_kind(path).is_some());
        let (mut unreadable, mut other_dirty) = (self.unreadable.clone(), self.other_dirty.clone());
        if other_dirty.iter().any(|path| is_indexed(path)) {
            let was_other = |path: &str| other_dirty.binary_search_by(|o| (**o).cmp(path)).is_ok();
            let wanted = |path: &str| is_indexed(path) || !was_other(path);
            let dirty = catalog.repository.dirty_files(state.tree, &wanted)?;
            catalog.guard_store_for(&dirty);
            (state.overlay, unreadable, other_dirty) =
                (dirty.changes, dirty.unreadable, dirty.other);
        }
        let near: Vec<_> = near.iter().map(|graph| (&graph.state, &graph.snapshot)).collect();
        let snapshot = catalog.of_variant(&state, rules, &near)?;
        let graph = Self::new(catalog, snapshot, state, self.label);
        Ok(Some(Self { unreadable, other_dirty, ..graph }))
    }

    /// The symlinks and submodules that differ from those of an older graph's tree.
    pub fn links_changed_since(&self, old: &Graph) -> Result<Vec<String>> {
        let (repository, old) = (&self.catalog.repository, old.state.tree);
        match self.label.overlay {
            Some(Overlay::Index) => repository.changed_links(old, None),
            Some(Overlay::WorkingTree) => {
                Ok([repository.changed_links(old, None)?, repository.unstaged_links()?].concat())
            }
            _ => repository.changed_links(old, Some(self.state.tree)),
        }
    }
}
