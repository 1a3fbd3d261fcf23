//! What a file that is not code means to tests, going by its path.

use super::Tree;
use crate::base::paths;
use crate::base::role::{Purpose, Role};

const PROSE: &[&str] = &["md", "markdown", "rst", "adoc", "asciidoc"];
const DOCUMENT_FOLDERS: &[&str] = &["doc", "docs", ".changeset", "changelog.d", "newsfragments"];
const EDITOR_FOLDERS: &[&str] = &[
    ".vscode",
    ".idea",
    ".claude",
    ".codex",
    ".cursor",
    ".gemini",
    ".devcontainer",
    "ISSUE_TEMPLATE",
];
const NOTICES: &[&str] = &[
    "README",
    "LICENSE",
    "LICENCE",
    "COPYING",
    "NOTICE",
    "AUTHORS",
    "CONTRIBUTORS",
    "CHANGELOG",
    "CHANGES",
    "HISTORY",
    "CODEOWNERS",
    "CITATION",
    "FUNDING",
    "UNLICENSE",
];
const HOUSEKEEPING: &[&str] = &[
    ".gitignore",
    ".mcp.json",
    ".editorconfig",
    ".mailmap",
    ".git-blame-ignore-revs",
    ".prettierignore",
    ".pre-commit-config.yaml",
    ".readthedocs.yaml",
    ".readthedocs.yml",
    "dependabot.yml",
    "renovate.json",
    "mkdocs.yml",
];
const FIXTURE_FOLDERS: &[&str] =
    &["testdata", "fixtures", "__fixtures__", "test-data", "test_data"];
const EXAMPLE_FOLDERS: &[&str] = &["example", "examples", "sample", "samples", "demo", "demos"];
const SERVED_FOLDERS: &[&str] = &[
    "templates",
    "views",
    "static",
    "public",
    "resources",
    "content",
    "pages",
    "locale",
    "wwwroot",
];
const SNAPSHOT_FOLDERS: &[&str] = &["__snapshots__", "__image_snapshots__", "snapshots"];
/// Formats in which one file can pull in another.
const NESTING: &[&str] = &[
    "html", "htm", "xml", "xsd", "j2", "jinja", "jinja2", "tmpl", "tpl", "hbs", "ejs", "pug",
    "css", "scss", "sass", "less", "yaml", "yml", "json", "graphql", "proto", "sql", "sh", "vue",
    "svelte",
];

fn is_in(path: &str, folders: &[&str]) -> bool {
    paths::folder(path).split('/').any(|folder| folders.contains(&folder))
}

pub fn extension(path: &str) -> &str {
    paths::file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Whether it is there for people, so that it matters to a test only if code names it.
pub fn is_document(path: &str) -> bool {
    let (name, extension) = (paths::file_name(path), extension(path));
    let is_notice = (matches!(extension, "" | "txt" | "cff" | "yml") || PROSE.contains(&extension))
        && NOTICES.contains(&name.split(['.', '-', '_']).next().unwrap_or(name));
    let is_in_manual = is_in(path, DOCUMENT_FOLDERS) && !is_in(path, &["src"]);
    let is_test_data = is_fixture(path) || is_in_test_folder(path);
    is_notice
        || HOUSEKEEPING.contains(&name)
        || is_in(path, EDITOR_FOLDERS)
        || (!is_test_data && (PROSE.contains(&extension) || is_in_manual))
}

/// Whether tests may read it as data, even if it is code.
pub fn is_fixture(path: &str) -> bool {
    is_in(path, FIXTURE_FOLDERS)
}

/// Whether an application may serve it, even if it looks like a document.
pub fn is_served(path: &str) -> bool {
    let is_manual = |name: &str| DOCUMENT_FOLDERS.contains(&name) || name.starts_with('.');
    paths::folder(path)
        .split('/')
        .take_while(|name| !is_manual(name))
        .any(|name| SERVED_FOLDERS.contains(&name))
}

/// Whether the folder is, or lies in, one that shows how a library is used.
pub fn is_example(folder: &str) -> bool {
    // In Java's `com/example` it is a part of a package's name.
    folder.split('/').take_while(|&name| name != "src").any(|name| EXAMPLE_FOLDERS.contains(&name))
}

pub fn is_in_test_folder(path: &str) -> bool {
    let folders = path.strip_suffix(paths::file_name(path)).unwrap_or(path);
    Role::of(folders, Purpose::Selection) == Role::Test
}

/// `test_cart`, `cart_test`, `cart.spec`, `CartTests` and their like.
pub fn has_test_name(path: &str) -> bool {
    Role::of(paths::file_name(path), Purpose::Selection) == Role::Test
}

pub fn is_among_tests(path: &str) -> bool {
    Role::of(path, Purpose::Selection) == Role::Test
}

/// The project whose build this is the code of, although it is in a language of the project's own.
pub fn built_project<'p>(path: &'p str, tree: &dyn Tree) -> Option<&'p str> {
    let is_build = |folder: &&str| match paths::file_name(folder) {
        "buildSrc" | "build-logic" => true,
        "project" => tree.has(&paths::join(paths::folder(folder), "build.sbt")),
        "gradle" => paths::folder(path) == *folder && extension(path) == "kts",
        _ => false,
    };
    paths::ancestors(path).find(is_build).map(paths::folder)
}

pub fn may_nest(path: &str) -> bool {
    NESTING.contains(&extension(path))
}

/// The source files whose tests compare against this snapshot. Empty if it is none.
pub fn snapshot_owners<'t>(path: &str, tree: &'t dyn Tree) -> Vec<&'t str> {
    let is_store = |folder: &&str| SNAPSHOT_FOLDERS.contains(&paths::file_name(folder));
    let Some(store) = paths::ancestors(path).find(is_store) else { return Vec::new() };
    let (home, entry) = (paths::folder(store), &path[store.len() + 1..]);
    let beside =
        || tree.below(home).iter().map(String::as_str).filter(|own| paths::folder(own) == home);
    let exact: Vec<_> =
        beside().filter(|own| entry.strip_suffix(".snap") == Some(paths::file_name(own))).collect();
    if !exact.is_empty() {
        return exact;
    }
    // Others name a snapshot after the test's module: `test_a.ambr`, `test_a/x`, `crate__a__x.snap`.
    let parts: Vec<_> = entry.split(['/', '.']).flat_map(|part| part.split("__")).collect();
    beside()
        .filter(|own| {
            paths::file_name(own).split('.').next().is_some_and(|stem| parts.contains(&stem))
        })
        .collect()
}

/// The folder whose tests own the `testdata` folder that holds `path`.
pub fn test_data_owner(path: &str) -> Option<&str> {
    paths::ancestors(path)
        .filter(|folder| paths::file_name(folder) == "testdata")
        .last()
        .map(paths::folder)
}

/// How another file of its kind would write its name to include it.
pub fn spellings(path: &str) -> Vec<String> {
    let name = paths::file_name(path);
    let stem = name.split('.').next().unwrap_or(name).trim_start_matches('_');
    let omits_extension = matches!(
        extension(path),
        "scss" | "sass" | "less" | "hbs" | "ejs" | "pug" | "vue" | "svelte"
    );
    let short =
        ["\"", "'"].iter().filter(|_| omits_extension).map(|quote| format!("{stem}{quote}"));
    short.chain([name.to_owned()]).collect()
}
