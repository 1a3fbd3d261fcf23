//! Which file an agent takes its instructions from. Several read only the first that they find, so
//! a new file in the wrong place would hide the project's own.

use std::cmp::Ordering;
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::layout::{Content, SECTION, Target};
use super::{json, section};

/// With a `CLAUDE.md` in a project, Claude Code reads no `AGENTS.md`. A rule hides nothing.
pub fn claude(root: &Path, folder: &Path) -> Vec<Target> {
    let files =
        [root.join("CLAUDE.md"), folder.join("CLAUDE.md"), folder.join("rules/revgraph.md")];
    let chosen = files.iter().position(|file| is_users(file)).unwrap_or(files.len() - 1);
    let content = |place| if place == chosen { SECTION } else { Content::StraySection };
    (0..).zip(files).map(|(place, path)| Target { path, content: content(place) }).collect()
}

/// Codex reads the first file of these that is not empty: the override, `AGENTS.md`, and those
/// that the first of `settings` to have `project_doc_fallback_filenames` names.
pub fn codex(folder: &Path, settings: &[PathBuf]) -> Vec<Target> {
    let fallbacks = settings.iter().find_map(|file| {
        let settings: Value = ::toml::from_str(&fs::read_to_string(file).ok()?).ok()?;
        settings.get("project_doc_fallback_filenames").map(names)
    });
    let usual = ["AGENTS.override.md", "AGENTS.md"].map(String::from);
    let names: Vec<_> = usual.into_iter().chain(fallbacks.unwrap_or_default()).collect();
    let chosen = names.iter().position(|name| is_users(&folder.join(name))).unwrap_or(1);
    let content = |place: usize| match place.cmp(&chosen) {
        Ordering::Less => Content::StraySection,
        Ordering::Equal => SECTION,
        Ordering::Greater => Content::FormerSection,
    };
    let documents = (0..).zip(names).filter(|(_, name)| is_document(name));
    documents
        .map(|(place, name)| Target { path: folder.join(name), content: content(place) })
        .collect()
}

/// Gemini CLI reads every file that the first of `settings` to have `context.fileName` names.
pub fn gemini(folder: &Path, settings: &[PathBuf]) -> Vec<Target> {
    const USUAL: &str = "GEMINI.md";
    let named = settings.iter().find_map(|file| {
        let text = fs::read_to_string(file).ok()?;
        let settings = json::parse(text.trim_start_matches('\u{feff}')).ok()?.to_serde_value()?;
        settings.pointer("/context/fileName").map(names)
    });
    let mut named = named.unwrap_or_default();
    named.retain(|name| is_document(name));
    named.sort_by_key(|name| (name != USUAL, !is_users(&folder.join(name))));
    named.push(USUAL.into());
    let content = |place| if place == 0 { SECTION } else { Content::FormerSection };
    let target = |(place, name)| Target { path: folder.join(name), content: content(place) };
    (0..).zip(named).map(target).collect()
}

/// Whether it holds anything besides the section.
fn is_users(file: &Path) -> bool {
    let is_ours = |text: String| section::remove(&text, "").is_ok_and(|rest| rest.is_empty());
    file.is_symlink() || (file.is_file() && !fs::read_to_string(file).is_ok_and(is_ours))
}

/// A cloned repository's settings must not lead the section into code, or out of the folder.
fn is_document(name: &str) -> bool {
    let path = Path::new(name);
    let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    is_inside && !name.contains('$') && path.extension().is_some_and(|end| end == "md")
}

/// A name, or a list of them.
fn names(setting: &Value) -> Vec<String> {
    let names = setting.as_array().map_or(std::slice::from_ref(setting), Vec::as_slice);
    names.iter().filter_map(Value::as_str).map(|name| name.trim().to_owned()).collect()
}
