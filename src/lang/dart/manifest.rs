//! `pubspec.yaml`: the name of a package.

use serde_json::json;

use crate::lang::{ManifestFormat, formats};
use crate::link::Key;

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| name == "pubspec.yaml",
    reduce: |_, text| {
        Ok(formats::yaml_member(text, "name")?.as_str().map(|name| json!({ "name": name })))
    },
    name_field: Some("name"),
    provides: |package| package["name"].as_str().map(package_key),
};

pub(super) fn package_key(name: &str) -> Key {
    Key::provided("dart package", name)
}
