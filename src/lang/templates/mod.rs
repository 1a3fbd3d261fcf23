//! Templates whose tags stand between braces: Django's and Jinja's, and Go's.
//!
//! [`dialect`] tells them from each other and from their likes. A scanner finds the tags of each,
//! and writes what they name as [`code`] for its patterns to match. Nothing says what a template is
//! given, so each member that it names is a guess. Templates and functions are found on channels.

pub(super) mod code;
pub(super) mod dialect;
pub(super) mod go;
pub(super) mod jinja;

use crate::base::paths;

/// Whether a folder of that name holds templates and nothing else.
fn is_template_folder(name: &str) -> bool {
    name.ends_with("templates") || name == "jinja2"
}

pub(super) fn is_in_template_folder(path: &str) -> bool {
    paths::folder(path).split('/').any(is_template_folder)
}

pub(super) fn extension(path: &str) -> &str {
    paths::file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// The path as each folder above it would have it, with the name of that folder.
fn tails(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let inner =
        path.match_indices('/').map(|(at, _)| (paths::file_name(&path[..at]), &path[at + 1..]));
    [("", path)].into_iter().chain(inner)
}
