//! Walks the working tree beside the index, to find the paths that may differ from it.
//!
//! No file is opened here but the ignore files. Only real folders are entered, so a symlink is
//! never followed. One pass finds changed, deleted and untracked files together.
//!
//! Every question about the working tree starts here, and gix's `status` takes nearly half as much
//! CPU again: with one edited file, 8.3 ms against 5.5 for 870 files, and 57 against 40 for 5,400
//! (gix 0.91). It also fails on a sparse index and with reftable.

use std::fs::FileType;
use std::io;
use std::path::Path;

use gix::index::entry::{Flags, Mode, Stage, Stat, stat};
use gix::index::{Entry, State};
use gix::worktree::stack::state::ignore::Source;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::index::{Child, children, staged_blob};
use super::{BlobId, cannot_read, paths};
use crate::base::error::Result;
use crate::base::threads::checkpoint;

/// A path whose file may not be what the index says.
pub(super) struct MaybeDirty {
    pub(super) path: Vec<u8>,
    pub(super) staged: Option<BlobId>,
    pub(super) on_disk: OnDisk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OnDisk {
    /// No regular file is there.
    Gone,
    /// The size differs from the one in the index.
    Resized,
    /// Only its contents can tell.
    Touched,
    /// The index has no entry for it.
    Untracked,
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) maybe_dirty: Vec<MaybeDirty>,
    /// Folders that could not be listed, with the reason.
    pub(super) unreadable: Vec<(String, String)>,
    /// What the index does not know, before the ignore rules are applied.
    unknown: Vec<(Vec<u8>, FileType)>,
}

/// A folder's path, empty or ending in `/`, and the index entries in it.
type Folder<'i> = (Vec<u8>, &'i [Entry]);
type Names = FxHashMap<Vec<u8>, FileType>;

pub(super) fn scan(repo: &gix::Repository, root: &Path, index: &State) -> Result<Findings> {
    let failed = |cause| cannot_read("git's configuration", cause);
    let file_system = repo.filesystem_options().map_err(failed)?;
    let scanner = Scanner {
        root,
        index,
        ignore_case: file_system.ignore_case,
        has_symlinks: file_system.symlink,
        precompose: file_system.precompose_unicode,
        stat_options: repo.stat_options().map_err(failed)?,
        sparse: repo.config_snapshot().boolean("core.sparseCheckout") == Some(true),
    };
    let mut all = Findings::default();
    let mut level = vec![(Vec::new(), index.entries())];
    while !level.is_empty() {
        let visits: Vec<_> = level.par_drain(..).map(|folder| scanner.visit(folder)).collect();
        for (findings, subfolders) in visits {
            all.maybe_dirty.extend(findings.maybe_dirty);
            all.unreadable.extend(findings.unreadable);
            all.unknown.extend(findings.unknown);
            level.extend(subfolders);
        }
    }
    if !all.unknown.is_empty() {
        scanner.add_untracked(repo, &mut all)?;
    }
    Ok(all)
}

struct Scanner<'a> {
    root: &'a Path,
    index: &'a State,
    ignore_case: bool,
    has_symlinks: bool,
    /// Whether names on disk may be decomposed Unicode, where the index has them composed.
    precompose: bool,
    stat_options: stat::Options,
    sparse: bool,
}

impl<'a> Scanner<'a> {
    /// Compares one tracked folder with the disk, and returns the tracked folders in it.
    fn visit(&self, (folder, entries): Folder<'a>) -> (Findings, Vec<Folder<'a>>) {
        checkpoint();
        let mut findings = Findings::default();
        let mut subfolders = Vec::new();
        let Some(mut names) = self.list(&folder, &mut findings) else {
            return (findings, subfolders);
        };
        for child in children(self.index, &folder, entries) {
            if child.sparse_tree(self.index, &folder).is_some() {
                // Whatever is on disk there is looked at like an untracked file.
                continue;
            }
            let wants_folder = child.is_folder || child.entries[0].mode.is_submodule();
            let present = self.claim(&mut names, child.name, wants_folder);
            if !present {
                self.add_missing(child.entries, &mut findings);
            } else if child.is_folder {
                subfolders.push(([&folder, child.name, b"/"].concat(), child.entries));
            } else if !wants_folder && let Some(on_disk) = self.examine(&child) {
                findings.maybe_dirty.push(self.maybe_dirty(child.entries, on_disk));
            }
        }
        add_unknown(&folder, names, &mut findings);
        (findings, subfolders)
    }

    /// Takes `name` out of `names` if it is there, and is a folder exactly when one is expected.
    fn claim(&self, names: &mut Names, name: &[u8], as_folder: bool) -> bool {
        let fits = |kind: &FileType| kind.is_dir() == as_folder;
        if names.get(name).is_some_and(fits) {
            return names.remove(name).is_some();
        }
        if !self.ignore_case {
            return false;
        }
        let mut others = names.iter();
        let other = others.find(|(other, kind)| other.eq_ignore_ascii_case(name) && fits(kind));
        let other = other.map(|(other, _)| other.clone());
        other.is_some_and(|other| names.remove(&other).is_some())
    }

