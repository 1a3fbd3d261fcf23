//! Expressions, reduced to what decides their type.
//!
//! Types and values share one form: an annotation is an expression for "an instance of that type".
//! Locals are gone: a use of one is the expression that it was bound to.

use serde::{Deserialize, Serialize};

use super::{DeclId, Effect, NameId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExprId(u32);

impl ExprId {
    /// Nothing is written. Every arena starts with this and [`Self::UNKNOWN`].
    pub const ABSENT: Self = Self(0);
    /// Something is written whose type cannot be told.
    pub const UNKNOWN: Self = Self(1);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_present(self) -> bool {
        self != Self::ABSENT
    }

    pub fn is_known(self) -> bool {
        self.0 > Self::UNKNOWN.0
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }
}

/// What a name is expected to be, for languages in which namesakes can coexist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Space {
    Value,
    Callee,
    /// A type or a module.
    Type,
    /// A type with that many type parameters.
    Generic(u8),
    Macro,
    Any,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// `null`, `None` and the like, which a union drops.
    Nothing,
    /// A name that no local binds, to be looked up from `scope` outwards.
    Name {
        name: NameId,
        space: Space,
        scope: DeclId,
    },
    Member {
        of: ExprId,
        name: NameId,
        space: Space,
        /// Where it is written, in a language in which that decides which extensions there are.
        scope: DeclId,
    },
    Call {
        callee: ExprId,
        arguments: Box<[ExprId]>,
    },
    /// What a type of the repository makes of its operands, by the function of that name.
    Operator {
        name: NameId,
        operands: Box<[ExprId]>,
        /// As for a member.
        scope: DeclId,
    },
    /// An instance of the type that `of` names.
    Instance {
        of: ExprId,
        arguments: Box<[ExprId]>,
    },
    /// An instance of a type from the language's prelude, for literals and built-in syntax.
    Builtin {
        name: NameId,
        arguments: Box<[ExprId]>,
    },
    Decl(DeclId),
    /// The instance on which a member of this type or `impl` is called.
    This(DeclId),
    Super(DeclId),
    /// The module that the specifier with this index leads to.
    Module(u32),
    /// The type of an instance, as a value.
    ClassOf(ExprId),
    /// A generic function with explicit type arguments.
    Applied {
        of: ExprId,
        arguments: Box<[ExprId]>,
    },
    Constructor(ExprId),
    Keyword {
        name: NameId,
        value: ExprId,
    },
    Spread(ExprId),
    Tuple(Box<[ExprId]>),
    Union(Box<[ExprId]>),
    /// The first of these whose type is known.
    FirstKnown(Box<[ExprId]>),
    Element {
        of: ExprId,
        index: u32,
    },
    /// The member of that name if there is one, else the thing itself, as with `await`.
    Unwrap {
        of: ExprId,
        name: NameId,
    },
    /// What a pattern such as `Some(x)` or `Point { x }` takes out of `of`.
    Payload {
        of: ExprId,
        variant: ExprId,
        field: NameId,
    },
    /// A union less the alternatives that are instances of `excluded`.
    Without {
        of: ExprId,
        excluded: ExprId,
    },
    /// What is known to be both. `to` counts if it says more.
    Narrowed {
        of: ExprId,
        to: ExprId,
    },
    /// A value whose methods are those that do not change it.
    ReadOnly(ExprId),
    /// That, as far as it is of the repository, or else anything.
    Presumed(ExprId),
    /// The type that a call expects for one of its arguments.
    Argument {
        call: ExprId,
        index: u32,
    },
    ParameterOf {
        function: ExprId,
        index: u32,
    },
    /// A parameter that a test runner fills from the fixture of that name.
    Injected {
        name: NameId,
        into: DeclId,
    },
    /// A called name that a local binds, and that means the `outer` function unless the local is one.
    Either {
        local: ExprId,
        outer: ExprId,
    },
    /// The value of a call that makes a router.
    Router {
        of: ExprId,
        decl: DeclId,
    },
    /// What a route runs. A call of the method `adapter` in it stands for that method's object.
    Handler {
        of: ExprId,
        adapter: NameId,
    },
    NamedEvent {
        name: NameId,
        emitter: ExprId,
    },
    /// An object that is sent to whoever takes its type.
    TypedEvent(ExprId),
    /// A framework runs the first of these `members` that `of` has, or with none `of` itself.
    HandOver {
        of: ExprId,
        members: NameId,
        effect: Effect,
    },
    /// A string, with a [`super::HOLE`] for each of the `holes`. Such a hole is a text, a name, a
    /// call or a union of them. A keyword among them is an address on the channel of that name.
    Text {
        template: NameId,
        holes: Box<[ExprId]>,
    },
    /// Reaches what serves the text `address` on a channel. `method` is a text too.
    Send {
        channel: NameId,
        address: ExprId,
        method: ExprId,
        effect: Effect,
    },
    Serve {
        channel: NameId,
        address: ExprId,
        handler: ExprId,
    },
    /// The symbol or the module that a text names, as seen from `scope`.
    Named {
        text: ExprId,
        scope: DeclId,
        effect: Effect,
    },
    /// A send that goes where `callee` hands its address on to, if that is a wrapper. Otherwise it
    /// counts by itself, below the text `base` if there is one.
    Relayed {
        of: ExprId,
        callee: ExprId,
        base: ExprId,
    },
    /// The members of `value` implement the service of a contract that `definition` names.
    Implementation {
        definition: ExprId,
        value: ExprId,
    },
    /// Counts only if `object` comes from one of the packages, which have spaces between them.
    Provided {
        of: ExprId,
        object: ExprId,
        packages: NameId,
    },
}

