//! What a type has from its bases.

use crate::facts::DeclFlags;
use crate::link::DeclRef;

pub struct Inheritance {
    pub order: Linearization,
    pub bases: BaseList,
    pub overriding: Overriding,
}

impl Inheritance {
    pub const DEFAULT: Self = Self {
        order: Linearization::ClassesFirst,
        bases: BaseList::Marked,
        overriding: Overriding::ByVisible,
    };
}

/// The order in which a type's ancestors are searched for a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linearization {
    /// The chain of base classes, then the interfaces, nearest first.
    ClassesFirst,
    /// Nearest first.
    Shallowest,
    /// The base that is written last comes first, as with mixins.
    LastFirst,
    /// The C3 merge, as in Python.
    C3,
}

/// What tells extending from implementing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaseList {
    /// How the base is written.
    Marked,
    /// What the base is: a class implements each interface in its list.
    Mixed,
}

/// Which methods take part in overriding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overriding {
    /// A private method overrides none.
    ByVisible,
    /// A private method is overridden by none.
    OfVisible,
    /// Both hold, and no other file finds a private member. A static method only hides.
    AmongVisible,
    Unrestricted,
}

impl Overriding {
    pub(in crate::link) fn may_override(self, method: DeclRef) -> bool {
        match self {
            Self::ByVisible => !method.has(DeclFlags::PRIVATE),
            Self::AmongVisible => !method.has(DeclFlags::PRIVATE | DeclFlags::STATIC),
            Self::OfVisible | Self::Unrestricted => true,
        }
    }

    pub(in crate::link) fn may_be_overridden(self, method: DeclRef) -> bool {
        match self {
            Self::OfVisible | Self::AmongVisible => !method.has(DeclFlags::PRIVATE),
            Self::ByVisible | Self::Unrestricted => true,
        }
    }
}
