//! What a file that is not code means to tests, going by its path.

use super::Tree;
use crate::base::paths;
use crate::base::role::{Purpose, Role};

const PROSE: &[&str] = &["md", "mdx", "markdown", "rst", "adoc", "asciidoc"];
const DOCUMENT_FOLDERS: &[&str] = &["doc", "docs", ".changeset", "changelog.d", "newsfragments"];
const WEBSITE_FOLDERS: &[&str] = &["www", "website"];
const TOOL_FOLDERS: &[&str] = &["bench", "benches", "benchmark", "benchmarks", "script", "scripts"];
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
/// Formats that no compiler or build tool picks up by itself, except in the places that follow.
const PLAIN_DATA: &[&str] = &[
    "json", "jsonl", "ndjson", "geojson", "yaml", "yml", "xml", "csv", "tsv", "txt", "dat", "bin",
    "html", "htm", "css", "sh", "bash", "gz", "zip", "h5", "nc", "npy", "npz", "pkl", "parquet",
    "xlsx", "ipynb",
];
/// Formats that are found by their paths in any place.
const MEDIA: &[&str] =
    &["png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "pdf", "wav", "mp3", "mp4"];
const CONVENTIONAL_FOLDERS: &[&str] =
    &["config", "conf", "settings", "db", "migrations", "locales", "i18n", "assets", "META-INF"];
const SETTINGS: &[&str] =
    &["ini", "cfg", "conf", "toml", "properties", "env", "yaml", "yml", "json"];
/// Where runners and their plugins look for recordings, images, mocks and scenarios.
const RUNNER_FOLDERS: &[&str] = &[
    "cassettes",
    "__mocks__",
    "__files",
    "mappings",
    "features",
    "baseline",
    "baseline_images",
    "META-INF",
    "mockito-extensions",
    "migration",
    "migrations",
    "templates",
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
    let is_in_manual = is_in(path, DOCUMENT_FOLDERS) && !is_in(path, &["src"]) && !is_served(path);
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

/// Whether an application may ask for it by its name alone.
pub fn is_view(path: &str) -> bool {
    is_in(path, &["templates", "views"])
}

/// Whether the folder is, or lies in, one of examples or of the manual.
pub fn is_for_show(folder: &str) -> bool {
    is_example(folder)
        || folder
            .split('/')
            .any(|name| DOCUMENT_FOLDERS.iter().any(|it| name.split('_').next() == Some(it)))
}

/// Whether a project in that folder may be the website of another.
pub fn is_website(project: &str) -> bool {
    WEBSITE_FOLDERS.contains(&paths::file_name(project))
}

/// Whether a path from its project's folder leads to something that the product does without.
pub fn is_aside(path: &str) -> bool {
    let top = path.split_once('/').map_or("", |(top, _)| top);
    is_for_show(top) || TOOL_FOLDERS.contains(&top) || paths::folder(path) == ".github"
}

/// Whether a path from its project's folder leads to a file that is found only by that path.
pub fn is_plain_data(path: &str) -> bool {
    let is_in_plain_place = path.contains('/')
        && !path.split('/').any(|name| name.starts_with('.'))
        && !is_in(path, SERVED_FOLDERS)
        && !is_in(path, CONVENTIONAL_FOLDERS);
    MEDIA.contains(&extension(path)) || (PLAIN_DATA.contains(&extension(path)) && is_in_plain_place)
}

/// Whether a runner or a framework may look for the file at that path in a folder of tests.
pub fn is_found_by_runner(path: &str) -> bool {
    let (folder, extension) = (paths::folder(path), extension(path));
    let is_settings = match folder {
        "" => is_settings(path) && extension != "json" || paths::file_name(path).starts_with('.'),
        "resources" | "resources/config" => {
            is_settings(path) && extension != "json" || matches!(extension, "xml" | "sql")
        }
        _ => false,
    };
    is_settings
        || extension == "feature"
        || is_in(path, RUNNER_FOLDERS)
        || is_in(path, SNAPSHOT_FOLDERS)
}

/// Whether it is a picture, a sound or their like, which no page takes in as text.
pub fn is_media(path: &str) -> bool {
    MEDIA.contains(&extension(path)) && extension(path) != "svg"
}

pub fn is_settings(path: &str) -> bool {
    SETTINGS.contains(&extension(path)) || paths::file_name(path).starts_with(".env")
}

pub fn is_project_file(path: &str) -> bool {
    super::ECOSYSTEMS.iter().any(|ecosystem| (ecosystem.is_project_file)(paths::file_name(path)))
}

/// Whether it is of a kind that lists files for something else to read.
pub fn may_name_files(path: &str) -> bool {
    let is_locked = paths::file_name(path).split(['.', '-']).any(|part| part == "lock");
    (is_settings(path) || matches!(extension(path), "" | "xml" | "sh" | "mk"))
        && !is_locked
        && !is_document(path)
}

/// The outermost folder of tests or of their data that holds the path.
pub fn test_folder_of(path: &str) -> Option<&str> {
    let is_one = |folder: &&str| {
        let inside = paths::join(paths::file_name(folder), "file");
        is_fixture(&inside) || is_in_test_folder(&inside)
    };
    paths::ancestors(path).filter(is_one).last()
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
pub fn spellings(path: &str) -> Vec<&str> {
    let name = paths::file_name(path);
    let stem = name.split('.').next().unwrap_or(name);
    match extension(path) {
        "scss" | "sass" | "less" | "hbs" | "ejs" | "pug" | "vue" | "svelte" => {
            vec![name, name.trim_start_matches('_'), stem, stem.trim_start_matches('_')]
        }
        _ => vec![name],
    }
}
