//! What each ecosystem's tools leave in a tree when they put other people's code there.
//!
//! A language's folder has its [`Vendoring`], and the lists here gather them. They hold whether or
//! not the language is built in, since a folder of its packages may have files in any other.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

static ALL: &[&Vendoring] = &[
    &super::typescript::vendoring::VENDORING,
    &super::python::vendoring::VENDORING,
    &super::rust::vendoring::VENDORING,
    &super::go::vendoring::VENDORING,
    &super::jvm::vendoring::VENDORING,
    &super::c::vendoring::VENDORING,
    &super::dart::vendoring::VENDORING,
    &super::lua::vendoring::VENDORING,
    &super::php::vendoring::VENDORING,
    &super::ruby::vendoring::VENDORING,
    &super::swift::vendoring::VENDORING,
];

/// How a vendored folder came into the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// By hand, so the project may have added to it.
    Copied,
    /// By a package manager.
    Installed,
    /// By a package manager whose packages can reach the project's code only by spelling a relative
    /// path or the name in one of its manifests.
    Isolated,
}

/// Each field is described at the list that gathers it.
pub(super) struct Vendoring {
    pub dependency_folders: &'static [(&'static str, Origin)],
    pub inner_folders: &'static [&'static str],
    pub receipts: &'static [(&'static str, &'static str, Origin)],
    pub manifests: &'static [&'static str],
    pub manifest_endings: &'static [&'static str],
    pub own_marks: &'static [&'static str],
    pub unquoted_names: &'static [(&'static str, &'static str)],
    pub minified_endings: &'static [&'static str],
}

impl Vendoring {
    pub const NONE: Self = Self {
        dependency_folders: &[],
        inner_folders: &[],
        receipts: &[],
        manifests: &[],
        manifest_endings: &[],
        own_marks: &[],
        unquoted_names: &[],
        minified_endings: &[],
    };
}

type List<T> = LazyLock<Vec<T>>;

/// The folders that only package managers make.
pub static DEPENDENCY_FOLDERS: List<(&str, Origin)> = List::new(|| all(|v| v.dependency_folders));
/// Where the packages are in one of those that has them further down, with a slash at the end.
pub static INNER_FOLDERS: List<&str> = List::new(|| all(|v| v.inner_folders));
/// The end of the path of a file that a tool writes, and the way from there to what it installed.
pub static RECEIPTS: List<(&str, &str, Origin)> = List::new(|| all(|v| v.receipts));
/// The names of the files that describe a package, and the ends of such names.
pub static MANIFESTS: List<&str> = List::new(|| all(|v| v.manifests));
pub static MANIFEST_ENDINGS: List<&str> = List::new(|| all(|v| v.manifest_endings));
/// How a manifest says that it is not published or belongs to a workspace, without the spaces.
pub static OWN_MARKS: List<&str> = List::new(|| all(|v| v.own_marks));
/// What stands before and after the name of a dependency where that has no quotes.
pub static UNQUOTED_NAMES: List<(&str, &str)> = List::new(|| all(|v| v.unquoted_names));
/// The ends of the names of files that a minifier has written.
pub static MINIFIED_ENDINGS: List<&str> = List::new(|| all(|v| v.minified_endings));

fn all<T: Copy + 'static>(field: fn(&Vendoring) -> &'static [T]) -> Vec<T> {
    ALL.iter().flat_map(|vendoring| field(vendoring)).copied().collect()
}
