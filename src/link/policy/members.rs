//! How the members of a type are found.

use crate::link::{DeclRef, Linker, SourceFile};

/// Where a type gets members besides its bases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Members {
    /// In its body alone.
    Declared,
    /// Also by assignment in its own file, as any function or variable can. A namespace of its name
    /// adds to it, and a global interface adds to a standard type.
    Assigned,
    /// From the functions in its folder that name it as their receiver. Nothing overrides: a type
    /// implements each interface whose methods it has, which queries work out from method sets.
    Receivers,
    /// From `impl` blocks in any file, from the traits that those implement, and from the type that
    /// it dereferences to.
    Traits,
    /// From parts of it in any file, which may add bases too.
    Open(Parts),
}

/// What the parts of an open type are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parts {
    /// Extensions, which add members.
    Extensions,
    /// Definitions of what the body announces. They see the names around the body.
    Definitions,
    /// Definitions, and categories that add members, often to a class from outside. One whose name
    /// has a prefix is taken to serve every class whose bases are unknown.
    Categories,
}

impl Members {
    pub(in crate::link) fn are_open(self) -> bool {
        matches!(self, Self::Open(_))
    }
}

/// Which functions can be called as members of a type that does not declare them.
#[derive(Clone, Copy)]
pub enum ExtensionFunctions {
    None,
    /// Those of the file and the prelude, and those of other files that this says a file sees.
    InSight(Sees),
    /// The same, but one that is a member of a class counts only where that class is a receiver.
    InSightOrOfReceiver(Sees),
}

type Sees = for<'a> fn(&mut Linker<'a>, &'a SourceFile, DeclRef<'a>) -> bool;

/// What the name of a class stands for in front of a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClassName {
    /// The static members.
    Statics,
    /// Those, or a namespace of the same name.
    StaticsOrNamespace,
    /// An object, whose methods have nothing to do with those of the instances.
    Object,
    /// Such an object, which is declared beside the class.
    Companion,
}

impl ClassName {
    pub(in crate::link) fn is_object(self) -> bool {
        matches!(self, Self::Object | Self::Companion)
    }
}
