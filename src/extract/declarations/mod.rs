//! The roles that declare something, and what modifies a declaration.

pub mod bases;
pub mod definitions;
pub mod documented;
pub mod imports;
pub mod modifiers;
pub mod parameters;
pub mod receivers;
pub mod sections;
pub mod variables;

pub use documented::{Documented, DocumentedType};
