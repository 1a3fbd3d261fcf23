//! One call of a tool: its arguments, as the library wants them.

use std::path::Path;

use clap::ValueEnum;

use super::arguments::Arguments;
use super::revisions::Pin;
use super::{mistake, text};
use crate::base::error::Result;
use crate::facts::SymbolKind;
use crate::project::{Comparison, Project, Range, Snapshot};
use crate::query::Answer;
use crate::render::Render;

pub const CHARACTERS_PER_TOKEN: usize = 4;
const DEFAULT_BUDGET: usize = 3000;
const DEFAULT_LIMIT: usize = 20;

pub struct Call<'c> {
    pub project: &'c Project,
    pub pin: Option<&'c Pin>,
    pub arguments: &'c Arguments,
}

impl Call<'_> {
    pub fn reply<T: Render>(&self, answer: Result<Answer<T>>) -> Result<String> {
        Ok(text::answer(&answer?, self.room()))
    }

    /// The budget, in characters.
    pub fn room(&self) -> usize {
        self.arguments.number("budget").unwrap_or(DEFAULT_BUDGET) * CHARACTERS_PER_TOKEN
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let rev = self.arguments.text("rev");
        let rev = self.pin.map_or(Ok(rev), |pin| pin.rev(self.project, rev).map(Some))?;
        self.project.snapshot_without_copies(rev)
    }

    pub fn comparison(&self) -> Result<Comparison> {
        let (range, staged) = (self.arguments.text("range"), self.arguments.flag("staged"));
        let pinned = self.pin.map(|pin| pin.range(self.project, range, staged)).transpose()?;
        self.project.compare_without_copies(match pinned.as_deref().or(range) {
            base if staged => Range::Staged(base),
            Some(range) => Range::Revisions(range),
            None => Range::Uncommitted,
        })
    }

    pub fn symbol(&self) -> &str {
        self.arguments.required("symbol")
    }

    pub fn depth(&self) -> Option<usize> {
        self.arguments.number("depth")
    }

    pub fn limit(&self) -> usize {
        self.arguments.number("limit").unwrap_or(DEFAULT_LIMIT)
    }

    pub fn paths(&self) -> Result<Vec<String>> {
        let root = self.project.repository().work_dir();
        let checked = |given: &str| {
            let path = Path::new(given);
            let from_root = root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path);
            if from_root.has_root() || from_root.iter().any(|name| name == "..") {
                let cause = format!("`{given}` is not a path inside the repository");
                return Err(mistake(cause, "give each of `paths` from the repository's root"));
            }
            Ok(given.to_owned())
        };
        self.arguments.texts("paths").map(checked).collect()
    }

    pub fn kinds(&self) -> Result<Vec<SymbolKind>> {
        let kind = |name: &str| {
            SymbolKind::from_str(name.trim(), true).map_err(|_| {
                let kinds: Vec<_> =
                    SymbolKind::value_variants().iter().map(ToString::to_string).collect();
                mistake(format!("there is no kind `{name}`"), format!("use {}", kinds.join(", ")))
            })
        };
        self.arguments.texts("kind").flat_map(|names| names.split(',')).map(kind).collect()
    }
}
