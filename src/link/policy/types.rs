//! What inference assumes where the code does not say.

pub struct Types {
    pub generics: Generics,
    pub branches: Branches,
    pub awaiting: Awaiting,
    pub enum_values: EnumValues,
    pub externals: Externals,
    pub foreign_values: ForeignValues,
    pub unpacking: Unpacking,
}

impl Types {
    pub const DEFAULT: Self = Self {
        generics: Generics::Declared,
        branches: Branches::Union,
        awaiting: Awaiting::Once,
        enum_values: EnumValues::Objects,
        externals: Externals::Modules,
        foreign_values: ForeignValues::Typed,
        unpacking: Unpacking::Items,
    };
}

/// Which generics a class or a function has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generics {
    /// Those that it lists.
    Declared,
    /// Also the type variables that its bases or its signature mention.
    Mentioned,
}

/// What a value is that comes from one of several branches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branches {
    /// Any of their types, so one branch says nothing of another.
    Union,
    /// They have one type, so a known branch speaks for an unknown one.
    Alike,
    /// The nearest class that they all are.
    Joined,
}

/// What awaiting a promise of a promise gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaiting {
    /// The inner promise.
    Once,
    /// The innermost value.
    Repeatedly,
}

/// What calling a value of an enum does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EnumValues {
    /// The same as for any instance.
    Objects,
    /// At most it fills in a case, so the result is of the enum.
    Cases,
}

/// What the spelling of a name from outside the repository says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Externals {
    /// Any member may be a module. One with a capital is a class, whose instance may hand back what
    /// it was made from.
    Modules,
    /// Any member may be a module, and a capital says only that it is public.
    CapitalisedExports,
    /// A member with a capital is a class, and any other value is of no known type. An instance
    /// hands back only what its type arguments say.
    Classes,
    /// The same, but methods have capitals too.
    CapitalisedMembers,
}

/// What the results and the fields of a dependency may be.
#[derive(Clone, Copy)]
pub enum ForeignValues {
    /// They have its own types, or those that went into it.
    Typed,
    /// Anything, unless the path of what gives them is one of the standard library.
    Untyped { is_standard: fn(path: &str) -> bool },
}

/// What the positions of a pattern or a literal stand for in an instance of a class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unpacking {
    Items,
    /// Its fields in their order, unless it has items.
    Fields,
}
