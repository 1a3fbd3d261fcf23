//! Local variables, which are resolved here and never reach the linker.
//!
//! The walk notes bindings and uses in [`scopes`]. Once it is over, [`resolution`] turns each use
//! into what it is bound to, and [`assignments`] adds the values and fields that stores give.
//! [`presumptions`] has what is assumed of the rest.

pub mod assignments;
mod presumptions;
mod resolution;
pub mod scopes;
