//! The files that decide which others are read.

use super::{Form, Kind};

pub const KINDS: &[Kind] = &[
    Kind {
        paths: &[".gitattributes", "pkg/.gitattributes"],
        headers: &[""],
        items: &["**/$p/** linguist-vendored", "$p.* linguist-vendored", "$p.* -linguist-vendored"],
        form: Form::Settings,
    },
    Kind {
        paths: &[".revgraph.toml"],
        headers: &[""],
        items: &["exclude = ['$p.*']", "max_file_size = 200", "", ""],
        form: Form::Settings,
    },
];
