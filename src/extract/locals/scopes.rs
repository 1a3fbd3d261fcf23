//! Lexical scopes. The walk notes bindings and uses; once it is over, each use finds its binding.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::extract::conventions::{BareNames, Locals};
use crate::extract::lowering::Lowering;
use crate::facts::{DeclKind, Expr, ExprId, NameId, SiteRole, Space};
use crate::syntax::NodeId;

/// A local that is assigned on more paths than this keeps the nearest assignments.
const MAX_ALTERNATIVES: usize = 4;
/// In a long chain of `else if`, only the nearest branches are compared.
const MAX_BRANCHES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    /// Its declarations are found by the linker, which also knows the other files.
    Module,
    /// The body of a type.
    Members,
    FunctionBody,
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BindingKind {
    Parameter,
    Local,
    /// A function, a type or an import: visible in all of its scope.
    Declaration(Space),
    /// A test of the variable's type, which holds only in its branch.
    Narrowing,
    /// The name belongs to an outer scope, as after Python's `global`.
    Outer,
}

#[derive(Clone, Copy)]
struct Binding {
    kind: BindingKind,
    value: ExprId,
    is_annotated: bool,
    place: Place,
}

/// A moment of the walk.
#[derive(Clone, Copy)]
struct Place {
    clock: u32,
    branch: u32,
}

/// Code that runs only under some condition.
struct Branch {
    parent: u32,
    /// The statement that it belongs to. Of its branches at most one runs.
    choice: NodeId,
    is_dead_end: bool,
}

struct Use {
    expr: ExprId,
    scope: ScopeId,
    place: Place,
}

pub struct Scopes {
    /// Each scope's parent and kind.
    scopes: Vec<(ScopeId, ScopeKind)>,
    current: ScopeId,
    branches: Vec<Branch>,
    place: Place,
    bindings: FxHashMap<(ScopeId, NameId), SmallVec<[Binding; 1]>>,
    /// Whether any scope binds the name with this index. Most uses need no search.
    is_bound: Vec<bool>,
    uses: Vec<Use>,
    /// Those whose function's body has yet to be entered.
    parameters: Vec<(ScopeId, NameId)>,
}

impl Scopes {
    pub fn new() -> Self {
        Self {
            scopes: vec![(ScopeId(0), ScopeKind::Module)],
            current: ScopeId(0),
            branches: vec![Branch { parent: 0, choice: NodeId::ROOT, is_dead_end: false }],
            place: Place { clock: 0, branch: 0 },
            bindings: FxHashMap::default(),
            is_bound: Vec::new(),
            uses: Vec::new(),
            parameters: Vec::new(),
        }
    }

    pub fn kind(&self) -> ScopeKind {
        self.scopes[self.current.0 as usize].1
    }

    /// Returns the scope to go back to.
    pub fn enter(&mut self, kind: ScopeKind) -> ScopeId {
        self.scopes.push((self.current, kind));
        std::mem::replace(&mut self.current, ScopeId(self.scopes.len() as u32 - 1))
    }

    /// Enters a function's body. With `shares_parameters`, assigning to a parameter's name in it
    /// gives that variable a new value instead of declaring another.
    pub fn enter_body(&mut self, shares_parameters: bool) -> ScopeId {
        let header = self.enter(ScopeKind::FunctionBody);
        while let Some((_, name)) = self.parameters.pop_if(|(scope, _)| *scope == header) {
            if let Some(bindings) =
                self.bindings.get(&(header, name)).filter(|_| shares_parameters).cloned()
            {
                self.bindings.insert((self.current, name), bindings);
            }
        }
        header
    }

    pub fn leave(&mut self, outer: ScopeId) {
        while self.parameters.pop_if(|(scope, _)| *scope == self.current).is_some() {}
        self.current = outer;
    }

    /// Steps out to the body of the function, if there is one, until [`Self::resume`].
    pub fn enter_function_scope(&mut self) -> ScopeId {
        let body = self.chain(self.current).find(|&(_, kind)| kind == ScopeKind::FunctionBody);
        let body = body.map_or(self.current, |(scope, _)| scope);
        std::mem::replace(&mut self.current, body)
    }

    pub fn enter_file_scope(&mut self) -> ScopeId {
        std::mem::replace(&mut self.current, ScopeId(0))
    }

    pub fn resume(&mut self, scope: ScopeId) {
        self.current = scope;
    }

    pub fn is_conditional(&self) -> bool {
        self.place.branch != 0
    }

    /// Nothing after the current branch runs once it has been taken.
    pub fn mark_dead_end(&mut self) {
        self.branches[self.place.branch as usize].is_dead_end = true;
    }

    pub fn enter_branch(&mut self, choice: NodeId) {
        self.branches.push(Branch { parent: self.place.branch, choice, is_dead_end: false });
        self.place.branch = self.branches.len() as u32 - 1;
    }

    pub fn leave_branch(&mut self) {
        self.place.branch = self.branches[self.place.branch as usize].parent;
    }

    pub fn bind(&mut self, name: NameId, kind: BindingKind, value: ExprId, is_annotated: bool) {
        self.place.clock += 1;
        if self.is_bound.len() <= name.index() {
            self.is_bound.resize(name.index() + 1, false);
        }
        self.is_bound[name.index()] = true;
        self.parameters.extend((kind == BindingKind::Parameter).then_some((self.current, name)));
        let binding = Binding { kind, value, is_annotated, place: self.place };
        self.bindings.entry((self.current, name)).or_default().push(binding);
    }

    pub fn note_use(&mut self, expr: ExprId) {
        self.uses.push(Use { expr, scope: self.current, place: self.place });
    }

    /// Whether a variable of that name is in sight so far.
    pub fn has_local(&self, name: NameId) -> bool {
        self.chain(self.current).any(|(scope, _)| self.bindings.contains_key(&(scope, name)))
    }

    pub fn is_outer(&self, name: NameId) -> bool {
        self.bindings
            .get(&(self.current, name))
            .is_some_and(|bindings| bindings[0].kind == BindingKind::Outer)
    }

    fn chain(&self, innermost: ScopeId) -> impl Iterator<Item = (ScopeId, ScopeKind)> {
        let parent = |scope: &ScopeId| {
            let (parent, kind) = self.scopes[scope.0 as usize];
            (kind != ScopeKind::Module).then_some(parent)
        };
        std::iter::successors(Some(innermost), parent)
            .map(|scope| (scope, self.scopes[scope.0 as usize].1))
    }

    fn branch_chain(&self, innermost: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(innermost), |&branch| {
            (branch != 0).then(|| self.branches[branch as usize].parent)
        })
    }

    /// Whether the code at `earlier` runs on every path to `later`, on some, or on none.
    fn reach(&self, earlier: u32, later: u32) -> Option<bool> {
        if self.branch_chain(later).any(|branch| branch == earlier) {
            return Some(true);
        }
        let choice = |branch: u32| self.branches[branch as usize].choice;
        let is_rival = |one: u32| {
            self.branch_chain(later).any(|other| one != other && choice(one) == choice(other))
        };
        let mut left = self
            .branch_chain(earlier)
            .take(MAX_BRANCHES)
            .take_while(|&one| self.branch_chain(later).all(|other| one != other));
        (!left.any(|one| self.branches[one as usize].is_dead_end || is_rival(one))).then_some(false)
    }
}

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
        self.sites.retain(|site| site.role == SiteRole::Call || !is_variable[site.expr.index()]);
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
            let fits = |binding: &&Binding| self.binding_fits(binding.kind, space);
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
