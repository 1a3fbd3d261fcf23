//! The text of `affected`.
