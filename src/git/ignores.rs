//! Tells which paths of the working tree git takes no notice of.

use std::path::{Path, PathBuf};

use gix::index::State;
use gix::index::entry::Mode;
use gix::worktree::stack::state::ignore::Source;

use super::{Repository, cannot_read};
use crate::base::error::Result;

/// The ignore rules and the index. Make a new one when either has changed.
pub(crate) struct Ignores {
    repo: gix::Repository,
    index: State,
    rules: gix::worktree::Stack,
}

impl Repository {
    pub(crate) fn ignores(&self) -> Result<Ignores> {
        let (repo, index) = (self.local(), self.read_index()?);
        let rules = repo
            .excludes(&index, None, Source::WorktreeThenIdMappingIfNotSkipped)
            .map_err(|cause| cannot_read("the ignore rules", cause))?
            .detach();
        Ok(Ignores { repo, index, rules })
    }

    /// The git directory of this worktree, which holds its `HEAD` and its index.
    pub(crate) fn git_dir(&self) -> PathBuf {
        let path = self.local().git_dir().to_owned();
        path.canonicalize().unwrap_or(path)
    }
}

impl Ignores {
    /// Whether a rule excludes `path`, which is from the root, and nothing at or in it is tracked.
    pub(crate) fn covers(&mut self, path: &Path, is_folder: bool) -> bool {
        let names: Vec<_> = path.iter().map(|name| name.as_encoded_bytes()).collect();
        let path = gix::bstr::BString::from(names.join(&b'/'));
        let mode = if is_folder { Mode::DIR } else { Mode::FILE };
        let inside = gix::bstr::BString::from([&path[..], b"/"].concat());
        let rules =
            self.rules.at_entry(gix::bstr::BStr::new(&path), Some(mode), &self.repo.objects);
        rules.is_ok_and(|rules| rules.is_excluded())
            && self.index.entry_by_path(path.as_ref()).is_none()
            && self.index.prefixed_entries(inside.as_ref()).is_none()
    }
}
