//! A graph is a function of its tree alone, and an update costs what changed.

mod generator;
mod histories;
mod vendoring;
mod work;
