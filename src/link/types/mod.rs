//! What an expression is worth, and what a name leads to. Both live in one link's arena.

pub mod calls;
pub mod foreign;
pub mod generics;
mod narrowing;
pub mod operators;
pub mod projections;
pub mod values;

use super::DeclRef;

/// The types that stand in for generic parameters. A class as a key is its `Self` type.
pub type Bindings<'a> = &'a [(DeclRef<'a>, Ty<'a>)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty<'a> {
    Unknown,
    Nothing,
    /// Something from outside the repository, by its path if it has one. `carries` says that types
    /// of the repository went into it, so they may come out again.
    External {
        path: &'a str,
        carries: bool,
    },
    Module(DeclRef<'a>),
    Package(&'a str),
    /// The type of such instances, as a value.
    Class(&'a Ty<'a>),
    Instance(DeclRef<'a>, Bindings<'a>),
    Function(&'a Found<'a>),
    /// A generic parameter, or the `Self` of a class, that nothing has bound.
    Generic(DeclRef<'a>),
    Tuple(&'a [Ty<'a>]),
    Union(&'a [Ty<'a>]),
}

impl<'a> Ty<'a> {
    pub const OPAQUE: Self = Self::external("");
    /// What a dependency hands out that may be of the repository.
    pub const HANDED_OUT: Self = Self::External { path: "", carries: true };

    pub const fn external(path: &'a str) -> Self {
        Self::External { path, carries: false }
    }

    pub(super) fn is_known(self) -> bool {
        !matches!(self, Self::Unknown | Self::Nothing)
    }

    /// The last segment of its name.
    pub(super) fn name(self) -> &'a str {
        match self {
            Self::Instance(decl, _) => decl.name(),
            Self::External { path, .. } => path.rsplit('.').next().unwrap_or(path),
            _ => "",
        }
    }

    /// The alternatives of a union, or else the type itself.
    pub(super) fn alternatives(&self) -> &[Self] {
        match self {
            Self::Union(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

/// Declarations of one name: overloads, or the variants for several platforms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Found<'a> {
    pub decls: &'a [DeclRef<'a>],
    pub bindings: Bindings<'a>,
    /// Reached through the class, so a call passes the receiver as its first argument.
    pub is_unbound: bool,
    /// Reached by scope rules alone.
    pub is_exact: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Lookup<'a> {
    Found(Found<'a>),
    /// One result for each alternative of a union.
    Several(&'a [Lookup<'a>]),
    /// Something that no declaration stands for: a module, a package, anything external.
    Value(Ty<'a>),
    Unknown,
    Missing,
}

impl<'a> Lookup<'a> {
    pub const EXTERNAL: Self = Self::Value(Ty::OPAQUE);

    pub fn is_missing(self) -> bool {
        matches!(self, Self::Missing)
    }

    /// Whether it leads to something of the repository or the prelude.
    pub fn is_found(self) -> bool {
        !matches!(self, Self::Missing | Self::Unknown | Self::Value(Ty::External { .. }))
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_missing() { other() } else { self }
    }

    /// Of two failures, the one that leaves more doubt.
    pub(super) fn or_doubt(self, other: Self) -> Self {
        match (self, other) {
            (Self::Missing, _) | (_, Self::Unknown) => other,
            (
                Self::Value(Ty::External { path: "", .. }),
                Self::Value(Ty::External { carries: true, .. }),
            ) => other,
            _ => self,
        }
    }

    pub fn inferred(self) -> Self {
        match self {
            Self::Found(found) => Self::Found(Found { is_exact: false, ..found }),
            other => other,
        }
    }

    pub fn decls(self) -> &'a [DeclRef<'a>] {
        match self {
            Self::Found(found) => found.decls,
            _ => &[],
        }
    }
}
