//! Whether a literal, or the props of a component, fit the type that is expected there.

use super::presence::members_of;
use super::{Certainty, Checker, Flaw, FlawKind, Place, UseRole, spelling};
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, Literal, Space};
use crate::link::types::calls::Arguments;
use crate::link::{DeclRef, Linker, SourceFile, Ty};

/// A type is followed through this many aliases and bases.
const MAX_STEPS: u32 = 8;

impl<'a> Checker<'a> {
    pub(super) fn literal(&mut self, literal: &Literal) {
        let (file, facts) = (self.writer.file, &*self.writer.file.facts);
        let expected = self.writer.linker.type_of(file, literal.expected);
        let spelling = spelling(facts, literal.expected);
        for key in literal.keys.iter().filter(|key| key.column > 0) {
            let (name, place) =
                (facts.name(key.name), (literal.line + key.lines_below, key.column));
            let mut found = self.start(literal.owner, place, name);
            (found.role, found.spelling) = (UseRole::Key, spelling);
            let lookup = self.writer.linker.member(file, expected, name, Space::Value);
            self.member(literal.expected, expected, Space::Value, lookup, &mut found);
            self.uses.push(found);
        }
        let Some(class) = expected.alternatives().iter().find_map(own_type) else { return };
        let name = named_by(file, literal.expected).unwrap_or(class.name());
        let mut found = self.start(literal.owner, (literal.line, literal.column), name);
        found.spelling = spelling;
        if !literal.is_open {
            found.flaws = self.writer.linker.lacking_keys(literal, expected);
        }
        self.uses.push(found);
    }
}

impl<'a> Linker<'a> {
    fn lacking_keys(&mut self, literal: &Literal, expected: Ty<'a>) -> Vec<Flaw<'a>> {
        let file = self.file;
        let mut all = expected.alternatives().iter().filter_map(own_type);
        let mut lacking = all.next().map_or(Vec::new(), |class| self.keys_beyond(literal, class));
        // It need only fit one alternative.
        for class in all {
            let others = self.keys_beyond(literal, class);
            lacking.retain(|key| others.iter().any(|other| other.name() == key.name()));
        }
        let certainty =
            (!lacking.is_empty()).then(|| self.wholeness(file, literal.expected, MAX_STEPS));
        let Some(certainty) = certainty.flatten() else { return Vec::new() };
        let certainty = certainty.unless(!(self.semantics.checks.hold_in)(&file.path));
        let flaw = |key: DeclRef<'a>| Flaw {
            kind: FlawKind::LacksKey,
            certainty,
            cause: Place::of(key),
            subject: key.name(),
        };
        lacking.into_iter().map(flaw).collect()
    }

    /// The members that the type asks for and the literal does not give.
    fn keys_beyond(&mut self, literal: &Literal, class: DeclRef<'a>) -> Vec<DeclRef<'a>> {
        let (file, types) = (self.file, [class].into_iter().chain(self.own_bases(class)));
        let mut seen: Vec<_> = literal.keys.iter().map(|key| file.facts.name(key.name)).collect();
        let mut lacking = Vec::new();
        for member in types.flat_map(members_of) {
            let is_key = member.kind() == DeclKind::Variable
                || (member.kind() == DeclKind::Function && !member.has(DeclFlags::HAS_BODY));
            if is_key && !member.name().starts_with("__") && !seen.contains(&member.name()) {
                seen.push(member.name());
                lacking.extend((!member.has(DeclFlags::DISPENSABLE)).then_some(member));
            }
        }
        lacking
    }

    /// How sure it is that all of the type is asked for. Inference takes a part of a type for the
    /// whole, so `None` says that it is written as such a part.
    fn wholeness(&mut self, file: &'a SourceFile, expr: ExprId, steps: u32) -> Option<Certainty> {
        let (steps, doubtful) = (steps.checked_sub(1)?, Some(Certainty::Doubtful));
        match file.facts.expr(expr) {
            &Expr::ParameterOf { function, .. } => self.wholeness(file, function, steps),
            Expr::Union(items) => self.wholeness_of_all(file, items, steps).min(doubtful),
            Expr::This(_) | Expr::Decl(_) | Expr::Nothing => Some(Certainty::Certain),
            // The type of a member, or of an item, may be written as a part too.
            &Expr::Member { of, name, .. } => {
                let outer = self.wholeness(file, of, steps).min(doubtful);
                let member = self
                    .lookup(file, expr)
                    .decls()
                    .first()
                    .filter(|_| !file.facts.name(name).starts_with("__"))?;
                outer.min(self.wholeness(member.file, member.decl().annotation, steps))
            }
            &Expr::Argument { call, index } => {
                let Expr::Call { callee, arguments } = file.facts.expr(call) else { return None };
                let callee = self.type_of(file, *callee);
                let &[function] = self.as_function(callee)?.decls else { return None };
                // A component that a library has wrapped has its props from that library's generics.
                if function.file.is_prelude() {
                    let is_element =
                        matches!(file.facts.expr(*arguments.first()?), Expr::Spread(_));
                    return doubtful.filter(|_| is_element);
                }
                let parameter =
                    Arguments { file, exprs: arguments }.parameter(function, index as usize)?;
                self.wholeness(function.file, parameter.annotation, steps)
            }
            Expr::Instance { of, arguments } => {
                let &[named] = self.lookup(file, *of).decls() else {
                    return Some(Certainty::IfNew);
                };
                let parts = self.semantics.checks.partial_types;
                match named.kind() {
                    // Such as the type of a component, which has that of its props as an argument.
                    DeclKind::Interface if named.file.is_prelude() => {
                        self.wholeness_of_all(file, arguments, steps)
                    }
                    DeclKind::TypeAlias
                        if named.file.is_prelude() && !parts.contains(&named.name()) =>
                    {
                        self.wholeness_of_all(file, arguments, steps)
                    }
                    _ if named.file.is_prelude() => None,
                    DeclKind::TypeAlias => {
                        self.wholeness(named.file, named.decl().annotation, steps)
                    }
                    DeclKind::Interface => {
                        self.wholeness_of_all(named.file, &named.decl().bases, steps)
                    }
                    kind => (kind == DeclKind::Struct).then_some(Certainty::Certain),
                }
            }
            _ => None,
        }
    }

    fn wholeness_of_all(
        &mut self,
        file: &'a SourceFile,
        exprs: &[ExprId],
        steps: u32,
    ) -> Option<Certainty> {
        exprs
            .iter()
            .map(|&it| self.wholeness(file, it, steps))
            .min()
            .unwrap_or(Some(Certainty::Certain))
    }
}

/// A type of the repository that literals are made for.
fn own_type<'a>(ty: &Ty<'a>) -> Option<DeclRef<'a>> {
    let (Ty::Instance(class, _) | Ty::Generic(class)) = *ty else { return None };
    let is_for_literals = match class.kind() {
        DeclKind::Interface | DeclKind::Struct => true,
        kind => kind == DeclKind::Record && class.has(DeclFlags::TYPE_LEVEL),
    };
    (is_for_literals && !class.file.is_prelude()).then_some(class)
}

/// The function or the component that the literal is given to.
fn named_by(file: &SourceFile, expected: ExprId) -> Option<&str> {
    let facts = &*file.facts;
    let Expr::Argument { call, .. } = *facts.expr(expected) else { return None };
    let Expr::Call { callee, .. } = *facts.expr(call) else { return None };
    match *facts.expr(callee) {
        Expr::Name { name, .. } | Expr::Member { name, .. } => Some(facts.name(name)),
        Expr::Decl(id) => Some(facts.name(facts.decl(id).name)),
        _ => None,
    }
}
