//! A snapshot as symbols and edges, in two forms. It knows nothing of questions or answers.
//!
//! The lazy [`Graph`] of a [`Capture`] reads a [`File`] when a question first reaches it. The
//! [`WholeGraph`] is made from it for the questions that look at most of the code, and a project
//! keeps the last one. In both a symbol is a [`SymbolRef`], and both give its [`Edges`]. On those
//! [`dispatch`] says what runs, and [`walk`] follows that outwards.

mod capture;
mod channels;
mod cycles;
pub(crate) mod dispatch;
mod edge;
mod file;
mod hash_index;
mod implicit;
mod label;
mod lazy;
mod link_index;
mod symbol;
mod walk;
mod whole;

pub(crate) use capture::Capture;
pub(crate) use channels::{Joined, Request, RoutePath};
pub(crate) use cycles::{Components, shortest_way};
pub(crate) use edge::{Edge, Edges, Step};
pub(crate) use file::File;
pub(crate) use hash_index::HashIndex;
pub(crate) use label::{Label, Overlay, abbreviate};
pub(crate) use lazy::Graph;
pub(crate) use link_index::LinkIndex;
pub(crate) use symbol::SymbolRef;
pub(crate) use walk::{Walk, walk, walk_while};
pub(crate) use whole::{
    Cell, EDGE_KINDS, EdgeKinds, LastWholeGraph, Property, Site, WholeGraph, label_of, type_of,
};
