//! The review commands, end to end.
