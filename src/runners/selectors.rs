//! How a selected file and its cases are spelled for a runner.

use std::collections::BTreeSet;

use super::{EXAMPLES_CASE, TestFile};
use crate::base::paths;

/// Past this many names, whole files or packages are run, so that the command line stays short.
pub const MAX_NAMES: usize = 400;
const GLOB_SYNTAX: [char; 14] =
    ['\'', '"', '[', ']', '{', '}', '(', ')', '*', '?', '!', '\\', ',', ' '];

/// A test file, or some of its cases.
#[derive(Clone, Copy)]
pub struct Pick<'a> {
    pub path: &'a str,
    pub tests: &'a TestFile,
    pub cases: Option<&'a [String]>,
}

impl Pick<'_> {
    /// From the runner's folder. The dot keeps a file's name from being read as an option.
    pub(super) fn file(&self, folder: &str) -> String {
        from_folder(folder, self.path)
    }

    /// For runners that know names and no files. `None` if some test's name is not known.
    pub(super) fn case_names(&self) -> Option<Vec<&str>> {
        let all = || self.tests.cases.iter().map(|case| case.name.as_str()).collect();
        let some = |cases| {
            <[String]>::iter(cases)
                .map(String::as_str)
                .filter(|&name| name != EXAMPLES_CASE)
                .collect()
        };
        (!self.tests.is_open_ended).then(|| self.cases.map_or_else(all, some))
    }

    /// `None` if there are none, or if one would mean something else in a runner's filter.
    pub(super) fn class_names(&self) -> Option<Vec<&str>> {
        let is_plain = |name: &String| {
            name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                && name.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter))
        };
        let classes = &self.tests.classes;
        (!classes.is_empty() && classes.iter().all(is_plain))
            .then(|| classes.iter().map(String::as_str).collect())
    }

    pub(super) fn has_examples(&self) -> bool {
        self.tests.has_examples
            && self.cases.is_none_or(|cases| cases.iter().any(|name| name == EXAMPLES_CASE))
    }
}

/// `./a/b` or `../a/b`.
pub fn from_folder(folder: &str, path: &str) -> String {
    let shared = if folder.is_empty() { 0 } else { paths::closeness(folder, path) };
    let ups = folder.split('/').filter(|part| !part.is_empty()).skip(shared).map(|_| "..");
    let rest: Vec<_> = ups.chain(path.split('/').skip(shared)).collect();
    if rest.first() == Some(&"..") { rest.join("/") } else { format!("./{}", rest.join("/")) }
}

pub fn looks_like_glob(path: &str) -> bool {
    path.contains(['[', '{', '(', '*', '?', '!', '\\'])
}

/// A glob that matches the path. Dialects differ in how they escape, but all of them have `?`.
pub fn glob_of(path: &str) -> String {
    path.replace(GLOB_SYNTAX, "?")
}

/// A regular expression for the end of a path, in the syntax that JavaScript shares.
pub fn pattern_of(path: &str) -> String {
    let escape = |letter: char| {
        r"\.+*?()|[]{}^$".contains(letter).then_some('\\').into_iter().chain([letter])
    };
    path.trim_start_matches(['.', '/']).chars().flat_map(escape).chain(['$']).collect()
}

/// All the names, sorted, if each list is known and they are not too many.
pub fn few<'a>(lists: impl Iterator<Item = Option<Vec<&'a str>>>) -> Option<Vec<&'a str>> {
    let names: BTreeSet<_> = lists.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    (names.len() <= MAX_NAMES).then(|| names.into_iter().collect())
}
