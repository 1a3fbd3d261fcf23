//! Whether a literal, or the props of a component, fit the type that is expected there.

use super::presence::members_of;
use super::{Checker, Flaw, FlawKind, Place, UseRole, spelling};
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
        let is_certain = !lacking.is_empty()
            && (self.semantics.checks.hold_in)(&file.path)
            && self.is_taken_whole(file, literal.expected, MAX_STEPS);
        let flaw = |key: DeclRef<'a>| Flaw {
            kind: FlawKind::LacksKey,
            is_certain,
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

    /// Whether the type is written as it is declared. Inference takes a part of a type, or an
    /// alternative, for the whole.
    fn is_taken_whole(&mut self, file: &'a SourceFile, expr: ExprId, steps: u32) -> bool {
        let Some(steps) = steps.checked_sub(1) else { return false };
        match file.facts.expr(expr) {
            &Expr::Argument { call, index } => {
                let Expr::Call { callee, arguments } = file.facts.expr(call) else { return false };
                let callee = self.type_of(file, *callee);
                let Some(&[function]) = self.as_function(callee).map(|it| it.decls) else {
                    return false;
                };
                let parameter =
                    Arguments { file, exprs: arguments }.parameter(function, index as usize);
                parameter.is_some_and(|it| self.is_taken_whole(function.file, it.annotation, steps))
            }
            &Expr::ParameterOf { function, .. } => self.is_taken_whole(file, function, steps),
            Expr::This(_) => true,
            &Expr::Decl(id) => file.facts.decl(id).kind == DeclKind::Record,
            Expr::Instance { of, arguments } => {
                let &[named] = self.lookup(file, *of).decls() else { return false };
                let mut are_whole = |file, exprs: &[ExprId]| {
                    exprs.iter().all(|&it| self.is_taken_whole(file, it, steps))
                };
                match named.kind() {
                    // Such as the type of a component, which has that of its props as an argument.
                    DeclKind::Interface if named.file.is_prelude() => are_whole(file, arguments),
                    DeclKind::TypeAlias => are_whole(named.file, &[named.decl().annotation]),
                    DeclKind::Interface => {
                        let is_own =
                            |base: &ExprId| own_type(&self.type_of(named.file, *base)).is_some();
                        let own: Vec<_> =
                            named.decl().bases.iter().copied().filter(is_own).collect();
                        own.into_iter().all(|base| self.is_taken_whole(named.file, base, steps))
                    }
                    kind => kind == DeclKind::Struct,
                }
            }
            _ => false,
        }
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
