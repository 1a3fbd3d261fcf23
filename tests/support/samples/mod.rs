//! Small projects that the tests of several commands ask about.

pub mod cart;
pub mod orders;
pub mod shapes;
pub mod web_shop;
