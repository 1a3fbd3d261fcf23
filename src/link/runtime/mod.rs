//! Writes a file's [`Mark`]s, and lists the file in the index under what it mentions.
//!
//! The keys count as read, so that a query finds the file by them. No file answers them, so they
//! wake nothing. [`sites`] has what follows from a site and its links, [`paths`] the paths of
//! files, [`generated`] the names that a macro may declare, and [`notes`] the rest.

mod generated;
mod notes;
mod paths;
mod sites;

use super::edges::Writer;
use super::{DeclRef, Key, Mark, MarkKind};
use crate::facts::{DeclId, NameId, Note, Site};

pub(super) type Marked = (MarkKind, u32, bool, Option<u32>, NameId, Option<u32>);

/// Where in the code a mark is.
#[derive(Clone, Copy)]
struct Spot {
    owner: DeclId,
    is_eager: bool,
    line: u32,
}

impl From<&Site> for Spot {
    fn from(&Site { owner, is_eager, line, .. }: &Site) -> Self {
        Self { owner, is_eager, line }
    }
}

impl From<&Note> for Spot {
    fn from(&Note { owner, is_eager, line, .. }: &Note) -> Self {
        Self { owner, is_eager, line }
    }
}

impl<'a> Writer<'a> {
    /// After the sites.
    pub(super) fn finish_marks(&mut self) {
        let runtime = &self.file.facts.runtime;
        for note in &runtime.notes {
            if self.linker.start_site() {
                self.mark_note(note);
            }
        }
        self.mark_exports();
        runtime.applied.iter().for_each(|name| self.linker.reader.note(Key::applied(name)));
        for path in self.file.facts.imported_paths() {
            Key::imported_prefixes(&path).for_each(|key| self.linker.reader.note(key));
        }
        self.links.marks.statements.clone_from(&runtime.statements);
        self.links.marks.all.sort_by_key(|mark| mark.kind);
    }

    fn mark(&mut self, kind: MarkKind, spot: Spot, name: &'a str, target: Option<DeclRef<'a>>) {
        let owner = self.file.root().with_id(spot.owner);
        let is_shown = owner.decl().is_symbol() && !self.dropped_routes.contains(&owner.id);
        let from = self.end(if is_shown { owner } else { self.file.root() });
        let (text, target) = (self.names.intern(name), target.map(|target| self.end(target)));
        // Only top-level code is told apart by its line.
        let line = (spot.is_eager && spot.owner == DeclId::FILE).then_some(spot.line);
        if !self.marked.insert((kind, from, spot.is_eager, line, text, target)) {
            return;
        }
        let key = match kind {
            MarkKind::Method | MarkKind::Word | MarkKind::Request => Some(Key::mention(name)),
            MarkKind::Computed | MarkKind::Load | MarkKind::Heirs | MarkKind::Doc => {
                Some(Key::marked(kind))
            }
            _ => None,
        };
        key.into_iter().for_each(|key| self.linker.reader.note(key));
        let Spot { is_eager, line, .. } = spot;
        self.links.marks.all.push(Mark { kind, from, is_eager, line, name: text, target });
    }
}
