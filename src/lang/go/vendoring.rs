//! What `go mod vendor`, govendor, dep and Glide leave in a tree.

use crate::lang::vendoring::{Origin, Vendoring};

pub(in crate::lang) static VENDORING: Vendoring = Vendoring {
    receipts: &[
        ("vendor/modules.txt", ".", Origin::Isolated),
        ("vendor/vendor.json", ".", Origin::Isolated),
        ("Gopkg.lock", "vendor", Origin::Isolated),
        ("glide.lock", "vendor", Origin::Isolated),
    ],
    manifests: &["go.mod"],
    ..Vendoring::NONE
};
