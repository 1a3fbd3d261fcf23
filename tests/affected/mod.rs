//! The affected commands, end to end.
