//! The folders that project files put on the import path.

use serde_json::{Value, json};

use crate::base::paths;
use crate::lang::{ManifestFormat, formats, strings};

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| matches!(name, "pyproject.toml" | "setup.cfg" | "pytest.ini" | "tox.ini"),
    reduce: |name, text| {
        let roots = match name {
            "pyproject.toml" => toml_roots(&formats::toml(text)?),
            _ => ini_roots(&formats::ini(text)?),
        };
        Ok(Some(json!({ "roots": roots })))
    },
    name_field: None,
    provides: |_| None,
};

/// The folders that packaging or pytest puts on the import path.
fn toml_roots(project: &Value) -> Vec<String> {
    let tool = &project["tool"];
    let lists = [
        &tool["pytest"]["ini_options"]["pythonpath"],
        &tool["setuptools"]["packages"]["find"]["where"],
        &tool["setuptools"]["package-dir"][""],
        &tool["maturin"]["python-source"],
    ];
    let poetry = tool["poetry"]["packages"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|package| package["from"].as_str());
    let hatch = strings(&tool["hatch"]["build"]["targets"]["wheel"]["packages"]).map(paths::folder);
    lists.into_iter().flat_map(strings).chain(poetry).chain(hatch).map(str::to_owned).collect()
}

fn ini_roots(sections: &Value) -> Vec<String> {
    let lists = [
        &sections["pytest"]["pythonpath"],
        &sections["tool:pytest"]["pythonpath"],
        &sections["options.packages.find"]["where"],
    ];
    lists.into_iter().flat_map(strings).flat_map(str::split_whitespace).map(str::to_owned).collect()
}
