//! Applies `.gitattributes` files that are given as text, and so may come from any revision.

use std::path::Path;

use gix::attrs::search::{MetadataCollection, Outcome};
use gix::attrs::{Search, StateRef};
use gix::glob::pattern::Case;

#[derive(Default)]
pub(crate) struct Attributes {
    search: Search,
    names: MetadataCollection,
}

impl Attributes {
    /// Takes the path and the text of each file.
    pub(crate) fn new<'a>(files: impl Iterator<Item = (&'a String, &'a String)>) -> Self {
        let (mut this, mut files) = (Self::default(), Vec::from_iter(files));
        // An inner file overrides an outer one, and only the outermost may define macros.
        files.sort_by_key(|(path, _)| path.len());
        for (path, text) in files {
            let (root, is_top) = (Some(Path::new("")), !path.contains('/'));
            let (bytes, names) = (text.as_bytes(), &mut this.names);
            // A file that cannot be understood sets nothing.
            let _ = this.search.add_patterns_buffer(bytes, path.into(), root, names, is_top);
        }
        this
    }

    /// Whether a file has the attribute, if that is specified. The value `false` unsets it.
    pub(crate) fn flag(&self, path: &str, name: &str) -> Option<bool> {
        if self.search.num_pattern_lists() == 0 {
            return None;
        }
        let mut found = Outcome::default();
        found.initialize_with_selection(&self.names, [name]);
        let (path, is_folder) = (super::path_bytes(path), Some(false));
        let path = path[..].into();
        self.search.pattern_matching_relative_path(path, Case::Sensitive, is_folder, &mut found);
        match found.iter_selected().next()?.assignment.state {
            StateRef::Set => Some(true),
            StateRef::Unset => Some(false),
            StateRef::Value(value) => Some(value.as_bstr() != "false"),
            StateRef::Unspecified => None,
        }
    }
}
