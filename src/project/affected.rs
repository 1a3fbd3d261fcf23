//! The question of which tests to run.
