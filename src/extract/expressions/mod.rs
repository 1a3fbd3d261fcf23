//! The roles that use what is declared. Each adds its sites and returns what it is worth.

mod blocks;
mod calls;
mod conditions;
mod embedded;
mod literals;
mod names;
mod operators;
pub mod qualified;
mod strings;
mod values;

pub use names::pascal_case;
