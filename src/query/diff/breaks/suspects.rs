//! The files in which a change may have broken something.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Judge;
use crate::base::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Edges, File, SymbolRef};
use crate::link::{self, EdgeKind, Key};
use crate::query::answers::ChangeKind;

/// A type is followed through this many others that are made of it.
const MAX_STEPS: usize = 4;

impl<'g> Judge<'_, 'g> {
    /// Of the new graph, sorted.
    pub(super) fn suspects(&self) -> Result<Vec<&'g File>> {
        let (differences, mut paths) = (self.differences, BTreeSet::<String>::new());
        let is_reshaped =
            differences.changes.iter().any(|it| it.old.is_some() && it.kinds != [ChangeKind::Body]);
        let mut keys = Vec::new();
        for &(old, new) in &differences.pairing.files {
            // New code is wrong because of a change only where something old has changed.
            paths.extend(new.filter(|_| old.is_some() || is_reshaped).map(|it| it.path.clone()));
            let edited = old
                .filter(|old| new.is_none_or(|new| new.blob != old.blob || new.path != old.path));
            if let Some(before) = edited.and_then(|file| self.old.file(&file.path)) {
                let after = self.new.file(&before.path).map(|file| link::interface(file, false));
                let answers = link::interface(before, false).into_iter();
                let is_other = |(key, answer): &(Key, u64)| {
                    after.as_ref().and_then(|it| it.get(key)) != Some(answer)
                };
                keys.extend(answers.filter(is_other).map(|answer| answer.0));
            }
        }
        let members = self.withdrawals.all().filter(|it| it.1.holder_name().is_some());
        keys.extend(members.map(|(name, _)| Key::guess(name)));
        // Whoever calls a constant, such as a wrapped component, has not read what it holds.
        let values = differences.changes.iter().filter_map(|it| it.new.and(it.old));
        let values =
            values.filter(|it| matches!(it.kind(), SymbolKind::Constant | SymbolKind::Variable));
        keys.extend(values.map(|it| Key::name(it.path(), it.name())));
        keys.sort_unstable();
        keys.dedup();
        let mut numbers = Vec::new();
        for key in keys {
            numbers.extend(differences.old.index.reader_numbers(key)?);
        }
        numbers.sort_unstable();
        numbers.dedup();
        paths.extend(differences.old.index.entries(numbers)?.into_iter().map(|entry| entry.path));
        self.add_users_of_types(&mut paths)?;
        let files = paths.iter().filter_map(|path| differences.new.file(path).transpose());
        let mut files = files.collect::<Result<Vec<_>>>()?;
        files.retain(|file| file.links_hash.is_some());
        Ok(files)
    }

    /// Whoever implements, constructs or fills in a type need not have read the member that changed.
    fn add_users_of_types(&self, paths: &mut BTreeSet<String>) -> Result<()> {
        let (differences, mut starts) = (self.differences, Vec::new());
        for change in differences.changes.iter().filter(|it| it.kinds != [ChangeKind::Moved]) {
            let symbol = change.symbol();
            let is_field = symbol.kind() == SymbolKind::Field;
            if symbol.kind().is_type() && change.old.is_some() {
                starts.extend(change.new.map(|new| (new, new.kind() == SymbolKind::Type)));
            } else if symbol.parent().kind().is_type() && change.kinds != [ChangeKind::Body] {
                let is_owed = !symbol.has(DeclFlags::HAS_BODY)
                    || symbol.has(DeclFlags::CONSTRUCTOR | DeclFlags::ABSTRACT);
                let holder = match change.new {
                    Some(new) => differences.predecessor(new.parent())?.map(|_| new.parent()),
                    None => differences.successor(symbol.parent())?,
                };
                let is_filled_in = |it: SymbolRef| is_field && it.kind() != SymbolKind::Class;
                starts.extend(holder.filter(|_| is_owed).map(|it| (it, is_filled_in(it))));
            }
        }
        for (_, gone) in self.withdrawals.all().filter(|it| it.1.is_inner && !it.1.symbol.is_file())
        {
            let holder = differences.successor(gone.symbol)?.filter(|it| !it.kind().is_callable());
            starts.extend(holder.map(|holder| (holder, true)));
        }
        let mut seen = FxHashSet::default();
        for _ in 0..MAX_STEPS {
            starts.retain(|&start| seen.insert(start));
            for (symbol, is_filled_in) in std::mem::take(&mut starts) {
                for edge in differences.new.incoming(symbol)? {
                    paths.insert(edge.path.to_owned());
                    let is_heir = matches!(edge.kind, EdgeKind::Extends | EdgeKind::Implements);
                    if is_heir
                        || (is_filled_in
                            && edge.kind == EdgeKind::References
                            && !edge.other.is_file())
                    {
                        starts.push((edge.other, is_filled_in && !edge.other.kind().is_callable()));
                    }
                }
            }
        }
        Ok(())
    }
}
