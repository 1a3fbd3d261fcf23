//! What the references of a repository lead to.

use gix::ObjectId;
use rustc_hash::FxHashSet;

use super::revisions::{peel, uses_reftable};
use super::{Repository, Revision, cannot_read};
use crate::base::error::Result;

impl Repository {
    /// Each worktree's `HEAD`, and then every branch and tag. A broken reference is passed over.
    pub(crate) fn referenced_revisions(&self) -> Result<Vec<Revision>> {
        let repo = self.local();
        let ids: FxHashSet<_> = if uses_reftable(&repo) {
            let listed = self.ask_git(&["for-each-ref", "--format=%(objectname)"])?;
            let listed = listed.ok_or_else(|| cannot_read("the references", "git failed"))?;
            let lines = listed.split(|&byte| byte == b'\n');
            lines.filter_map(|id| ObjectId::from_hex(id).ok()).collect()
        } else {
            let failed = |cause| cannot_read("the references", cause);
            let references = repo.references().map_err(failed)?;
            let all = references.all().map_err(failed)?.flatten();
            all.filter_map(|reference| Some(reference.try_id()?.detach())).collect()
        };
        let tips = ids.into_iter().filter_map(|id| peel(&repo, id, "a reference").ok());
        let linked = repo.worktrees().unwrap_or_default();
        let linked = linked.iter().filter_map(|worktree| {
            Some(format!("worktrees/{}/HEAD", worktree.git_dir().file_name()?.to_str()?))
        });
        let heads = linked.chain(["main-worktree/HEAD".to_owned()]);
        let heads = heads.filter_map(|name| self.resolve(&name).ok());
        let mut seen = FxHashSet::default();
        Ok(heads.chain(tips).filter(|revision| seen.insert(*revision)).collect())
    }
}
