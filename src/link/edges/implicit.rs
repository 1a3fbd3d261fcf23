//! The edges of calls that are not written as calls.

use super::Writer;
use crate::facts::{DeclKind, Expr, ExprId, NameId, Site, SiteRole, Space};
use crate::link::overloads::{Chosen, Lambdas, takes};
use crate::link::policy::Callable;
use crate::link::types::calls::Arguments;
use crate::link::{DeclRef, EdgeKind, Lookup, Outcome, Ty};

impl<'a> Writer<'a> {
    pub(super) fn operator(&mut self, site: &Site) {
        let file = self.file;
        let Expr::Operator { name, ref operands, .. } = *file.facts.expr(site.expr) else { return };
        if name == NameId::EMPTY {
            return self.initialise(site, operands[0], Arguments { file, exprs: &operands[1..] });
        }
        let Some(operation) = self.linker.operation(file, site.expr) else { return };
        let caller = file.root().with_id(site.owner);
        let found = self.linker.for_receiver(operation.found, Some(operands[0]), caller);
        let chosen = match operation.is_ambiguous.filter(|_| found == operation.found) {
            Some(is_ambiguous) => Chosen { decls: found.decls.into(), is_ambiguous },
            None => self.linker.choose_by(found, operation.arguments, Lambdas::Results),
        };
        if chosen.is_ambiguous {
            return self.unresolved(&Site { name, ..*site }, EdgeKind::Calls, Outcome::Guess);
        }
        self.inferred(site, EdgeKind::Calls, &chosen.decls);
    }

    /// No constructor may fit, since a member can be copied or be a reference.
    fn initialise(&mut self, site: &Site, member: ExprId, arguments: Arguments<'a>) {
        let Ty::Instance(class, bindings) = self.linker.type_of(self.file, member) else { return };
        if class.file.is_prelude() {
            return;
        }
        let Lookup::Found(found) = self.linker.constructors(class, bindings) else { return };
        let mut chosen = self.linker.choose(found, arguments).decls;
        chosen.retain(|&mut it| takes(it, arguments) && self.linker.may_fit(it, found, arguments));
        self.inferred(site, EdgeKind::Calls, &chosen);
    }

    pub(super) fn inferred(&mut self, site: &Site, kind: EdgeKind, targets: &[DeclRef<'a>]) {
        for target in self.linker.definitions(targets) {
            if target.is_in_graph() {
                self.edge(site, kind, Outcome::Inferred, target);
            }
        }
    }

    /// A function that is put into a field overrides that, since it runs where the field is called.
    pub(super) fn store(&mut self, site: &Site) {
        let file = self.file;
        let Expr::Tuple(ref pair) = *file.facts.expr(site.expr) else { return };
        let value = match file.facts.expr(pair[1]) {
            Expr::Builtin { arguments, .. } if !arguments.is_empty() => arguments[0],
            _ => pair[1],
        };
        let functions = self.linker.lookup(file, value).decls();
        let mut functions = self.linker.definitions(functions);
        functions.retain(|decl| decl.kind() == DeclKind::Function && decl.is_in_graph());
        let field = (!functions.is_empty()).then(|| self.stored_field(pair[0])).flatten();
        let Some(field) = field.filter(|it| it.kind() == DeclKind::Variable && it.is_in_graph())
        else {
            return;
        };
        for function in functions {
            let (from, to) = (self.end(function), self.end(field));
            self.push(site, EdgeKind::Overrides, Outcome::Inferred, from, to);
        }
    }

    fn stored_field(&mut self, target: ExprId) -> Option<DeclRef<'a>> {
        let Expr::Element { of, index } = *self.file.facts.expr(target) else {
            return self.linker.lookup(self.file, target).decls().first().copied();
        };
        let class = match self.linker.type_of(self.file, of) {
            Ty::Instance(array, &[(_, item)]) if array.file.is_prelude() => item.own_class(),
            instance => instance.own_class(),
        };
        self.linker.field_at(class?, index as usize)
    }

    /// Whether the site names a function that the next one calls, as in `run.call(this)`.
    pub(super) fn is_invoked(&mut self, site: &Site, lookup: Lookup<'a>) -> bool {
        let facts = &*self.file.facts;
        if self.file.semantics.standard.invokers.is_empty()
            || lookup.decls().first().is_none_or(|decl| decl.kind() != DeclKind::Function)
        {
            return false;
        }
        let place = |site: &Site| (site.line, site.column);
        let next = facts.sites.get(facts.sites.partition_point(|it| place(it) <= place(site)));
        next.filter(|next| next.role == SiteRole::Call).is_some_and(|next| {
            matches!(*facts.expr(next.expr), Expr::Call { callee, .. }
                if facts.receiver_of(callee) == Some(site.expr)
                    && self.linker.invoked(self.file, callee).is_some())
        })
    }

    /// Calling an instance runs the method that the language has for that.
    pub(super) fn call_instance(&mut self, site: &Site, value: Ty<'a>, arguments: Arguments<'a>) {
        let callable = self.file.semantics.calls.callable;
        let Some(name) = callable.member().filter(|_| value.own_class().is_some()) else { return };
        let Lookup::Found(methods) = self.linker.member(self.file, value, name, Space::Callee)
        else {
            return;
        };
        let kind = match callable {
            Callable::Method(_) => EdgeKind::References,
            _ => EdgeKind::Calls,
        };
        let chosen = self.linker.choose(methods, arguments);
        self.inferred(site, kind, &chosen.decls);
    }

    /// What makes an instance answers for its end too.
    pub(super) fn destroy(&mut self, site: &Site, class: DeclRef<'a>) {
        if let Some(prefix) = self.file.semantics.standard.destructor_prefix {
            let name = self.linker.text(&[prefix, class.name()].concat());
            let found =
                self.linker.member(self.file, Ty::Instance(class, &[]), name, Space::Callee);
            self.inferred(site, EdgeKind::References, found.decls());
        }
    }
}
