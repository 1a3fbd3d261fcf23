//! Calls of a deleted function that the linker gives the benefit of the doubt, because a base type,
//! a derive or a macro might provide the name. The change itself shows that none does.

use super::changes::Comparison;
use crate::error::Result;
use crate::facts::DeclFlags;
use crate::lang::testing::{ECOSYSTEMS, implements_trait};
use crate::query::graph::SymbolRef;

impl<'g> Comparison<'g> {
    /// Whether a removed function only ever had its name from its own declaration, and the change
    /// adds nothing around it that could declare the name in its place.
    pub(super) fn leaves_no_heir(&self, removed: SymbolRef<'g>) -> Result<bool> {
        let (name, language) = (removed.name(), removed.file.language);
        let is_well_linked = ECOSYSTEMS.iter().any(|rules| {
            rules.languages.contains(&language.name) && !rules.by_name.contains(&language.name)
        });
        // Without a compiler nothing marks an override, so only a private name is surely its own.
        let is_own = match language.semantics.catch_all_member {
            Some(_) => name.starts_with('_') && !name.ends_with('_'),
            None if language.semantics.has_traits => name.contains('_'),
            None => language.semantics.has_overloads && name.contains(char::is_uppercase),
        };
        let is_plain = removed.kind().is_callable()
            && !removed.has(DeclFlags::DECORATED | DeclFlags::CONSTRUCTOR)
            && !implements_trait(removed.outline());
        let Some(home) =
            self.new.file(removed.path())?.filter(|_| is_well_linked && is_own && is_plain)
        else {
            return Ok(false);
        };
        let may_replace = self.changes.iter().filter_map(|change| change.new).any(|new| {
            new.name() == name || (new.path() == home.path && !new.kind().is_callable())
        });
        let has_namesake = home.symbols().any(|other| other.name() == name);
        Ok(!may_replace
            && !has_namesake
            && !self.texts.of_symbol(removed)?.contains("@Override")
            && home.outline.syntax_error.is_none()
            && self.old.overridden(removed)?.is_empty())
    }
}
