//! Which of the programs in a repository a sender belongs to.

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::base::paths;
use crate::graph::Graph;
use crate::snapshot::Content;

/// The folders that hold a project file.
pub(super) struct Applications(FxHashSet<String>);

impl Applications {
    /// The innermost project around `from` that holds one of the paths, or else the root.
    pub fn around<'f, 'p>(
        &self,
        from: &'f str,
        held: impl Iterator<Item = &'p str> + Clone,
    ) -> &'f str {
        let holds = |folder: &&str| held.clone().any(|path| paths::is_inside(path, folder));
        paths::ancestors(from).filter(|folder| self.0.contains(*folder)).find(holds).unwrap_or("")
    }
}

impl Graph<'_> {
    pub(super) fn applications(&self) -> Result<&Applications> {
        if let Some(known) = self.joins.applications.get() {
            return Ok(known);
        }
        let entries = self.index.all_files()?;
        let projects = entries.iter().filter(|it| matches!(it.content, Content::Manifest(_)));
        let folders = projects.map(|entry| paths::folder(&entry.path).to_owned()).collect();
        Ok(self.joins.applications.get_or_init(|| Applications(folders)))
    }
}
