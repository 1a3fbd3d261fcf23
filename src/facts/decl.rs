//! Declarations: everything that has structure, named or not.
//!
//! A lambda, an object literal, a function type and an `impl` block are declarations too, so that
//! the linker has one way to call something and one way to find a member.

use serde::{Deserialize, Serialize};

use super::{ExprId, NameId, NamesBuilder, SymbolKey};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct DeclId(u32);

impl DeclId {
    pub const FILE: Self = Self(0);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Decl {
    pub kind: DeclKind,
    pub flags: DeclFlags,
    pub name: NameId,
    /// Empty unless the declaration is [tracked](Self::is_tracked).
    pub key: KeyId,
    pub parent: DeclId,
    pub generics: Vec<DeclId>,
    /// Without the receiver.
    pub parameters: Vec<Parameter>,
    /// The written type: of a variable, of a function's result, or the one that an `impl` is for.
    pub annotation: ExprId,
    /// An initialiser, what a function returns, or what an alias stands for.
    pub value: ExprId,
    /// Base types, the trait of an `impl`, the bounds of a generic parameter, or what an
    /// [extension](DeclFlags::EXTENSION) is for.
    pub bases: Vec<ExprId>,
}

impl Decl {
    pub fn is_symbol(&self) -> bool {
        self.flags.contains(DeclFlags::SYMBOL)
    }

    /// Whether other files depend on it by name. The rest count as a part of what refers to them.
    pub fn is_tracked(&self) -> bool {
        self.key.text != NameId::EMPTY || self.kind == DeclKind::File
    }
}

/// A [`SymbolKey`] whose text is in the table of names. [`super::Facts::key`] reads it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct KeyId {
    pub text: NameId,
    pub(super) name_start: u32,
}