impl Expr {
    pub const fn member(of: ExprId, name: NameId, space: Space) -> Self {
        Self::Member { of, name, space, scope: DeclId::FILE }
    }

    /// Visits the expressions that this one is made of.
    pub fn for_each_part(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        use Expr::*;
        match self {
            Unknown
            | Nothing
            | Name { .. }
            | Decl(_)
            | This(_)
            | Super(_)
            | Module(_)
            | Injected { .. } => {}
            Member { of, .. }
            | ClassOf(of)
            | Router { of, .. }
            | Handler { of, .. }
            | HandOver { of, .. }
            | NamedEvent { emitter: of, .. }
            | TypedEvent(of)
            | ReadOnly(of)
            | Presumed(of)
            | Constructor(of)
            | Keyword { value: of, .. }
            | Spread(of)
            | Named { text: of, .. }
            | Element { of, .. }
            | Unwrap { of, .. }
            | Argument { call: of, .. }
            | ParameterOf { function: of, .. } => visit(of),
            Payload { of, variant, .. }
            | Without { of, excluded: variant }
            | Narrowed { of, to: variant }
            | Send { address: of, method: variant, .. }
            | Serve { address: of, handler: variant, .. }
            | Implementation { definition: of, value: variant }
            | Provided { of, object: variant, .. }
            | Either { local: of, outer: variant } => {
                visit(of);
                visit(variant);
            }
            Relayed { of, callee, base } => [of, callee, base].into_iter().for_each(visit),
            Call { callee: of, arguments }
            | Instance { of, arguments }
            | Applied { of, arguments } => {
                visit(of);
                arguments.iter_mut().for_each(visit);
            }
            Builtin { arguments: parts, .. }
            | Text { holes: parts, .. }
            | Operator { operands: parts, .. }
            | Tuple(parts)
            | Union(parts)
            | FirstKnown(parts) => {
                parts.iter_mut().for_each(visit);
            }
        }
    }

    pub fn name_mut(&mut self) -> Option<&mut NameId> {
        use Expr::*;
        match self {
            Name { name, .. }
            | Member { name, .. }
            | Builtin { name, .. }
            | Operator { name, .. }
            | Keyword { name, .. }
            | Handler { adapter: name, .. }
            | HandOver { members: name, .. }
            | NamedEvent { name, .. }
            | Text { template: name, .. }
            | Send { channel: name, .. }
            | Serve { channel: name, .. }
            | Provided { packages: name, .. }
            | Unwrap { name, .. }
            | Payload { field: name, .. }
            | Injected { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn decl_mut(&mut self) -> Option<&mut DeclId> {
        use Expr::*;
        match self {
            Name { scope: decl, .. }
            | Named { scope: decl, .. }
            | Member { scope: decl, .. }
            | Operator { scope: decl, .. }
            | Decl(decl)
            | This(decl)
            | Super(decl)
            | Router { decl, .. }
            | Injected { into: decl, .. } => Some(decl),
            _ => None,
        }
    }
}
