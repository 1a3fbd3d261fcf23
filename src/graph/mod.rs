//! A snapshot as symbols and edges.

pub mod dispatch;
pub mod edges;
pub mod implicit;
pub mod lazy;
pub mod whole;
