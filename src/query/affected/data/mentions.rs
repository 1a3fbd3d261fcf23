//! The paths in code, gathered from the files that the index lists under a changed path's labels.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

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
    asked: FxHashSet<String>,
    gathered: FxHashSet<ModuleId>,
}

impl<'p, 'g> Mentions<'p, 'g> {
    pub fn new(program: &'p Program<'g>) -> Self {
        let (by_label, asked, gathered) = Default::default();
        Self { program, by_label, asked, gathered }
    }

    /// All that may fit the path, with or without its extension, and those that may fit any.
    pub fn near(&mut self, path: &str, stem: &str) -> Vec<Rc<Mention<'p, 'g>>> {
        let mut labels = PathPattern::labels_for(path);
        if stem != path {
            labels.extend([paths::file_name(stem).to_owned(), format!("{ROOT}{stem}")]);
        }
        labels.iter().for_each(|label| self.ask(label));
        let found = labels.iter().filter_map(|label| self.by_label.get(label));
        let mut found: Vec<_> = found.flatten().cloned().collect();
        found.sort_by_key(|mention| mention.module.id);
        found
    }

    fn ask(&mut self, label: &str) {
        if !self.asked.insert(label.to_owned()) {
            return;
        }
        let name = match label {
            "" => "*",
            _ if label.starts_with(ROOT) => "",
            _ => label,
        };
        let keys = Key::texts(name).take(1).chain(Key::loose_imports(name).take(1));
        for module in self.program.readers(keys.chain([Key::path_label(label)])) {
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
                let project =
                    || tree.nearest(module.path(), module.ecosystem.markers).unwrap_or("");
                let pattern = PathPattern(module.name(mark.name).to_owned()).in_project(project);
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
