//! `revgraph watch`.
