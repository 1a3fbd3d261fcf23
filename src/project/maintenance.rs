//! Looking after the store, and sharing it.

use std::time::Duration;

use super::Project;
use crate::base::error::Result;
use crate::git::Revision;
use crate::query::answers::{Collected, Transferred, Verified};
use crate::query::{Answer, store};
use crate::remote::Address;
use crate::snapshot::KEEP_UNUSED_FOR;

impl Project {
    /// Checks every hash in the store, and compares the graph at `rev` with a fresh build. A
    /// store that fails is removed.
    pub fn verify(&self, rev: Option<&str>) -> Result<Answer<Verified>> {
        self.run(|| store::verify(&self.catalog, &self.revision(rev)?, || self.graph(rev)))
    }

    /// Drops the snapshots that no reference names and that have not been used for `keep_for`,
    /// by default 14 days, and the stores of other versions.
    pub fn gc(&self, keep_for: Option<Duration>) -> Result<Answer<Collected>> {
        self.run(|| store::gc(&self.catalog, keep_for.unwrap_or(KEEP_UNUSED_FOR)))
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
        self.run(|| store::push(&self.catalog, &revision, &address, timeout))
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
        self.run(|| store::pull(&self.catalog, &revision, &address, timeout))
    }

    fn address(&self, url: &str) -> Result<Address> {
        Address::parse(url, self.catalog.repository.start_dir())
    }

    fn revision(&self, rev: Option<&str>) -> Result<Revision> {
        let repository = &self.catalog.repository;
        rev.map_or_else(|| repository.head(), |rev| repository.resolve(rev))
    }
}
