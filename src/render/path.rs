//! The text of `path`.

use super::lines::{FAINT, Lines, PLACE, PLAIN, STRONG};
use super::{Render, count, place};
use crate::link::EdgeKind;
use crate::query::answers::Route;

impl Render for Route {
    fn render(&self, revision: &str, out: &mut Lines) {
        if !self.found {
            return out.line(STRONG, &format!("No path in this direction at {revision}; calls on receivers of unknown type are not followed"));
        }
        out.line(
            STRONG,
            &format!("A path of {} at {revision}", count(self.steps.len() - 1, "step")),
        );
        let rows = self.steps.iter().map(|step| {
            let how = match step.kind {
                None => String::new(),
                Some(EdgeKind::Overrides) => "dispatches to".into(),
                Some(kind) => kind.to_string(),
            };
            let site = step
                .kind
                .filter(|&kind| kind != EdgeKind::Overrides)
                .map(|_| format!("from {}", place(&step.path, step.line)));
            vec![
                (FAINT, how),
                (PLAIN, step.symbol.qualified_name.clone()),
                (PLACE, place(&step.symbol.path, step.symbol.line)),
                (FAINT, site.unwrap_or_default()),
            ]
        });
        out.table_of(usize::MAX, rows);
    }
}
