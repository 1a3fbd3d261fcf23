//! The progress of a served project, for clients that ask for it now and then.

use std::sync::Mutex;

use super::lock;
use crate::project::{Progress, Stage};

/// How far the building of snapshots has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Activity {
    /// The steps of all stages so far. It never falls.
    pub steps: u64,
    pub stage: Option<Stage>,
    pub done: usize,
    pub total: usize,
}

#[derive(Default)]
pub(super) struct LatestActivity(Mutex<Activity>);

impl LatestActivity {
    pub fn get(&self) -> Activity {
        *lock(&self.0)
    }
}

impl Progress for LatestActivity {
    fn begin(&self, stage: Stage, total: usize) {
        let mut activity = lock(&self.0);
        *activity = Activity { steps: activity.steps, stage: Some(stage), done: 0, total };
    }

    fn advance(&self) {
        let mut activity = lock(&self.0);
        activity.steps += 1;
        activity.done += 1;
    }

    fn finish(&self) {
        lock(&self.0).stage = None;
    }
}
