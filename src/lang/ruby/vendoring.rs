//! What Bundler and gems leave in a tree.

use crate::lang::vendoring::{Origin, Vendoring};

pub(in crate::lang) static VENDORING: Vendoring = Vendoring {
    dependency_folders: &[("vendor/bundle/ruby", Origin::Installed)],
    manifest_endings: &[".gemspec"],
    ..Vendoring::NONE
};
