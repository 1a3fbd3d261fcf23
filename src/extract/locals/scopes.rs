//! Lexical scopes and branches, with the bindings and uses that the walk meets in them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::facts::{ExprId, NameId, Space};
use crate::syntax::NodeId;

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
pub(super) struct Binding {
    pub kind: BindingKind,
    pub value: ExprId,
    pub is_annotated: bool,
    pub place: Place,
}

/// A moment of the walk.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub clock: u32,
    pub branch: u32,
}

/// Code that runs only under some condition.
struct Branch {
    parent: u32,
    /// The statement that it belongs to. Of its branches at most one runs.
    choice: NodeId,
    is_dead_end: bool,
}

pub(super) struct Use {
    pub expr: ExprId,
    pub scope: ScopeId,
    pub place: Place,
}

pub struct Scopes {
    /// Each scope's parent and kind.
    scopes: Vec<(ScopeId, ScopeKind)>,
    current: ScopeId,
    branches: Vec<Branch>,
    place: Place,
    pub(super) bindings: FxHashMap<(ScopeId, NameId), SmallVec<[Binding; 1]>>,
    /// Whether any scope binds the name with this index. Most uses need no search.
    pub is_bound: Vec<bool>,
    pub(super) uses: Vec<Use>,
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

    pub(super) fn chain(&self, innermost: ScopeId) -> impl Iterator<Item = (ScopeId, ScopeKind)> {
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
    pub(super) fn reach(&self, earlier: u32, later: u32) -> Option<bool> {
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
