//! Which changes `affected` is asked about: a range, paths, or both.

use std::io::Read;

use clap::Args;

use crate::base::error::{Error, ErrorKind, Result};
use crate::cli::range::RangeArguments;
use crate::git::{Sides, listed_paths};
use crate::project::Project;
use crate::query::Answer;
use crate::query::answers::{Affected, AffectedOptions};

#[derive(Args)]
pub struct Changes {
    #[command(flatten)]
    range: RangeArguments,
    /// Look paths up at this revision instead of in the working tree
    #[arg(long, conflicts_with = "staged")]
    rev: Option<String>,
    /// Read more paths from standard input, one a line or ended by NUL. Paths without a range
    /// count as changed throughout
    #[arg(long)]
    stdin: bool,
}

pub fn ask(
    project: &Project,
    arguments: &Changes,
    options: AffectedOptions,
) -> Result<Answer<Affected>> {
    let repository = &project.catalog.repository;
    let mut compared = arguments.range.read(repository, is_like_a_file)?;
    let has_range = compared.revisions.is_some() || compared.staged;
    let mut paths =
        if has_range { compared.paths_from_here(repository) } else { compared.paths.clone() };
    let has_paths = arguments.stdin || !paths.is_empty();
    if arguments.stdin {
        paths.extend(standard_input()?);
    }
    if let Some(rev) = &arguments.rev {
        if has_range || !has_paths {
            let message = "--rev goes with paths, and not with a range";
            return Err(Error::new(ErrorKind::Usage, message)
                .with_hint("for the tests of one commit, name the range REV^!"));
        }
        let revision = repository.resolve(rev)?;
        compared.revisions = Some(Sides { old: revision, new: Some(revision) }.to_string());
    }
    let options = AffectedOptions {
        paths: has_paths.then_some(paths),
        assume_changed: has_paths && !has_range,
        ..options
    };
    project.affected(compared.range(), &options)
}

/// `REV:file.py` is git's name of a blob.
fn is_like_a_file(word: &str) -> bool {
    let ending = word.rsplit_once('.').map(|(_, ending)| ending).filter(|_| !word.contains(':'));
    ending.is_some_and(|ending| ending.starts_with(char::is_alphabetic) && !ending.contains('/'))
}

fn standard_input() -> Result<Vec<String>> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::caused(ErrorKind::Io, "cannot read standard input", cause))?;
    // Paths are bytes, but PowerShell hands a list on as text with a byte order mark.
    Ok(match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => listed_paths(encoding.decode(&bytes).0.as_bytes()),
        None => listed_paths(&bytes),
    })
}
