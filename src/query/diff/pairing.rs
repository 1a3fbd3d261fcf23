//! Decides which old symbol is which new one: first by file and name, then by [`super::renames`].

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ChangeKind;
use super::renames;
use super::texts::Texts;
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::DeclFlags;
use crate::graph::{File, SymbolRef};

/// A name that more new files than this declare says nothing about where an old one went.
const MAX_NAMESAKES: usize = 32;

/// The old and the new version of a file. One may be absent, and their paths may differ.
pub type FilePair<'g> = (Option<&'g File>, Option<&'g File>);

#[derive(Default)]
pub struct Pairing<'g> {
    pub files: Vec<FilePair<'g>>,
    pub removed: Vec<SymbolRef<'g>>,
    pub added: Vec<SymbolRef<'g>>,
    successors: FxHashMap<SymbolRef<'g>, SymbolRef<'g>>,
    predecessors: FxHashMap<SymbolRef<'g>, SymbolRef<'g>>,
    /// The old and new qualified names of the types that were renamed.
    renamed_types: FxHashSet<(&'g str, &'g str)>,
}

impl<'g> Pairing<'g> {
    pub fn new(files: Vec<FilePair<'g>>, texts: &Texts) -> Result<Self> {
        let mut pairing = Self::by_name(files);
        renames::find(&mut pairing, texts)?;
        Ok(pairing)
    }

    /// Reads no source, and so finds no renamed symbol.
    pub fn by_name(files: Vec<FilePair<'g>>) -> Self {
        let mut pairing = Self::default();
        let files = join_moved_files(files);
        for &(old, new) in &files {
            let symbols = |file: Option<&'g File>| file.into_iter().flat_map(File::symbols);
            pairing.join_namesakes(symbols(old), symbols(new), |symbol| {
                symbol.outline().qualified_name()
            });
            pairing.removed.extend(symbols(old));
            pairing.added.extend(symbols(new));
        }
        pairing.files = files;
        pairing.drop_paired();
        pairing
    }

