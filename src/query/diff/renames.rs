//! Finds the removed symbols that live on under another name or in another place.
//!
//! The more a pair has in common (its name, its place, its neighbour), the less alike its text has
//! to be. Outer symbols are paired first and take their members with them.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::breaks::stem;
use super::pairing::{Pairing, text_of};
use super::texts::{Fingerprint, Texts};
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::SymbolRef;

/// A group of candidates that would give more pairs than this is not compared.
const MAX_PAIRS: usize = 20_000;
/// Below this many tokens, equal text is as likely to be chance, as with two fields of one type.
const FEW_TOKENS: usize = 12;
const MANY_TOKENS: usize = 30;

pub fn find<'g>(pairing: &mut Pairing<'g>, texts: &Texts) -> Result<()> {
    if pairing.removed.is_empty() || pairing.added.is_empty() {
        return Ok(());
    }
    let leftovers = || pairing.removed.iter().chain(&pairing.added).copied();
    let mut members = FxHashMap::<SymbolRef, Vec<SymbolRef>>::default();
    leftovers()
        .filter(|symbol| !symbol.is_file())
        .for_each(|symbol| members.entry(symbol.parent()).or_default().push(symbol));
    let member_hashes = member_hashes(&leftovers().collect::<Vec<_>>());
    let mut finder = Finder { texts, members, member_hashes, fingerprints: FxHashMap::default() };
    finder
        .round(pairing, |symbol| symbol.kind().is_type() || symbol.kind() == SymbolKind::Module)?;
    finder.round(pairing, |symbol| symbol.parent().is_file() && !symbol.is_file())?;
    finder.round(pairing, |symbol| !symbol.is_file())
}

/// For each parent of `symbols`, a hash of all that stands in it, in any order.
/// Parents must come before their children.
pub fn member_hashes<'g>(symbols: &[SymbolRef<'g>]) -> FxHashMap<SymbolRef<'g>, u64> {
    let mut hashes = FxHashMap::<SymbolRef, u64>::default();
    for &symbol in symbols.iter().rev().filter(|symbol| !symbol.is_file()) {
        let (signature, body) = text_of(symbol);
        let inner = hashes.get(&symbol).copied().unwrap_or_default();
        let text = signature.rotate_left(2) ^ body.rotate_left(1) ^ inner;
        let outer = hashes.entry(symbol.parent()).or_default();
        *outer = outer.wrapping_add(xxh3_64_with_seed(member_name(symbol).as_bytes(), text));
    }
    hashes
}

/// A constructor may be named like its class.
fn member_name(symbol: SymbolRef<'_>) -> &str {
    if symbol.has(DeclFlags::CONSTRUCTOR) { "" } else { symbol.name() }
}

struct Finder<'g, 't> {
    texts: &'t Texts<'t>,
    members: FxHashMap<SymbolRef<'g>, Vec<SymbolRef<'g>>>,
    member_hashes: FxHashMap<SymbolRef<'g>, u64>,
    fingerprints: FxHashMap<SymbolRef<'g>, Fingerprint>,
}

