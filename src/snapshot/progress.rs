//! How long work tells of itself.

use std::fmt;

use super::Catalog;

/// Is told how the long stages of a question go. A question that finds all it needs in the store
/// has none.
///
/// The calls come from the threads that do the work, so they should return quickly. The stages of
/// one question follow each other, and a kind of stage may come more than once.
pub trait Progress: Send + Sync {
    /// A stage of `total` steps begins.
    fn begin(&self, stage: Stage, total: usize);
    /// One more step is done.
    fn advance(&self);
    /// The stage is over, also if it has failed or was cancelled.
    fn finish(&self) {}
}

/// A kind of long work. `Display` gives a word or two for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the files that the store has not seen. A step is a file.
    Parsing,
    /// Finding what the names in files refer to. A step is a file.
    Linking,
    /// Gathering the words that `search` and `explore` look up. A step is a file.
    IndexingText,
    /// Moving what a collection keeps to a new store. A step is a snapshot.
    Copying,
}

/// Finishes its stage when it is dropped.
#[must_use]
pub(super) struct RunningStage<'c>(Option<&'c dyn Progress>);

impl Catalog {
    pub(super) fn begin(&self, stage: Stage, total: usize) -> RunningStage<'_> {
        let progress = self.progress.as_deref().filter(|_| total > 0);
        RunningStage(progress.inspect(|progress| progress.begin(stage, total)))
    }

    pub(super) fn advance(&self) {
        self.progress.iter().for_each(|progress| progress.advance());
    }
}

impl Drop for RunningStage<'_> {
    fn drop(&mut self) {
        self.0.iter().for_each(|progress| progress.finish());
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Parsing => "parsing",
            Self::Linking => "linking",
            Self::IndexingText => "indexing text",
            Self::Copying => "copying",
        })
    }
}
