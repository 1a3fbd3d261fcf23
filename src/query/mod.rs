//! Answers questions from snapshots, as plain values. It knows nothing of terminals or protocols.
//!
//! Each question takes a graph, or two that it compares, and returns an [`Answer`].

pub mod affected;
mod answer;
pub mod cypher;
pub mod diff;
mod explain;
mod explore;
mod export;
mod flows;
mod lookup;
mod map;
mod rules;
mod search;
mod settings_change;
pub mod store;

pub(crate) use crate::graph::abbreviate;
pub use answer::{Answer, Symbol};
pub use explain::explain;
pub use explore::explore;
pub use export::{export, export_csv};
pub use flows::{flow, flows};
pub use lookup::inventory::{files, index, status};
pub use lookup::path::path;
pub use lookup::reach::{Direction, reach};
pub use lookup::show::show;
pub(crate) use lookup::surroundings::{Surroundings, surroundings};
pub use map::map;
pub use rules::check;
pub use search::search;

pub mod answers {
    pub use super::affected::answers::*;
    pub use super::cypher::{CypherOptions, Table};
    pub use super::diff::answers::*;
    pub use super::explain::answers::*;
    pub use super::explore::answers::*;
    pub use super::export::ExportFormat;
    pub use super::flows::answers::*;
    pub use super::lookup::inventory::{
        FileSummary, Files, Indexed, LanguageSummary, LeftOut, Problem, Status,
    };
    pub use super::lookup::path::{Route, RouteStep};
    pub use super::lookup::reach::{Reach, Reached};
    pub use super::lookup::show::{Definition, Definitions};
    pub use super::map::answers::*;
    pub use super::rules::Check;
    pub use super::search::{Match, MatchedLine, Matches};
    pub use super::store::{Collected, Transferred, Verified};
}
