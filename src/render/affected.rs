//! The text of `affected`.

use super::lines::{FAINT, Lines, PLACE, PLAIN, STRONG};
use super::record::by_reason;
use super::{Render, count, duration, place};
use crate::query::answers::{Affected, AffectedTest, ChainStep, Evidence, Verdict};

/// A longer chain is shown by its ends, unless everything is asked for.
const MAX_STEPS: usize = 5;

impl Render for Affected {
    fn render(&self, revision: &str, out: &mut Lines) {
        if let Some(verdict) = &self.why {
            return explain(verdict, revision, out);
        }
        let total = count(self.total, "test file");
        out.line(STRONG, &format!("{revision}: {} of {total} affected", self.tests.len()));
        if let Some(reason) = &self.reason {
            let lead = if self.all { "Everything must run: " } else { "" };
            out.warning(&format!("{lead}{reason}."));
        }
        saving(self).into_iter().for_each(|line| out.line(PLAIN, &line));
        if self.total == 0 {
            out.warning(
                "No tests were recognised; --filter or `[tests]` in .revgraph.toml can name them.",
            );
        }
        out.blank();
        let is_abridged = out.max_rows() < usize::MAX;
        let is_recorded =
            self.time.is_some() || self.tests.iter().any(|test| test.evidence != Evidence::Graph);
        out.table(self.tests.iter().map(|test| {
            let why = if self.all { String::new() } else { chain(&test.because, is_abridged) };
            let line = test.because.first().map_or(1, |step| step.line);
            let mut row = vec![(PLACE, place(&test.path, line)), (PLAIN, extent(test))];
            let evidence = if test.evidence == Evidence::Graph { "graph" } else { "recording" };
            row.extend(is_recorded.then(|| (PLAIN, evidence.to_owned())));
            row.push((FAINT, why));
            row
        }));
        not_run(self).for_each(|line| out.warning(&line));
        if !self.unreached.is_empty() {
            out.blank();
            let files = count(self.unreached.len(), "changed file");
            out.line(STRONG, &format!("{files} selected nothing"));
            out.table(self.unreached.iter().map(|path| vec![(PLACE, path.clone())]));
        }
    }
}

fn explain(verdict: &Verdict, revision: &str, out: &mut Lines) {
    let state = if verdict.selected { "is selected" } else { "is not selected" };
    let reason = verdict.reason.as_ref().map_or(String::new(), |reason| match verdict.selected {
        true => format!(", but not run: {reason}"),
        false => format!(": {reason}"),
    });
    out.line(STRONG, &format!("{revision}: {} {state}{reason}", verdict.path));
    if let Some(cases) = &verdict.cases {
        out.line(PLAIN, &format!("Cases: {}", cases.join(", ")));
    }
    if !verdict.because.is_empty() {
        out.blank();
    }
    out.table(verdict.because.iter().map(|step| {
        let name = step.name.clone().unwrap_or_else(|| "the file".to_owned());
        vec![(PLACE, place(&step.path, step.line)), (PLAIN, name), (FAINT, step.relation.clone())]
    }));
}

pub fn saving(affected: &Affected) -> Option<String> {
    let time = affected.time.filter(|time| time.saved >= 0.1)?;
    let [saved, all] = [time.saved, time.saved + time.selected].map(duration);
    Some(format!("By the recorded times, that saves {saved} of {all}."))
}

/// One line for each reason.
pub fn not_run(affected: &Affected) -> impl Iterator<Item = String> {
    by_reason(affected.not_run.iter().map(|file| (&*file.path, &*file.reason)), "is not run")
}

fn extent(test: &AffectedTest) -> String {
    test.cases.as_ref().map_or(String::new(), |cases| count(cases.len(), "case"))
}

/// `test_total calls Cart.total, which changed`.
fn chain(steps: &[ChainStep], is_abridged: bool) -> String {
    let mut text = String::new();
    let hidden = if is_abridged && steps.len() > MAX_STEPS { 2..steps.len() - 2 } else { 0..0 };
    for (index, step) in steps.iter().enumerate() {
        let subject = step.name.as_deref().unwrap_or(if index == 0 { "it" } else { &step.path });
        match index {
            0 => text += &format!("{subject} {}", step.relation),
            _ if index == hidden.start => text += &format!(" … {} …", count(hidden.len(), "step")),
            _ if hidden.contains(&index) => {}
            _ => text += &format!(" {subject}, which {}", step.relation),
        }
    }
    text
}
