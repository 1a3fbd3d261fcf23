//! Pairs the symbols of two graphs, and finds the sites that now lead somewhere else.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::ChangeKind;
use super::pairing::{Pairing, text_of};
use super::texts::Texts;
use crate::base::error::Result;
use crate::facts::without_ordinal;
use crate::graph::{File, Graph, Joined, SymbolRef};
use crate::link::{Confidence, EdgeKind};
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

    /// Whether it does something else now, as opposed to only standing elsewhere.
    pub fn alters_code(&self) -> bool {
        self.kinds.iter().any(|kind| !matches!(kind, ChangeKind::Renamed | ChangeKind::Moved))
    }
}

/// A symbol whose text is unchanged, with a site whose target is no longer what it was.
pub struct Retarget<'g> {
    pub symbol: SymbolRef<'g>,
    pub kind: EdgeKind,
    pub line: u32,
    /// The path and key of the new target or, if there is none, of the old one.
    pub target: (&'g str, &'g str),
    /// It is a file's import that came or went with an edit of the function that it stands in.
    pub is_part_of_edit: bool,
}

pub struct Differences<'g> {
    pub changes: Vec<SymbolChange<'g>>,
    pub retargets: Vec<Retarget<'g>>,
    pub unanalysed: Vec<FileEntry>,
    pub(super) old: &'g Graph<'g>,
    pub(super) new: &'g Graph<'g>,
    /// Covers the files whose text or links differ.
    pub(super) pairing: Pairing<'g>,
    pub(super) texts: Texts<'g>,
    /// The changed paths that were asked about, unless all were.
    pub(super) scope: Option<BTreeSet<String>>,
    /// The edges that channels make in the old graph and in the new.
    pub(super) joined: (Vec<Joined<'g>>, Vec<Joined<'g>>),
}

