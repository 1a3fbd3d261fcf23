//! `[[tests.suite]]`: how a project says that some of its tests are run.

use std::ops::Range;

use clap::ValueEnum;
use globset::GlobSet;
use serde::Deserialize;
use toml::Spanned;

use crate::base::paths;
use crate::runners::{Line, Runner};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenSuite {
    pub files: Vec<Spanned<String>>,
    runner: Spanned<String>,
    folder: Option<Spanned<String>>,
    command: Option<Spanned<Line>>,
    default: Option<Spanned<bool>>,
    name: Option<String>,
}

pub struct SuiteSettings {
    pub files: GlobSet,
    pub runner: Runner,
    /// From the root of the repository.
    pub folder: Option<String>,
    pub command: Option<Line>,
    pub is_default: bool,
    pub name: Option<String>,
}

impl WrittenSuite {
    /// The error has the place of the value at fault.
    pub fn checked(&self, files: GlobSet) -> Result<SuiteSettings, (Range<usize>, String)> {
        let runner = Runner::from_str(self.runner.get_ref(), false).map_err(|_| {
            let known: Line = Runner::value_variants().iter().map(Runner::to_string).collect();
            let problem =
                format!("unknown runner `{}`; there are {}", self.runner, known.join(", "));
            (self.runner.span(), problem)
        })?;
        let is_outside =
            |folder: &&Spanned<String>| folder.get_ref().split('/').any(|part| part == "..");
        let opt_in = self.default.as_ref().filter(|default| !default.get_ref());
        let (place, problem) = if let Some(folder) = self.folder.as_ref().filter(is_outside) {
            (folder.span(), "`folder` is a path from the root, without `..`")
        } else if let Some(command) =
            self.command.as_ref().filter(|words| words.get_ref().is_empty())
        {
            (command.span(), "`command` needs a program, as in [\"uv\", \"run\", \"pytest\"]")
        } else if let Some(default) = opt_in.filter(|_| self.name.is_none()) {
            (default.span(), "a suite that does not run by default needs a `name` for --suite")
        } else if runner == Runner::Script && self.command.is_none() {
            (self.runner.span(), "the runner `script` needs a `command`")
        } else {
            return Ok(SuiteSettings {
                files,
                runner,
                folder: self.folder.as_ref().map(|folder| paths::join("", folder.get_ref())),
                command: self.command.as_ref().map(|command| command.get_ref().clone()),
                is_default: opt_in.is_none(),
                name: self.name.clone(),
            });
        };
        Err((place, problem.to_owned()))
    }
}
