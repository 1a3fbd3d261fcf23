//! Takes back the changes that are only a grammar losing its way after a syntax error.

use rustc_hash::FxHashSet;

use super::ChangeKind;
use super::changes::{Differences, SymbolChange};
use crate::base::error::Result;
use crate::graph::{File, SymbolRef};

impl<'g> Differences<'g> {
    /// Tests are selected before this, since for them a doubtful change must count.
    pub(super) fn discount_misparsed(&mut self) -> Result<()> {
        let mut apparent = FxHashSet::default();
        for change in &self.changes {
            if self.is_apparent(change)? {
                apparent.extend(change.old.into_iter().chain(change.new));
            }
        }
        let places: FxHashSet<_> =
            apparent.iter().map(|symbol| (symbol.path(), symbol.key().as_str())).collect();
        self.changes.retain(|change| !apparent.contains(&change.symbol()));
        self.retargets.retain(|site| !places.contains(&site.target));
        self.pairing.removed.retain(|symbol| !apparent.contains(symbol));
        Ok(())
    }

    fn is_apparent(&self, change: &SymbolChange<'g>) -> Result<bool> {
        let symbol = change.symbol();
        let other_side = match change.new {
            Some(new) => self.pairing.predecessor(new.file.root()),
            None => self.pairing.successor(symbol.file.root()),
        };
        let Some(other) = other_side.map(|root| root.file).filter(|other| {
            !symbol.is_file()
                && symbol.file.outline.syntax_error.or(other.outline.syntax_error).is_some()
        }) else {
            return Ok(false);
        };
        match change.old.zip(change.new) {
            Some((old, new)) => Ok(old.path() == new.path()
                && (change.kinds == [ChangeKind::Moved]
                    || self.texts.of_symbol(old)? == self.texts.of_symbol(new)?)),
            None => self.is_written_in(symbol, other),
        }
    }

    /// Whether another version of its file has the line that declares it, and no less often.
    pub(super) fn is_written_in(&self, symbol: SymbolRef, other: &File) -> Result<bool> {
        let (own, other) = (self.texts.of(symbol.file)?, self.texts.of(other)?);
        let declaration = own.line(symbol.outline().line);
        let count = |source: &str| source.lines().filter(|line| line.trim() == declaration).count();
        Ok(count(&other.source) >= count(&own.source))
    }
}