impl<'g> Differences<'g> {
    pub fn new(old: &'g Graph, new: &'g Graph) -> Result<Self> {
        let (before, after) = old.snapshot.differences(&new.snapshot, &new.catalog.store)?;
        let mut pairs = BTreeMap::<String, (Option<FileEntry>, Option<FileEntry>)>::new();
        before
            .into_iter()
            .for_each(|entry| pairs.entry(entry.path.clone()).or_default().0 = Some(entry.clone()));
        after
            .into_iter()
            .for_each(|entry| pairs.entry(entry.path.clone()).or_default().1 = Some(entry.clone()));
        let (mut files, mut unanalysed) = (Vec::new(), Vec::new());
        for (before, after) in pairs.into_values() {
            if let Some(skipped) = after.iter().chain(&before).find(|entry| entry.is_skipped()) {
                unanalysed.push(skipped.clone());
                if before.is_some() && after.is_some() {
                    continue;
                }
            }
            let open = |graph: &'g Graph, entry: Option<FileEntry>| {
                entry.map_or(Ok(None), |entry| graph.open(&entry))
            };
            let pair = (open(old, before)?, open(new, after)?);
            files.extend(pair.0.or(pair.1).map(|_| pair));
        }
        let texts = Texts::new(&new.catalog.repository);
        let pairing = Pairing::new(files, &texts)?;
        let (before, after) = rayon::join(|| old.all_joined(), || new.all_joined());
        let (changes, retargets, joined) = (Vec::new(), Vec::new(), (before?, after?));
        let mut differences =
            Self { changes, retargets, unanalysed, old, new, pairing, texts, scope: None, joined };
        differences.list_changes()?;
        Ok(differences)
    }

    /// What a symbol of the old graph has become.
    pub(super) fn successor(&self, old: SymbolRef<'g>) -> Result<Option<SymbolRef<'g>>> {
        self.pairing.successor(old).map_or_else(|| in_same_blob(self.new, old), |new| Ok(Some(new)))
    }

    /// What a symbol of the new graph was.
    pub(super) fn predecessor(&self, new: SymbolRef<'g>) -> Result<Option<SymbolRef<'g>>> {
        self.pairing
            .predecessor(new)
            .map_or_else(|| in_same_blob(self.old, new), |old| Ok(Some(old)))
    }

    /// How a symbol of the new graph has changed.
    pub(super) fn kinds_of(&self, new: SymbolRef<'g>) -> &[ChangeKind] {
        let rest = &self.changes[self.changes.partition_point(|change| change.symbol() < new)..];
        let mut here = rest.iter().take_while(|change| change.symbol() <= new);
        here.find(|change| change.new == Some(new)).map_or(&[], |change| &change.kinds)
    }

    /// Whether what the symbol was had that line of it, but for a name that was `renamed`.
    pub(super) fn had_line(
        &self,
        new: SymbolRef<'g>,
        line: u32,
        renamed: Option<(&str, &str)>,
    ) -> Result<bool> {
        let Some(old) = self.predecessor(new)? else { return Ok(false) };
        if old.file.blob == new.file.blob {
            return Ok(true);
        }
        let line = self.texts.of(new.file)?.line(line);
        let former = renamed.map(|(before, after)| line.replace(after, before));
        let mut lines = self.texts.of_symbol(old)?.lines().map(str::trim);
        Ok(lines.any(|own| own == line || Some(own) == former.as_deref()))
    }

    fn list_changes(&mut self) -> Result<()> {
        let pairing = &self.pairing;
        let one_sided = |kind, old, new| SymbolChange { kinds: vec![kind], old, new };
        let removed =
            pairing.removed.iter().map(|&old| one_sided(ChangeKind::Removed, Some(old), None));
        let added = pairing.added.iter().map(|&new| one_sided(ChangeKind::Added, None, Some(new)));
        let (mut changes, mut retargets): (Vec<_>, _) =
            (removed.chain(added).collect(), Vec::new());
        for (old, new) in pairing.pairs() {
            let change =
                SymbolChange { kinds: pairing.kinds(old, new), old: Some(old), new: Some(new) };
            if !change.alters_code() && old.file.links_hash != new.file.links_hash {
                retargets.extend(self.retarget(old, new)?);
            }
            changes.extend((!change.kinds.is_empty()).then_some(change));
        }
        changes.sort_by_key(|change| (change.symbol(), change.new.is_some()));
        let altered = changes.iter().filter(|change| change.alters_code());
        let mut listed: FxHashSet<_> = altered.filter_map(|change| change.new).collect();
        listed.extend(retargets.iter().map(|site: &Retarget| site.symbol));
        retargets.extend(self.redirected()?.into_iter().filter(|site| listed.insert(site.symbol)));
        retargets.sort_by_key(|site| site.symbol);
        (self.changes, self.retargets) = (changes, retargets);
        Ok(())
    }

    /// The senders that a channel now joins with something else. No link shows that.
    fn redirected(&self) -> Result<Vec<Retarget<'g>>> {
        let firm = |all: &[Joined<'g>]| {
            Vec::from_iter(all.iter().copied().filter(|it| it.edge.confidence != Confidence::Guess))
        };
        let site = |symbol: SymbolRef<'g>, Joined { from, edge, .. }: Joined<'g>| Retarget {
            symbol,
            kind: edge.kind,
            line: (edge.line + symbol.outline().line).saturating_sub(from.outline().line),
            target: (edge.other.path(), edge.other.key().as_str()),
            is_part_of_edit: false,
        };
        let (before, after) = &self.joined;
        let (before, mut after) = (firm(before), firm(after));
        let present: FxHashSet<_> = after.iter().map(|it| (it.from, it.edge.other)).collect();
        let (mut kept, mut lost) = (FxHashSet::default(), Vec::new());
        for joined in before {
            let Some(sender) = self.successor(joined.from)? else { continue };
            match self.successor(joined.edge.other)?.map(|target| (sender, target)) {
                Some(pair) if present.contains(&pair) => drop(kept.insert(pair)),
                _ => lost.push(site(sender, joined)),
            }
        }
        after.retain(|joined| !kept.contains(&(joined.from, joined.edge.other)));
        Ok(after.into_iter().map(|joined| site(joined.from, joined)).chain(lost).collect())
    }

    fn retarget(&self, old: SymbolRef<'g>, new: SymbolRef<'g>) -> Result<Option<Retarget<'g>>> {
        let sites = |graph: &'g Graph, symbol: SymbolRef<'g>| -> Result<Vec<Retarget<'g>>> {
            let links = graph.links(symbol.file)?;
            let leaving = links
                .end_of(symbol, symbol.path())
                .into_iter()
                .flat_map(|end| links.leaving(end))
                .filter(|link| link.outcome.is_resolved());
            Ok(leaving
                .map(|link| Retarget {
                    symbol: new,
                    kind: link.kind,
                    line: (link.line + new.outline().line).saturating_sub(symbol.outline().line),
                    target: links.place(link.to, symbol.path()),
                    is_part_of_edit: false,
                })
                .collect())
        };
        let (mut before, after) = (sites(self.old, old)?, sites(self.new, new)?);
        if before.iter().map(|site| site.target).eq(after.iter().map(|site| site.target)) {
            return Ok(None);
        }
        // A site that has followed its target to a new place means what it meant.
        for site in &mut before {
            let target = self.old.file(site.target.0)?.and_then(|file| file.symbol(site.target.1));
            if let Some(successor) = target.and_then(|target| self.pairing.successor(target)) {
                site.target = (successor.path(), successor.key().as_str());
            }
        }
        // The number that tells namesakes apart changes when they are reordered.
        let identity = |site: &Retarget<'g>| (site.target.0, without_ordinal(site.target.1));
        let [old_targets, new_targets] =
            [&before, &after].map(|sites| sites.iter().map(identity).collect::<BTreeSet<_>>());
        let gained = after.into_iter().filter(|site| !old_targets.contains(&identity(site)));
        let lost = before.into_iter().filter(|site| !new_targets.contains(&identity(site)));
        let sites = gained.map(|site| (new, site)).chain(lost.map(|site| (old, site)));
        let sites = sites.map(|(side, site)| Retarget {
            is_part_of_edit: side.is_file()
                && site.kind == EdgeKind::Imports
                && self.is_in_edited_function(side.file, site.line),
            ..site
        });
        Ok(sites.min_by_key(|site| site.is_part_of_edit))
    }

    fn is_in_edited_function(&self, file: &'g File, line: u32) -> bool {
        let is_edited = |symbol| {
            let other = self.pairing.successor(symbol).or(self.pairing.predecessor(symbol));
            other.is_none_or(|other| text_of(other) != text_of(symbol))
        };
        let around = file.symbols().filter(|symbol| symbol.outline().lines().contains(&line));
        around.filter(|symbol| !symbol.is_scope()).any(is_edited)
    }
}

/// The same symbol in another graph, if its file has the same text there.
fn in_same_blob<'g>(graph: &'g Graph, symbol: SymbolRef) -> Result<Option<SymbolRef<'g>>> {
    let file = graph.file(symbol.path())?.filter(|file| file.blob == symbol.file.blob);
    Ok(file.and_then(|file| file.symbol(symbol.key().as_str())))
}
