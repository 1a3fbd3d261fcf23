//! Paths as git takes and prints them: patterns, and the lists of `--name-only`.

use std::path::Path;

use gix::bstr::{BStr, ByteSlice};
use gix::pathspec::{Defaults, Search};

use super::{Repository, paths};
use crate::base::error::{Cause, Error, ErrorKind, Result};

/// One pathspec, such as `*.py` or `:!docs`.
pub(crate) struct Pathspec {
    search: Search,
    pub(crate) is_exclusion: bool,
}

impl Repository {
    /// `text` is relative to the start folder.
    pub(crate) fn pathspec(&self, text: &str) -> Result<Pathspec> {
        let invalid = |cause: Cause| {
            Error::caused(ErrorKind::Usage, format!("cannot read the pathspec `{text}`"), cause)
                .with_hint("give a path, a glob, or `:!GLOB` to leave files out")
        };
        let mut pattern = gix::pathspec::parse(&paths::unescape(text), Defaults::default())
            .map_err(|cause| invalid(cause.into()))?;
        if !pattern.attributes.is_empty() {
            return Err(invalid("attributes are not supported".into()));
        }
        let is_exclusion = pattern.is_excluded();
        pattern.signature.remove(gix::pathspec::MagicSignature::EXCLUDE);
        let root = self.work_dir().unwrap_or(self.common_dir());
        let search = Search::from_specs([pattern], Some(Path::new(self.prefix())), root)
            .map_err(|cause| invalid(cause.into()))?;
        Ok(Pathspec { search, is_exclusion })
    }
}

impl Pathspec {
    /// Whether git would take it for more than a plain path.
    pub(crate) fn is_pattern(text: &str) -> bool {
        text.starts_with(':') || text.contains(['*', '?', '['])
    }

    /// Whether it names this file, be it to leave it out.
    pub(crate) fn matches(&mut self, path: &str) -> bool {
        let (path, mut no_attributes) = (paths::unescape(path), |_: &BStr, _, _, _: &mut _| false);
        let search = &mut self.search;
        search.pattern_matching_relative_path(path.as_bstr(), None, &mut no_attributes).is_some()
    }
}

/// The paths that `git diff --name-only` prints, with or without `-z`.
pub(crate) fn listed_paths(list: &[u8]) -> Vec<String> {
    if list.contains(&0) {
        return list.split_str("\0").filter(|path| !path.is_empty()).map(paths::escape).collect();
    }
    let unquote = |line: &[u8]| match gix::quote::ansi_c::undo(line.as_bstr()) {
        Ok((path, length)) if length == line.len() => paths::escape(&path),
        _ => paths::escape(line),
    };
    ByteSlice::lines(list).filter(|line| !line.trim().is_empty()).map(unquote).collect()
}

#[cfg(test)]
mod tests {
    use super::listed_paths;

    #[test]
    fn a_listed_path_is_spelled_as_in_answers() {
        let expected = ["a b.py", "méal.py", r"caf\xE9.py", "q\"\t.py"];
        let quoted = b"a b.py\r\n\"m\\303\\251al.py\"\n\n\"caf\\351.py\"\n\"q\\\"\\t.py\"\n";
        assert_eq!(listed_paths(quoted), expected);
        assert_eq!(listed_paths(b"a b.py\0m\xc3\xa9al.py\0caf\xe9.py\0q\"\t.py\0"), expected);
    }
}
