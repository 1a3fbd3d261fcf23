//! A snapshot as symbols and edges.

mod capture;
mod dispatch;
mod file;
mod implicit;
mod label;
mod lazy;
mod symbol;
mod whole;

pub(crate) use capture::Capture;
pub(crate) use dispatch::{Step, Walk, walk};
pub(crate) use file::File;
pub(crate) use label::{Label, Overlay, abbreviate};
pub(crate) use lazy::Graph;
pub(crate) use lazy::edges::{Edge, may_be_guessed};
pub(crate) use symbol::SymbolRef;
pub(crate) use whole::{
    Cell, EDGE_KINDS, EdgeKinds, LastWholeGraph, Property, Site, WholeGraph, label_of, type_of,
};
