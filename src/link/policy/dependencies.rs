//! The types of dependencies, which preludes of their own declare.

use std::sync::LazyLock;

use crate::facts::is_of_package;
use crate::link::SourceFile;

/// A prelude that is reached through imports, and is parsed when the first of them is followed.
pub struct Dependency {
    /// The modules, with space between them, in and below which its top-level names are found.
    pub modules: &'static str,
    pub prelude: LazyLock<SourceFile>,
}

impl Dependency {
    /// What follows a capital is a member of a class, and no module.
    pub(in crate::link) fn has_module(&self, path: &str) -> bool {
        self.modules.split(' ').any(|module| {
            is_of_package(path, module) && !path[module.len()..].contains(char::is_uppercase)
        })
    }
}
