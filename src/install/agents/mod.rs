//! Wires the MCP server into coding agents, and takes it out again.
//!
//! [`layout`] and [`instructions`] say which files each agent reads. The editors ([`json`], [`toml`], [`section`]) turn
//! a file's text into its new text and change nothing that is not theirs. A [`Plan`] holds every
//! new text before any is written, so one file that cannot be parsed leaves all untouched.

mod instructions;
mod json;
mod layout;
mod plan;
mod section;
mod toml;

use std::path::Path;

pub(crate) use layout::{Agent, Scope};
pub(crate) use plan::{Action, Plan};

use crate::base::error::Result;
use layout::Content;

/// The server's name in every agent's settings.
const NAME: &str = "revgraph";

/// How an agent is to start the server.
pub(crate) struct Program {
    pub command: String,
    /// The user named it, so it replaces even a command that works.
    pub is_chosen: bool,
}

/// The new text of a file, or why it cannot be edited.
type Edited = std::result::Result<String, String>;

pub(crate) fn install(agents: &[Agent], scope: &Scope, program: &Program) -> Result<Plan> {
    let mut plan = Plan::new(scope);
    for target in agents.iter().flat_map(|agent| agent.targets(scope)) {
        plan.edit(&target.path, |text| match target.content {
            Content::JsonServer(server) => json::add_server(text, server, program),
            Content::TomlServer => toml::add_server(text, program),
            Content::Permission => json::allow_tools(text),
            Content::Section { front_matter } => section::add(text, front_matter),
            Content::FormerSection => Ok(text.to_owned()),
            Content::StraySection => section::remove(text, ""),
        })?;
    }
    Ok(plan)
}

pub(crate) fn uninstall(agents: &[Agent], scope: &Scope) -> Result<Plan> {
    let mut plan = Plan::new(scope);
    for target in agents.iter().flat_map(|agent| agent.targets(scope)) {
        plan.edit(&target.path, |text| match target.content {
            Content::JsonServer(server) => json::remove_server(text, server),
            Content::TomlServer => toml::remove_server(text),
            Content::Permission => json::disallow_tools(text),
            Content::Section { front_matter } => section::remove(text, front_matter),
            Content::FormerSection | Content::StraySection => section::remove(text, ""),
        })?;
    }
    Ok(plan)
}

impl Program {
    /// A project's files are shared between machines, so they name no path. A user's name the full
    /// path, because an editor that is started from the desktop has a shorter `PATH` than a shell.
    pub(crate) fn for_scope(scope: &Scope) -> Self {
        let full_path = || locate(NAME).or_else(|| std::env::current_exe().ok());
        let path = matches!(scope, Scope::User(_)).then(full_path).flatten();
        let command = path.as_deref().and_then(Path::to_str).unwrap_or(NAME).to_owned();
        Self { command, is_chosen: false }
    }

    pub(crate) fn is_found(&self) -> bool {
        locate(&self.command).is_some()
    }

    /// Whether to overwrite the command of an entry whose arguments start the server. One that
    /// works, or that holds a variable for the agent to fill in, is the user's choice.
    fn replaces(&self, command: Option<&str>) -> bool {
        command.is_none_or(|command| {
            let is_dead = || !command.contains('$') && locate(command).is_none();
            command != self.command && (self.is_chosen || is_dead())
        })
    }
}

fn locate(command: &str) -> Option<std::path::PathBuf> {
    if Path::new(command).components().count() > 1 {
        return Path::new(command).is_file().then(|| command.into());
    }
    let name = [command.trim_end_matches(".exe"), std::env::consts::EXE_SUFFIX].concat();
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(&name))
        .find(|path| path.is_absolute() && path.is_file())
}
