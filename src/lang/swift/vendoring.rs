//! What CocoaPods, Carthage and Swift packages leave in a tree.

use crate::lang::vendoring::{Origin, Vendoring};

pub(in crate::lang) static VENDORING: Vendoring = Vendoring {
    dependency_folders: &[
        ("Carthage/Checkouts", Origin::Installed),
        ("Carthage/Build", Origin::Installed),
    ],
    receipts: &[
        ("Podfile.lock", "Pods", Origin::Installed),
        ("Pods/Manifest.lock", ".", Origin::Installed),
    ],
    manifests: &["Package.swift"],
    manifest_endings: &[".podspec"],
    ..Vendoring::NONE
};
