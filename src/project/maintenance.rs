//! Filling the store, looking after it, and sharing it.

use std::sync::Arc;
use std::time::Duration;

use super::Project;
use crate::base::error::Result;
use crate::git::{Revision, range_words};
use crate::graph::{Capture, Graph};
use crate::query::answers::{Collected, Indexed, Transferred, Verified};
use crate::query::{self, Answer, store};
use crate::remote::Address;
use crate::snapshot::KEEP_UNUSED_FOR;

/// # The store
impl Project {
    /// Builds the snapshots of revisions, and of each commit in ranges such as `A..B`, ahead of
    /// time. The default is `HEAD`.
    pub fn index(&self, revisions: &[&str]) -> Result<Answer<Indexed>> {
        self.run(|catalog| {
            let repository = &catalog.repository;
            let words: Vec<_> = revisions.iter().flat_map(|text| range_words(text)).collect();
            let all =
                if words.is_empty() { Vec::new() } else { repository.listed_revisions(&words)? };
            let last = all.last().copied().map_or_else(|| repository.head(), Ok)?;
            query::index(catalog, &all, &last)
        })
    }

    /// Checks every hash in the store, and compares the graph at `rev` with a fresh build. A
    /// store that fails is removed.
    pub fn verify(&self, rev: Option<&str>) -> Result<Answer<Verified>> {
        self.run(|catalog| {
            let revision = self.revision(rev)?;
            store::verify(catalog, &revision, || match rev {
                Some(_) => Graph::at(catalog, &revision),
                None => Graph::of(catalog, &Arc::new(Capture::of_working_tree(catalog)?)),
            })
        })
    }

    /// Drops the snapshots that no reference names and that have not been used for `keep_for`,
    /// by default 14 days, and the stores of other versions.
    pub fn gc(&self, keep_for: Option<Duration>) -> Result<Answer<Collected>> {
        self.run(|catalog| store::gc(catalog, keep_for.unwrap_or(KEEP_UNUSED_FOR)))
    }

    /// Shares the snapshot of `rev`, by default `HEAD`, through a folder or `s3://BUCKET/PREFIX`.
    /// A cache that fails, or makes it wait longer than `timeout` in all, gives an incomplete
    /// answer and a warning.
    pub fn cache_push(
        &self,
        url: &str,
        rev: Option<&str>,
        timeout: Duration,
    ) -> Result<Answer<Transferred>> {
        let (address, revision) = (self.address(url)?, self.revision(rev)?);
        self.run(|catalog| store::push(catalog, &revision, &address, timeout))
    }

    /// Brings the shared snapshot that is nearest to `rev`, by default `HEAD`. It fails as
    /// softly as [`Self::cache_push`].
    pub fn cache_pull(
        &self,
        url: &str,
        rev: Option<&str>,
        timeout: Duration,
    ) -> Result<Answer<Transferred>> {
        let (address, revision) = (self.address(url)?, self.revision(rev)?);
        self.run(|catalog| store::pull(catalog, &revision, &address, timeout))
    }

    fn address(&self, url: &str) -> Result<Address> {
        Address::parse(url, self.repository().start_dir())
    }

    fn revision(&self, rev: Option<&str>) -> Result<Revision> {
        let repository = self.repository();
        rev.map_or_else(|| repository.head(), |rev| repository.resolve(rev))
    }
}
