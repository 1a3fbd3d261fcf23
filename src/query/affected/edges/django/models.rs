//! What is called on a model or a manager although no code names it.
//!
//! Relations, cascades, fixtures and the registry lead from nearly any model to any other, so each
//! counts as in use once it is loaded, with its fields and the methods that Django calls. The
//! others wait for their name, if it is known what all its bases call.

use super::{Edges, is_named};
use crate::facts::{DeclFlags, SymbolKind, is_of_package};
use crate::lang::testing::django::{KNOWN_BASES, MODEL_USERS, NO_MODELS, is_among};
use crate::link::MarkKind;
use crate::query::affected::module::Module;
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Node, Stage};
use crate::query::affected::program::{Found, Program};

impl<'g> Program<'g> {
    fn is_model(&self, found @ (module, _): Found<'_, 'g>) -> bool {
        self.foreign_bases(found).into_iter().any(|(home, base)| {
            let is_in_place = [home, module].iter().any(|it| is_named(it.path(), "models"));
            let is_called_so =
                is_among("*Model *User", base) && self.part(home).imports_any(&["django"]);
            (is_in_place || is_called_so) && !is_among(NO_MODELS, base)
        })
    }

    /// The lists of what its bases call. `None` unless it has such bases, and no others.
    fn known_calls(&self, found: Found<'_, 'g>) -> Option<Vec<&'static str>> {
        let mut lists = Vec::new();
        for (home, base) in self.foreign_bases(found) {
            if !home.ecosystem.passive_bases.contains(&base) {
                // Another package may have a class of that name.
                let is_rival = |path: &String| {
                    path.ends_with(&format!(".{base}")) && !is_of_package(path, "django")
                };
                let part = self.part(home);
                let is_django = part.imports_any(&["django.db", "django.contrib"])
                    && !part.imports.iter().any(is_rival);
                lists.extend(KNOWN_BASES.iter().find(|it| is_django && is_among(it.0, base))?.1);
            }
        }
        Some(lists).filter(|lists| !lists.is_empty() && !self.has_own_metaclass(found))
    }
}

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn of_model(&mut self, module: &'p Module<'g>, node: Node) {
        let program = self.program;
        let (Node::Symbol(_, index) | Node::Open(_, index)) = node else { return };
        let found @ (_, symbol) = (module, module.symbol(index));
        if matches!(node, Node::Open(..)) {
            if program.known_calls(found).is_some() {
                self.lead_to_open_model(found);
            }
        } else if symbol.kind() == SymbolKind::Class && program.is_model(found) {
            self.add(Arrival::new(module.root(), Why::RunsOnImport));
        } else if symbol.parent().kind() == SymbolKind::Class {
            self.lead_to_member_of_model(found);
        }
    }

    fn lead_to_open_model(&mut self, found @ (_, class): Found<'p, 'g>) {
        let program = self.program;
        let heirs = program.family(found).into_iter().skip(1);
        self.found = heirs
            .map(|(home, it)| Arrival::new(Node::Open(home.id, it.index()), Why::Same))
            .collect();
        for user in program.users(found) {
            for mark in user.marks_about(MarkKind::Give, class) {
                let path = user.name(mark.name);
                if !(user.ecosystem.is_inert)(path)
                    && !MODEL_USERS.iter().any(|it| is_of_package(path, it))
                {
                    self.add(Arrival::new(user.marker(mark), Why::HandsOver).at(mark.line));
                }
            }
        }
    }

    /// Of a model or a manager, or of a mixin that one has.
    fn lead_to_member_of_model(&mut self, (module, member): Found<'p, 'g>) {
        let (program, name, class) = (self.program, member.name(), member.parent());
        // The constructor calls a setter for a keyword.
        let is_set =
            module.children(class).any(|it| it.name() == name && it.has(DeclFlags::SETTER));
        let mut waits = false;
        for heir @ (home, it) in program.family((module, class)) {
            let Some(lists) = program.known_calls(heir) else { continue };
            if member.kind() != SymbolKind::Method
                || is_set
                || lists.iter().any(|list| is_among(list, name))
            {
                self.add(Arrival::new(home.node(it.index()), Why::Holds));
            } else {
                waits = true;
            }
        }
        if !waits {
            return;
        }
        // A serialiser, a table or a schema reads it by a path, or for a field of the same name.
        let is_part =
            |text: &str| text.split(['.', '-']).flat_map(|it| it.split("__")).any(|it| it == name);
        let is_module = |user: &Module, text| {
            !program.conventions(user.family).modules_named(user.path(), text).is_empty()
        };
        let strings = program.strings_with([name]).into_iter().filter(|&(user, text, _)| {
            text != name && is_part(text) && !is_module(user, text) && !text.ends_with(".html")
        });
        let fields = program.named(module.family, name).into_iter().filter(|&(home, field)| {
            field.kind() == SymbolKind::Field
                && !field.has(DeclFlags::ASSIGNED)
                && !program.is_model((home, field.parent()))
        });
        let fields = fields.map(|(home, it)| Arrival::new(home.node(it.index()), Why::MayUse));
        let unread = Arrival::new(Node::Stage(Stage::AnyTemplate), Why::MayUse);
        let edges = strings.map(|string| string.2).chain(fields).chain([unread]);
        self.found.extend(edges.map(|edge| edge.gated(module.node(class.index()))));
    }
}
