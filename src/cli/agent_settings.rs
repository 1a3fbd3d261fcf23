//! What `install` and `uninstall` share: whose settings to edit, and the report of the edits.

use std::path::Path;

use clap::Args;
use serde_json::json;

use super::output::Output;
use crate::base::error::{Error, ErrorKind, Result};
use crate::git::Repository;
use crate::install::agents::{Action, Agent, Plan, Scope};
use crate::render::plain;

#[derive(Args)]
pub struct AgentSettings {
    /// Which agents [default: install takes those in use, and uninstall all]
    #[arg(value_name = "AGENT", value_delimiter = ',')]
    agents: Vec<Agent>,
    /// Edit your own settings, for every project, instead of this project's
    #[arg(long, alias = "global")]
    user: bool,
    /// Show the edits without making them
    #[arg(long)]
    dry_run: bool,
}

impl AgentSettings {
    pub fn agents_or(&self, default: Vec<Agent>) -> Vec<Agent> {
        if self.agents.is_empty() { default } else { self.agents.clone() }
    }

    pub fn scope(&self, folder: Option<&Path>) -> Result<Scope> {
        let lacking = |what, hint| Error::new(ErrorKind::Usage, what).with_hint(hint);
        if self.user {
            let home = std::env::home_dir().filter(|home| home.is_absolute());
            return home
                .map(Scope::User)
                .ok_or_else(|| lacking("cannot find your home folder", "set HOME"));
        }
        let repository = Repository::discover(folder.unwrap_or(Path::new(".")), folder.is_none())?;
        let root = repository.work_dir().map(|root| Scope::Project(root.to_owned()));
        root.ok_or_else(|| {
            lacking(
                "a bare repository holds no settings",
                "run this in a worktree, or add `--user`",
            )
        })
    }

    pub fn carry_out(
        &self,
        plan: &Plan,
        scope: &Scope,
        notes: &[&str],
        output: &Output,
    ) -> Result<()> {
        if !self.dry_run {
            plan.apply()?;
        }
        let shown = |path: &Path| {
            let inside = path.strip_prefix(scope.root()).ok().filter(|_| !self.user);
            inside.unwrap_or(path).display().to_string()
        };
        if output.is_json {
            let files = plan
                .changes()
                .map(|(action, file)| json!({"path": shown(&file.path), "action": action}));
            let answer = json!({
                "schema": 1, "revision": null, "complete": true, "omitted": 0,
                "dry_run": self.dry_run, "files": files.collect::<Vec<_>>(),
            });
            return output.raw(&format!("{answer}\n"));
        }
        let mut lines = Vec::new();
        for (action, file) in plan.changes() {
            let (would, did) = match action {
                Action::Create => ("Would create", "Created"),
                Action::Update => ("Would update", "Updated"),
                Action::Remove => ("Would remove", "Removed"),
            };
            lines.push(format!("{} {}", if self.dry_run { would } else { did }, shown(&file.path)));
            if self.dry_run {
                lines.extend(difference(file.old.as_deref().unwrap_or_default(), &file.new));
            }
        }
        if lines.is_empty() {
            lines.push("Nothing to change.".into());
        } else if !self.dry_run {
            lines.extend(notes.iter().map(|&note| note.to_owned()));
        }
        output.raw(&lines.iter().map(|line| plain(line) + "\n").collect::<String>())
    }
}

/// The lines that differ. An edit touches one place in a file, so they lie together.
fn difference(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let head = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let marked = |mark, lines: &[&str]| {
        lines[..lines.len() - tail]
            .iter()
            .map(|line| format!("  {mark} {line}"))
            .collect::<Vec<_>>()
    };
    [marked('-', old), marked('+', new)].concat()
}
