//! The handle on the two sides of a change, and the other questions that compare revisions.

use std::path::Path;
use std::sync::Arc;

use super::{At, Cancellation, Progress, Project, Snapshot};
use crate::base::error::{Error, ErrorKind, Result};
use crate::git::{Sides, range_words};
use crate::graph::{Capture, Graph};
use crate::query::answers::{Affected, AffectedOptions, Audit, Diff, MergeCheck};
use crate::query::diff::{self, Patch};
use crate::query::{Answer, affected};

/// The two sides of a [`Comparison`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Range<'a> {
    /// `HEAD` against the working tree.
    Uncommitted,
    /// A revision, by default `HEAD`, against the index.
    Staged(Option<&'a str>),
    /// As `git diff` reads it: `A` against the working tree; `A..B`, `A B` or `^A B`; `A...B` from
    /// the merge base; `A^!` or `A^-N` for a commit against its parent. What has more than two
    /// sides, such as `A^!` of a merge, is an error.
    Revisions(&'a str),
}

/// The two sides of a [`Range`], as they were when [`Project::compare`] was called. Each stays the
/// same as a [`Snapshot`] does.
#[derive(Clone, Debug)]
pub struct Comparison {
    before: Snapshot,
    after: Snapshot,
}

impl Project {
    /// Settles which files the two sides have. Their graphs are built by the first question.
    ///
    /// Besides what [`Self::snapshot`] copies, it copies the other uncommitted files of up to 1 MiB,
    /// such as a test runner's settings. If a larger one is edited later, a question that needs its
    /// text fails.
    pub fn compare(&self, range: Range) -> Result<Comparison> {
        let sides = self.sides(range)?;
        let mut after = match sides.new {
            Some(new) => Capture::of_revision(new),
            None => self.capture_with_sources(range.uncommitted_side())?,
        };
        self.read_git(|catalog| after.copy_for_comparison(catalog, sides.old.tree))?;
        Ok(self.comparison(sides, after))
    }

    /// For questions that follow at once.
    pub(crate) fn compare_without_copies(&self, range: Range) -> Result<Comparison> {
        let sides = self.sides(range)?;
        let after = match sides.new {
            Some(new) => Capture::of_revision(new),
            None => self.capture(range.uncommitted_side())?,
        };
        Ok(self.comparison(sides, after))
    }

    /// Merges two commits in memory, and finds the references that only the result breaks.
    pub fn merge_check(&self, ours: &str, theirs: &str) -> Result<Answer<MergeCheck>> {
        let commit = |rev| self.repository().resolve(rev)?.as_commit();
        self.run(|catalog| diff::merge_check(catalog, commit(ours)?, commit(theirs)?))
    }

    fn sides(&self, range: Range) -> Result<Sides> {
        let words = match range {
            Range::Uncommitted | Range::Staged(None) => Vec::new(),
            Range::Staged(Some(text)) | Range::Revisions(text) => range_words(text),
        };
        let sides = self.read_git(|catalog| catalog.repository.sides(&words))?;
        if matches!(range, Range::Staged(_)) && sides.new.is_some() {
            let message = "the index is compared with one revision, not with a range";
            return Err(Error::new(ErrorKind::Revision, message)
                .with_hint("name one revision, or do not ask for what is staged"));
        }
        Ok(sides)
    }

    fn comparison(&self, sides: Sides, after: Capture) -> Comparison {
        let before = Snapshot::new(self, Capture::of_revision(sides.old));
        Comparison { before, after: Snapshot::new(self, after) }
    }
}

impl Range<'_> {
    /// The new side, unless the range names a revision for it.
    fn uncommitted_side(self) -> At<'static> {
        if matches!(self, Self::Staged(_)) { At::Index } else { At::WorkingTree }
    }
}

impl Comparison {
    /// A clone whose questions tell `progress` how they go.
    #[must_use]
    pub fn with_progress(&self, progress: Arc<dyn Progress>) -> Self {
        let before = self.before.with_progress(progress.clone());
        Self { before, after: self.after.with_progress(progress) }
    }

    /// A clone whose questions `cancellation` ends.
    #[must_use]
    pub fn with_cancellation(&self, cancellation: &Cancellation) -> Self {
        let before = self.before.with_cancellation(cancellation);
        Self { before, after: self.after.with_cancellation(cancellation) }
    }

    /// The old side, where a removed symbol can still be asked about.
    pub fn before(&self) -> &Snapshot {
        &self.before
    }

    /// The new side.
    pub fn after(&self) -> &Snapshot {
        &self.after
    }

    /// The symbols that differ between the sides, what depends on them, and what they break.
    pub fn diff(&self) -> Result<Answer<Diff>> {
        self.diff_at(&[])
    }

    /// Like [`Self::diff`], for the changes at these files, folders or pathspecs, if any are given.
    /// One that is on neither side is an error.
    pub fn diff_at(&self, paths: &[String]) -> Result<Answer<Diff>> {
        self.ask(|old, new| diff::diff(old, new, paths))
    }

    /// With the changed lines of each of its changes.
    pub(crate) fn diff_with_patches(&self, paths: &[String]) -> Result<(Answer<Diff>, Vec<Patch>)> {
        self.ask(|old, new| {
            let answer = diff::diff(old, new, paths)?;
            let patches = diff::patches(old, new, &answer.body)?;
            Ok((answer, patches))
        })
    }

    /// The tests that the changes can break.
    ///
    /// ```no_run
    /// # use revgraph::{Project, Range};
    /// let branch = Project::open(".")?.compare(Range::Revisions("main...HEAD"))?;
    /// for command in branch.affected(&Default::default())?.body.commands(None, &[]) {
    ///     println!("{command}");
    /// }
    /// # Ok::<(), revgraph::Error>(())
    /// ```
    pub fn affected(&self, options: &AffectedOptions) -> Result<Answer<Affected>> {
        self.ask(|old, new| {
            let former = match options.paths.as_ref().filter(|_| options.assume_changed) {
                Some(paths) => affected::with_former_files(&self.before.base(), new, paths)?,
                None => None,
            };
            affected::affected(former.as_ref().unwrap_or(old), new, options)
        })
    }

    /// Holds the JUnit XML reports of a run of all the tests against [`Self::affected`]. It is an
    /// error if one is no such report, or if none holds a test.
    pub fn audit(
        &self,
        options: &AffectedOptions,
        reports: &[impl AsRef<Path>],
    ) -> Result<Answer<Audit>> {
        let reports = affected::audit::Reports::read(reports)?;
        Ok(reports.audit(self.affected(options)?, self.after.project.repository().work_dir()))
    }

    fn ask<T: Send>(
        &self,
        mut question: impl FnMut(&Graph, &Graph) -> Result<T> + Send,
    ) -> Result<T> {
        self.after.project.run(|catalog| {
            let old = Graph::before(catalog, &self.before.base())?;
            question(&old, &Graph::of(catalog, &self.after.capture)?)
        })
    }
}
