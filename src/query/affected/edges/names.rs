//! The edges that rest on a name alone.

use rustc_hash::FxHashMap;

use super::Edges;
use super::sites::site_edges;
use crate::facts::{DeclFlags, SymbolKind, Usage};
use crate::graph::SymbolRef;
use crate::lang::testing::ECOSYSTEMS;
use crate::link::{EdgeKind, Key, MarkKind, Outcome};
use crate::query::affected::module::{Module, kept};
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, Breadth, Node, Timing};
use crate::query::affected::program::{Found, Program};

/// The use of a name that leads to no symbol.
#[derive(Clone, Copy)]
pub struct Mention {
    pub breadth: Breadth,
    pub edge: Arrival,
}

/// Those of one file, by the name as its ecosystem compares it.
#[derive(Default)]
pub struct Mentions(FxHashMap<Box<str>, Vec<Mention>>);

impl Mentions {
    fn of<'g>(program: &Program<'g>, module: &Module<'g>) -> Self {
        let (rules, mut all) = (module.ecosystem, Self::default());
        let by_words = module.goes_by_words();
        let only_declares =
            by_words && program.conventions(module.family).only_declares(module.code());
        // The receiver may be a module, or something that a macro declares.
        let loose = match rules.has_macros || rules.is_duck_typed {
            _ if by_words => Breadth::Word,
            true => Breadth::Any,
            false => Breadth::Member,
        };
        let mut add = |name: &str, breadth, end, is_eager, edge: Arrival| {
            let Some(owner) = module.own_end(end) else { return };
            if only_declares && matches!(owner.kind(), SymbolKind::File | SymbolKind::Module) {
                return;
            }
            let edge = Arrival { from: module.owner(owner, edge.line), ..edge };
            let word = rules.word_of(name);
            let known = match all.0.get_mut(&*word) {
                Some(known) => known,
                None => all.0.entry(word.into()).or_default(),
            };
            for edge in site_edges(module, owner, is_eager, edge) {
                let is_same = |last: &Mention| {
                    (last.breadth, last.edge.from, last.edge.timing, last.edge.is_eager)
                        == (breadth, edge.from, edge.timing, edge.is_eager)
                };
                if !known.last().is_some_and(is_same) {
                    known.push(Mention { breadth, edge });
                }
            }
        };
        let guess = |line, timing| Arrival::new(module.root(), Why::MayUse).at(line).timed(timing);
        for link in module.links().links.edges.iter().filter(|link| !link.outcome.is_resolved()) {
            let name = module.name(link.name);
            let timing = match (link.kind, link.usage) {
                (_, Usage::Returned) => Timing::Holds,
                (EdgeKind::Calls, _) => Timing::Runs,
                _ => Timing::Never,
            };
            match link.outcome {
                Outcome::Text if link.usage == Usage::Inspected => {}
                Outcome::Text if !rules.has_macros && !super::strings::is_project_file(module) => {
                    // A dotted string leads through its parts only if it starts at a module.
                    let conventions = program.conventions(module.family);
                    let is_dotted = name.contains(['.', ':']);
                    let modules = (is_dotted && rules.is_duck_typed && !by_words)
                        .then(|| conventions.modules_named(module.path(), name));
                    let modules = modules.unwrap_or_default();
                    let has_parts = is_dotted && (by_words || !modules.is_empty());
                    // Those up to the module's own are no members.
                    let first = modules.first().map(|found| found.1);
                    let name = match first {
                        Some(Some(member)) => name
                            .rfind(&format!(".{member}."))
                            .or(name.rfind(member))
                            .map_or(name, |start| name[start..].trim_start_matches('.')),
                        Some(None) => continue,
                        None => name,
                    };
                    let separators: &[char] = if by_words { &['.', ':', '@'] } else { &['.', ':'] };
                    let edge = Arrival::new(module.root(), Why::Names).at(link.line);
                    for part in name.rsplit(separators).take(if has_parts { usize::MAX } else { 1 })
                    {
                        add(
                            part,
                            if loose == Breadth::Any { Breadth::Text } else { loose },
                            link.from,
                            false,
                            edge,
                        );
                    }
                }
                Outcome::Text => {}
                Outcome::Missing if link.kind == EdgeKind::Imports => {}
                Outcome::Missing => {
                    let breadth = loose.max(Breadth::Any);
                    add(name, breadth, link.from, link.is_eager, guess(link.line, timing))
                }
                _ if link.usage == Usage::Member => {
                    add(name, Breadth::Member, link.from, link.is_eager, guess(link.line, timing))
                }
                _ => add(name, loose, link.from, link.is_eager, guess(link.line, timing)),
            }
        }
        for (kind, breadth) in [(MarkKind::Method, Breadth::Member), (MarkKind::Word, loose)] {
            for mark in module.marks(kind) {
                let edge = guess(mark.line, Timing::Never);
                add(module.name(mark.name), breadth, mark.from, false, edge);
            }
        }
        all
    }
}

