//! The marks for the paths that a file builds, with the constants of any file folded in.

use super::Spot;
use crate::facts::path_pattern::{OWN_FILE, OWN_PROJECT, PathPattern, ROOT, project_of};
use crate::facts::{DeclKind, Expr, ExprId, HOLE, Note, NoteKind, Site};
use crate::link::edges::Writer;
use crate::link::{DeclRef, Key, Lookup, MarkKind, SourceFile, Ty};

/// One path takes in no more constants than this.
const MAX_CONSTANTS: u32 = 32;
const MAX_SPELLINGS: usize = 32;

impl<'a> Writer<'a> {
    pub(super) fn mark_path(&mut self, note: &Note) {
        let kind = match note.kind {
            NoteKind::HoldPath => MarkKind::HeldPath,
            NoteKind::ListPath => MarkKind::ListedPath,
            _ => MarkKind::Path,
        };
        let texts = self.spellings(self.file, note.other, &mut { MAX_CONSTANTS });
        let is_opened = matches!(note.kind, NoteKind::ListPath | NoteKind::ReadPath);
        self.mark_patterns(kind, note.into(), &texts, is_opened);
    }

    /// A constant that holds a path is used, and not to build a longer one.
    pub(super) fn mark_handed_path(&mut self, site: &Site) {
        for &constant in self.linker.lookup(self.file, site.expr).decls() {
            let texts = self.held_by(constant, &mut { MAX_CONSTANTS });
            self.mark_patterns(MarkKind::Path, site.into(), &texts, false);
        }
    }

    /// A string with a slash is listed as the path that it may be.
    pub(super) fn list_as_path(&mut self, text: &str) {
        if let Some(pattern) = text.contains(['/', '*']).then(|| PathPattern::new(text)).flatten() {
            self.linker.reader.note(Key::path_label(&pattern.label()));
        }
    }

    /// A path of which nothing is known counts only where it `is_opened`.
    fn mark_patterns(&mut self, kind: MarkKind, spot: Spot, texts: &[String], is_opened: bool) {
        let own = format!("{ROOT}{}", self.file.path);
        for text in texts {
            // Whoever is given the file itself may look beside it.
            let text = if *text == own && !is_opened { &format!("{own}/..") } else { text };
            for pattern in PathPattern::all_in(text) {
                if is_opened || !pattern.is_unknown() {
                    self.linker.reader.note(Key::path_label(&pattern.label()));
                    let name = self.linker.text(&pattern.0);
                    self.mark(kind, spot, name, None);
                }
            }
        }
    }

    /// Empty if it holds no path.
    fn held_by(&mut self, constant: DeclRef<'a>, budget: &mut u32) -> Vec<String> {
        let mut texts = Vec::new();
        for path in constant.file.facts.runtime.paths_held_by(constant.id) {
            // The key of its value covers its path.
            self.linker.reader.value(constant);
            texts.extend(self.spellings(constant.file, path, budget));
        }
        texts
    }

    /// Never empty.
    fn spellings(&mut self, file: &'a SourceFile, id: ExprId, budget: &mut u32) -> Vec<String> {
        let texts = match *file.facts.expr(id) {
            Expr::Text { template, ref holes } => {
                let own = format!("{ROOT}{}", file.path);
                let project = project_of(&file.path);
                let pieces = file.facts.name(template).split(HOLE);
                let mut pieces = pieces
                    .map(|piece| piece.replace(OWN_FILE, &own).replace(OWN_PROJECT, &project));
                let mut texts = Vec::from_iter(pieces.next());
                for (&hole, piece) in holes.iter().zip(pieces) {
                    let mut inner = self.spellings(file, hole, budget);
                    if texts.len() * inner.len() > MAX_SPELLINGS {
                        inner = vec![HOLE.to_string()];
                    }
                    let longer = |text: &String| {
                        Vec::from_iter(inner.iter().map(|inner| format!("{text}{inner}{piece}")))
                    };
                    texts = texts.iter().flat_map(longer).collect();
                }
                texts
            }
            Expr::Union(ref items) => {
                items.iter().flat_map(|&item| self.spellings(file, item, budget)).collect()
            }
            _ if id.is_known() && *budget > 0 => {
                *budget -= 1;
                self.spellings_of_name(file, id, budget)
            }
            _ => Vec::new(),
        };
        if texts.is_empty() { vec![HOLE.to_string()] } else { texts }
    }

    /// A module stands for its file.
    fn spellings_of_name(
        &mut self,
        file: &'a SourceFile,
        id: ExprId,
        budget: &mut u32,
    ) -> Vec<String> {
        let lookup = self.linker.lookup(file, id);
        match (lookup, lookup.decls().first()) {
            (Lookup::Value(Ty::Module(module)), _) if !module.file.is_prelude() => {
                vec![format!("{ROOT}{}", module.file.path)]
            }
            (_, Some(&constant)) if constant.kind() == DeclKind::Variable => {
                let held = self.held_by(constant, budget);
                match held.is_empty() {
                    true => self.linker.texts(file, id).iter().map(|text| text.address()).collect(),
                    false => held,
                }
            }
            _ => Vec::new(),
        }
    }
}
