//! Answers questions from snapshots, as plain values. It knows nothing of terminals or protocols.
//!
//! A [`Graph`] is one snapshot, whose files are read as a question reaches them. [`edges`] gives a
//! symbol's neighbours, and [`walk`] follows them the way that calls are dispatched.

pub mod affected;
mod answer;
pub mod cypher;
pub mod diff;
mod edges;
mod explore;
mod export;
mod find;
mod flows;
mod graph;
mod implicit;
mod inventory;
mod map;
pub mod matrix;
mod reach;
mod route;
mod search;
mod settings_change;
mod show;
mod surroundings;
pub mod upkeep;
mod walk;

pub use answer::{Answer, Symbol, abbreviate};
pub use explore::explore;
pub use export::{export, export_csv};
pub use flows::{flow, flows};
pub(crate) use graph::Graph;
pub use inventory::{files, index, status};
pub use map::map;
pub use reach::{Direction, reach};
pub use route::route;
pub use search::search;
pub use show::show;
pub(crate) use surroundings::surroundings;

pub mod answers {
    pub use super::affected::answers::*;
    pub use super::cypher::{CypherOptions, Table};
    pub use super::diff::answers::*;
    pub use super::explore::answers::*;
    pub use super::export::ExportFormat;
    pub use super::flows::answers::*;
    pub use super::inventory::{
        FileSummary, Files, Indexed, LanguageSummary, LeftOut, Problem, Status,
    };
    pub use super::map::answers::*;
    pub use super::reach::{Reach, Reached};
    pub use super::route::{Route, RouteStep};
    pub use super::search::{Match, MatchedLine, Matches};
    pub use super::show::{Definition, Definitions};
    pub use super::upkeep::{Collected, Transferred, Verified};
}
