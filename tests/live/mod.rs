//! The live commands, end to end.
