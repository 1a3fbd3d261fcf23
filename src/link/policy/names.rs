//! How a name finds its declaration.

/// Where top-level names are looked up. Languages of one `family` name each other's declarations.
#[derive(Clone, Copy)]
pub enum TopLevel {
    /// In the file and in what it imports. An import can reach all that a file declares.
    Files,
    /// In the file and in what it imports by name. An import reaches only what is exported, and a
    /// module may export one value as a whole.
    Exports {
        /// The end of the name of a file that only declares, so that all it holds is exported.
        declaration_suffix: Option<&'static str>,
    },
    /// In the nearest module of a tree, which does not see the names around it. Imports are paths
    /// that may start from each other, and conditions let a module hold one name several times.
    ModuleTree,
    /// In the file, in its package, and in what it imports by a full name.
    Packages { family: &'static str },
    /// In whichever file declares the name, by the namespaces in sight. Types of one name are told
    /// apart by the number of their parameters.
    Global { family: &'static str, imports: Imports },
}

/// What an import names, where names are global.
#[derive(Clone, Copy)]
pub enum Imports {
    /// A file or a namespace.
    Containers,
    /// A declaration, so that it is an import of the file which holds that.
    Declarations,
}

impl TopLevel {
    pub(in crate::link) fn family(self) -> Option<&'static str> {
        match self {
            Self::Packages { family } | Self::Global { family, .. } => Some(family),
            Self::Files | Self::Exports { .. } | Self::ModuleTree => None,
        }
    }
}

/// What a bare name inside a class can mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Only what the functions and modules around it declare.
    Lexical,
    /// Also a member of any class around it.
    Members,
    /// Also such a member, or what an import in the body of such a class brings in.
    MembersAndImports,
    /// With a capital it is a constant of any class around it. Otherwise it is a message to the
    /// nearest class or its instance, which any descendant may answer.
    Messages,
}

impl Scope {
    pub(in crate::link) fn is_message(self, name: &str) -> bool {
        self == Self::Messages && !name.starts_with(char::is_uppercase)
    }
}

/// Which namespaces there are: whether a type, a value and a function can share a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespaces {
    /// A name means one thing in its scope, however it is used.
    Single,
    /// They can, and never stand in for each other.
    Separate,
    /// They can, and a use prefers its own kind but takes another. So the name of a class also
    /// serves as a function that makes an instance.
    Overlapping(TypeNames),
}

/// What can stand where a type is named, among overlapping namespaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TypeNames {
    /// Types alone.
    Declared,
    /// Types alone, of which a class and a protocol may share a name.
    ProtocolsApart,
    /// Any value, since a constant may hold a class.
    Values,
}

impl Namespaces {
    pub(in crate::link) fn overlap(self) -> bool {
        matches!(self, Self::Overlapping(_))
    }
}
