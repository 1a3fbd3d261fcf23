//! What `cargo vendor` and published crates leave in a tree.

use crate::lang::vendoring::{Origin, Vendoring};

pub(in crate::lang) static VENDORING: Vendoring = Vendoring {
    receipts: &[(".cargo-checksum.json", ".", Origin::Isolated)],
    manifests: &["Cargo.toml"],
    own_marks: &["publish=false", "workspace=true"],
    unquoted_names: &[("dependencies.", "]")],
    ..Vendoring::NONE
};
