//! The strings that name a source file, a module or one of its classes.

use rustc_hash::FxHashMap;

use super::Edges;
use crate::base::paths;
use crate::facts::{SymbolKind, Usage};
use crate::lang::is_folder_entry;
use crate::link::{Key, Mark, MarkKind, Outcome};
use crate::query::affected::module::{Module, kept};
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, ModuleId};
use crate::query::affected::program::{Found, Program};

/// Those of one file, by the file that they name, each with the member that follows.
#[derive(Default)]
pub struct Strings(FxHashMap<ModuleId, Vec<(Option<String>, Arrival)>>);

/// A runner's settings hold strings for many reasons. Its conventions know which count.
pub fn is_project_file(module: &Module) -> bool {
    (module.ecosystem.is_project_file)(paths::file_name(module.path()))
}

impl Strings {
    fn of<'g>(program: &Program<'g>, module: &Module<'g>) -> Self {
        let (mut all, conventions) = (Self::default(), program.conventions(module.family));
        let links = module.links().links.edges.iter().filter(|_| !is_project_file(module));
        for link in links.filter(|it| it.outcome == Outcome::Text && it.usage != Usage::Inspected) {
            let (text, owner) = (module.name(link.name), module.own_end(link.from));
            let Some(from) = owner.map(|owner| module.owner(owner, link.line)) else { continue };
            let edge = Arrival::new(from, Why::Names).at(link.line);
            let mut files = program.files_named(module.path(), text);
            files.retain(|&id| conventions.may_start(module.path(), text, program.path_of(id)));
            let modules = conventions.modules_named(module.path(), text).into_iter();
            let modules =
                modules.filter_map(|(path, member)| Some((program.id_of(&path)?, member)));
            for (id, member) in files.into_iter().map(|id| (id, None)).chain(modules) {
                all.0.entry(id).or_default().push((member.map(str::to_owned), edge));
            }
        }
        all
    }
}

impl<'g> Program<'g> {
    /// The source files that a string in `from` may be the path of: the closest that end so.
    fn files_named(&self, from: &str, text: &str) -> Vec<ModuleId> {
        let by_name = kept(&self.indexes.by_file_name, || {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            for (id, entry, _) in self.sources("") {
                all.entry(paths::file_name(&entry.path).to_owned()).or_default().push(id);
            }
            all
        });
        let tail = text.trim_start_matches(['.', '/']);
        let mut found = by_name.get(paths::file_name(text)).cloned().unwrap_or_default();
        found.retain(|&id| self.path_of(id).ends_with(tail));
        let closest = found.iter().map(|&id| paths::closeness(from, self.path_of(id))).max();
        found.retain(|&id| Some(paths::closeness(from, self.path_of(id))) == closest);
        found
    }

    pub(super) fn strings_about(&self, module: &Module<'g>) -> Vec<&(Option<String>, Arrival)> {
        let (path, name) = (module.path(), paths::file_name(module.path()));
        let stem = name.split('.').find(|part| !part.is_empty()).unwrap_or(name);
        let goes_by_folder =
            is_folder_entry(stem) || stem.starts_with("__") || module.ecosystem.has_folder_packages;
        let folder = goes_by_folder.then(|| paths::file_name(paths::folder(path)));
        let words =
            [stem].into_iter().chain(folder).chain(module.ecosystem.is_duck_typed.then_some("*"));
        let words = words.chain(self.conventions(module.family).program_names(path));
        let users = self.readers(words.filter_map(|word| Key::texts(word).last()));
        let strings = users.into_iter().map(|user| kept(&user.strings, || Strings::of(self, user)));
        strings.filter_map(|strings| strings.0.get(&module.id)).flatten().collect()
    }
}

impl<'p, 'g> Edges<'p, 'g> {
    /// One that names the file alone may start it. One that names a member only loads it.
    pub(super) fn strings_naming(&mut self, module: &'p Module<'g>, is_started: bool) {
        let strings = self.program.strings_about(module).into_iter();
        for &(_, edge) in strings.filter(|it| it.0.is_none() == is_started) {
            match is_started {
                true => self.add(edge),
                false => self.add_for_loaders(edge),
            }
        }
    }

    /// A table of names in a file that loads by name is there for that loader.
    fn add_for_loaders(&mut self, edge: Arrival) {
        let table =
            self.program.symbol_at(edge.from).filter(|it| it.1.kind() == SymbolKind::Constant);
        let loaders = table.into_iter().flat_map(|(home, table)| {
            let marks = home.marks(MarkKind::Load).iter();
            let reads = move |mark: &&Mark| home.arriving(table).any(|it| it.from == mark.from);
            marks.filter(reads).map(move |mark| home.marker(mark))
        });
        let gates: Vec<_> = loaders.map(Some).collect();
        let gates = if gates.is_empty() { vec![None] } else { gates };
        self.found.extend(gates.into_iter().map(|gate| Arrival { gate, ..edge }));
    }

    /// A class that goes by a string is made and used by whoever reads that.
    pub(super) fn strings_naming_class(&mut self, (module, class): Found<'p, 'g>) {
        if module.ecosystem.is_duck_typed && class.parent().is_file() {
            let strings = self.program.strings_about(module).into_iter();
            let naming = strings.filter(|it| it.0.as_deref() == Some(class.name()));
            // A test names a class in order to replace it.
            let is_of_product = |edge: &Arrival| {
                self.program.module_at(edge.from).is_some_and(|user| !user.file.is_test_code())
            };
            let edges = Vec::from_iter(naming.map(|it| it.1).filter(is_of_product));
            edges.into_iter().for_each(|edge| self.add_for_loaders(edge));
        }
    }
}
