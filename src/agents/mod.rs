//! Wires the server into coding agents.
