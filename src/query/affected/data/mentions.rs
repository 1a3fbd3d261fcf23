//! The paths in code, gathered from the files that the index lists under a changed path's labels.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::readers::{Nature, Target};
use crate::base::paths;
use crate::facts::Usage;
use crate::facts::path_pattern::{PathPattern, ROOT};
use crate::link::{Key, MarkKind, Outcome};
use crate::query::affected::module::Module;
use crate::query::affected::nodes::{ModuleId, Node};
use crate::query::affected::program::Program;

pub struct Mention<'p, 'g> {
    pub module: &'p Module<'g>,
    pub node: Node,
    pub pattern: PathPattern,
    pub kind: MentionKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MentionKind {
    /// A string that may as well be no path at all.
    Word,
    /// It is opened, or handed to other code.
    Path,
    Listing,
    /// The value of a constant, whose users have mentions of their own.
    Constant,
    /// An import that leads to no source file.
    Import,
}

pub struct Mentions<'p, 'g> {
    program: &'p Program<'g>,
    by_label: FxHashMap<String, Vec<Rc<Mention<'p, 'g>>>>,
    asked: FxHashSet<Key>,
    gathered: FxHashSet<ModuleId>,
}

impl<'p, 'g> Mentions<'p, 'g> {
    pub fn new(program: &'p Program<'g>) -> Self {
        let (by_label, asked, gathered) = Default::default();
        Self { program, by_label, asked, gathered }
    }

    /// All that may fit the file, with or without its extension, and those that may fit any.
    pub fn near(&mut self, target: &Target) -> Vec<Rc<Mention<'p, 'g>>> {
        let (path, stem, is_loose) = (target.path, target.stem(), target.nature != Nature::Source);
        let mut labels = PathPattern::labels_for(path, is_loose);
        if stem != path && target.nature == Nature::Data {
            labels.extend([paths::file_name(stem).to_owned(), format!("{ROOT}{stem}")]);
        }
        labels.iter().for_each(|label| self.ask(Key::path_label(label)));
        // A lone word names a folder only if that holds nothing but data.
        let is_data = matches!(target.nature, Nature::Data | Nature::Input);
        let folders =
            paths::ancestors(path).filter(|it| is_data && Target::may_be_word(self.program, it));
        let names: Vec<_> = folders.chain(is_loose.then_some(path)).map(paths::file_name).collect();
        for name in names {
            Key::texts(name)
                .take(1)
                .chain(Key::loose_imports(name).take(1))
                .for_each(|key| self.ask(key));
        }
        let found = labels.iter().filter_map(|label| self.by_label.get(label));
        let mut found: Vec<_> = found.flatten().cloned().collect();
        found.sort_by_key(|mention| mention.module.id);
        found
    }

    fn ask(&mut self, key: Key) {
        for module in self.program.readers(self.asked.insert(key).then_some(key)) {
            // That a template names a file does not show who reads it.
            if !module.is_template() && self.gathered.insert(module.id) {
                self.gather(module);
            }
        }
    }

    fn gather(&mut self, module: &'p Module<'g>) {
        let tree = self.program.tree;
        let mut add = |node, kind, pattern: Option<PathPattern>| {
            if let Some(pattern) = pattern {
                let known = self.by_label.entry(pattern.label()).or_default();
                known.push(Rc::new(Mention { module, node, pattern, kind }));
            }
        };
        for (marked, kind) in [
            (MarkKind::Path, MentionKind::Path),
            (MarkKind::ListedPath, MentionKind::Listing),
            (MarkKind::HeldPath, MentionKind::Constant),
        ] {
            for mark in module.marks(marked) {
                let pattern = PathPattern(module.name(mark.name).to_owned())
                    .in_project(|file| tree.nearest(file, module.ecosystem.markers).unwrap_or(""));
                // The code may run in another place than its source, with a copy of the file.
                let exact =
                    pattern.as_ref().filter(|it| it.is_exact()).and_then(|it| it.fixed_part());
                if let Some(absent) = exact.filter(|path| !tree.has_entry(path)) {
                    let name = PathPattern::new(paths::file_name(absent));
                    add(module.marker(mark), MentionKind::Word, name);
                }
                add(module.marker(mark), kind, pattern);
            }
        }
        let links = module.links().links.edges.iter();
        for link in links.filter(|it| it.outcome == Outcome::Text && it.usage != Usage::Extended) {
            let (owner, text) = (module.own_end(link.from), module.name(link.name));
            let node = module.owner(owner.unwrap_or(module.file.root()), link.line);
            // An address on a server starts with a slash too.
            let is_path = text.trim_start_matches('/').contains(['/', '*']);
            let kind = if is_path { MentionKind::Path } else { MentionKind::Word };
            add(node, kind, PathPattern::new(text).filter(|pattern| !pattern.is_unknown()));
        }
        for mark in module.marks(MarkKind::Import) {
            let specifier = module.name(mark.name);
            let specifier = specifier.split('?').next().unwrap_or(specifier);
            let beside = paths::join(paths::folder(module.path()), specifier);
            // An alias or a search path may lead to any file of that name.
            let pattern = match tree.has(&beside) || specifier.starts_with("./") {
                true => format!("{ROOT}{beside}"),
                false => paths::file_name(specifier).to_owned(),
            };
            add(module.root(), MentionKind::Import, Some(PathPattern(pattern)));
        }
    }
}
