//! Locals.

pub mod assignments;
pub mod scopes;