    pub fn successor(&self, old: SymbolRef<'g>) -> Option<SymbolRef<'g>> {
        self.successors.get(&old).copied()
    }

    pub fn predecessor(&self, new: SymbolRef<'g>) -> Option<SymbolRef<'g>> {
        self.predecessors.get(&new).copied()
    }

    /// Old and new, in no order.
    pub fn pairs(&self) -> impl Iterator<Item = (SymbolRef<'g>, SymbolRef<'g>)> {
        self.successors.iter().map(|(&old, &new)| (old, new))
    }

    /// How the two sides of a pair differ.
    pub fn kinds(&self, old: SymbolRef<'g>, new: SymbolRef<'g>) -> Vec<ChangeKind> {
        let (before, after) = (old.outline(), new.outline());
        let follows_its_class = old.has(DeclFlags::CONSTRUCTOR) && new.has(DeclFlags::CONSTRUCTOR);
        [
            (ChangeKind::Renamed, before.name() != after.name() && !follows_its_class),
            (ChangeKind::Moved, old.path() != new.path() || !self.has_same_owner(old, new)),
            (ChangeKind::Signature, before.signature_hash != after.signature_hash),
            (ChangeKind::Body, before.body_hash != after.body_hash),
        ]
        .into_iter()
        .filter_map(|(kind, differs)| differs.then_some(kind))
        .collect()
    }

    /// Whether both belong to the same type or function, whatever that is called now, or to none.
    pub(super) fn has_same_owner(&self, old: SymbolRef<'g>, new: SymbolRef<'g>) -> bool {
        let owners = (old.key().owner(), new.key().owner());
        owners.0 == owners.1
            || self.renamed_types.contains(&owners)
            || (!old.parent().is_file() && self.successor(old.parent()) == Some(new.parent()))
    }

    pub(super) fn join(&mut self, old: SymbolRef<'g>, new: SymbolRef<'g>) {
        self.successors.insert(old, new);
        self.predecessors.insert(new, old);
        if old.kind().is_type() && old.qualified_name() != new.qualified_name() {
            self.renamed_types.insert((old.qualified_name(), new.qualified_name()));
        }
    }

    /// Among symbols of one name, equal text pairs first, then equal keys, then what is left in
    /// order. So overloads can be reordered, and one can change its parameters.
    pub(super) fn join_namesakes(
        &mut self,
        old: impl Iterator<Item = SymbolRef<'g>>,
        new: impl Iterator<Item = SymbolRef<'g>>,
        name: impl Fn(SymbolRef<'g>) -> &'g str,
    ) {
        let mut groups = FxHashMap::<&str, (Vec<SymbolRef>, Vec<SymbolRef>)>::default();
        old.filter(|&symbol| self.successor(symbol).is_none())
            .for_each(|symbol| groups.entry(name(symbol)).or_default().0.push(symbol));
        new.filter(|&symbol| self.predecessor(symbol).is_none())
            .for_each(|symbol| groups.entry(name(symbol)).or_default().1.push(symbol));
        let rules: [fn(SymbolRef, SymbolRef) -> bool; 5] = [
            |a, b| text_of(a) == text_of(b) && a.key() == b.key(),
            |a, b| text_of(a) == text_of(b),
            |a, b| text_of(a).0 == text_of(b).0,
            |a, b| a.key() == b.key(),
            |a, b| a.kind() == b.kind(),
        ];
        for (mut before, mut after) in groups.into_values() {
            for is_same in rules {
                before.retain(|&old| {
                    let position = after.iter().position(|&new| is_same(old, new));
                    position.map(|position| self.join(old, after.remove(position))).is_none()
                });
            }
        }
    }

    pub(super) fn drop_paired(&mut self) {
        self.removed.retain(|symbol| !self.successors.contains_key(symbol));
        self.added.retain(|symbol| !self.predecessors.contains_key(symbol));
    }
}

pub fn text_of(symbol: SymbolRef) -> (u64, u64) {
    (symbol.outline().signature_hash, symbol.outline().body_hash)
}

/// Joins a deleted file with the added one that holds most of its symbols.
fn join_moved_files<'g>(files: Vec<FilePair<'g>>) -> Vec<FilePair<'g>> {
    let deleted: Vec<&File> =
        files.iter().filter_map(|&(old, new)| old.filter(|_| new.is_none())).collect();
    if deleted.is_empty() {
        return files;
    }
    let added: Vec<&File> =
        files.iter().filter_map(|&(old, new)| new.filter(|_| old.is_none())).collect();
    let mut by_name = FxHashMap::<&str, Vec<(usize, SymbolRef)>>::default();
    for (index, file) in added.iter().enumerate() {
        for symbol in file.symbols() {
            by_name.entry(symbol.qualified_name()).or_default().push((index, symbol));
        }
    }
    let mut by_blob = FxHashMap::<_, Vec<usize>>::default();
    added
        .iter()
        .enumerate()
        .for_each(|(index, file)| by_blob.entry(file.blob).or_default().push(index));

    let mut offers = Vec::new();
    for (old_index, old) in deleted.iter().enumerate() {
        // An equal name is worth one point, and equal text another.
        let mut points = BTreeMap::<usize, usize>::new();
        for symbol in old.symbols() {
            let namesakes =
                by_name.get(symbol.qualified_name()).filter(|all| all.len() <= MAX_NAMESAKES);
            for in_one_file in namesakes.into_iter().flat_map(|all| all.chunk_by(|a, b| a.0 == b.0))
            {
                let is_equal = in_one_file.iter().any(|&(_, new)| text_of(new) == text_of(symbol));
                *points.entry(in_one_file[0].0).or_default() += 1 + usize::from(is_equal);
            }
        }
        for &copy in by_blob.get(&old.blob).into_iter().flatten().take(MAX_NAMESAKES) {
            points.insert(copy, 2 * old.outline.symbols.len());
        }
        for (new_index, points) in points {
            let new = added[new_index];
            let share = 100 * points / (old.outline.symbols.len() + new.outline.symbols.len());
            if share >= 50 && old.language.links_with(new.language) {
                let keeps_name = paths::file_name(&old.path) == paths::file_name(&new.path);
                let rank = (share, keeps_name, paths::closeness(&old.path, &new.path));
                offers.push((std::cmp::Reverse(rank), old_index, new_index));
            }
        }
    }
    offers.sort_unstable();
    let mut taken = FxHashSet::<&str>::default();
    let mut joined = Vec::new();
    for (old, new) in offers.into_iter().map(|(_, old, new)| (deleted[old], added[new])) {
        if !taken.contains(old.path.as_str()) && taken.insert(&new.path) {
            taken.insert(&old.path);
            joined.push((Some(old), Some(new)));
        }
    }
    let is_left = |&(old, new): &FilePair| {
        old.or(new).is_some_and(|file| !taken.contains(file.path.as_str()))
    };
    joined.extend(files.into_iter().filter(is_left));
    joined
}
