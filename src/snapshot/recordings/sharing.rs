//! Recordings in a shared cache. Every push adds files of its own, so shards need no lock.

use std::collections::BTreeSet;
use std::time::UNIX_EPOCH;

use super::files::{Name, now};
use super::{TREES_TRIED, format};
use crate::base::error::{Error, ErrorKind, Result};
use crate::git::Revision;
use crate::remote::Remote;
use crate::snapshot::Catalog;

const FAILED_PULL: &str = "failed-pull";

fn folder() -> String {
    format!("recordings/{}", format::kind())
}

/// Every push writes it, so a cache without recordings need not allow a listing.
fn marker() -> String {
    format!("{}/in-use", folder())
}

fn listed(remote: &Remote) -> Result<Vec<Name>> {
    if remote.look_up(&[marker()])? == [None] {
        return Ok(Vec::new());
    }
    Ok(remote.list(&folder())?.iter().filter_map(|name| Name::parse(name)).collect())
}

impl Catalog {
    /// Whether the last pull broke off, so that other machines may have other recordings.
    pub fn may_lack_recordings(&self) -> bool {
        self.store.read_lasting(FAILED_PULL).is_some()
    }

    pub fn note_pull(&self, has_failed: bool) {
        match has_failed {
            true => _ = self.store.write_lasting(FAILED_PULL, &[]),
            false => self.store.remove_lasting(FAILED_PULL),
        }
    }

    /// Sends those that are nearest to the revision. Returns the number of files.
    pub fn push_recordings(&self, revision: &Revision, remote: &Remote) -> Result<usize> {
        let Some(nearest) = self.stored_recordings(revision, None).into_iter().next() else {
            return Ok(0);
        };
        let (there, mut sent) = (listed(remote)?, 0);
        for name in
            nearest.names.into_iter().filter(|own| there.iter().all(|it| it.hash != own.hash))
        {
            let bytes = self.read_intact(&name);
            if let Some(bytes) = bytes.filter(|it| format::decode(&name.tree, it).is_some()) {
                remote.upload(&format!("{}/{}", folder(), Name { stamp: now(), ..name }), bytes)?;
                sent += 1;
            }
        }
        remote.upload(&marker(), Vec::new()).map(|()| sent)
    }

    /// Brings the nearest, and those that the shards of a run at the revision go by.
    pub fn pull_recordings(&self, revision: &Revision, remote: &Remote) -> Result<usize> {
        let mut there = listed(remote)?;
        there.retain(|name| self.repository.tree_named(&name.tree).is_some());
        let start = self.commit_time(revision);
        let in_order = |names: &mut dyn Iterator<Item = &Name>| {
            self.in_order(names.map(|name| (name.clone(), UNIX_EPOCH)).collect(), revision)
        };
        let nearest = in_order(&mut there.iter());
        let earlier = in_order(&mut there.iter().filter(|name| name.stamp <= start));
        let wanted = [earlier, nearest].map(|all| all.into_iter().take(TREES_TRIED).rev());
        let here = self.stored_recordings(revision, None).into_iter().flat_map(|it| it.names);
        let mut here: BTreeSet<_> = here.map(|name| name.hash).collect();
        let mut names: Vec<_> = wanted.into_iter().flatten().flat_map(|it| it.names).collect();
        names.retain(|name| here.insert(name.hash.clone()));
        let files: Vec<_> = names.iter().map(|name| format!("{}/{name}", folder())).collect();
        let mut brought = 0;
        for ((name, file), bytes) in names.iter().zip(&files).zip(remote.download(&files)?) {
            let Some(bytes) = bytes.filter(|bytes| name.fits(bytes)) else {
                self.store.warn(format!("{file} is damaged in the cache at {}", remote.url()));
                continue;
            };
            self.store.write_lasting(&name.to_string(), &bytes).map_err(|cause| {
                Error::caused(ErrorKind::Io, "cannot keep the recordings that were pulled", cause)
            })?;
            brought += 1;
        }
        Ok(brought)
    }
}
