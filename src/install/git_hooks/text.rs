//! The text of `hooks`.

use crate::install::git_hooks::{Hook, Hooks, State};
use crate::render::Render;
use crate::render::lines::{CAUTION, FAINT, GOOD, Lines, PLAIN, STRONG};

impl Render for Hooks {
    fn render(&self, _revision: &str, out: &mut Lines) {
        let installed = self.hooks.iter().filter(|hook| hook.state == State::Installed).count();
        out.line(
            STRONG,
            &format!("{installed} of {} hooks installed in {}", self.hooks.len(), self.folder),
        );
        out.table(self.hooks.iter().map(|hook| {
            let (style, state) = match hook.state {
                State::Installed => (GOOD, "installed"),
                State::Edited => (CAUTION, "installed, and edited since"),
                State::Other => (PLAIN, "not installed; another hook is there"),
                State::Absent => (PLAIN, "not installed"),
            };
            let previous = hook.previous.as_ref().map(|path| format!("the former hook is {path}"));
            vec![
                (PLAIN, hook.name.into()),
                (style, state.into()),
                (FAINT, previous.unwrap_or_default()),
            ]
        }));
        let paste =
            |hook: &Hook| Some(vec![(FAINT, hook.name.to_owned()), (PLAIN, hook.line.clone()?)]);
        let lines: Vec<_> = self.hooks.iter().filter_map(paste).collect();
        if let Some(manager) = self.managed_by.as_ref().filter(|_| !lines.is_empty()) {
            out.heading(&format!("The hooks come from {manager}, which revgraph leaves alone. Add this line to each there:"));
            out.table(lines);
        }
        if self.is_shared && installed > 0 {
            out.blank();
            out.warning(
                "That folder is outside this repository: any other that uses it is indexed too.",
            );
        }
        if let Some(error) = &self.last_error {
            out.blank();
            out.warning(&format!("The last indexing in the background failed: {error}"));
        }
    }
}
