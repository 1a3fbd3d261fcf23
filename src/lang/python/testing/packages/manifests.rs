//! `pyproject.toml`, `setup.cfg`, `tox.ini` and Pipenv's files.

use serde_json::{Value, json};

use super::{name_of, normalise};
use crate::base::paths;
use crate::lang::testing::Tree;
use crate::lang::testing::packages::{Manifest, Usage, is_listed, members, remove, remove_where};
use crate::lang::{formats, strings};

const PROSE: &str = "readme license license-files license_file* classifiers keywords maintainer* \
    urls project_urls url homepage repository documentation download_url long_description* platforms";
const METADATA: &str = "version description author*";
/// The tables and sections of linters, formatters, and tools for documentation and releases.
const TOOLS: &str = "ruff black isort flake8* pycodestyle pep8 pydocstyle pydoclint pylint* autopep8 \
    autoflake yapf docformatter bandit vulture codespell typos interrogate deptry djlint mypy* \
    pyright basedpyright pyrefly ty pytype importlinter* numpydoc_validation doc8 rstcheck mdformat \
    sphinx-lint build_sphinx towncrier scriv bumpversion* bumpver tbump commitizen semantic_release \
    check-manifest check-wheel-contents cibuildwheel pyproject-fmt tomlsort repo-review rooster \
    git-cliff gha-update";

pub fn read(tree: &dyn Tree, path: &str) -> Option<Manifest> {
    let mut manifest = Manifest::new(paths::folder(path));
    let text = || tree.read(path);
    manifest.settings = match paths::file_name(path) {
        "pyproject.toml" => pyproject(&mut manifest, formats::toml(text()?).ok()?),
        "setup.cfg" | "tox.ini" => ini(&mut manifest, formats::ini(text()?).ok()?),
        "Pipfile" => pipenv(&mut manifest, formats::toml(text()?).ok()?, "packages dev-packages"),
        "Pipfile.lock" => {
            let mut root = formats::json(text()?).ok()?;
            remove(&mut root, &["_meta"], "hash");
            pipenv(&mut manifest, root, "default develop")
        }
        _ => return None,
    };
    Some(manifest)
}

fn pyproject(manifest: &mut Manifest, mut root: Value) -> Value {
    manifest.is_locked = true;
    let name = root["project"]["name"].as_str().or(root["tool"]["poetry"]["name"].as_str());
    manifest.name = name.unwrap_or("").to_owned();
    let sources = [&root["tool"]["uv"]["sources"], &root["tool"]["poetry"]["dependencies"]];
    let places = sources.into_iter().flat_map(members).filter_map(|it| it.1["path"].as_str());
    manifest.borrowed = places.map(|place| paths::join(&manifest.folder, place)).collect();

    let homes: [&[&str]; 2] = [&["project"], &["tool", "poetry"]];
    manifest.metadata = json!(homes.map(|home| {
        remove(&mut root, home, PROSE);
        remove(&mut root, home, METADATA)
    }));
    remove(&mut root, &["tool"], TOOLS);
    for environments in [&["tool", "tox", "env"], &["tool", "hatch", "envs"]] {
        remove_where(&mut root, environments, &|name| Usage::of_group(name) == Usage::Aside);
    }

    let lists = [
        remove(&mut root, &["project"], "dependencies"),
        remove(&mut root, &["project", "optional-dependencies"], "*"),
        remove(&mut root, &["dependency-groups"], "*"),
        remove(&mut root, &["tool", "uv"], "dev-dependencies"),
        remove(&mut root, &["tool", "pdm", "dev-dependencies"], "*"),
    ];
    for (group, list) in lists.iter().flat_map(members) {
        for entry in list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice) {
            add(manifest, group, entry.as_str().unwrap_or(&entry.to_string()));
        }
    }
    let tables = remove(&mut root, &["tool", "poetry"], "dependencies dev-dependencies");
    members(&tables).for_each(|(group, table)| add_table(manifest, group, table));
    for (group, table) in members(&remove(&mut root, &["tool", "poetry", "group"], "*")) {
        add_table(manifest, group, &table["dependencies"]);
    }
    root
}

fn ini(manifest: &mut Manifest, mut root: Value) -> Value {
    manifest.name = root["metadata"]["name"].as_str().unwrap_or("").to_owned();
    remove(&mut root, &["metadata"], PROSE);
    manifest.metadata = remove(&mut root, &["metadata"], METADATA);
    // One section can take values from another, as `{[testenv:lint]deps}` does.
    let values: Vec<_> =
        members(&root).flat_map(|it| members(it.1)).map(|it| it.1.clone()).collect();
    remove_where(&mut root, &[], &|section| {
        let is_aside = match section.strip_prefix("testenv:") {
            Some(names) => names.split(',').all(|name| Usage::of_group(name) == Usage::Aside),
            None => is_listed(TOOLS, section.trim_start_matches("tool:")),
        };
        let reference = format!("{{[{section}]");
        is_aside && !values.iter().flat_map(strings).any(|value| value.contains(&reference))
    });
    let lists = [
        remove(&mut root, &["options"], "install_requires tests_require"),
        remove(&mut root, &["options.extras_require"], "*"),
    ];
    for (group, list) in lists.iter().flat_map(members) {
        let lines = list.as_str().unwrap_or("").lines().filter(|line| !line.trim().is_empty());
        lines.for_each(|line| add(manifest, group, line));
    }
    root
}

fn pipenv(manifest: &mut Manifest, mut root: Value, groups: &str) -> Value {
    for (group, table) in members(&remove(&mut root, &[], groups)) {
        add_table(manifest, group, table);
    }
    root
}

/// An entry without a name, such as another group, may bring in anything.
fn add(manifest: &mut Manifest, group: &str, requirement: &str) {
    let name = name_of(requirement);
    let usage = match Usage::of_group(group) {
        Usage::Plain if name.is_none() => Usage::Loaded,
        usage => usage,
    };
    let wanted = format!("{group} {}", requirement.replace(' ', ""));
    manifest.add(&name.unwrap_or_else(|| requirement.to_owned()), usage, wanted);
}

fn add_table(manifest: &mut Manifest, group: &str, table: &Value) {
    for (name, wanted) in members(table) {
        let mut wanted = wanted.clone();
        remove(&mut wanted, &[], "hashes");
        manifest.add(&normalise(name), Usage::of_group(group), format!("{group} {wanted}"));
    }
}
