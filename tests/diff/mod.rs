//! `diff`. What it pairs and finds broken is in `fixtures/cases/diff` and `fixtures/cases/breaks`.

mod api;
mod formats;
mod gates;
mod rules;
mod sections;
mod settings;
mod verdicts;
