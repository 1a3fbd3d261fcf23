//! The roles that declare something, and what modifies a declaration.
//!
//! [`definitions`] declares functions, types and modules, and hands their headers to [`parameters`],
//! [`bases`] and [`receivers`]. [`variables`] and [`imports`] declare the rest. [`modifiers`] and
//! [`sections`] give flags to the declarations beside or inside them.

mod bases;
mod declarators;
pub mod definitions;
mod documented;
mod expansions;
mod imports;
pub mod modifiers;
mod parameters;
mod receivers;
mod sections;
pub mod variables;

pub use documented::{Documented, DocumentedType};
pub use expansions::Expansion;
