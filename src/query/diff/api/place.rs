//! Where a public name stands, and what it is called there.

use super::names::Export;
use super::overloads;
use crate::facts::DEFAULT_EXPORT;
use crate::lang::api::Api;
use crate::link::DeclRef;

/// The old and the new.
pub type Both<T> = [Vec<T>; 2];

/// A module or a type, by the way that users take to it.
#[derive(Clone, Default)]
pub struct Place<'a> {
    /// In full.
    pub path: String,
    /// From the outermost type on. Empty for a module.
    pub name: String,
    /// The files that lead there.
    pub files: Vec<&'a str>,
    /// It and the types around it, the innermost last.
    pub owners: Vec<Both<DeclRef<'a>>>,
}

impl Place<'_> {
    pub fn path_of(&self, name: &str, api: &Api) -> String {
        joined(&self.path, api.separators[usize::from(!self.name.is_empty())], name)
    }

    /// A default export goes by the name that it is declared with.
    pub fn name_of(&self, export: &Export) -> String {
        let decl = overloads::implementation(export.decl);
        let is_declared = export.name == decl.name() || export.name == DEFAULT_EXPORT;
        match self.name.is_empty() && is_declared && decl.is_in_graph() {
            true => decl.key().qualified_name().to_owned(),
            false => joined(&self.name, ".", &export.name),
        }
    }
}

pub fn joined(outer: &str, separator: &str, inner: &str) -> String {
    [outer, if outer.is_empty() || inner.is_empty() { "" } else { separator }, inner].concat()
}
