//! What pip, virtual environments and tox leave in a tree.

use crate::lang::vendoring::{Origin, Vendoring};

pub(in crate::lang) static VENDORING: Vendoring = Vendoring {
    dependency_folders: &[
        ("site-packages", Origin::Installed),
        (".venv", Origin::Installed),
        (".tox", Origin::Installed),
    ],
    inner_folders: &["site-packages/"],
    receipts: &[("_vendor/vendor.txt", ".", Origin::Installed)],
    manifests: &["pyproject.toml", "setup.py", "PKG-INFO"],
    ..Vendoring::NONE
};
