//! Snapshots of a tree under other rules than its own: those of the other side of a change, or
//! wider ones. The last few are kept, so that the next one costs what has changed since.

use super::vendoring::Evidence;
use crate::base::error::{ErrorKind, Result};
use crate::git::Revision;
use crate::snapshot::catalog::{Root, Stored, row_key};
use crate::snapshot::{Catalog, Extent, Rules, Skip, Snapshot, State};

/// A change to the settings needs six at once.
const SLOTS: u8 = 8;

impl Catalog {
    /// `near` are other snapshots that it may start from.
    pub fn of_variant(
        &self,
        state: &State,
        rules: &Rules,
        near: &[(&State, &Snapshot)],
    ) -> Result<Snapshot> {
        let rows = (0..SLOTS).map(|slot| row_key("overlay", &[b"variant", &[slot][..]].concat()));
        let slots: Vec<(_, Option<Root>)> = rows.map(|row| (row, self.store.row(&row))).collect();
        let mut bases = Vec::new();
        for (row, root) in &slots {
            let Some(root) = root else { continue };
            let stored: Stored = self.store.get(root.hash)?;
            if stored.state == *state && stored.snapshot.rules == *rules {
                self.store.note_use(row);
                return Ok(stored.snapshot);
            }
            bases.push(stored);
        }
        let whole = near.iter().filter(|(_, snapshot)| snapshot.counts.provisional == 0);
        bases.extend(
            whole.map(|&(state, snapshot)| Stored {
                state: state.clone(),
                snapshot: snapshot.clone(),
            }),
        );
        let snapshot = self.build_under(state, rules, &bases)?;
        let oldest = slots.iter().min_by_key(|(_, root)| root.map(|root| root.made));
        if let (Some((row, _)), true) = (oldest, self.is_worth_keeping(&snapshot)?) {
            let stored = Stored { state: state.clone(), snapshot: snapshot.clone() };
            self.store.set_row(row, &Root::new(self.store.put(&stored)));
        }
        Ok(snapshot)
    }

    /// A file may be left out because it takes too long, and must not do so at every question.
    /// In a wider graph, which only selects tests, a file that was not read selects more.
    fn is_worth_keeping(&self, snapshot: &Snapshot) -> Result<bool> {
        if snapshot.counts.provisional == 0 || snapshot.rules.extent == Extent::Indexed {
            return Ok(snapshot.counts.provisional == 0);
        }
        let skipped = snapshot.skipped(&self.store)?;
        Ok(!skipped.iter().any(|entry| matches!(entry.skip(), Some(Skip::Unreadable(_)))))
    }

    /// Like [`Self::of_revision`], but settings that are not valid count as none.
    pub fn of_base(&self, revision: &Revision) -> Result<Snapshot> {
        let own = self.of_revision(revision);
        if !own.as_ref().is_err_and(|error| error.kind() == ErrorKind::Settings) {
            return own;
        }
        let state = State::of(revision.tree);
        let evidence = Evidence::default().after(&self.repository, &self.changes(None, &state)?);
        let snapshot = self.of_variant(&state, &Rules::new(None, &evidence), &[])?;
        Ok(Snapshot { evidence, ..snapshot })
    }
}
