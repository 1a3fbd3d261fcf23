//! Every integration test, in one binary so that linking stays quick.

mod affected;
mod cases;
mod live;
mod review;
mod support;