impl KeyId {
    pub fn intern(key: SymbolKey, names: &mut NamesBuilder) -> Self {
        Self { text: names.intern(key.as_str().to_owned()), name_start: key.name_start() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DeclKind {
    #[default]
    File,
    Module,
    Class,
    Struct,
    Interface,
    Enum,
    /// A distinct type that is made from another, as in Go's `type Handlers []Handler`.
    NewType,
    TypeAlias,
    /// An object literal, a type literal or an anonymous class.
    Record,
    /// Members that are declared apart from their type: an `impl` block or a Go receiver.
    Impl,
    Generic,
    Function,
    Variable,
    Macro,
    Test,
    /// An import or an export: another name for something that is declared elsewhere.
    Alias,
    /// This and the kinds below are described by their [`super::Detail`].
    Route,
    Router,
    Mount,
    Listener,
}

impl DeclKind {
    pub fn is_module(self) -> bool {
        matches!(self, Self::File | Self::Module)
    }

    /// Whether it has instances with members.
    pub fn is_class(self) -> bool {
        use DeclKind::*;
        matches!(self, Class | Struct | Interface | Enum | NewType | Record)
    }

    pub fn has_members(self) -> bool {
        self.is_class() || self == Self::Impl
    }

    pub fn names_a_type(self) -> bool {
        self.is_class() || matches!(self, Self::TypeAlias | Self::Generic)
    }
}

bitflags::bitflags! {
    /// A query sets a flag by its name in lower case: `(#set! static)`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct DeclFlags: u64 {
        /// It appears in the graph.
        const SYMBOL = 1;
        const HAS_BODY = 1 << 1;
        const EXPORTED = 1 << 2;
        /// For a method, that it does not change its instance.
        const CONSTANT = 1 << 3;
        /// Its first parameter as written is the instance, as with Rust's and Python's `self`.
        const RECEIVER = 1 << 4;
        const STATIC = 1 << 5;
        const PRIVATE = 1 << 6;
        const ASYNC = 1 << 7;
        const CONSTRUCTOR = 1 << 8;
        /// A function that is read like a field.
        const PROPERTY = 1 << 9;
        const SETTER = 1 << 10;
        /// Other files can import it, but its own file cannot name it.
        const EXPORT_ONLY = 1 << 11;
        const DEFAULT_EXPORT = 1 << 12;
        /// One of the signatures that precede an overloaded function's implementation.
        const OVERLOAD = 1 << 13;
        /// A case of an enum.
        const VARIANT = 1 << 14;
        const CLASS_METHOD = 1 << 15;
        /// It adds nothing to the qualified names of what it holds.
        const UNQUALIFIED = 1 << 16;
        /// A test runner passes its result to the parameters of the same name.
        const FIXTURE = 1 << 17;
        /// Its parameters are filled from fixtures.
        const INJECTED = 1 << 18;
        /// A decorator or a macro may have changed what it accepts or holds.
        const DECORATED = 1 << 19;
        /// It is written as a type, not as a value.
        const TYPE_LEVEL = 1 << 20;
        /// A scope that holds macro calls or dynamic exports, so it may have unseen members.
        const OPEN = 1 << 21;
        /// Its members count as those of what holds it: a Go field, a C enum, a PHP trait, or
        /// a part of a library.
        const EMBEDDED = 1 << 22;
        /// An `impl` for references to its type, which method calls do not pick.
        const BY_REFERENCE = 1 << 23;
        /// A field that only an assignment declares, so a base class may know it better.
        const ASSIGNED = 1 << 24;
        /// A prelude class that adds no members to those that derive from it.
        const MARKER = 1 << 25;
        /// An attribute or an annotation makes it a test.
        const TEST = 1 << 26;
        /// A test runner calls it around tests that do not name it.
        const AUTOUSE = 1 << 27;
        /// Its receiver is written as a pointer to its type, as in `self: Pin<&mut Self>`.
        const POINTER_RECEIVER = 1 << 28;
        /// It belongs to the whole function, or a macro to the whole file, wherever it stands.
        const HOISTED = 1 << 29;
        /// A later declaration of its module always replaces it.
        const SHADOWED = 1 << 30;
        /// It only announces a function that is defined elsewhere.
        const PROTOTYPE = 1 << 31;
        /// One of several declarations of one type, each of which adds members.
        const PARTIAL = 1 << 32;
        /// It acts as a member of the type that is its first base.
        const EXTENSION = 1 << 33;
        /// A type whose name also stands for its one instance.
        const SINGLETON = 1 << 34;
        /// A module that many files add to, named in full.
        const NAMESPACE = 1 << 35;
        /// A type whose parameters and annotation are those of a call of its instances.
        const DELEGATE = 1 << 36;
        /// An import that is not written as an export, even if other files can reach it.
        const PLAIN_IMPORT = 1 << 37;
        /// A type that is called a module: it lends its instance methods and keeps its own.
        const MIXIN = 1 << 38;
        /// A lambda that lists no parameters, and uses them by fixed names or as placeholders.
        const IMPLICIT_PARAMETERS = 1 << 39;
        /// Nobody has written it. It stands for its [`super::Detail::Source`], if it has one.
        const GENERATED = 1 << 40;
        /// It is the source of a generated member.
        const GENERATING = 1 << 41;
        /// Only the module around its own may use it.
        const FOR_PARENT = 1 << 42;
        /// It is declared abstract, so a class has no instances of its own.
        const ABSTRACT = 1 << 44;
        /// Code that requests run. What lists it or holds it only passes it to a framework.
        const ENDPOINT = 1 << 47;
        /// An operator, a conversion or a given value, which the compiler uses where no word names it.
        const IMPLICIT = 1 << 48;
        /// A member that a literal, a constructor's call or an implementation may leave out.
        const DISPENSABLE = 1 << 52;
        /// Only its type and those that derive from it may use it.
        const PROTECTED = 1 << 53;
        /// All of its project may use it, where an unmarked member is private.
        const INTERNAL = 1 << 54;
        /// A class whose generated constructor takes its fields.
        const FROM_FIELDS = 1 << 55;
        /// It says that it overrides.
        const OVERRIDING = 1 << 56;
        /// A function whose variable has a written type, which decides what it takes.
        const RETYPED = 1 << 57;
        /// A call means it only if no namesake fits, as with the method of one interface alone.
        const LAST_RESORT = 1 << 58;
        /// A field whose constructor runs whenever that of its class does.
        const CONSTRUCTED = 1 << 59;
        /// A generic parameter that stands only for types which cannot be null.
        const VALUE_TYPE = 1 << 60;
        /// A constructor that converts no argument unasked.
        const EXPLICIT = 1 << 61;
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Parameter {
    pub name: NameId,
    pub flags: ParameterFlags,
    /// For a rest parameter, the type of one argument.
    pub annotation: ExprId,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct ParameterFlags: u8 {
        const OPTIONAL = 1;
        const REST = 1 << 1;
        const KEYWORD_REST = 1 << 2;
        const KEYWORD_ONLY = 1 << 3;
        /// A constructor hands it on to that of its base, unwritten.
        const FOR_BASE = 1 << 4;
        /// It takes only a value that no variable holds.
        const TEMPORARY = 1 << 5;
    }
}
