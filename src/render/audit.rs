//! The text of `affected --audit`.

use super::lines::{BAD, FAINT, GOOD, Lines, PLACE, PLAIN, Row};
use super::{Render, count, duration};
use crate::query::answers::{Audit, AuditedFailure};

impl Render for Audit {
    fn render(&self, revision: &str, out: &mut Lines) {
        let (missed, unmatched) = (self.missed.len(), self.unmatched.len());
        let failed = missed + unmatched + self.caught.len();
        let failures = count(failed, "failure");
        let verdict = match (missed, unmatched) {
            _ if failed == 0 => "no test failed".to_owned(),
            (0, 0) => format!("the selection would have run {failed} of {failures}"),
            (0, _) => format!("the selection may have skipped {unmatched} of {failures}"),
            _ => format!("the selection would have skipped {missed} of {failures}"),
        };
        out.line(if self.safe { GOOD } else { BAD }, &format!("{revision}: {verdict}"));
        let Self { reported, saved, unknown, .. } = self;
        let mut saving =
            format!("It would have skipped {} of {}", saved.tests, count(reported.tests, "test"));
        if reported.seconds > 0.0 {
            let share = (100.0 * saved.seconds / reported.seconds).floor();
            let [saved, all] = [saved, reported].map(|time| duration(time.seconds));
            saving += &format!(", and saved {saved} of {all} ({share}%)");
        }
        out.line(PLAIN, &format!("{saving}."));
        if unknown.tests > 0 {
            let (tests, time) = (count(unknown.tests, "test"), duration(unknown.seconds));
            out.warning(&format!("{tests} ({time}) could not be matched, and saved nothing here."));
        }
        if self.flaky > 0 {
            out.line(PLAIN, &format!("{} passed on a retry.", count(self.flaky, "test")));
        }
        for (heading, failures) in [
            ("Failures that it would have skipped", &self.missed),
            ("Failures that could not be matched", &self.unmatched),
            ("Failures that it would have run", &self.caught),
        ] {
            if !failures.is_empty() {
                out.heading(heading);
                out.table(failures.iter().map(row));
            }
        }
    }
}

fn row(failure: &AuditedFailure) -> Row {
    let AuditedFailure { name, class, paths, reason, report } = failure;
    let place = match paths.as_slice() {
        [] => report.clone(),
        [path] => path.clone(),
        [path, others @ ..] => format!("{path} or {} more", others.len()),
    };
    let is_redundant = name.contains(class) || paths.contains(class);
    let title = if is_redundant { name.clone() } else { format!("{class} {name}") };
    vec![(PLACE, place), (PLAIN, title), (FAINT, reason.clone().unwrap_or_default())]
}
