//! Everything that is read from git. No other module names `gix`.
//!
//! A [`Repository`] resolves names to a [`Revision`], lists the [`FileChange`]s between two trees,
//! the index or the working tree, and hands out a [`BlobReader`] for their contents.
//!
//! Only regular files count: outside [`links`], a symlink or a submodule is as if absent. Paths
//! are strings relative to the root, joined with `/`. Nothing here writes to the repository,
//! except that a partial clone is asked to fetch what it lacks.

mod attributes;
mod blobs;
mod command;
mod config;
mod copies;
mod dirty;
mod filters;
mod hook;
mod ids;
mod ignore_rules;
mod ignores;
mod index;
mod lines;
mod links;
mod log;
mod merge;
mod names;
mod paths;
mod pathspecs;
mod ranges;
mod references;
mod renames;
mod repository;
mod revisions;
mod scan;
mod sharing;
#[cfg(test)]
pub(crate) mod testing;
mod trees;

pub(crate) use attributes::Attributes;
pub(crate) use blobs::BlobReader;
pub(crate) use copies::{Copies, Stamp};
pub(crate) use dirty::DirtyFiles;
pub(crate) use ids::{BlobId, CommitId, TreeId};
pub(crate) use ignore_rules::{IGNORE_FILE, IgnoreRules};
pub(crate) use ignores::Ignores;
pub(crate) use lines::changed_lines;
pub(crate) use log::{Commit, Log};
pub(crate) use paths::{matches_glob, unescape as path_bytes};
pub(crate) use pathspecs::{Pathspec, listed_paths};
pub(crate) use ranges::{Sides, is_range_word, range_words};
pub(crate) use repository::Repository;
pub(crate) use revisions::Revision;
pub(crate) use sharing::Sharing;
pub(crate) use trees::FileChange;

use crate::base::error::{Cause, Error, ErrorKind};

/// No larger file is indexed, whatever the settings say, so its contents need not be read.
pub(crate) const LARGEST_FILE: u64 = 64 << 20;

/// The error for a part of the repository that should be readable and is not.
fn cannot_read(what: impl std::fmt::Display, cause: impl Into<Cause>) -> Error {
    Error::caused(ErrorKind::Repository, format!("cannot read {what}"), cause)
        .with_hint("check the repository with `git status` and `git fsck`")
}
