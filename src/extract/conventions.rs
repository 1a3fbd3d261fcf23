//! The rules of a language that no pattern can express, each the answer to one question.
//!
//! What holds for one kind of node only is an option in that node's pattern instead.

use super::{Documented, DocumentedType, Expansion, RouteNaming, SpelledHandler, Spotted};
use crate::facts::{Case, Items, Mentions};
use crate::syntax::{Reading, Repair, SourceTree, Translation};

#[derive(Clone, Copy)]
pub struct Conventions {
    pub reading: Reading,
    pub repair: Option<Repair>,
    /// Writes as code what a `translated` pattern finds embedded, such as markup in a string.
    pub translate_embedded: Option<fn(&str) -> Translation>,

    pub locals: Locals,
    pub bare_names: BareNames,
    pub added_members: AddedMembers,
    pub receiver: Receiver,
    pub overridable: Overridable,
    pub namesakes: Namesakes,
    pub arguments: Arguments,
    pub results: Results,
    pub case: Case,
    pub untyped: Untyped,
    pub comments: Comments,
    /// The word beside a type that keeps its value from being changed.
    pub read_only: Option<&'static str>,
    pub mentions: Mentions,
    /// Its patterns tell how the paths of files are built and opened.
    pub spells_paths: bool,

    /// The name in a pattern that binds nothing.
    pub wildcard: Option<&'static str>,
    /// The steps from a collection to its items, as in a `via` property.
    pub item: &'static str,
    /// Which declarations are public by their name alone.
    pub is_public_name: fn(&str) -> bool,
    /// Which variables are constants by their name alone.
    pub is_constant_name: fn(&str) -> bool,
    /// The alternatives that a comment gives for a type.
    pub documented_types: Option<ReadTypes>,
    /// From the strings that name the handler of a route to its dotted path.
    pub handler_path: fn(&SpelledHandler) -> Option<String>,
    /// Without it, the name of a route is its `@alias`.
    pub route_name: Option<RouteNaming>,
    /// The functions that find a member of the class around them by a computed name.
    pub reflection: &'static [&'static str],
    /// The functions and types whose use loads code that nothing imports.
    pub loaders: &'static [&'static str],
    /// The global functions with which test runners have tests declared.
    pub test_functions: &'static [&'static str],
    /// Whether an import of that specifier may tell which runner a file is written for.
    pub may_be_runner: fn(&str) -> bool,
    /// Finds the clues that are read before the grammar is, as macros and build constraints are.
    pub scan_clues: fn(source: &str) -> Vec<Spotted<'_>>,
    /// Finds the functions that the uses of the file's own macros define.
    pub expand_macros: fn(source: &str) -> Vec<Expansion>,
    pub read_items: Option<ReadItems>,
}

type ReadTypes = fn(comment: &str, Documented, source: &str) -> Vec<DocumentedType>;

/// Also gives the names of the macros that the file may apply.
type ReadItems = fn(&SourceTree) -> (Items, Vec<String>);

impl Conventions {
    pub const DEFAULT: Self = Self {
        reading: Reading::Plain,
        repair: None,
        translate_embedded: None,
        locals: Locals::Sequential,
        bare_names: BareNames::Nearest,
        added_members: AddedMembers::Detached,
        receiver: Receiver::Marked,
        overridable: Overridable::Methods,
        namesakes: Namesakes::ByOrder,
        arguments: Arguments::Counted,
        results: Results::Written,
        case: Case::Sensitive,
        untyped: Untyped::Unknown,
        comments: Comments::Binding,
        read_only: None,
        mentions: Mentions::Guesses,
        spells_paths: false,
        wildcard: Some("_"),
        item: "__item()",
        is_public_name: |_| false,
        is_constant_name: |_| false,
        documented_types: None,
        handler_path: |_| None,
        route_name: None,
        reflection: &[],
        loaders: &[],
        expand_macros: |_| Vec::new(),
        read_items: None,
        test_functions: &[],
        may_be_runner: |_| false,
        scan_clues: |_| Vec::new(),
    };
}

/// How far a variable's scope reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Locals {
    /// From its declaration on. Declaring the name again makes another variable.
    Sequential,
    /// Over all of its block, also above its declaration. Declaring it again assigns it.
    Hoisted,
    /// The same, and every name is a variable that running code binds. So a variable can hold a
    /// type, a class's body is a scope, and a later function replaces an earlier one.
    Dynamic,
}

impl Locals {
    pub(super) fn are_hoisted(self) -> bool {
        self != Self::Sequential
    }
}

/// What a name without an object means, where a variable and a function both have it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BareNames {
    /// Whichever is nearest.
    Nearest,
    /// The nearest, but a call passes over a variable that holds no function.
    NearestCallable,
    /// The function if it is called, and else the variable.
    ByUse,
    /// The same, and naming a method calls it on `this`. So a name in a class method and one in an
    /// instance method mean different members.
    Messages,
}

impl BareNames {
    pub(super) fn can_call_variables(self) -> bool {
        matches!(self, Self::Nearest | Self::NearestCallable)
    }
}

/// How a type gets members outside its body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AddedMembers {
    /// It gets none, or only ones that need a receiver to reach the others.
    Detached,
    /// From extensions, of which those in a class count only where that class is a receiver.
    ByReceivers,
    /// From extensions, parts and definitions that are written as if they stood in its body.
    InScope,
    /// By assignment to a table. A store into a member of `this` in such a method declares one too.
    Assigned,
}

/// Which parameter of a method is its instance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    /// The one that a pattern marks as `receiver`, if any.
    Marked,
    /// The first, whatever it is called.
    First,
}

/// Which members can override those of a base.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overridable {
    Methods,
    MethodsAndFields,
}

/// How declarations of one name in one scope are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namesakes {
    ByOrder,
    /// By their order, but the signatures before a function are a part of that one symbol.
    OneImplementation,
    /// Functions by the types of their parameters.
    ByParameters,
    /// The same, and types by the number of their type parameters.
    ByParametersAndArity,
}

impl Namesakes {
    pub(super) fn are_overloads(self) -> bool {
        matches!(self, Self::ByParameters | Self::ByParametersAndArity)
    }
}

/// What the linker needs of a call's arguments to find its callee and to check it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arguments {
    /// Their number and their keywords.
    Counted,
    /// The same, but the results of a call that is the only argument fill as many parameters.
    CountedOrSpread,
    /// Their types too.
    Typed,
}

/// What a named function returns if no type is written for that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Results {
    /// Nothing that is known.
    Written,
    /// The same, and in its body the local of this name holds the result.
    InLocal(&'static str),
    /// What its body returns.
    Inferred,
    /// The same, inside this prelude type if it is `async`.
    InferredOrPromised(&'static str),
}

impl Results {
    pub(super) fn are_inferred(self) -> bool {
        matches!(self, Self::Inferred | Self::InferredOrPromised(_))
    }
}

/// What is assumed of a variable that nothing gives a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Untyped {
    Unknown,
    /// It may be what its own file passes to it, or an instance of the class that it is named
    /// after, as `line_item` is after `LineItem`.
    Presumed,
}

/// How far a type in a comment is trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comments {
    /// Like a written one.
    Binding,
    /// It counts if it is of the repository, and rules nothing else out.
    Hints,
}
