//! `affected`. What selects what is mostly in `fixtures/cases/affected`.

mod audit;
mod builds;
mod command;
mod inventory;
mod languages;
mod left_out;
mod monotony;
mod projects;
mod reasons;
mod runners;
mod runs;
mod suites;
