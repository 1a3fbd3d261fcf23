//! A progress bar that appears only once the work has gone on for a noticeable time.

use std::io::IsTerminal;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::project::{Progress, Stage};

const PATIENCE: Duration = Duration::from_millis(250);

struct Bar {
    bar: ProgressBar,
    started: Instant,
    shown: OnceLock<()>,
}

pub fn on_terminal() -> Option<Arc<dyn Progress>> {
    let style = ProgressStyle::with_template("{msg:8} {bar:32.cyan/dim} {pos}/{len}")
        .ok()?
        .progress_chars("━╸─");
    let bar = || Bar {
        bar: ProgressBar::hidden().with_style(style),
        started: Instant::now(),
        shown: OnceLock::new(),
    };
    // The lines of the log would tear the bar.
    let is_wanted = std::io::stderr().is_terminal() && !super::log::is_on();
    is_wanted.then(|| Arc::new(bar()) as Arc<dyn Progress>)
}

impl Progress for Bar {
    fn begin(&self, stage: Stage, total: usize) {
        self.bar.reset();
        self.bar.set_length(total as u64);
        self.bar.set_message(stage.to_string());
    }

    fn advance(&self) {
        if self.started.elapsed() > PATIENCE {
            self.shown.get_or_init(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(1);
    }

    fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
