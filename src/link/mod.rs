//! Resolves the sites of one file into edges. One linker serves every language.
//!
//! [`link_file`] is a pure function of what it reads through [`Sources`], and it returns a [`Key`]
//! for each look-up that it made, failed ones too. [`interface`] says what a file answers for each
//! key. When an answer changes, the readers of that key are linked again, and no others.
//!
//! Nothing that one file's link works out is shared with another's, except where its imports lead.
//! So the order of files, and the entry point into a cycle, cannot change a result.
//!
//! A language supplies [`Semantics`]: its module rules, a few switches, and a prelude of standard
//! types that is written in the language itself.

mod calls;
mod class_members;
mod edges;
mod events;
mod extension_functions;
mod extensions;
mod generics;
mod hops;
mod imports;
mod includes;
mod inheritance;
mod interface;
mod key;
mod linker;
mod links;
mod members;
mod names;
mod namespaces;
mod open_types;
mod overloads;
mod projections;
mod ranking;
mod reader;
mod semantics;
mod signatures;
mod source_file;
mod stars;
mod targets;
mod traits;
mod ty;
mod values;
mod wiring;

pub use edges::link_file;
pub use includes::Inclusion;
pub use interface::{contributions, interface};
pub use key::Key;
pub use linker::Linker;
pub use links::{Confidence, EdgeKind, End, Link, Links, MethodSet, Outcome, RouteNames};
pub use reader::Decls;
pub use reader::{Reader, Sources};
pub use semantics::{Linearization, ModuleRules, Primitive, Semantics};
pub use source_file::{DeclRef, Resolution, SourceFile};
pub use ty::{Lookup, Ty};
