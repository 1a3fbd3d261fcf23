//! The folders that project files put on the import path, and the code that they name.

use serde_json::{Value, json};

use super::django::SETTINGS_VARIABLE;
use super::entry_points;
use crate::base::paths;
use crate::lang::{ManifestFormat, formats, strings};

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| matches!(name, "pyproject.toml" | "setup.cfg" | "pytest.ini" | "tox.ini"),
    reduce: |name, text| {
        let (roots, entry_points, settings) = if name == "pyproject.toml" {
            let file = formats::toml(text)?;
            let pytest = &file["tool"]["pytest"];
            let settings = settings([&pytest["ini_options"], pytest]);
            (toml_roots(&file), entry_points::in_toml(&file), settings)
        } else {
            let file = formats::ini(text)?;
            let settings = settings([&file["pytest"], &file["tool:pytest"]]);
            (ini_roots(&file), entry_points::in_ini(&file), settings)
        };
        Ok(Some(json!({ "roots": roots, "entry_points": entry_points, "settings": settings })))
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

/// The module of Django's settings that pytest's options name.
fn settings(sections: [&Value; 2]) -> Option<String> {
    sections.into_iter().find_map(|options| {
        let mut words = strings(&options["addopts"]).flat_map(|it| it.split([' ', '\n', '=']));
        let given = words.find(|&word| word == "--ds").and_then(|_| words.next());
        given.or(options[SETTINGS_VARIABLE].as_str()).map(|module| module.trim().to_owned())
    })
}
