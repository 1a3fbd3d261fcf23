//! Which revision a call is about, on a server that may be pinned to one commit.

use super::mistake;
use crate::base::error::{Error, Result};
use crate::git::{Revision, Sides, range_words};
use crate::project::Project;
use crate::query::abbreviate;

/// The commit that a server was pinned to at its start. Moving a branch does not move it.
#[derive(Clone)]
pub struct Pin {
    pub id: String,
    revision: Revision,
}

impl Pin {
    pub fn new(revision: Revision) -> Self {
        Self { id: revision.to_string(), revision }
    }

    /// The pinned commit, unless `rev` names another.
    pub fn rev(&self, project: &Project, rev: Option<&str>) -> Result<&str> {
        match rev {
            Some(rev) if project.repository().resolve(rev)? != self.revision => {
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
        match range {
            _ if staged => Err(refusal()),
            None if project.repository().resolve(&format!("{id}^")).is_err() => Err(mistake(
                format!("the pinned commit {} has no parent to compare with", abbreviate(id)),
                "give a base as `range`",
            )),
            None => Ok(format!("{id}^..{id}")),
            Some(range) => {
                let range = [range, if range.ends_with("..") { id } else { "" }].concat();
                let Sides { old, new } = project.repository().sides(&range_words(&range))?;
                let is_pinned = new.is_none_or(|new| new == self.revision);
                is_pinned.then(|| format!("{old}..{id}")).ok_or_else(refusal)
            }
        }
    }

    fn refusal(&self, how_to_ask: &str) -> Error {
        mistake(format!("this server is pinned to {}", abbreviate(&self.id)), how_to_ask)
    }
}
