//! Resolves the sites of one file into edges. One linker serves every language.
//!
//! [`link_file`] is a pure function of what it reads through [`Sources`], and it returns a [`Key`]
//! for each look-up that it made, failed ones too. [`interface`] says what a file answers for each
//! key. When an answer changes, the readers of that key are linked again, and no others.
//!
//! Nothing that one file's link works out is shared with another's, except where its imports lead.
//! So the order of files, and the entry point into a cycle, cannot change a result.
//!
//! [`checks`] links a file once more for a report, and says what is wrong with each site.
//!
//! A language supplies [`policy::Semantics`]: its module rules, a policy for each question on which
//! languages differ, and a prelude of standard types that is written in the language itself.

pub mod api;
pub mod checks;
mod edges;
mod frameworks;
mod limit;
mod linker;
mod members;
mod names;
mod overloads;
pub mod policy;
mod reads;
mod records;
mod runtime;
pub mod trace;
mod types;

pub use edges::{link_file, trace_line};
pub use frameworks::{
    ClassRoute, Customs, Entry, Frameworks, Given, Implied, Meant, NamesInStrings, Proxies,
    RouteByPath, Routing, Server, Sign, Stubs,
};
pub use limit::Limit;
pub use linker::Linker;
pub use names::includes::Inclusion;
pub use reads::interface::{contributions, interface};
pub use reads::key::Key;
pub use reads::reader::{Decls, Reader, Sources};
pub use reads::source_file::{DeclRef, Resolution, SourceFile};
pub use records::{
    Confidence, EdgeKind, End, Link, Links, Mark, MarkKind, MethodSet, Outcome, Sent, Served,
};
pub use types::{Lookup, Ty};
