//! Finds the bindings that reach each use of a name.

use smallvec::SmallVec;

use super::scopes::{Binding, BindingKind, ScopeKind, Use};
use crate::extract::conventions::{BareNames, Locals};
use crate::extract::lowering::Lowering;
use crate::facts::{DeclKind, Expr, ExprId, NameId, SiteRole, Space};

/// A local that is assigned on more paths than this keeps the nearest assignments.
const MAX_ALTERNATIVES: usize = 4;

impl Lowering<'_> {
    /// Turns each use of a local into what the local is bound to, and drops its site unless it is
    /// a call or names a declaration.
    pub fn resolve_locals(&mut self) {
        let mut is_variable = vec![false; self.exprs.len()];
        let mut called = Vec::new();
        for usage in std::mem::take(&mut self.scopes.uses) {
            let Expr::Name { name, space, .. } = self.exprs[usage.expr.index()] else { continue };
            let name = self.local_name(name);
            if self.scopes.is_bound.get(name.index()) != Some(&true) {
                continue;
            }
            let Some((reaching, annotation)) = self.reaching_bindings(&usage, name, space) else {
                continue;
            };
            let outer = self.exprs[usage.expr.index()].clone();
            let is_function = matches!(self.exprs[reaching[0].value.index()], Expr::Decl(id) if self.decls[id.index()].kind != DeclKind::Variable);
            self.exprs[usage.expr.index()] =
                if let [Binding { kind: BindingKind::Declaration(_), value, .. }] = reaching[..] {
                    self.exprs[value.index()].clone()
                } else {
                    is_variable[usage.expr.index()] = true;
                    let value = self.union_of(reaching.iter().map(|binding| binding.value));
                    let fallback = annotation.filter(|&annotation| annotation != value);
                    Expr::FirstKnown([value].into_iter().chain(fallback).collect())
                };
            if space == Space::Value
                && self.conventions.bare_names == BareNames::Messages
                && is_function
                && !is_variable[usage.expr.index()]
            {
                let callee = self.push(self.exprs[usage.expr.index()].clone());
                self.exprs[usage.expr.index()] = Expr::Call { callee, arguments: Box::default() };
                called.push(usage.expr);
            }
            if space == Space::Callee
                && self.conventions.bare_names == BareNames::NearestCallable
                && !is_function
            {
                let local = self.push(self.exprs[usage.expr.index()].clone());
                let outer = self.push(outer);
                self.exprs[usage.expr.index()] = Expr::Either { local, outer };
            }
        }
        // The bare name of a method that a block defines is a call too.
        called.sort_unstable_by_key(|expr| expr.index());
        for site in self.sites.iter_mut().filter(|site| {
            called.binary_search_by_key(&site.expr.index(), |expr| expr.index()).is_ok()
        }) {
            site.role = SiteRole::Call;
        }
        self.sites.retain(|site| {
            matches!(site.role, SiteRole::Call | SiteRole::Keyword)
                || !is_variable[site.expr.index()]
        });
    }

    /// The bindings whose value can reach a use, and the variable's written type.
    fn reaching_bindings(
        &self,
        usage: &Use,
        name: NameId,
        space: Space,
    ) -> Option<(SmallVec<[Binding; 2]>, Option<ExprId>)> {
        let mut left_function = false;
        for (scope, kind) in self.scopes.chain(usage.scope) {
            let is_hidden = kind == ScopeKind::Members && left_function;
            left_function |= kind == ScopeKind::FunctionBody;
            let Some(bindings) = self.scopes.bindings.get(&(scope, name)).filter(|_| !is_hidden)
            else {
                continue;
            };
            if bindings[0].kind == BindingKind::Outer {
                continue;
            }
            let (earlier, later) = bindings.split_at(
                bindings.partition_point(|binding| binding.place.clock <= usage.place.clock),
            );
            let fits = |binding: &&Binding| {
                self.binding_fits(binding.kind, space) && !self.is_erased(binding, space)
            };
            let mut reaching = SmallVec::new();
            for binding in earlier.iter().rev().filter(fits).take(64) {
                let reach = self.scopes.reach(binding.place.branch, usage.place.branch);
                if reach == Some(true)
                    || (reach.is_some() && binding.kind != BindingKind::Narrowing)
                {
                    reaching.push(*binding);
                }
                if reach == Some(true) || reaching.len() == MAX_ALTERNATIVES {
                    break;
                }
            }
            if reaching.is_empty() && kind != ScopeKind::Members {
                let is_hoisted = |binding: &&Binding| match binding.kind {
                    BindingKind::Declaration(_) => true,
                    BindingKind::Local => self.conventions.locals.are_hoisted(),
                    _ => false,
                };
                reaching.extend(later.iter().chain(earlier).filter(fits).find(is_hoisted).copied());
            }
            if !reaching.is_empty() {
                let annotated = bindings.first().filter(|binding| {
                    binding.is_annotated && self.conventions.locals.are_hoisted()
                });
                return Some((reaching, annotated.map(|binding| binding.value)));
            }
        }
        None
    }

    /// Whether it is a type that running code does not see, so that a variable can share its name.
    fn is_erased(&self, binding: &Binding, space: Space) -> bool {
        self.conventions.locals == Locals::Hoisted
            && matches!(space, Space::Value | Space::Callee)
            && binding.kind == BindingKind::Declaration(Space::Type)
            && matches!(self.exprs[binding.value.index()], Expr::Decl(id)
                if matches!(self.decls[id.index()].kind, DeclKind::TypeAlias | DeclKind::Interface))
    }

    fn binding_fits(&self, kind: BindingKind, space: Space) -> bool {
        match (kind, space) {
            (_, Space::Generic(_)) => self.binding_fits(kind, Space::Type),
            (BindingKind::Declaration(Space::Any), _)
            | (BindingKind::Declaration(_), Space::Any) => true,
            (BindingKind::Declaration(Space::Macro), _) => space == Space::Macro,
            (_, Space::Macro) => false,
            (BindingKind::Declaration(Space::Type), Space::Callee) => {
                self.conventions.bare_names.can_call_variables()
            }
            (BindingKind::Declaration(Space::Type), _)
            | (BindingKind::Declaration(Space::Value), Space::Callee) => true,
            (BindingKind::Declaration(_) | BindingKind::Local, Space::Type) => {
                self.conventions.locals == Locals::Dynamic
            }
            (_, Space::Type | Space::Any) => false,
            (_, Space::Callee) => self.conventions.bare_names.can_call_variables(),
            (_, Space::Value) => true,
        }
    }
}
