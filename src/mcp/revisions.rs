//! Which revision a call is about, on a server that may be pinned to one commit.

use super::mistake;
use crate::error::{Error, Result};
use crate::git::Revision;
use crate::project::{Project, split_range};
use crate::query::abbreviate;

/// The commit that a server was pinned to at its start. Moving a branch does not move it.
#[derive(Clone)]
pub struct Pin {
    pub id: String,
    revision: Revision,
}

impl Pin {
    pub fn new(revision: Revision) -> Self {
        let id = revision.commit.map_or_else(|| revision.tree.to_string(), |id| id.to_string());
        Self { id, revision }
    }

    /// The pinned commit, unless `rev` names another.
    pub fn rev(&self, project: &Project, rev: Option<&str>) -> Result<&str> {
        match rev {
            Some(rev) if project.catalog.repository.resolve(rev)? != self.revision => {
                Err(self.refusal("leave out `rev`"))
            }
            _ => Ok(&self.id),
        }
    }

    /// The pinned commit stands in for the working tree. The default is that commit's own change.
    pub fn range(&self, project: &Project, range: Option<&str>, staged: bool) -> Result<String> {
        let refusal =
            || self.refusal("give only a base as `range`, to compare it with that commit");
        let id = &self.id;
        match range.map(|range| (range, split_range(range))) {
            _ if staged => Err(refusal()),
            None if project.catalog.repository.resolve(&format!("{id}^")).is_err() => Err(mistake(
                format!("the pinned commit {} has no parent to compare with", abbreviate(id)),
                "give a base as `range`",
            )),
            None => Ok(format!("{id}^..{id}")),
            Some((base, None)) => Ok(format!("{base}..{id}")),
            Some((range, Some((base, end, from_merge_base)))) => {
                self.rev(project, (!range.ends_with("..")).then_some(end))
                    .map_err(|_| refusal())?;
                Ok(format!("{base}{}{id}", if from_merge_base { "..." } else { ".." }))
            }
        }
    }

    fn refusal(&self, how_to_ask: &str) -> Error {
        mistake(format!("this server is pinned to {}", abbreviate(&self.id)), how_to_ask)
    }
}
