//! Applies `.gitignore` files that are given as text, and so may come from any revision.

use std::path::Path;

use gix::glob::pattern::Case;
use gix::ignore::Search;

pub(crate) const IGNORE_FILE: &str = ".gitignore";

#[derive(Default)]
pub(crate) struct IgnoreRules(Search);

impl IgnoreRules {
    /// Add outer folders first.
    pub(crate) fn add(&mut self, folder: &str, text: &[u8]) {
        let source = Path::new(folder).join(IGNORE_FILE);
        // A file that cannot be understood ignores nothing.
        let _ = self.0.add_patterns_buffer(text, source, Some(Path::new("")), Default::default());
    }

    /// Whether the file at `path`, or a folder around it, is ignored.
    pub(crate) fn ignores(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| (&path[..end], true));
        folders.chain([(path, false)]).any(|(path, is_folder)| {
            let found = self.0.pattern_matching_relative_path(
                path.into(),
                Some(is_folder),
                Case::Sensitive,
            );
            found.is_some_and(|found| !found.pattern.is_negative())
        })
    }
}
