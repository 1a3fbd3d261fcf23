//! Every integration test, in one binary so that linking stays quick.

mod affected;
mod cases;
mod commands;
mod hostile;
mod incremental;
mod live;
mod manual;
mod open;
mod reliability;
mod review;
mod support;
mod understand;
