//! Cargo's packages.

mod lock;
mod manifest;
mod places;

use crate::lang::testing::packages::{Packages, Paths, Uses};

pub static PACKAGES: Packages = Packages {
    ecosystem: &super::ECOSYSTEM,
    manifest: manifest::read,
    lock: lock::read,
    locks: &["Cargo.lock"],
    loaded: LOADED,
    idle: "",
    uses: Uses::Paths(Paths {
        extension: "rs",
        of_package: places::of_crate,
        of_metadata: places::of_metadata,
    }),
};

/// Allocators, native libraries, what runs before `main`, and harnesses.
const LOADED: &str = "*alloc *allocator *_sys *_src ctor inventory linkme libtest_mimic datatest*";

/// As paths spell it.
fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}
