//! What build scripts read, and whom their output is for.

use super::modules::{items, items_for_tests};
use super::sight::{Part, Sight};
use super::suites::Cargo;
use crate::base::paths;
use crate::facts::NamedPath;
use crate::lang::testing::{Tree, files};

/// A file with one of the extensions in a row may include any other such file.
const KINDRED: &[&str] = &[
    "c h cc cpp cxx hh hpp hxx inc def m mm s S asm cu cuh",
    "proto",
    "capnp",
    "fbs",
    "thrift",
    "glsl vert frag comp",
    "slint",
    "wit",
];
/// What lies in these folders of a package is no input unless the script names it.
const TESTING_FOLDERS: &[&str] = &["tests", "benches", "examples"];

pub struct Script<'t> {
    package: usize,
    pub root: String,
    /// The root and its modules.
    files: Vec<String>,
    named: Vec<&'t NamedPath>,
}

impl<'t> Script<'t> {
    pub fn of(tree: &'t dyn Tree, cargo: &Cargo, sight: &Sight, package: usize) -> Option<Self> {
        let packages = &cargo.crates.packages;
        let root = packages[package].script.clone()?;
        let files: Vec<_> = sight.files_of((package, Part::Script)).cloned().collect();
        let own = files.iter().filter_map(|path| items(tree, path)).flat_map(|it| &it.paths);
        // A library can tell Cargo what to watch for the script that calls it.
        let helpers = (0..packages.len())
            .filter(|&other| sight.sees_library(cargo, (package, Part::Script), other))
            .flat_map(|other| packages[other].modules(tree).places.keys())
            .filter_map(|path| items_for_tests(tree, path));
        let watched = helpers.flat_map(|it| &it.paths).filter(|path| path.is_watched);
        let named = own.chain(watched).collect();
        Some(Self { package, root, files, named })
    }

    /// The source files of its package, and of those that use that.
    pub fn users(&self, tree: &dyn Tree, cargo: &Cargo, sight: &Sight) -> Vec<String> {
        let is_user = |home: (usize, Part)| match home {
            (package, part) if package == self.package => part != Part::Script,
            _ => sight.sees_library(cargo, home, self.package),
        };
        let sources = tree.paths().iter().filter(|path| path.ends_with(".rs"));
        sources.filter(|path| sight.homes(cargo, path).any(is_user)).cloned().collect()
    }

    pub fn may_read(&self, tree: &dyn Tree, cargo: &Cargo, path: &str) -> bool {
        let folder = cargo.crates.packages[self.package].folder.as_str();
        let is_data = cargo.package_of(path) == Some(self.package) && is_data(tree, folder, path);
        // Unless it is told what to watch, Cargo runs it again for any change to the package.
        let watched = || self.named.iter().filter(|named| named.is_watched);
        let is_told = watched().next().is_some() && watched().all(|named| named.text != "*");
        let is_named = |named: &&NamedPath| {
            let bases =
                paths::upwards(folder).take(if has_open_base(named) { usize::MAX } else { 1 });
            bases.map(|base| paths::join(base, &named.text)).any(|place| {
                let is_around = place.is_empty() || paths::is_within(folder, &place);
                match place.split_once('*') {
                    Some((start, _)) => fits(named, start, path),
                    // Scripts go up to the package or the workspace on their way to other files.
                    None if is_around && !named.is_watched => is_data && named.text == ".",
                    None => {
                        paths::is_within(path, &place)
                            || (are_kindred(path, &place)
                                && (is_data || paths::is_inside(path, paths::folder(&place)))
                                && tree.has(&place))
                    }
                }
            })
        };
        !self.files.iter().any(|own| own == path)
            && ((is_data && !is_told) || self.named.iter().any(is_named))
    }
}

fn has_open_base(named: &NamedPath) -> bool {
    named.text.starts_with('/') && !named.text.starts_with("/*")
}

/// `start` is the path up to the first hole.
fn fits(named: &NamedPath, start: &str, path: &str) -> bool {
    let end = named.text.rsplit('*').next().unwrap_or("");
    // A bare `{name}.rs` is what a script writes.
    let says_where = !named.text.trim_start_matches('/').starts_with('*');
    let says_enough = says_where || !(end.is_empty() || path.ends_with(".rs"));
    let fits_end =
        |rest: &str| rest.ends_with(end) || paths::ancestors(rest).any(|it| it.ends_with(end));
    says_enough && path.strip_prefix(start).is_some_and(fits_end)
}

fn are_kindred(one: &str, other: &str) -> bool {
    let has = |row: &str, path| row.split(' ').any(|it| it == files::extension(path));
    KINDRED.iter().any(|row| has(row, one) && has(row, other))
}

/// For a file of the package in that folder.
fn is_data(tree: &dyn Tree, folder: &str, path: &str) -> bool {
    let inside = paths::relative(path, folder);
    let is_cargo_file = path.ends_with(".rs") || matches!(inside, "Cargo.toml" | "Cargo.lock");
    !(is_cargo_file
        || inside.starts_with('.')
        || TESTING_FOLDERS.iter().any(|testing| paths::is_inside(inside, testing))
        || files::is_document(inside)
        || files::is_fixture(inside)
        || !files::snapshot_owners(path, tree).is_empty())
}
