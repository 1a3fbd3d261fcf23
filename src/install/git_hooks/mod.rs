//! Installs git hooks that keep the store warm, and does their work.
//!
//! [`folder`] puts the [`script`] in place and sets aside what was there. The script starts
//! `revgraph hooks run`, which is [`background`].

mod background;
mod folder;
mod script;
pub mod text;

use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::error::{Error, ErrorKind, Result};
use crate::git::Repository;
use crate::query::Answer;
pub use background::index_head;
use folder::Folder;

const HOOKS: [&str; 4] = ["post-commit", "post-merge", "post-checkout", "post-rewrite"];
/// lefthook writes the hooks folder anew from one of these.
const LEFTHOOK_FILES: [&str; 6] = [
    "lefthook.yml",
    ".lefthook.yml",
    "lefthook.yaml",
    ".lefthook.yaml",
    "lefthook.toml",
    "lefthook.json",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Install,
    Uninstall,
    Status,
}

/// The hooks as they are after a request.
#[derive(Serialize)]
pub struct Hooks {
    pub folder: String,
    /// It lies outside the repository, so other repositories may run the same hooks.
    pub is_shared: bool,
    /// The tracked file or folder that defines the hooks. revgraph then installs none.
    pub managed_by: Option<String>,
    pub hooks: Vec<Hook>,
    /// Why the last indexing in the background failed.
    pub last_error: Option<String>,
}

#[derive(Serialize)]
pub struct Hook {
    pub name: &'static str,
    pub state: State,
    /// Where the hook that was there before is kept.
    pub previous: Option<String>,
    /// The line to add to a managed hook.
    pub line: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Installed,
    /// Someone has changed revgraph's script, so it is no longer revgraph's to remove.
    Edited,
    /// Another hook is there.
    Other,
    Absent,
}

pub fn handle(repository: &Repository, request: Request) -> Result<Answer<Hooks>> {
    let folder = Folder::new(repository.hooks_folder()?)?;
    let manager = manager(repository, &folder.path)?;
    match request {
        Request::Install if manager.is_none() => {
            let program = std::env::current_exe().ok();
            folder.install(program.as_deref().and_then(Path::to_str).unwrap_or("revgraph"))?;
        }
        Request::Uninstall => folder.uninstall()?,
        Request::Install | Request::Status => {}
    }
    let shown = |path: &Path| {
        let relative = repository.work_dir().and_then(|root| path.strip_prefix(root).ok());
        relative.unwrap_or(path).display().to_string()
    };
    let describe = |name| {
        let (mut state, mut line) = (folder.state(name)?, None);
        if let Some(manager) = manager.as_ref().filter(|_| state != State::Installed) {
            let definition =
                std::fs::read(if manager.is_dir() { manager.join(name) } else { manager.clone() });
            if definition.is_ok_and(|text| String::from_utf8_lossy(&text).contains(script::COMMAND))
            {
                state = State::Installed;
            } else if request != Request::Uninstall {
                line = Some(script::line_to_paste(name));
            }
        }
        Ok(Hook { name, state, line, previous: folder.previous(name).as_deref().map(shown) })
    };
    let is_own = |place: &Path| folder.path.starts_with(place);
    let hooks = Hooks {
        folder: shown(&folder.path),
        is_shared: !is_own(repository.common_dir()) && !repository.work_dir().is_some_and(is_own),
        managed_by: manager.as_deref().map(shown),
        hooks: HOOKS.into_iter().map(describe).collect::<Result<_>>()?,
        last_error: background::last_error(repository),
    };
    let head = repository.head()?;
    Ok(Answer::about(head, hooks))
}

/// The tracked file or folder that the hooks come from.
fn manager(repository: &Repository, folder: &Path) -> Result<Option<PathBuf>> {
    // husky generates `.husky/_`, whose scripts run those beside it.
    let source = if folder.ends_with("_") { folder.parent().unwrap_or(folder) } else { folder };
    if (!source.is_file() && repository.tracks(source)?) || source.ends_with(".husky") {
        return Ok(Some(source.to_owned()));
    }
    let root = repository.work_dir();
    Ok(LEFTHOOK_FILES.iter().filter_map(|name| Some(root?.join(name))).find(|file| file.is_file()))
}

fn cannot(action: &str, path: &Path, cause: io::Error) -> Error {
    Error::caused(ErrorKind::Io, format!("cannot {action} {}", path.display()), cause)
        .with_hint("check the permissions there, and run the command again")
}
