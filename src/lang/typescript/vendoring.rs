//! What npm, Yarn, Bower, jspm and minifiers leave in a tree.

use crate::lang::vendoring::{Origin, Vendoring};

pub(in crate::lang) static VENDORING: Vendoring = Vendoring {
    dependency_folders: &[
        ("node_modules", Origin::Isolated),
        ("bower_components", Origin::Isolated),
        ("jspm_packages", Origin::Isolated),
        (".yarn", Origin::Isolated),
    ],
    manifests: &["package.json", "bower.json"],
    own_marks: &["\"private\":true", ":\"workspace:"],
    minified_endings: &[".min.js", ".min.mjs", "-min.js"],
    ..Vendoring::NONE
};
