//! What a type inherits, who may call its methods unseen, and which type owns a member.

use smallvec::SmallVec;

use super::Edges;
use crate::base::paths;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::SymbolRef;
use crate::link::{EdgeKind, Link, MarkKind};
use crate::query::affected::module::Module;
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Node, Timing};
use crate::query::affected::program::{Found, Program};

pub struct Lineage {
    /// A type and all its ancestors.
    pub classes: SmallVec<[Node; 2]>,
    /// One of them has a base from elsewhere, which may call any of their methods.
    pub is_foreign: bool,
    /// One of them has a base from elsewhere at all.
    pub is_derived: bool,
}

fn is_base(link: &&Link) -> bool {
    matches!(link.kind, EdgeKind::Extends | EdgeKind::Implements) && link.outcome.is_resolved()
}

impl<'g> Program<'g> {
    pub(in crate::query::affected) fn lineage(&self, (module, class): Found<'_, 'g>) -> &Lineage {
        let start = module.node(class.index());
        if let Some(known) = self.indexes.lineages.get(&start) {
            return known;
        }
        let classes = SmallVec::from_elem(start, 1);
        let (mut lineage, mut next) =
            (Lineage { classes, is_foreign: false, is_derived: false }, 0);
        while let Some((home, class)) = lineage.classes.get(next).and_then(|&it| self.symbol_at(it))
        {
            next += 1;
            let is_spread = home.file.language.adds_bases_elsewhere();
            for user in if is_spread { self.users((home, class)) } else { vec![home] } {
                for link in user.leaving(class).filter(is_base) {
                    match self.end(user, link.to).map(|(home, base)| home.node(base.index())) {
                        Some(base) if lineage.classes.contains(&base) => {}
                        Some(base) => lineage.classes.push(base),
                        None => (lineage.is_foreign, lineage.is_derived) = (true, true),
                    }
                }
            }
            for mark in home.marks(MarkKind::ForeignBase) {
                if home.own_end(mark.from) == Some(class) {
                    lineage.is_derived = true;
                    lineage.is_foreign |=
                        !home.ecosystem.passive_bases.contains(&home.name(mark.name));
                }
            }
        }
        self.indexes.lineages.insert(start, Box::new(lineage))
    }

