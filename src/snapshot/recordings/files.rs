//! The files of recordings in the store. A name says what a choice among them needs, and has the
//! hash of the content.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::{SystemTime, UNIX_EPOCH};

use super::{Recordings, format};
use crate::base::error::{Error, ErrorKind, Result};
use crate::git::Revision;
use crate::snapshot::Catalog;
use crate::store::Hash;

/// Besides those that references name. A run on each commit would otherwise fill the disk.
const TREES_KEPT: usize = 64;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    pub tree: String,
    /// When others could first see it, in seconds since the epoch.
    pub stamp: i64,
    /// Other shards of its run may still be to come.
    pub is_shard: bool,
    pub hash: String,
}

/// The files of one tree.
pub struct Stored {
    pub tree: String,
    /// When the last came here.
    pub arrival: SystemTime,
    /// It is known to be that of the revision that was asked about, or of an ancestor.
    pub is_in_line: bool,
    pub(super) names: Vec<Name>,
}

impl Name {
    pub fn parse(text: &str) -> Option<Self> {
        let [tree, stamp, part, hash] = text.split('-').collect::<Vec<_>>().try_into().ok()?;
        let is_hex = |text: &str| text.len() >= 40 && text.bytes().all(|it| it.is_ascii_hexdigit());
        let (stamp, is_shard) = (stamp.parse().ok()?, part == "shard");
        let name = Self { tree: tree.to_owned(), stamp, is_shard, hash: hash.to_owned() };
        (is_hex(tree) && is_hex(hash) && name.to_string() == text).then_some(name)
    }

    pub fn fits(&self, bytes: &[u8]) -> bool {
        Hash::of(bytes).to_string() == self.hash
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let part = if self.is_shard { "shard" } else { "whole" };
        write!(formatter, "{}-{}-{part}-{}", self.tree, self.stamp, self.hash)
    }
}

impl Stored {
    pub(super) fn stamp(&self) -> i64 {
        self.names.iter().map(|name| name.stamp).max().unwrap_or(0)
    }
}

pub(super) fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}

impl Catalog {
    /// In the order in which they are likely to hold at the revision.
    ///
    /// The shards of a run must split the same tests by the same times, although each has looked
    /// at the cache at another moment. So with `for_shards_of`, what came after that commit does not
    /// count, if there is anything else.
    pub fn stored_recordings(
        &self,
        revision: &Revision,
        for_shards_of: Option<&Revision>,
    ) -> Vec<Stored> {
        let files = self.store.lasting_files().into_iter();
        let mut files: Vec<_> =
            files.filter_map(|(name, arrival)| Some((Name::parse(&name)?, arrival))).collect();
        if let Some(run) = for_shards_of {
            let (tree, start) = (run.tree.to_string(), self.commit_time(run));
            files.retain(|(name, _)| !(name.is_shard && name.tree == tree));
            if files.iter().any(|(name, _)| name.stamp <= start) {
                files.retain(|(name, _)| name.stamp <= start);
            }
            files.iter_mut().for_each(|file| file.1 = UNIX_EPOCH);
        }
        self.in_order(files, revision)
    }

    pub(super) fn commit_time(&self, revision: &Revision) -> i64 {
        let commit = revision.commit.and_then(|id| self.repository.log().commit(id).ok());
        commit.map_or(i64::MAX, |commit| commit.committed)
    }

    /// The nearest of its own line, the newest of another, and then the rest in the same way.
    pub(super) fn in_order(
        &self,
        mut files: Vec<(Name, SystemTime)>,
        revision: &Revision,
    ) -> Vec<Stored> {
        files.sort();
        let mut by_tree = BTreeMap::new();
        for (name, arrival) in files {
            let (tree, names) = (name.tree.clone(), Vec::new());
            let empty = Stored { tree: tree.clone(), arrival, is_in_line: false, names };
            let stored = by_tree.entry(tree).or_insert(empty);
            stored.arrival = stored.arrival.max(arrival);
            stored.names.push(name);
        }
        let lineage = if by_tree.len() > 1 { self.lineage(revision) } else { Vec::new() };
        let mut all: Vec<_> =
            lineage.iter().filter_map(|tree| by_tree.remove(&tree.to_string())).collect();
        all.iter_mut().for_each(|stored| stored.is_in_line = true);
        let mut others = Vec::from_iter(by_tree.into_values());
        others.sort_by_key(|stored| Reverse((stored.stamp(), stored.arrival)));
        if !others.is_empty() {
            all.insert(all.len().min(1), others.remove(0));
        }
        all.extend(others);
        all
    }

    /// With whether all were written by this version. What is damaged or foreign is left out.
    pub fn read_recordings(&self, stored: &Stored) -> (Recordings, bool) {
        let (mut all, mut is_own) = (Recordings::new(), true);
        for name in &stored.names {
            let found = self.read_intact(name).and_then(|it| format::decode(&name.tree, &it));
            let Some((recordings, is_of_this_version)) = found else { continue };
            is_own &= is_of_this_version;
            for (test, recording) in recordings {
                match all.get_mut(&test) {
                    Some(known) => known.add(recording),
                    None => _ = all.insert(test, recording),
                }
            }
        }
        (all, is_own)
    }

    pub(super) fn read_intact(&self, name: &Name) -> Option<Vec<u8>> {
        let file = name.to_string();
        let bytes = self.store.read_lasting(&file)?;
        if !name.fits(&bytes) {
            let tree = &name.tree;
            self.store.warn(format!("recordings of tree {tree:.10} were damaged, and are removed"));
            self.store.remove_lasting(&file);
            return None;
        }
        Some(bytes)
    }

    /// They take the place of the `absorbed`, unless they are a shard's.
    pub fn write_recordings(
        &self,
        revision: &Revision,
        recordings: &Recordings,
        absorbed: Option<&Stored>,
        is_shard: bool,
    ) -> Result<()> {
        let tree = revision.tree.to_string();
        let bytes = format::encode(&tree, recordings);
        let name = Name { tree, stamp: now(), is_shard, hash: Hash::of(&bytes).to_string() };
        let earlier = absorbed.map_or(&[][..], |stored| &stored.names);
        if !recordings.is_empty() && earlier.iter().all(|it| it.hash != name.hash) {
            self.store.write_lasting(&name.to_string(), &bytes).map_err(|cause| {
                let folder = self.store.folder().display();
                Error::caused(ErrorKind::Io, format!("cannot keep recordings in {folder}"), cause)
            })?;
        }
        if !is_shard {
            let replaced = earlier.iter().filter(|it| it.hash != name.hash);
            replaced.for_each(|it| self.store.remove_lasting(&it.to_string()));
        }
        let mut all = self.stored_recordings(revision, None);
        if all.len() > TREES_KEPT {
            let named = self.repository.referenced_revisions()?.into_iter();
            let named: BTreeSet<_> = named.map(|it| it.tree.to_string()).collect();
            all.retain(|stored| !named.contains(&stored.tree));
            all.sort_by_key(|stored| Reverse(stored.arrival));
            all.iter().skip(TREES_KEPT).for_each(|stored| self.remove_recordings(stored));
        }
        Ok(())
    }

    pub fn remove_recordings(&self, stored: &Stored) {
        stored.names.iter().for_each(|name| self.store.remove_lasting(&name.to_string()));
    }
}
