//! The questions about one symbol or one revision.

pub mod find;
pub mod inventory;
pub mod path;
pub mod reach;
pub mod show;
pub mod surroundings;
