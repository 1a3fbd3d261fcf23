//! Calls of a deleted function that the linker gives the benefit of the doubt, because a base type,
//! a derive or a macro might provide the name. The change itself shows that none does.

use super::ChangeKind;
use super::changes::Comparison;
use super::texts::words;
use crate::base::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::lazy::SymbolRef;
use crate::lang::testing::{ECOSYSTEMS, implements_trait};

const OVERRIDE: &str = "@Override";

impl<'g> Comparison<'g> {
    /// Whether a removed function only ever had its name from its own declaration, and the change
    /// adds nothing around it that could declare the name in its place.
    pub(super) fn leaves_no_heir(&self, removed: SymbolRef<'g>) -> Result<bool> {
        let (name, language) = (removed.name(), removed.file.language);
        let is_well_linked = ECOSYSTEMS.iter().any(|rules| {
            rules.languages.contains(&language.name) && !rules.by_name.contains(&language.name)
        });
        let before = self.texts.of(removed.file)?;
        // Without a compiler nothing marks an override, so only a private name is surely its own.
        let is_own = match language.semantics.catch_all_member {
            _ if removed.has(DeclFlags::PRIVATE)
                && removed.parent().kind() == SymbolKind::Class =>
            {
                true
            }
            Some(_) => name.starts_with('_') && !name.ends_with('_'),
            None if language.semantics.has_implicit_interfaces => {
                removed.kind() == SymbolKind::Method && !name.starts_with(char::is_uppercase)
            }
            None if language.semantics.has_traits => name.contains('_'),
            // A file that marks its overrides would have marked this one.
            None => {
                language.semantics.has_overloads
                    && (name.contains(char::is_uppercase) || before.source.contains(OVERRIDE))
            }
        };
        // An annotation, unlike a decorator, cannot have made it something else.
        let is_plain = removed.kind().is_callable()
            && (language.semantics.has_overloads || !removed.has(DeclFlags::DECORATED))
            && !removed.has(DeclFlags::CONSTRUCTOR)
            && !implements_trait(removed.outline());
        let Some(home) =
            self.new.file(removed.path())?.filter(|_| is_well_linked && is_own && is_plain)
        else {
            return Ok(false);
        };
        let after = self.texts.of(home)?;
        let mentions = |text: &str| words(text).filter(|&word| word == name).count();
        // Code that declares it in another way has to write its name, but a base or a derive need not.
        let is_rewritten = mentions(&after.source) >= mentions(&before.source);
        let may_declare = |new: SymbolRef, kinds: &[ChangeKind]| match new.kind() {
            SymbolKind::File => is_rewritten,
            kind if kind.is_type() => is_rewritten || kinds != [ChangeKind::Body],
            kind => !kind.is_callable() && is_rewritten,
        };
        let mut header =
            removed.outline().lines().take_while(|&line| line <= removed.outline().line);
        let is_override = header.any(|line| before.line(line).contains(OVERRIDE));
        let may_replace = self.changes.iter().any(|change| {
            change.new.is_some_and(|new| {
                new.name() == name || (new.path() == home.path && may_declare(new, &change.kinds))
            })
        });
        let has_namesake = home.symbols().any(|other| other.name() == name);
        Ok(!may_replace
            && !has_namesake
            && !is_override
            && home.outline.syntax_error.is_none()
            && self.old.overridden(removed)?.is_empty())
    }
}
