//! Finds a module from the folders that would be on `sys.path`.

use crate::base::paths;
use crate::lang::strings;
use crate::link::{Key, Reader, Resolution, SourceFile};

pub const STANDARD_MODULES: &str = include_str!("standard_modules.txt");
pub const PROJECT_FILES: [&str; 4] = ["pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini"];

/// A file makes each folder above it importable, and an `__init__.py` makes a package by name.
pub fn provide(path: &str) -> impl Iterator<Item = Key> {
    let package = (paths::file_name(path) == "__init__.py")
        .then(|| package_key(paths::file_name(paths::folder(path))));
    paths::ancestors(path).filter(|folder| !folder.is_empty()).map(folder_key).chain(package)
}

pub fn is_standard(package: &str) -> bool {
    STANDARD_MODULES.split_ascii_whitespace().any(|standard| standard == package)
}

fn folder_key(folder: &str) -> Key {
    Key::provided("python folder", folder)
}

fn package_key(name: &str) -> Key {
    Key::provided("python package", name)
}

pub fn resolve<'a>(reader: &mut Reader<'a>, from: &'a SourceFile, specifier: &str) -> Resolution {
    let dotted = specifier.trim_start_matches('.');
    let relative_path = dotted.replace('.', "/");
    if let Some(levels_up) = (specifier.len() - dotted.len()).checked_sub(1) {
        let folder = paths::ancestors(&from.path).nth(levels_up);
        return folder.map_or(Resolution::Missing, |folder| {
            at(reader, &paths::join(folder, &relative_path), dotted.is_empty())
        });
    }
    let top = dotted.split('.').next().unwrap_or(dotted);
    if is_standard(top) {
        return Resolution::External(specifier.into());
    }
    let roots = roots(reader, from);
    // As in Python, a regular package on any root beats a namespace package on an earlier one.
    let is_other = |file: &SourceFile| file.path != from.path || file.path.ends_with("__init__.py");
    let regular = roots
        .iter()
        .find(|root| module_at(reader, &paths::join(root, top)).is_some_and(is_other))
        .cloned();
    if let Some(root) = regular.or_else(|| other_project(reader, from, top)) {
        return at(reader, &paths::join(&root, &relative_path), false);
    }
    let mut namespaced =
        roots.iter().map(|root| at(reader, &paths::join(root, &relative_path), false));
    namespaced
        .find(|found| *found != Resolution::Missing && *found != Resolution::file(from))
        .unwrap_or_else(|| Resolution::External(specifier.into()))
}

fn at(reader: &mut Reader, path: &str, is_package: bool) -> Resolution {
    let file = if is_package {
        reader.file(&paths::join(path, "__init__.py"))
    } else {
        module_at(reader, path)
    };
    match file {
        Some(file) => Resolution::file(file),
        None if is_package || is_folder(reader, path) => Resolution::package(path),
        None => Resolution::Missing,
    }
}

pub fn module_at<'a>(reader: &mut Reader<'a>, path: &str) -> Option<&'a SourceFile> {
    ["/__init__.py", ".py", "/__init__.pyi", ".pyi"]
        .into_iter()
        .find_map(|suffix| reader.file(&[path, suffix].concat()))
}

pub fn is_folder(reader: &mut Reader, folder: &str) -> bool {
    reader.provider_paths(folder_key(folder)).iter().any(|path| paths::is_inside(path, folder))
}

/// The roots of the projects around the file, the repository's, and the folder that holds the
/// file's own top-level package, which is where a script or a test run starts from.
fn roots(reader: &mut Reader, from: &SourceFile) -> Vec<String> {
    let mut roots = Vec::new();
    let own = paths::ancestors(&from.path)
        .find(|folder| reader.file(&paths::join(folder, "__init__.py")).is_none());
    let is_inside_package = own.is_some_and(|own| {
        paths::ancestors(own)
            .any(|folder| reader.file(&paths::join(folder, "__init__.py")).is_some())
    });
    roots.extend(own.filter(|_| !is_inside_package).map(str::to_owned));
    for folder in paths::ancestors(&from.path) {
        roots.extend(project_roots(reader, folder));
    }
    roots.dedup();
    roots
}

/// Empty unless a project starts in that folder.
fn project_roots(reader: &mut Reader, folder: &str) -> Vec<String> {
    let manifests: Vec<_> = PROJECT_FILES
        .iter()
        .filter_map(|name| reader.manifest(&paths::join(folder, name)))
        .collect();
    let has_script = |reader: &mut Reader| {
        ["setup.py", "manage.py"]
            .iter()
            .any(|name| reader.file(&paths::join(folder, name)).is_some())
    };
    if manifests.is_empty() && !folder.is_empty() && !has_script(reader) {
        return Vec::new();
    }
    let declared = manifests.into_iter().flat_map(|manifest| strings(&manifest["roots"]));
    declared.chain(["src", "", "lib"]).map(|root| paths::join(folder, root)).collect()
}

/// The root of another project in the repository that has this top-level package.
fn other_project(reader: &mut Reader, from: &SourceFile, top: &str) -> Option<String> {
    let packages = reader.provider_paths(package_key(top)).iter().map(|path| paths::folder(path));
    let roots = packages.filter(|package| paths::file_name(package) == top).map(paths::folder);
    let is_root = |root: &&str| {
        [root, paths::folder(root)]
            .iter()
            .any(|project| project_roots(reader, project).iter().any(|known| known == root))
    };
    paths::nearest(&from.path, roots.filter(is_root), |root| root).map(str::to_owned)
}
