//! The names of revisions, for someone to choose from.

use super::Repository;

impl Repository {
    /// Up to `limit` each of the branches, the remote branches and the tags. It is a convenience, so
    /// what cannot be read is left out.
    pub(crate) fn reference_names(&self, limit: usize) -> Vec<String> {
        let (repo, mut names) = (self.local(), Vec::new());
        let Ok(references) = repo.references() else { return names };
        for group in [references.local_branches(), references.remote_branches(), references.tags()]
        {
            let group = group.into_iter().flatten().flatten().take(limit);
            names.extend(group.map(|reference| reference.name().shorten().to_string()));
        }
        names
    }
}
