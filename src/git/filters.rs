//! Reads a working tree file as `git add` would: after line ending, encoding and clean filters.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gix::filter::plumbing::Pipeline;
use gix::filter::plumbing::pipeline::CrlfRoundTripCheck;
use gix::filter::plumbing::pipeline::convert::ToGitOutcome;
use gix::index::State;
use gix::objs::Find;
use gix::worktree::stack::state::attributes::Source;

use super::{BlobId, Repository, paths};

/// The filters of one working tree, for one thread.
pub(super) struct Filters {
    repo: gix::Repository,
    pipeline: Pipeline,
    attributes: gix::worktree::Stack,
}

/// A file's contents after the filters.
pub(super) enum Contents {
    /// No filter applies, so a large file need not be held in memory.
    OnDisk(File, u64),
    Filtered(Vec<u8>),
    /// It has this size, and has not been opened.
    TooLarge(u64),
}

impl Filters {
    pub(super) fn new(repository: &Repository, index: &State) -> io::Result<Self> {
        let repo = repository.local();
        let parts = || -> gix::Result<_> {
            let mut options = gix::filter::Pipeline::options(&repo)?;
            // `core.safecrlf` guards what is committed, and nothing is committed here.
            options.crlf_roundtrip_check = CrlfRoundTripCheck::Skip;
            // Even the user's own filters would obey the repository's configuration.
            options.drivers.retain(|_| repository.distrust().is_none());
            let pipeline = Pipeline::new(repo.command_context()?, repo.object_hash(), options);
            let attributes = repo.attributes_only(index, Source::WorktreeThenIdMapping)?;
            Ok((pipeline, attributes.detach()))
        };
        let (pipeline, attributes) = parts().map_err(io::Error::other)?;
        Ok(Self { repo, pipeline, attributes })
    }

    /// Opens the regular file at `path`. Anything else there is `NotFound`.
    pub(super) fn open(&mut self, root: &Path, index: &State, path: &[u8]) -> io::Result<Contents> {
        let absolute = root.join(paths::native(path)?);
        if !absolute.symlink_metadata()?.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(match self.convert(File::open(absolute)?, index, path)? {
            ToGitOutcome::Unchanged(file) => {
                let size = file.metadata()?.len();
                Contents::OnDisk(file, size)
            }
            filtered => Contents::Filtered(read_all(filtered)?),
        })
    }

    /// What the filters make of bytes that were at `path`.
    pub(super) fn apply(&mut self, raw: &[u8], index: &State, path: &[u8]) -> io::Result<Vec<u8>> {
        read_all(self.convert(raw, index, path)?)
    }

    fn convert<R: Read>(
        &mut self,
        raw: R,
        index: &State,
        path: &[u8],
    ) -> io::Result<ToGitOutcome<'_, R>> {
        let (relative, objects) = (paths::native(path)?, &self.repo.objects);
        let attributes = self.attributes.at_path(&*relative, None, objects)?;
        let outcome = self.pipeline.convert_to_git(
            raw,
            &relative,
            &mut |_, found| {
                attributes.matching_attributes(found);
            },
            // Automatic line ending conversion spares a file that is staged with CRLF.
            &mut |buffer| match index.entry_by_path(path.into()) {
                Some(entry) => Ok(objects.try_find(&entry.id, buffer)?.map(|_| ())),
                None => Ok(None),
            },
        );
        outcome.map_err(io::Error::other)
    }
}

impl Contents {
    pub(super) fn size(&self) -> u64 {
        match self {
            Self::OnDisk(_, size) | Self::TooLarge(size) => *size,
            Self::Filtered(bytes) => bytes.len() as u64,
        }
    }

    pub(super) fn into_bytes(self) -> io::Result<Vec<u8>> {
        match self {
            Self::Filtered(bytes) => Ok(bytes),
            Self::TooLarge(_) => Err(io::ErrorKind::FileTooLarge.into()),
            Self::OnDisk(file, _) => read_all(file),
        }
    }

    pub(super) fn hash(self, kind: gix::hash::Kind) -> io::Result<BlobId> {
        match self {
            Self::Filtered(bytes) => hash_blob(kind, &bytes[..], bytes.len() as u64),
            Self::OnDisk(file, size) => hash_blob(kind, file, size),
            // No answer depends on more of such a file than its size.
            Self::TooLarge(size) => hash_blob(kind, &size.to_le_bytes()[..], 8),
        }
    }
}

fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The id that git gives to `contents`, which must be `size` bytes long.
pub(super) fn hash_blob(
    kind: gix::hash::Kind,
    mut contents: impl Read,
    size: u64,
) -> io::Result<BlobId> {
    let mut writer = gix::hash::io::Write::new(io::sink(), kind);
    writer.hash.update(format!("blob {size}\0").as_bytes());
    if io::copy(&mut contents, &mut writer)? != size {
        return Err(io::Error::other("it changed while it was being read"));
    }
    writer.hash.try_finalize().map(BlobId).map_err(io::Error::other)
}