    fn add_missing(&self, entries: &[Entry], findings: &mut Findings) {
        for stages in entries.chunk_by(|a, b| a.path(self.index) == b.path(self.index)) {
            if !stages[0].flags.intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID) {
                findings.maybe_dirty.push(self.maybe_dirty(stages, OnDisk::Gone));
            }
        }
    }

    fn maybe_dirty(&self, stages: &[Entry], on_disk: OnDisk) -> MaybeDirty {
        MaybeDirty {
            path: stages[0].path(self.index).to_vec(),
            staged: staged_blob(stages),
            on_disk,
        }
    }

    /// Why a file that is on disk may differ from its entry.
    fn examine(&self, file: &Child<'_>) -> Option<OnDisk> {
        let entry = &file.entries[0];
        // In a sparse checkout, git looks at a skipped file once it exists.
        let hidden = entry.flags.contains(Flags::ASSUME_VALID)
            || (entry.flags.contains(Flags::SKIP_WORKTREE) && !self.sparse);
        // Without symlinks, git checks one out as a file that holds its target.
        if hidden || (entry.mode == Mode::SYMLINK && !self.has_symlinks) {
            return None;
        }
        let metadata = paths::native(entry.path(self.index))
            .and_then(|path| gix::index::fs::Metadata::from_path_no_follow(&self.root.join(path)));
        let metadata = match metadata {
            Ok(metadata) if metadata.is_file() => metadata,
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Some(OnDisk::Touched),
            _ => return Some(OnDisk::Gone),
        };
        let Ok(stat) = Stat::from_fs(&metadata) else {
            return Some(OnDisk::Touched);
        };
        // git sets the size to zero in an entry whose times it cannot trust.
        let smudged = entry.stat.size == 0 && !entry.id.is_empty_blob();
        if smudged || entry.stage() != Stage::Unconflicted || staged_blob(file.entries).is_none() {
            return Some(OnDisk::Touched);
        }
        if stat.size != entry.stat.size {
            return Some(OnDisk::Resized);
        }
        // With whole seconds, most of a fresh checkout would be as new as the index, and be
        // hashed by every query.
        let options = stat::Options {
            use_nsec: entry.stat.mtime.nsecs != 0 && stat.mtime.nsecs != 0,
            ..self.stat_options
        };
        let clean =
            stat.matches(&entry.stat, options) && !stat.is_racy(self.index.timestamp(), options);
        (!clean).then_some(OnDisk::Touched)
    }

    /// Applies the ignore rules to what the index does not know, entering new folders.
    fn add_untracked(&self, repo: &gix::Repository, findings: &mut Findings) -> Result<()> {
        let mut ignores = repo
            .excludes(self.index, None, Source::WorktreeThenIdMappingIfNotSkipped)
            .map_err(|cause| cannot_read("the ignore rules", cause))?
            .detach();
        // The rules of a folder are loaded on entering it, so keep its paths together.
        findings.unknown.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        while let Some((path, kind)) = findings.unknown.pop() {
            let mode = if kind.is_dir() { Mode::DIR } else { Mode::FILE };
            match ignores.at_entry(gix::bstr::BStr::new(&path), Some(mode), &repo.objects) {
                Ok(rules) if rules.is_excluded() => continue,
                Ok(_) => {}
                Err(cause) => {
                    findings.unreadable.push((paths::escape(&path), cause.to_string()));
                    continue;
                }
            }
            if kind.is_file() {
                let (staged, on_disk) = (None, OnDisk::Untracked);
                findings.maybe_dirty.push(MaybeDirty { path, staged, on_disk });
                continue;
            }
            let folder = [&path[..], b"/"].concat();
            // A folder with a `.git` is a repository of its own.
            if let Some(names) = self.list(&folder, findings)
                && !names.contains_key(&b".git"[..])
            {
                add_unknown(&folder, names, findings);
            }
        }
        Ok(())
    }

    fn list(&self, folder: &[u8], findings: &mut Findings) -> Option<Names> {
        let list = || -> io::Result<Names> {
            let path = self.root.join(paths::native(folder)?);
            std::fs::read_dir(path)?
                .map(|entry| {
                    let entry = entry?;
                    let mut name = entry.file_name();
                    if self.precompose {
                        name = gix::utils::str::precompose_os_string(name.into()).into_owned();
                    }
                    Ok((name.into_encoded_bytes(), entry.file_type()?))
                })
                .collect()
        };
        match list() {
            Ok(names) => Some(names),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Some(Names::default()),
            Err(cause) => {
                findings.unreadable.push((paths::escape(folder), cause.to_string()));
                None
            }
        }
    }
}

fn add_unknown(folder: &[u8], names: Names, findings: &mut Findings) {
    for (name, kind) in names {
        if name != b".git" && (kind.is_file() || kind.is_dir()) {
            findings.unknown.push(([folder, &name].concat(), kind));
        }
    }
}
