//! The arguments that say what to compare, told apart as `git diff` does: revisions, then paths.

use clap::Args;

use crate::base::error::{Error, ErrorKind, Result};
use crate::git::{Pathspec, Repository, is_range_word, range_words};
use crate::project::Range;

#[derive(Args)]
pub struct RangeArguments {
    /// As for `git diff`: A against the working tree, A..B, A B, A...B from the merge base, or A^!
    /// for one commit [default: HEAD]. Then paths, which narrow it
    #[arg(value_name = "RANGE|PATH")]
    words: Vec<String>,
    /// Paths, even if they look like revisions
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
    /// Compare with the index instead of the working tree
    #[arg(long, alias = "cached")]
    staged: bool,
}

/// What the arguments name.
pub struct NamedRange {
    /// The range, in object ids.
    pub revisions: Option<String>,
    pub staged: bool,
    pub paths: Vec<String>,
}

impl RangeArguments {
    /// A first word that is neither a revision nor on disk is taken for a mistyped revision,
    /// unless `is_lost_path` knows better.
    pub fn read(
        &self,
        repository: &Repository,
        is_lost_path: fn(&str) -> bool,
    ) -> Result<NamedRange> {
        // clap does not tell of a `--` with nothing after it.
        let is_separated =
            !self.paths.is_empty() || std::env::args_os().last().is_some_and(|last| last == "--");
        let mut count = if is_separated { self.words.len() } else { 0 };
        while let Some(word) = self.words.get(count) {
            let here = repository.start_dir().join(word);
            let is_here = repository.work_dir().is_some() && here.symlink_metadata().is_ok();
            let is_path = is_here
                || repository.work_dir().is_some_and(|root| root.join(word).exists())
                || Pathspec::is_pattern(word);
            // A search such as `HEAD^{/fix.*}^!` looks like a pattern.
            let is_revision =
                repository.resolve(word).is_ok() || (is_path && repository.sides(&[word]).is_ok());
            if is_here && is_revision {
                let message = format!("`{word}` is both a revision and a path");
                return Err(Error::new(ErrorKind::Usage, message)
                    .with_hint("put `--` after the revisions and before the paths"));
            }
            let has_dots = word.contains("..") && !word.contains("../");
            let is_range = has_dots || is_range_word(word);
            if !is_revision && (is_path || (!is_range && (count > 0 || is_lost_path(word)))) {
                break;
            }
            count += 1;
        }
        let (revisions, paths) = self.words.split_at(count);
        let words: Vec<_> = revisions.iter().flat_map(|text| range_words(text)).collect();
        let sides = (count > 0).then(|| repository.sides(&words)).transpose()?;
        Ok(NamedRange {
            revisions: sides.map(|sides| sides.to_string()),
            staged: self.staged,
            paths: [paths, &self.paths].concat(),
        })
    }
}

impl NamedRange {
    pub fn range(&self) -> Range<'_> {
        match (self.revisions.as_deref(), self.staged) {
            (base, true) => Range::Staged(base),
            (Some(spec), false) => Range::Revisions(spec),
            (None, false) => Range::Uncommitted,
        }
    }

    /// The paths, spelled so that they are looked up in the current folder first, as git does.
    pub fn paths_from_here(&self, repository: &Repository) -> Vec<String> {
        let from_here = |path: &String| {
            let is_plain =
                !path.starts_with(['.', ':']) && std::path::Path::new(path).is_relative();
            if is_plain && !repository.prefix().is_empty() {
                format!("./{path}")
            } else {
                path.clone()
            }
        };
        self.paths.iter().map(from_here).collect()
    }
}
