//! Recording tests, from the look at the working tree before they run to the one after.

use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;

use super::{At, Project, Snapshot};
use crate::base::error::{Error, ErrorKind, Result};
use crate::graph::{Capture, Graph};
use crate::query::Answer;
use crate::query::affected::recorded;
use crate::query::answers::{Affected, RecordOptions, Recorded, Runner};
use crate::runners::recording::{Job, Recorder};

/// Nothing is kept before [`finish`](Self::finish).
pub(crate) struct Recording {
    before: Snapshot,
    recorder: Recorder,
    /// `record` was asked, and so says why a test cannot be recorded at all.
    is_asked: bool,
}

impl Project {
    /// Makes recordings of LCOV files in which a `TN:` line names the test file of each section.
    /// They are taken to be of tests that passed at `rev`, by default in the working tree.
    pub fn record_from(
        &self,
        reports: &[impl AsRef<Path> + Sync],
        rev: Option<&str>,
    ) -> Result<Answer<Recorded>> {
        self.snapshot_without_copies(rev)?.ask(|graph| recorded::keep_lcov(graph, reports))
    }

    pub(crate) fn checkout(&self) -> Result<&Path> {
        self.repository().work_dir().ok_or_else(|| {
            Error::new(ErrorKind::Usage, "a bare repository has no files to run tests in")
                .with_hint("run this in a checkout")
        })
    }

    /// With `is_aside`, what the runners print goes to stderr.
    pub(crate) fn begin_recording(&self, is_aside: bool) -> Result<Recording> {
        let recorder = Recorder::new(self.checkout()?, is_aside)?;
        Ok(Recording { before: self.snapshot(At::WorkingTree)?, recorder, is_asked: false })
    }
}

impl Recording {
    pub fn wanted(&mut self, options: &RecordOptions) -> Result<Affected> {
        self.is_asked = true;
        self.before.ask(|graph| recorded::wanted(graph, options))
    }

    pub fn jobs(&self, tests: &Affected, runner: Option<Runner>, extra: &[String]) -> Vec<Job> {
        tests.jobs(&self.recorder, runner, extra)
    }

    pub fn run(&mut self, job: &Job) -> Result<ExitStatus> {
        self.recorder.run(job)
    }

    pub fn finish(self, is_shard: bool) -> Result<Answer<Recorded>> {
        let traces = self.recorder.finish();
        self.before.ask(|before| {
            let after = Arc::new(Capture::of_working_tree(before.catalog)?);
            let after = Graph::of(before.catalog, &after)?;
            recorded::keep([before, &after], &traces, is_shard, self.is_asked)
        })
    }
}
