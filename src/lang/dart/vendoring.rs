//! What pub and its packages leave in a tree.

use crate::lang::vendoring::{Origin, Vendoring};

pub(in crate::lang) static VENDORING: Vendoring = Vendoring {
    dependency_folders: &[(".dart_tool", Origin::Isolated)],
    manifests: &["pubspec.yaml"],
    own_marks: &["publish_to:"],
    ..Vendoring::NONE
};
