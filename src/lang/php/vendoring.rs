//! What Composer and its packages leave in a tree.

use crate::lang::vendoring::{Origin, Vendoring};

pub(in crate::lang) static VENDORING: Vendoring = Vendoring {
    receipts: &[
        ("vendor/autoload.php", ".", Origin::Installed),
        ("vendor/composer/installed.json", "..", Origin::Installed),
        ("vendor/composer/autoload_real.php", "..", Origin::Installed),
    ],
    manifests: &["composer.json"],
    ..Vendoring::NONE
};
