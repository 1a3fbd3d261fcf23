//! The names that a change takes from where they were.

use rustc_hash::{FxHashMap, FxHashSet};

use super::doubts::stem;
use crate::base::error::Result;
use crate::graph::SymbolRef;
use crate::link::Sources;
use crate::link::checks::{Place, inner_names};
use crate::query::answers::ChangeKind;
use crate::query::diff::changes::Differences;

/// By name. A file goes by its stem.
pub struct Withdrawals<'g>(FxHashMap<String, Vec<Withdrawn<'g>>>);

#[derive(Clone, Copy)]
pub struct Withdrawn<'g> {
    /// Of the old graph.
    pub symbol: SymbolRef<'g>,
    /// It is no symbol itself, but stood in that one.
    pub is_inner: bool,
}

impl<'g> Withdrawals<'g> {
    pub fn new(
        differences: &Differences<'g>,
        old: &dyn Sources,
        new: &dyn Sources,
    ) -> Result<Self> {
        let mut all = FxHashMap::<String, Vec<_>>::default();
        for change in &differences.changes {
            let leaves = |kind: &ChangeKind| {
                matches!(kind, ChangeKind::Removed | ChangeKind::Renamed | ChangeKind::Moved)
            };
            if let Some(symbol) = change.old.filter(|_| change.kinds.iter().any(leaves)) {
                let name = if symbol.is_file() { stem(symbol.path()) } else { symbol.name() };
                all.entry(name.to_owned()).or_default().push(Withdrawn { symbol, is_inner: false });
            }
        }
        let mut present = FxHashMap::<&str, FxHashSet<Place>>::default();
        for &(before, after) in &differences.pairing.files {
            let is_edited =
                |file: &&crate::graph::File| after.is_none_or(|it| it.blob != file.blob);
            let Some(before) = before.filter(is_edited) else { continue };
            let mut seen = FxHashSet::default();
            for place in old.file(&before.path).into_iter().flat_map(inner_names) {
                let Some(symbol) = before.symbol(place.key).filter(|_| seen.insert(place)) else {
                    continue;
                };
                let Some(heir) = differences.successor(symbol)? else { continue };
                let names = present.entry(heir.path()).or_insert_with(|| {
                    new.file(heir.path()).into_iter().flat_map(inner_names).collect()
                });
                let same = Place { path: heir.path(), key: heir.key().as_str(), ..place };
                if !names.contains(&same) {
                    let withdrawn = Withdrawn { symbol, is_inner: true };
                    all.entry(place.inner.to_owned()).or_default().push(withdrawn);
                }
            }
        }
        Ok(Self(all))
    }

    pub fn named(&self, name: &str) -> &[Withdrawn<'g>] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, Withdrawn<'g>)> {
        self.0.iter().flat_map(|(name, all)| all.iter().map(move |&one| (name.as_str(), one)))
    }

    /// `symbol` is the one that the place has the key of.
    pub fn at(&self, place: Place, symbol: SymbolRef<'g>) -> Option<Withdrawn<'g>> {
        let name = match place.inner {
            "" if symbol.is_file() => stem(symbol.path()),
            "" => symbol.name(),
            inner => inner,
        };
        let is_it = |it: &&Withdrawn| it.symbol == symbol && it.is_inner != place.inner.is_empty();
        self.named(name).iter().find(is_it).copied()
    }
}

impl<'g> Withdrawn<'g> {
    /// What it stood in. For a member that is declared apart from its type, that is the file.
    pub fn holder(self) -> SymbolRef<'g> {
        if self.is_inner { self.symbol } else { self.symbol.parent() }
    }

    /// Unless it stood at the top of a file.
    pub fn holder_name(self) -> Option<&'g str> {
        match self.holder() {
            holder if !holder.is_file() => Some(holder.name()),
            _ if self.is_inner || self.symbol.is_file() => None,
            _ => self.symbol.key().owner_name(),
        }
    }

    /// What became of it, in words.
    pub fn fate(self, differences: &Differences<'g>) -> Result<String> {
        let old = self.symbol;
        Ok(match differences.successor(old)? {
            Some(new) if self.is_inner && new.is_file() => {
                format!("no longer imported by {}", new.path())
            }
            Some(new) if self.is_inner => format!("removed from {}", new.qualified_name()),
            None if old.is_file() => format!("{} was deleted", old.path()),
            None => format!("removed from {}", self.holder_name().unwrap_or(old.path())),
            Some(new) if !old.is_file() && old.name() != new.name() => {
                format!("renamed to {}", new.qualified_name())
            }
            Some(new) if old.path() != new.path() => format!("moved to {}", new.path()),
            Some(new) => format!("is now {}", new.qualified_name()),
        })
    }
}
