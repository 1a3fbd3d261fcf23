//! Uses of a deleted function that the linker gives the benefit of the doubt, because a base type,
//! a derive or a macro might provide the name. The change itself shows that none does.

use crate::base::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{SymbolRef, dispatch};
use crate::lang::behaviour::Decorators;
use crate::query::answers::ChangeKind;
use crate::query::diff::changes::Differences;
use crate::query::diff::texts::words;

impl<'g> Differences<'g> {
    /// Whether a removed function only ever had its name from its own declaration, and the change
    /// adds nothing around it that could declare the name in its place.
    pub(super) fn leaves_no_heir(&self, removed: SymbolRef<'g>) -> Result<bool> {
        let Some(rules) = &removed.file.language.behaviour.own_functions else { return Ok(false) };
        let (name, before) = (removed.name(), self.texts.of(removed.file)?);
        let is_private =
            removed.has(DeclFlags::PRIVATE) && removed.parent().kind() == SymbolKind::Class;
        let is_own = is_private || (rules.is_own_name)(name, removed.kind(), &before.source);
        let may_be_another = removed.has(DeclFlags::OVERRIDING)
            || (matches!(rules.decorators, Decorators::Replace)
                && removed.has(DeclFlags::DECORATED));
        let is_plain = removed.kind().is_callable()
            && !may_be_another
            && !removed.has(DeclFlags::CONSTRUCTOR)
            && !removed.key().implements_trait();
        let Some(home) = self.new.file(removed.path())?.filter(|_| is_own && is_plain) else {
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
        let may_replace = self.changes.iter().any(|change| {
            change.new.is_some_and(|new| {
                new.name() == name || (new.path() == home.path && may_declare(new, &change.kinds))
            })
        });
        let has_namesake = home.symbols().any(|other| other.name() == name);
        Ok(!may_replace
            && !has_namesake
            && home.outline.syntax_error.is_none()
            && dispatch::overridden(self.old, removed)?.is_empty())
    }
}
