//! pip's requirements files, written by hand or compiled.

use serde_json::Value;

use super::name_of;
use crate::base::paths;
use crate::lang::testing::packages::{Lock, Manifest, Usage, is_listed};
use crate::lang::testing::{Tree, files};

/// Folders whose requirements are for the project around them, whatever scripts lie beside those.
const SERVICE_FOLDERS: &str = "*requirements* ci .* scripts tools deploy* docker config etc";

pub fn read(tree: &dyn Tree, path: &str) -> Option<Manifest> {
    let (text, usage) = (text_of(tree, path)?, usage_of(path));
    let mut manifest = Manifest::new(project_of(tree, path));
    let mut options = Vec::new();
    for line in text.lines().map(code_of).filter(|line| !line.is_empty()) {
        let place = line.trim_start_matches("--editable").trim_start_matches("-e").trim();
        if place.starts_with('.') {
            let place = place.split('[').next().unwrap_or(place);
            manifest.borrowed.push(paths::join(&manifest.folder, place));
        }
        match name_of(line) {
            Some(name) => manifest.add(&name, usage, line.replace(' ', "")),
            None if usage == Usage::Aside => {}
            None => options.push(line),
        }
    }
    Some(Manifest { settings: Value::from(options), ..manifest })
}

/// pip-compile and uv say in comments what asked for each package.
pub fn compiled(tree: &dyn Tree, path: &str) -> Option<Lock> {
    let text = text_of(tree, path)?;
    let manifest = read(tree, path).filter(|manifest| manifest.borrowed.is_empty())?;
    let mut lock = Lock::new(&manifest.folder);
    (lock.settings, lock.usage) = (manifest.settings, Some(usage_of(path)));
    let (mut packages, mut is_in_list) = (Vec::<(String, String, Vec<&str>)>::new(), false);
    for line in text.lines() {
        let code = code_of(line);
        is_in_list &= code.is_empty() && line.starts_with(' ');
        packages.extend(name_of(code).map(|name| (name, code.to_owned(), Vec::new())));
        let comment = line.split_once(" #").map_or("", |found| found.1.trim());
        let first = comment.strip_prefix("via").filter(|it| it.is_empty() || it.starts_with(' '));
        is_in_list |= first.is_some();
        if let Some(package) = packages.last_mut().filter(|_| is_in_list) {
            let users = first.unwrap_or(comment).split(',').map(str::trim);
            package.2.extend(users.filter(|user| !user.is_empty() && !user.starts_with("-c")));
        }
    }
    if packages.is_empty() || packages.iter().any(|package| package.2.is_empty()) {
        return None;
    }
    for (name, line, users) in &packages {
        lock.add_package(line, name, line);
        for user in users {
            let user = name_of(user);
            let known = packages.iter().filter(|other| Some(&other.0) == user.as_ref());
            match Vec::from_iter(known).as_slice() {
                [] => lock.add_direct(&manifest.folder, name, line),
                known => known.iter().for_each(|user| lock.add_need(&user.1, line)),
            }
        }
    }
    Some(lock.finish())
}

/// With continued lines joined.
fn text_of(tree: &dyn Tree, path: &str) -> Option<String> {
    let is_named = is_listed("*requirements* constraints*", paths::file_name(path))
        || paths::file_name(paths::folder(path)) == "requirements";
    let text =
        (is_named && matches!(files::extension(path), "txt" | "in")).then(|| tree.read(path))??;
    Some(text.replace("\r\n", "\n").replace("\\\n", " "))
}

/// Without its comment and its hashes.
fn code_of(line: &str) -> &str {
    let ends = [" #", "\t#", " --hash"].into_iter().filter_map(|mark| line.find(mark));
    let code = line[..ends.min().unwrap_or(line.len())].trim();
    if code.starts_with('#') { "" } else { code }
}

fn usage_of(path: &str) -> Usage {
    let folder = paths::file_name(paths::folder(path));
    let folder = if is_listed("doc docs", folder) { folder } else { "" };
    Usage::of_group(&format!("{folder} {}", paths::file_name(path)))
}

fn project_of<'p>(tree: &dyn Tree, path: &'p str) -> &'p str {
    let is_project = |folder: &&str| {
        super::super::MARKERS.iter().any(|marker| tree.has(&paths::join(folder, marker)))
            || (!is_listed(SERVICE_FOLDERS, paths::file_name(folder))
                && !files::is_in_test_folder(&paths::join(folder, "file"))
                && tree.below(folder).iter().any(|other| other.ends_with(".py")))
    };
    paths::ancestors(path).find(is_project).unwrap_or("")
}
