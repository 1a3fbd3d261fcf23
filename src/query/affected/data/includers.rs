//! The files that are not code and name another: templates, style sheets, lists and settings.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::paths;
use crate::lang::testing::{Tree, files};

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

impl<'t> Includers<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        let (words, read, folders, kinds) = Default::default();
        Self { tree, words, read, folders, kinds }
    }

    /// Those of its own kind in the project, and those in the folders above it. `None` if there
    /// are too many to tell.
    pub fn of(&mut self, path: &str, project: &str) -> Option<Vec<&'t str>> {
        if files::may_nest(path) && !self.read_alike(project, files::extension(path)) {
            return None;
        }
        paths::ancestors(path).for_each(|folder| self.read_folder(folder));
        let is_above = |outer: &str| {
            files::may_name_files(outer)
                && (paths::is_inside(path, paths::folder(outer)) || files::is_of_pipeline(outer))
        };
        let is_alike = |outer: &str| {
            files::may_nest(path)
                && files::extension(outer) == files::extension(path)
                && paths::is_inside(outer, project)
        };
        let with = |name: &str| self.words.get(name).into_iter().flatten().copied();
        let meant = |outer: &str, word: &str| paths::join(paths::folder(outer), word);
        let mut found = Vec::new();
        for (outer, word) in files::spellings(path).into_iter().flat_map(with) {
            let is_other = meant(outer, word) != path && self.tree.has(&meant(outer, word));
            let is_whole = paths::file_name(word) == paths::file_name(path);
            if !is_other && (is_alike(outer) || (is_whole && is_above(outer))) {
                found.push(outer);
            }
        }
        // Manifests and pipelines name folders for many reasons, other settings to have them read.
        for folder in paths::ancestors(path).filter(|folder| !folder.is_empty()) {
            let naming = with(paths::file_name(folder)).filter(|&(outer, word)| {
                files::is_settings(outer)
                    && !files::is_project_file(outer)
                    && meant(outer, word) == folder
            });
            found.extend(naming.map(|it| it.0).filter(|outer| is_above(outer)));
        }
        found.retain(|&outer| outer != path);
        found.sort_unstable();
        found.dedup();
        Some(found)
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
                let is_there = paths::folder(path) == folder || files::is_of_pipeline(path);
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
