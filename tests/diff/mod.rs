//! `diff`. What it pairs and finds broken is in `fixtures/cases/diff`.

mod api;
mod formats;
mod gates;
mod sections;
mod settings;