impl<'g> Program<'g> {
    fn mentioning(&self, family: usize, word: &str) -> impl Iterator<Item = Key> + use<> {
        let texts = Key::texts(word).next().filter(|_| !ECOSYSTEMS[family].has_macros);
        [Key::mention(word), Key::guess(word)].into_iter().chain(texts)
    }

    /// Those of the name with that number, in all files.
    pub(super) fn mentions(&self, name: u32) -> &[Mention] {
        if let Some(known) = self.indexes.mentions.get(&name) {
            return known;
        }
        let ((family, word), mut all) = (self.name_of(name), Vec::new());
        for module in self.readers(self.mentioning(family, word)) {
            if module.family == family {
                let mentions = kept(&module.mentions, || Mentions::of(self, module));
                all.extend(mentions.0.get(word).into_iter().flatten());
            }
        }
        let examples = self.dependents().of_names.get(word).into_iter().flatten();
        for module in examples.filter_map(|path| self.module(path)) {
            let edge = Arrival::new(module.aspect(Aspect::Examples), Why::MayUse);
            all.extend(
                (module.family == family).then_some(Mention { breadth: Breadth::Any, edge }),
            );
        }
        self.indexes.mentions.insert(name, all)
    }

    /// The number of a symbol's name, unless the index shows that nothing mentions it.
    pub(super) fn mentioned_name(&self, (module, symbol): Found<'_, 'g>) -> Option<u32> {
        let word = module.ecosystem.word_of(symbol.name());
        (!self.reader_ids(self.mentioning(module.family, &word)).is_empty()
            || self.dependents().of_names.contains_key(&*word))
        .then(|| self.name_number(module.family, &word))
    }
}

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn lead_to_name(&mut self, name: u32, least: Breadth) {
        let mentions = self.program.mentions(name).iter();
        self.found.extend(mentions.filter(|it| it.breadth >= least).map(|mention| mention.edge));
    }

    pub(super) fn lead_to_namesake(&mut self, name: u32) {
        let (family, name) = self.program.name_of(name);
        for (home, symbol) in self.program.named(family, name) {
            if is_stand_in(home, symbol) {
                self.add(Arrival::new(Node::Linked(home.id, symbol.index()), Why::Same));
            }
        }
    }

    /// A member is reached by those who reach both its name and its owner, if it has one.
    pub(super) fn by_member_name(&mut self, found: Found<'p, 'g>, owner: Option<Node>) {
        let (module, symbol) = found;
        let is_static = symbol.has(DeclFlags::STATIC)
            && !module.ecosystem.is_duck_typed
            && !module.ecosystem.has_macros
            && !module.goes_by_words();
        if is_static {
            return self.by_word_beside_its_class(found, owner);
        }
        let name = self.program.mentioned_name(found).map(|it| Node::Name(it, Breadth::Member));
        let namesake = (self.program.may_have_namesakes(found))
            .then(|| Node::Namesake(self.program.name_number(module.family, symbol.name())));
        for from in name.into_iter().chain(namesake) {
            self.add(Arrival { gate: owner, ..Arrival::same(from) });
        }
    }

    /// No object stands in for a class, so whoever means a static member also has that in sight.
    fn by_word_beside_its_class(&mut self, found: Found<'p, 'g>, owner: Option<Node>) {
        let (program, class) = (self.program, (found.0, found.1.parent()));
        let Some(name) = program.mentioned_name(found) else { return };
        let (family, word) = program.name_of(name);
        let keys =
            [Key::name(class.0.path(), class.1.outline().name()), Key::mention(class.1.name())];
        let (seeing, mentioning) = (program.reader_ids(keys), program.mentioning(family, word));
        for id in program.reader_ids(mentioning) {
            let is_near = id == class.0.id || seeing.binary_search(&id).is_ok();
            let Some(module) = is_near.then(|| program.module_by_id(id)).flatten() else {
                continue;
            };
            let mentions = kept(&module.mentions, || Mentions::of(program, module));
            let edges = mentions.0.get(word).into_iter().flatten().map(|mention| mention.edge);
            self.found.extend(edges.map(|edge| Arrival { gate: owner, ..edge }));
        }
    }

    /// Whoever has reached the gate may mean it by a name of that breadth.
    pub(super) fn by_name_behind(&mut self, found: Found<'p, 'g>, least: Breadth, gate: Node) {
        let is_wide = |mention: &Mention| mention.breadth >= least;
        let name = self.program.mentioned_name(found);
        if let Some(name) = name.filter(|&name| self.program.mentions(name).iter().any(is_wide)) {
            self.add(Arrival::same(Node::Name(name, least)).gated(gate));
        }
    }

    /// Any use of that breadth may mean it, in a project that can depend on its own.
    pub(super) fn by_name_alone(&mut self, found: Found<'p, 'g>, least: Breadth) {
        let (program, home) = (self.program, found.0);
        let Some(name) = program.mentioned_name(found) else { return };
        let conventions = program.conventions(home.family);
        for mention in program.mentions(name).iter().filter(|it| it.breadth >= least) {
            // A macro's words mean what they mean where it is used, if others can use it.
            let is_in_macro = program.symbol_at(mention.edge.from).is_some_and(|(_, user)| {
                let has_modules = home.ecosystem.has_macros;
                match user.kind() {
                    SymbolKind::Macro => !has_modules || user.has(DeclFlags::EXPORTED),
                    kind => kind == SymbolKind::File && has_modules,
                }
            });
            let user = mention.edge.from.module().map_or("", |id| program.path_of(id));
            // Reflection finds a class by a string, whatever was declared.
            let is_string = mention.edge.why == Why::Names;
            if is_in_macro || is_string || conventions.may_depend(user, home.path()) {
                self.add(mention.edge);
            }
        }
    }

    /// The text of its own file may mean it, whether or not others can.
    pub(super) fn by_name_at_home(&mut self, found @ (home, _): Found<'p, 'g>) {
        let word = home.ecosystem.word_of(found.1.name());
        let mentions = kept(&home.mentions, || Mentions::of(self.program, home));
        let own = mentions.0.get(&*word).into_iter().flatten();
        self.found.extend(own.filter(|it| it.breadth >= Breadth::Any).map(|it| it.edge));
        let examples = self.program.dependents().of_names.get(&*word).into_iter().flatten();
        if examples.into_iter().any(|path| **path == *home.path()) {
            self.add(Arrival::new(home.aspect(Aspect::Examples), Why::MayUse));
        }
    }
}

/// Whether what a site finds when it runs may be a namesake of the symbol that it links to.
pub(super) fn is_stand_in(module: &Module, symbol: SymbolRef) -> bool {
    let rules = module.ecosystem;
    let is_member = matches!(symbol.kind(), SymbolKind::Method | SymbolKind::Field);
    module.goes_by_words()
        || is_member
            && (symbol.parent().kind() == SymbolKind::Interface
                || (rules.is_duck_typed && !symbol.has(DeclFlags::CONSTRUCTOR | DeclFlags::STATIC))
                || (rules.has_macros && symbol.key().implements_trait()))
}
