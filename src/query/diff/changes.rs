//! Pairs the symbols of two graphs, and finds the sites that now lead somewhere else.

use std::collections::{BTreeMap, BTreeSet};

use super::ChangeKind;
use crate::error::Result;
use crate::query::Graph;
use crate::query::graph::{File, SymbolRef};
use crate::snapshot::FileEntry;

pub struct SymbolChange<'g> {
    pub kinds: Vec<ChangeKind>,
    pub old: Option<SymbolRef<'g>>,
    pub new: Option<SymbolRef<'g>>,
}

impl<'g> SymbolChange<'g> {
    pub fn symbol(&self) -> SymbolRef<'g> {
        self.new.or(self.old).expect("a change has a side")
    }
}

/// An unchanged symbol with a site whose target is no longer what it was.
pub struct Retarget<'g> {
    pub symbol: SymbolRef<'g>,
    pub kind: crate::link::EdgeKind,
    pub line: u32,
    /// The path and key of the new target or, if there is none, of the old one.
    pub target: (&'g str, &'g str),
}

#[derive(Default)]
pub struct Comparison<'g> {
    pub changes: Vec<SymbolChange<'g>>,
    pub retargets: Vec<Retarget<'g>>,
    pub unanalysed: Vec<FileEntry>,
}

impl<'g> Comparison<'g> {
    pub fn new(old: &'g Graph, new: &'g Graph) -> Result<Self> {
        let (before, after) = old.snapshot.differences(&new.snapshot, &new.catalog.store)?;
        let mut pairs = BTreeMap::<String, (Option<FileEntry>, Option<FileEntry>)>::new();
        before
            .into_iter()
            .for_each(|entry| pairs.entry(entry.path.clone()).or_default().0 = Some(entry.clone()));
        after
            .into_iter()
            .for_each(|entry| pairs.entry(entry.path.clone()).or_default().1 = Some(entry.clone()));
        // A file that other settings leave out or take in has not been removed or added.
        if old.snapshot.settings != new.snapshot.settings {
            let settings = [
                old.catalog.settings(old.snapshot.settings)?,
                new.catalog.settings(new.snapshot.settings)?,
            ];
            pairs.retain(|path, _| {
                settings.iter().all(|settings| settings.indexed_kind(path).is_some())
            });
        }
        let mut comparison = Self::default();
        for (before, after) in pairs.into_values() {
            if let Some(skipped) = after.iter().chain(&before).find(|entry| entry.is_skipped()) {
                comparison.unanalysed.push(skipped.clone());
                if before.is_some() && after.is_some() {
                    continue;
                }
            }
            let open = |graph: &'g Graph, entry: Option<FileEntry>| {
                entry.map_or(Ok(None), |entry| graph.open(&entry))
            };
            comparison.compare_files((old, open(old, before)?), (new, open(new, after)?))?;
        }
        comparison.changes.sort_by_key(|change| change.symbol());
        Ok(comparison)
    }

    fn compare_files(
        &mut self,
        (old_graph, old): (&'g Graph, Option<&'g File>),
        (new_graph, new): (&'g Graph, Option<&'g File>),
    ) -> Result<()> {
        for (before, after) in pair_symbols(old, new) {
            let kinds = match (before.map(SymbolRef::outline), after.map(SymbolRef::outline)) {
                (Some(before), Some(after)) => {
                    let differences = [
                        (ChangeKind::Signature, before.signature_hash != after.signature_hash),
                        (ChangeKind::Body, before.body_hash != after.body_hash),
                    ];
                    differences
                        .into_iter()
                        .filter_map(|(kind, differs)| differs.then_some(kind))
                        .collect()
                }
                (None, _) => vec![ChangeKind::Added],
                (_, None) => vec![ChangeKind::Removed],
            };
            match (before, after) {
                _ if !kinds.is_empty() => {
                    self.changes.push(SymbolChange { kinds, old: before, new: after })
                }
                (Some(before), Some(after)) if before.file.links_hash != after.file.links_hash => {
                    self.retargets.extend(retarget((old_graph, before), (new_graph, after))?)
                }
                _ => {}
            }
        }
        Ok(())
    }
}

type Pair<'g> = (Option<SymbolRef<'g>>, Option<SymbolRef<'g>>);

/// Among symbols of one qualified name, equal text pairs first, then equal keys, then what is left
/// in order. So overloads can be reordered, and one can change its parameters.
fn pair_symbols<'g>(old: Option<&'g File>, new: Option<&'g File>) -> Vec<Pair<'g>> {
    let mut groups = BTreeMap::<&str, (Vec<SymbolRef>, Vec<SymbolRef>)>::new();
    old.iter().flat_map(|file| file.symbols()).for_each(|symbol| {
        groups.entry(symbol.outline().qualified_name()).or_default().0.push(symbol)
    });
    new.iter().flat_map(|file| file.symbols()).for_each(|symbol| {
        groups.entry(symbol.outline().qualified_name()).or_default().1.push(symbol)
    });
    let text = |symbol: SymbolRef| (symbol.outline().signature_hash, symbol.outline().body_hash);
    let rules: [&dyn Fn(SymbolRef, SymbolRef) -> bool; 5] = [
        &|a, b| text(a) == text(b) && a.key() == b.key(),
        &|a, b| text(a) == text(b),
        &|a, b| text(a).0 == text(b).0,
        &|a, b| a.key() == b.key(),
        &|a, b| a.kind() == b.kind(),
    ];
    let mut pairs = Vec::new();
    for (mut before, mut after) in groups.into_values() {
        for is_same in rules {
            before.retain(|&old| {
                let partner = after
                    .iter()
                    .position(|&new| is_same(old, new))
                    .map(|position| after.remove(position));
                pairs.extend(partner.map(|new| (Some(old), Some(new))));
                partner.is_none()
            });
        }
        pairs.extend(
            before
                .into_iter()
                .map(|old| (Some(old), None))
                .chain(after.into_iter().map(|new| (None, Some(new)))),
        );
    }
    pairs
}

fn retarget<'g>(
    old: (&'g Graph, SymbolRef<'g>),
    new: (&'g Graph, SymbolRef<'g>),
) -> Result<Option<Retarget<'g>>> {
    let sites = |(graph, symbol): (&'g Graph, SymbolRef<'g>)| -> Result<Vec<Retarget<'g>>> {
        let links = graph.links(symbol.file)?;
        let leaving = links
            .end_of(symbol, symbol.path())
            .into_iter()
            .flat_map(|end| links.leaving(end))
            .filter(|link| link.outcome.is_resolved());
        Ok(leaving
            .map(|link| Retarget {
                symbol: new.1,
                kind: link.kind,
                line: link.line,
                target: links.place(link.to, symbol.path()),
            })
            .collect())
    };
    let (before, after) = (sites(old)?, sites(new)?);
    // The number that tells namesakes apart changes when they are reordered.
    let identity = |site: &Retarget<'g>| (site.target.0, site.target.1.split('~').next());
    let [old_targets, new_targets] =
        [&before, &after].map(|sites| sites.iter().map(identity).collect::<BTreeSet<_>>());
    let shift = |site: Retarget<'g>| Retarget {
        line: (site.line + new.1.outline().line).saturating_sub(old.1.outline().line),
        ..site
    };
    let lost = || before.into_iter().find(|site| !new_targets.contains(&identity(site))).map(shift);
    Ok(after.into_iter().find(|site| !old_targets.contains(&identity(site))).or_else(lost))
}
