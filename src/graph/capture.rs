//! Which files a graph is to be of, settled before anything is built.

use std::collections::BTreeSet;

use super::{Label, Overlay};
use crate::base::error::Result;
use crate::base::paths;
use crate::git::{Copies, DirtyFiles, IGNORE_FILE, Repository, Revision, TreeId};
use crate::snapshot::{Catalog, State};

/// A revision, the index or the working tree, as one look found it. It refers to nothing in the
/// store, so its graph can be built again at any time.
///
/// The text of dirty files, the symlinks and the submodules are looked at when a question needs
/// them, unless they have been copied. Every such look goes through here.
pub(crate) struct Capture {
    pub label: Label,
    /// How it differs from the label's revision.
    pub dirty: DirtyFiles,
    pub copies: Copies,
    /// The symlinks and submodules that differ from those of a tree.
    links: Option<(TreeId, Vec<String>)>,
}

impl Capture {
    pub fn of_revision(revision: Revision) -> Self {
        Self::new(Label::of(revision), DirtyFiles::default())
    }

    /// That of `HEAD` in a bare repository.
    pub fn of_working_tree(catalog: &Catalog) -> Result<Self> {
        let revision = catalog.repository.head()?;
        if catalog.repository.work_dir().is_none() {
            return Ok(Self::of_revision(revision));
        }
        let label = Label { revision, overlay: Some(Overlay::WorkingTree) };
        Ok(Self::new(label, catalog.dirty_files(revision.tree)?))
    }

    pub fn of_index(repository: &Repository) -> Result<Self> {
        let revision = repository.head()?;
        let label = Label { revision, overlay: Some(Overlay::Index) };
        Ok(Self::new(label, DirtyFiles::only(repository.staged_files(revision.tree)?)))
    }

    pub(super) fn new(label: Label, dirty: DirtyFiles) -> Self {
        Self { label, dirty, copies: Copies::default(), links: None }
    }

    pub fn state(&self) -> State {
        State { tree: self.label.revision.tree, overlay: self.dirty.changes.clone() }
    }

    /// Copies all that a question about this alone can read. Returns false if a file has changed
    /// since the look.
    pub fn copy_sources(&mut self, repository: &Repository) -> bool {
        !self.label.is_working_tree() || self.copies.add_blobs(repository, &self.dirty.changes)
    }

    /// Copies what a comparison with `old` can read besides.
    pub fn copy_for_comparison(&mut self, catalog: &Catalog, old: TreeId) -> Result<()> {
        if self.label.overlay.is_some() {
            self.links = Some((old, self.links_changed_since(&catalog.repository, old)?));
        }
        if self.label.is_working_tree() {
            // An ignore file can ignore itself, and is then neither in the tree nor dirty.
            let changes = catalog.changes(Some(&State::of(old)), &self.state())?;
            let changed = changes.iter().map(|change| &change.path).chain(&self.dirty.other);
            let folders: BTreeSet<_> = changed.flat_map(|path| paths::ancestors(path)).collect();
            let ignore_files = folders.into_iter().map(|folder| paths::join(folder, IGNORE_FILE));
            let others = ignore_files.chain(self.dirty.other.iter().cloned());
            self.copies.add_others(&catalog.repository, others);
        }
        Ok(())
    }

    /// The symlinks and submodules that differ from those of an older tree.
    pub fn links_changed_since(&self, repository: &Repository, old: TreeId) -> Result<Vec<String>> {
        match (&self.links, self.label.overlay) {
            (Some((tree, links)), _) if *tree == old => Ok(links.clone()),
            (_, Some(Overlay::Index)) => repository.changed_links(old, None),
            (_, Some(Overlay::WorkingTree)) => {
                Ok([repository.changed_links(old, None)?, repository.unstaged_links()?].concat())
            }
            _ => repository.changed_links(old, Some(self.label.revision.tree)),
        }
    }
}
