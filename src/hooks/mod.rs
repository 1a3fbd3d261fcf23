//! Installs git hooks that keep the store warm.
