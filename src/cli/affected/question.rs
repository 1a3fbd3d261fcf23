//! Which changes `affected` is asked about: a range, paths, or both.

use std::io::Read;

use clap::Args;

use crate::error::{Error, ErrorKind, Result};
use crate::project::{Project, Range};
use crate::query::Answer;
use crate::query::answers::{Affected, AffectedOptions};

#[derive(Args)]
pub struct Changes {
    /// A range as for `git diff` [default: HEAD against the working tree], then paths. Paths
    /// narrow a range; without one they count as changed throughout
    #[arg(value_name = "RANGE|PATH")]
    targets: Vec<String>,
    /// Paths, even if they look like revisions
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
    /// Compare with the index instead of the working tree
    #[arg(long, alias = "cached")]
    staged: bool,
    /// Look paths up at this revision instead of in the working tree
    #[arg(long, conflicts_with = "staged")]
    rev: Option<String>,
    /// Read more paths from standard input, one a line or ended by NUL
    #[arg(long)]
    stdin: bool,
}

pub fn ask(
    project: &Project,
    arguments: &Changes,
    options: AffectedOptions,
) -> Result<Answer<Affected>> {
    let (spec, paths) = match arguments.targets.split_first() {
        Some((first, rest)) if !arguments.paths.is_empty() || is_range(project, first) => {
            (Some(first.as_str()), rest)
        }
        _ => (None, &arguments.targets[..]),
    };
    let mut paths = [paths, &arguments.paths].concat();
    let has_paths = arguments.stdin || !paths.is_empty();
    if arguments.stdin {
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot read standard input: {cause}"))
        })?;
        paths.extend(listed_paths(&String::from_utf8_lossy(&bytes)));
    }
    if arguments.rev.is_some() && (spec.is_some() || !has_paths) {
        return Err(Error::new(ErrorKind::Usage, "--rev goes with paths, and not with a range")
            .with_hint("for the tests of one commit, name the range REV~..REV"));
    }
    let at_rev = arguments.rev.as_ref().map(|rev| format!("{rev}..{rev}"));
    let range = match spec.or(at_rev.as_deref()) {
        base if arguments.staged => Range::Staged(base),
        Some(spec) => Range::Revisions(spec),
        None => Range::Uncommitted,
    };
    let options = AffectedOptions {
        paths: has_paths.then_some(paths),
        assume_changed: has_paths && spec.is_none() && !arguments.staged,
        ..options
    };
    project.affected(range, &options)
}

/// A word that is neither a revision nor like a path is a mistyped revision, and is reported so.
fn is_range(project: &Project, word: &str) -> bool {
    let repository = &project.catalog.repository;
    let exists = |root: &std::path::Path| {
        root.join(repository.prefix()).join(word).exists() || root.join(word).exists()
    };
    let has_extension = word
        .rsplit_once('.')
        .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic) && !end.contains('/'));
    let has_dots = word.contains("..") && !word.contains("../");
    repository.resolve(word).is_ok()
        || (!repository.work_dir().is_some_and(exists) && (has_dots || !has_extension))
}

/// The paths that `git diff --name-only` prints, with or without `-z`.
fn listed_paths(text: &str) -> Vec<String> {
    if text.contains('\0') {
        return text.split('\0').filter(|path| !path.is_empty()).map(str::to_owned).collect();
    }
    text.lines().filter(|line| !line.trim().is_empty()).map(unquote).collect()
}

/// Git writes an unusual path as a C string.
fn unquote(line: &str) -> String {
    let Some(quoted) = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return line.to_owned();
    };
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), 4)
            }
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', escaped, ..] => (escaped, 2),
            _ => (rest[0], 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
