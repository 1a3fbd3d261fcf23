//! `affected`. What selects what is mostly in `fixtures/cases/affected`.

mod audit;
mod builds;
mod command;
mod inventory;
mod languages;
mod left_out;
mod monotony;
mod reasons;
mod projects;
mod runners;
mod runs;
mod suites;