    /// The types that derive from one directly.
    fn heirs<'p>(&'p self, found: Found<'p, 'g>) -> Vec<Found<'p, 'g>> {
        let users = self.users(found).into_iter();
        let links =
            users.flat_map(|user| user.arriving(found.1).filter(is_base).map(move |it| (user, it)));
        links.filter_map(|(user, link)| self.end(user, link.from)).collect()
    }

    /// A type, and then all that derive from it.
    pub(super) fn family<'p>(&'p self, found: Found<'p, 'g>) -> Vec<Found<'p, 'g>> {
        let (mut family, mut next) = (vec![found], 0);
        while let Some(&class) = family.get(next) {
            next += 1;
            for heir in self.heirs(class) {
                if !family.iter().any(|known| known.1 == heir.1) {
                    family.push(heir);
                }
            }
        }
        family
    }

    /// The types that a member which is declared apart from its type may belong to.
    pub(super) fn owners<'p>(&'p self, (module, member): Found<'p, 'g>) -> Vec<Found<'p, 'g>> {
        let (name, rules) = (member.key().owner_name().unwrap_or_default(), module.ecosystem);
        let is_shared = rules.has_folder_packages || rules.has_macros || module.goes_by_words();
        let mut namesakes = if is_shared { self.named(module.family, name) } else { Vec::new() };
        namesakes.retain(|(_, owner)| owner.kind().is_type());
        if namesakes.is_empty() {
            return module.named(name).map(|symbol| (module, symbol)).collect();
        } else if module.goes_by_words() {
            return namesakes;
        }
        let is_near = |home: &Module| {
            home.id == module.id
                || (rules.has_folder_packages
                    && paths::folder(home.path()) == paths::folder(module.path()))
        };
        // A namesake that the file never links to is not the owner: that is a type from elsewhere.
        match namesakes.iter().any(|(home, _)| is_near(home)) {
            true => namesakes.retain(|(home, _)| is_near(home)),
            false => namesakes.retain(|it| module.links().end_of(it.1, module.path()).is_some()),
        }
        namesakes
    }
}

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn lead_to_open(&mut self, found @ (module, class): Found<'p, 'g>) {
        let (program, rules) = (self.program, module.ecosystem);
        if program.lineage(found).is_foreign || self.holds_tests(found) {
            return self.add(Arrival::new(module.node(class.index()), Why::Same));
        }
        // A base from elsewhere reads its options from a class inside its heir, such as `Meta`.
        if rules.class_bodies_run && class.parent().kind().is_type() {
            let family = program.family((module, class.parent())).into_iter();
            for (home, outer) in family.filter(|&it| program.lineage(it).is_foreign) {
                self.add(Arrival::new(home.node(outer.index()), Why::Holds));
            }
        }
        for (home, heir) in program.heirs(found) {
            self.add(Arrival::new(Node::Open(home.id, heir.index()), Why::Same));
        }
        for user in program.users(found) {
            for mark in user.marks_about(MarkKind::Give, class) {
                if !(rules.is_inert)(user.name(mark.name)) {
                    self.add(Arrival::new(user.marker(mark), Why::HandsOver).at(mark.line));
                }
            }
        }
        self.strings_naming_class(found);
    }

    /// A runner calls every method of a class of tests, the inherited ones too.
    fn holds_tests(&self, (module, class): Found<'p, 'g>) -> bool {
        let Some(tests) = self.program.tests(module) else { return false };
        let is_case = |outer: SymbolRef| tests.cases.iter().any(|it| it.symbol == outer.index());
        class.kind() == SymbolKind::Class
            && (tests.is_open_ended || class.enclosing().any(is_case))
            && !class.enclosing().any(|outer| outer.kind().is_callable())
    }

    /// Whoever runs a member has reached its type, also if it is declared apart from that.
    pub(super) fn detached_members_of(&mut self, found @ (module, owner): Found<'p, 'g>) {
        let program = self.program;
        let mut homes = vec![module];
        if module.file.language.has_detached_members() {
            homes = program.users(found);
        }
        for home in homes {
            let detached = home.detached.get_or_init(|| {
                let members = home.file.symbols().filter(|&it| is_detached(home, it));
                members.map(SymbolRef::index).collect()
            });
            let members = detached.iter().map(|&index| home.symbol(index));
            let mut members =
                members.filter(|it| it.key().owner_name() == Some(owner.name())).peekable();
            let owners = members.peek().map(|&first| program.owners((home, first)));
            if owners.into_iter().flatten().any(|(_, other)| other == owner) {
                let parts = members.map(|it| Arrival::new(home.node(it.index()), Why::IsPartOf));
                self.found.extend(parts);
            }
        }
    }

    /// An override runs in the place of its base, for whoever has its class.
    pub(super) fn overridden_by(&mut self, (module, method): Found<'p, 'g>) -> bool {
        let links = module.leaving(method).filter(|link| link.kind == EdgeKind::Overrides);
        let bases: Vec<_> = links.filter_map(|link| self.program.end(module, link.to)).collect();
        if method.parent().kind().is_type() && !module.ecosystem.has_macros {
            for &(home, base) in &bases {
                let edge = Arrival::new(home.node(base.index()), Why::MayUse).timed(Timing::Runs);
                self.add(edge.gated(module.node(method.parent().index())));
            }
        }
        !bases.is_empty()
    }

    /// It runs when a class is derived from its own, which as a rule is on import.
    pub(super) fn lead_to_subclass_hook(&mut self, (module, hook): Found<'p, 'g>) {
        for (home, heir) in self.program.family((module, hook.parent())).into_iter().skip(1) {
            let is_eager = !heir.enclosing().any(|outer| outer.kind().is_callable())
                && home.runs_on_load(heir, heir.outline().line);
            let edge = Arrival::new(home.node(heir.index()), Why::Calls);
            self.add(edge.timed(Timing::Runs).eager(is_eager));
        }
    }
}

impl<'g> Program<'g> {
    /// The hooks that run when the class is made.
    pub(super) fn subclass_hooks<'p>(&'p self, found: Found<'p, 'g>) -> Vec<Found<'p, 'g>> {
        let Some(name) = found.0.ecosystem.subclass_hook else { return Vec::new() };
        let bases = self.lineage(found).classes[1..].iter().filter_map(|&it| self.symbol_at(it));
        let members = bases.flat_map(|(home, base)| home.children(base).map(move |it| (home, it)));
        members.filter(|(_, member)| member.name() == name).collect()
    }
}

pub fn is_constructor(symbol: SymbolRef) -> bool {
    symbol.has(DeclFlags::CONSTRUCTOR) || symbol.name() == "__new__"
}

/// A member that is declared apart from its type.
pub fn is_detached(module: &Module, symbol: SymbolRef) -> bool {
    let is_field = symbol.kind() == SymbolKind::Field && module.goes_by_words();
    (symbol.kind() == SymbolKind::Method || is_field)
        && symbol.key().owner_name().is_some_and(|owner| owner != symbol.parent().name())
}
