//! Gathers the [`Clue`]s, from the patterns of a language's `clues.scm` and from what the walk found.

use rustc_hash::FxHashSet;

use crate::extract::lowering::Lowering;
use crate::extract::rules::{Options, Role, Table};
use crate::facts::{Clue, ClueKind, DeclId, SiteRole};
use crate::syntax::NodeId;

/// A clue with its offset in the source.
pub type Spotted<'a> = (ClueKind, u32, &'a str);

impl Lowering<'_> {
    pub(super) fn clues(&self) -> Vec<Clue> {
        let mut found = self.matched_clues();
        found.extend((self.conventions.scan_clues)(self.tree.source));
        found.extend(self.runner_clues());
        let mut seen = FxHashSet::default();
        found.retain(|&(kind, _, text)| kind == ClueKind::Output || seen.insert((kind, text)));
        found.extend(self.bases());
        let clue = |(kind, offset, text): Spotted| {
            let (line, column) = self.tree.position(offset);
            Clue { kind, line, column, text: text.into() }
        };
        found.into_iter().map(clue).collect()
    }

    /// Every pattern that matches at a node counts, not only the first.
    fn matched_clues(&self) -> Vec<Spotted<'_>> {
        let (tree, mut found) = (&self.tree, Vec::new());
        for node in (0..tree.len()).map(NodeId::new) {
            let Some(rules) = self.rules.candidates(Table::Clues, tree, node) else { continue };
            for matched in rules.filter_map(|index| self.rules.try_at(index, tree, node)) {
                let Role::Clue(kind) = matched.rule.role else { continue };
                let is_quoted = matched.has(Options::TEXT);
                let text = if is_quoted { tree.text(node) } else { matched.rule.name };
                found.push((kind, tree.range(node).start, text));
            }
        }
        found
    }

    fn runner_clues(&self) -> Vec<Spotted<'_>> {
        let is_test_function =
            |name| self.conventions.test_functions.contains(&self.names.get(name));
        let mut specifiers: Vec<_> = self.specifiers.keys().map(|&it| self.names.get(it)).collect();
        specifiers.retain(|specifier| (self.conventions.may_be_runner)(specifier));
        specifiers.sort_unstable();
        let calls = self.sites.iter().any(|site| {
            site.role == SiteRole::Call && site.owner == DeclId::FILE && is_test_function(site.name)
        });
        let declares =
            self.decls.iter().any(|it| it.parent == DeclId::FILE && is_test_function(it.name));
        (specifiers.into_iter().map(|specifier| (ClueKind::Runner, 0, specifier)))
            .chain(calls.then_some((ClueKind::Tests, 0, "")))
            .chain(declares.then_some((ClueKind::OwnTestFunction, 0, "")))
            .collect()
    }

    fn bases(&self) -> impl Iterator<Item = Spotted<'_>> {
        let sites = self.sites.iter().filter(|site| {
            let owner = &self.decls[site.owner.index()];
            matches!(site.role, SiteRole::Extends | SiteRole::Implements)
                && owner.is_symbol()
                && owner.kind.names_a_type()
        });
        let place = |owner: DeclId| self.drafts[owner.index()].name_offset;
        sites.map(move |site| (ClueKind::Base, place(site.owner), self.names.get(site.name)))
    }
}
