//! Keeps the working tree's snapshot warm.