impl<'g> Finder<'g, '_> {
    fn round(
        &mut self,
        pairing: &mut Pairing<'g>,
        takes_part: fn(SymbolRef) -> bool,
    ) -> Result<()> {
        let [old, new] = [&pairing.removed, &pairing.added].map(|side| {
            side.iter().copied().filter(|&symbol| takes_part(symbol)).collect::<Vec<_>>()
        });
        let mut candidates = FxHashSet::default();
        add_groups(&mut candidates, &old, &new, |_| ());
        if old.len() * new.len() > MAX_PAIRS {
            add_groups(&mut candidates, &old, &new, SymbolRef::name);
            add_groups(&mut candidates, &old, &new, SymbolRef::path);
            add_groups(&mut candidates, &old, &new, |symbol| self.contents(symbol));
        }
        let mut offers = Vec::new();
        for (old, new) in candidates {
            if let Some(rank) = self.rank(pairing, old, new)? {
                offers.push((Reverse(rank), old, new));
            }
        }
        offers.sort_unstable();
        for (_, old, new) in offers {
            if pairing.successor(old).is_none() && pairing.predecessor(new).is_none() {
                pairing.join(old, new);
                self.join_members(pairing, old, new);
            }
        }
        pairing.drop_paired();
        Ok(())
    }

    fn contents(&self, symbol: SymbolRef<'g>) -> ((u64, u64), Option<u64>) {
        (text_of(symbol), self.member_hashes.get(&symbol).copied())
    }

    fn join_members(&self, pairing: &mut Pairing<'g>, old: SymbolRef<'g>, new: SymbolRef<'g>) {
        let members = |owner| self.members.get(&owner).into_iter().flatten().copied();
        pairing.join_namesakes(members(old), members(new), member_name);
        for member in members(old) {
            if let Some(successor) = pairing.successor(member) {
                self.join_members(pairing, member, successor);
            }
        }
    }

    /// Higher for a likelier pair, and `None` if they are not the same symbol.
    fn rank(
        &mut self,
        pairing: &Pairing<'g>,
        old: SymbolRef<'g>,
        new: SymbolRef<'g>,
    ) -> Result<Option<(usize, usize)>> {
        for symbol in [old, new] {
            if !self.fingerprints.contains_key(&symbol) {
                let fingerprint = Fingerprint::new(self.texts.of_symbol(symbol)?, symbol.name());
                self.fingerprints.insert(symbol, fingerprint);
            }
        }
        let (before, after) = (&self.fingerprints[&old], &self.fingerprints[&new]);
        let tokens = before.tokens().min(after.tokens());
        let (same_name, same_owner) = (old.name() == new.name(), pairing.has_same_owner(old, new));
        let same_file = match pairing.successor(old.file.root()) {
            Some(file) => file == new.file.root(),
            // A file that is named after its class is renamed with it.
            None => {
                pairing.predecessor(new.file.root()).is_none()
                    && [old, new].iter().all(|symbol| stem(symbol.path()) == symbol.name())
            }
        };
        let same_place = same_owner && same_file;
        let same_neighbour = same_place && has_same_neighbour(pairing, old, new);
        let needed = match (same_name, same_owner) {
            (true, true) if same_file && old.path() == new.path() => 0,
            (true, true) if tokens >= FEW_TOKENS => 55,
            (true, true) => 75,
            (true, false) if tokens >= FEW_TOKENS => 70,
            (false, true) if same_place && tokens >= MANY_TOKENS => 70,
            (false, true) if same_place && tokens >= FEW_TOKENS => {
                if same_neighbour {
                    75
                } else {
                    100
                }
            }
            (false, true) if same_neighbour => 100,
            (false, _) if tokens >= MANY_TOKENS => 85,
            (false, true) if tokens >= FEW_TOKENS && family(old.kind()) != SymbolKind::Variable => {
                100
            }
            _ => return Ok(None),
        };
        let likeness = if self.contents(old) == self.contents(new) {
            100
        } else if 200 * tokens < needed * (before.tokens() + after.tokens()) {
            return Ok(None);
        } else {
            before.likeness(after).min(99)
        };
        let bonus = 30 * usize::from(same_name)
            + 10 * usize::from(same_place)
            + 5 * usize::from(same_neighbour);
        Ok((likeness >= needed)
            .then(|| (likeness + bonus, paths::closeness(old.path(), new.path()))))
    }
}

/// Adds every pair that agrees in `key` and could be one symbol.
fn add_groups<'g, K: Hash + Eq>(
    candidates: &mut FxHashSet<(SymbolRef<'g>, SymbolRef<'g>)>,
    old: &[SymbolRef<'g>],
    new: &[SymbolRef<'g>],
    key: impl Fn(SymbolRef<'g>) -> K,
) {
    let mut groups = FxHashMap::<_, (Vec<SymbolRef>, Vec<SymbolRef>)>::default();
    let group_of = |symbol: SymbolRef<'g>| (family(symbol.kind()), key(symbol));
    old.iter().for_each(|&symbol| groups.entry(group_of(symbol)).or_default().0.push(symbol));
    new.iter().for_each(|&symbol| groups.entry(group_of(symbol)).or_default().1.push(symbol));
    for (old, new) in groups.values().filter(|(old, new)| old.len() * new.len() <= MAX_PAIRS) {
        let pairs = old.iter().flat_map(|&old| new.iter().map(move |&new| (old, new)));
        candidates
            .extend(pairs.filter(|(old, new)| old.file.language.links_with(new.file.language)));
    }
}

/// The kinds that a symbol can change between and stay itself.
fn family(kind: SymbolKind) -> SymbolKind {
    match kind {
        SymbolKind::Method => SymbolKind::Function,
        SymbolKind::Constant => SymbolKind::Variable,
        _ if kind.is_type() => SymbolKind::Type,
        _ => kind,
    }
}

/// Whether both come after the same symbol, or before the same one.
fn has_same_neighbour<'g>(pairing: &Pairing<'g>, old: SymbolRef<'g>, new: SymbolRef<'g>) -> bool {
    let neighbours = |symbol: SymbolRef<'g>| {
        let mut siblings = symbol.parent().children();
        [siblings.by_ref().take_while(|&sibling| sibling != symbol).last(), siblings.next()]
    };
    neighbours(old).into_iter().zip(neighbours(new)).any(|pair| match pair {
        (Some(old), Some(new)) => pairing.successor(old) == Some(new),
        (old, new) => old.is_none() && new.is_none(),
    })
}
