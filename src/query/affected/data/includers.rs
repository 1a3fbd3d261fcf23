//! The files that are not code and name another: templates, style sheets, lists and settings.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::paths;
use crate::lang::testing::packages::PACKAGES;
use crate::lang::testing::{Tree, files, tools, workflows};

/// With more files that could include a data file, looking costs more than running their tests.
const MAX_ALIKE: usize = 1_000;

pub struct Includers<'t> {
    tree: &'t dyn Tree,
    /// By the last segment of a word: the file that has it, and the whole word.
    words: FxHashMap<&'t str, Vec<(&'t str, &'t str)>>,
    read: FxHashSet<&'t str>,
    /// The folders whose own files have been read.
    folders: FxHashSet<String>,
    /// For a project and an extension, whether its files were few enough to be read.
    kinds: FxHashMap<(String, String), bool>,
}

/// A revision with another text in one file.
struct Edited<'t> {
    tree: &'t dyn Tree,
    path: &'t str,
    text: String,
}

impl Tree for Edited<'_> {
    fn paths(&self) -> &[String] {
        self.tree.paths()
    }

    fn read(&self, path: &str) -> Option<&str> {
        if path == self.path { Some(&self.text) } else { self.tree.read(path) }
    }
}

impl<'t> Includers<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        let (words, read, folders, kinds) = Default::default();
        Self { tree, words, read, folders, kinds }
    }

    /// Those that name the file: of its own kind in the project, or in the folders above it. `None`
    /// if there are too many to tell.
    pub fn of_file(&mut self, path: &str, project: &str) -> Option<Vec<&'t str>> {
        if files::may_nest(path) && !self.read_alike(project, files::extension(path)) {
            return None;
        }
        paths::ancestors(path).for_each(|folder| self.read_folder(folder));
        let is_alike = |outer: &str| {
            files::may_nest(path)
                && files::extension(outer) == files::extension(path)
                && paths::is_inside(outer, project)
                && !files::is_project_file(outer)
        };
        let includes = |&(outer, word): &(&str, &str)| {
            let beside = paths::join(paths::folder(outer), word);
            let tail = word.trim_start_matches(['.', '/']);
            let is_spelled = [(path, tail), (tail, path)].iter().any(|(long, short)| {
                long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
            });
            outer != path
                && (beside == path || !self.tree.has(&beside))
                && (is_alike(outer) || (is_spelled && self.is_above(outer, path)))
        };
        let naming = files::spellings(path).into_iter().flat_map(|name| self.with(name));
        let outers = BTreeSet::from_iter(naming.filter(includes).map(|found| found.0));
        let counts = |outer: &&str| match workflows::is_workflow(outer) {
            true => self.is_of_test_job(outer, path),
            false => !self.is_only_for_tools(outer, path),
        };
        Some(outers.into_iter().filter(counts).collect())
    }

    /// The settings above a folder that name it, so that whoever reads them may look there.
    pub fn of_folder(&mut self, folder: &str) -> BTreeSet<&'t str> {
        paths::ancestors(folder).for_each(|above| self.read_folder(above));
        let names_it = |&(outer, word): &(&str, &str)| {
            files::is_settings(outer)
                && !files::is_project_file(outer)
                && self.is_above(outer, folder)
                && [paths::folder(outer), ""].iter().any(|base| paths::join(base, word) == folder)
        };
        self.with(paths::file_name(folder)).filter(names_it).map(|found| found.0).collect()
    }

    fn with(&self, name: &str) -> impl Iterator<Item = (&'t str, &'t str)> {
        self.words.get(name).into_iter().flatten().copied()
    }

    fn is_above(&self, outer: &str, path: &str) -> bool {
        files::may_name_files(outer)
            && tools::configured_by(outer, self.tree).is_none()
            && (paths::is_inside(path, paths::folder(outer)) || workflows::is_workflow(outer))
    }

    /// Whether it would change a job that runs tests to name another file.
    fn is_of_test_job(&self, workflow: &str, path: &str) -> bool {
        let other = self.naming_another(workflow, path);
        workflows::changes_tests(self.tree, workflow, other.as_deref()) != Some(false)
    }

    /// Whether a manifest names it only in parts that no test depends on.
    fn is_only_for_tools(&self, manifest: &str, path: &str) -> bool {
        let (tree, text) = (self.tree, self.naming_another(manifest, path).unwrap_or_default());
        let other = Edited { tree, path: manifest, text };
        let mut changes = PACKAGES.iter().filter_map(|it| it.compare(Some(&other), tree, manifest));
        changes.next().is_some_and(|it| {
            it.direct.is_empty()
                && !(it.has_new_settings || it.has_new_metadata || it.has_new_servers)
        })
    }

    /// The text of `outer` as it would be with another file in the place of that one.
    fn naming_another(&self, outer: &str, path: &str) -> Option<String> {
        let name = paths::file_name(path);
        self.tree.read(outer).map(|text| text.replace(name, &format!("other-{name}")))
    }

    fn read_alike(&mut self, project: &str, extension: &str) -> bool {
        let kind = (project.to_owned(), extension.to_owned());
        if let Some(&is_read) = self.kinds.get(&kind) {
            return is_read;
        }
        let is_alike =
            |it: &&String| files::extension(it) == extension && !files::is_project_file(it);
        let alike: Vec<_> = self.tree.below(project).iter().filter(is_alike).collect();
        let is_read = alike.len() <= MAX_ALIKE;
        alike.into_iter().filter(|_| is_read).for_each(|path| self.read(path));
        self.kinds.insert(kind, is_read);
        is_read
    }

    fn read_folder(&mut self, folder: &str) {
        if self.folders.insert(folder.to_owned()) {
            for path in self.tree.below(folder) {
                let is_there = paths::folder(path) == folder
                    || (folder.is_empty() && workflows::is_workflow(path));
                if is_there && files::may_name_files(path) {
                    self.read(path);
                }
            }
        }
    }

    fn read(&mut self, path: &'t str) {
        let text = self.read.insert(path).then(|| self.tree.read(path)).flatten();
        let is_gap = |letter: char| !letter.is_alphanumeric() && !"_-./@+".contains(letter);
        let words =
            text.unwrap_or_default().split(is_gap).map(|it| it.trim_end_matches(['/', '.']));
        for word in FxHashSet::from_iter(words.filter(|it| it.contains(char::is_alphabetic))) {
            self.words.entry(paths::file_name(word)).or_default().push((path, word));
        }
    }
}
