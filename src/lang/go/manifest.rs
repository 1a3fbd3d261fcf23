//! `go.mod`.

use serde_json::{Map, Value, json};

use crate::lang::ManifestFormat;
use crate::link::Key;

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| name == "go.mod",
    reduce: |_, text| Ok(Some(reduce_module(text))),
    name_field: Some("module"),
    provides: |module| module["module"].as_str().map(module_key),
};

/// The module's path, and its replacements by local folders.
fn reduce_module(text: &str) -> Value {
    let (mut module, mut replacements) = (None, Map::new());
    for line in text.lines().map(|line| line.split("//").next().unwrap_or(line)) {
        let words: Vec<_> = line
            .split_whitespace()
            .map(|word| word.trim_matches('"'))
            .skip_while(|&word| word == "replace")
            .collect();
        match words[..] {
            ["module", path] => module = Some(path),
            [path, .., "=>", folder] if folder.starts_with('.') => {
                drop(replacements.insert(path.into(), folder.into()))
            }
            _ => {}
        }
    }
    json!({ "module": module, "replace": replacements })
}

pub(super) fn module_key(path: &str) -> Key {
    Key::provided("go module", path)
}
