//! An immutable sorted set in the store, whose shape depends on its entries alone.
//!
//! A [`Trie`] is the hash of its root. A node is a leaf when its entries fit in one, or when their
//! keys have no bits left to tell them apart; any other node splits them by the next bits of their
//! keys. So equal sets have equal roots, and similar sets share most nodes. A [`TrieReader`] looks
//! entries up.

use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Hash, Marks, Store};
use crate::base::error::Result;

/// A scattered change rewrites one branch per level, which is mostly hashes. Narrow branches are
/// smaller but more numerous: eight children grow the file least.
const BITS: u32 = 3;
const FAN_OUT: usize = 1 << BITS;
/// An update with fewer changes is not worth sharing between threads.
const PARALLEL_FROM: usize = 2048;

/// A member of a [`Trie`]. Its order must agree with that of its key.
pub(crate) trait Entry:
    Clone + Ord + Serialize + DeserializeOwned + Send + Sync + 'static
{
    /// The most entries that a leaf holds, unless all have the same key.
    const LEAF_CAPACITY: usize;

    /// Where the entry lies. Keys should be spread like hashes.
    fn key(&self) -> u64;

    /// Rewrites a leaf's sorted entries into a form that serialises smaller.
    fn pack(_leaf: &mut [Self]) {}

    /// Undoes [`Entry::pack`].
    fn unpack(_leaf: &mut [Self]) {}
}

impl Entry for u64 {
    const LEAF_CAPACITY: usize = 128;

    fn key(&self) -> u64 {
        *self
    }

    /// The gaps between neighbours are short as variable-length integers.
    fn pack(leaf: &mut [Self]) {
        for at in (1..leaf.len()).rev() {
            leaf[at] -= leaf[at - 1];
        }
    }

    fn unpack(leaf: &mut [Self]) {
        for at in 1..leaf.len() {
            leaf[at] = leaf[at].wrapping_add(leaf[at - 1]);
        }
    }
}

/// A set of `E`. The default is the empty set.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Trie<E> {
    root: Option<Hash>,
    entry: PhantomData<fn() -> E>,
}

#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "few nodes are in memory at once")]
enum Node<E> {
    Leaf(Vec<E>),
    Branch { count: usize, children: Children },
}

type Children = [Option<Hash>; FAN_OUT];

impl<E: Entry> Trie<E> {
    /// The set without `remove`, and then with `insert`. Only changed nodes are written.
    pub(crate) fn update(
        &self,
        store: &Store,
        mut remove: Vec<E>,
        mut insert: Vec<E>,
    ) -> Result<Self> {
        for entries in [&mut remove, &mut insert] {
            entries.par_sort_unstable();
            entries.dedup();
        }
        // An entry that is put straight back need not be removed.
        remove.retain(|entry| insert.binary_search(entry).is_err());
        let (root, _) = update(store, self.root, 0, &remove, &insert)?;
        Ok(Self { root, entry: PhantomData })
    }

    /// The entries that only `self` has, and those that only `other` has, both in order.
    pub(crate) fn differences(&self, other: &Self, store: &Store) -> Result<(Vec<E>, Vec<E>)> {
        let mut found = (Vec::new(), Vec::new());
        compare(store, self.root, other.root, &mut found)?;
        Ok(found)
    }

    /// Marks the nodes, and the objects that `held` finds in their entries. What lies below a
    /// node that has been marked before is passed over.
    pub(crate) fn mark<I: IntoIterator<Item = Hash>>(
        &self,
        store: &Store,
        marks: &mut Marks,
        held: impl Fn(&E) -> I + Sync,
    ) -> Result<()> {
        let below = |&hash: &Hash| -> Result<(Vec<Hash>, Vec<Hash>)> {
            Ok(match load::<E>(store, Some(hash))? {
                Node::Leaf(entries) => (Vec::new(), entries.iter().flat_map(&held).collect()),
                Node::Branch { children, .. } => {
                    (children.into_iter().flatten().collect(), Vec::new())
                }
            })
        };
        let mut level = Vec::from_iter(self.root);
        while !level.is_empty() {
            level.retain(|&hash| marks.mark(hash));
            let found: Vec<_> =
                level.par_iter().with_min_len(16).map(below).collect::<Result<_>>()?;
            level.clear();
            for (children, objects) in found {
                level.extend(children);
                objects.into_iter().for_each(|hash| _ = marks.mark(hash));
            }
        }
        Ok(())
    }
}

fn load<E: Entry>(store: &Store, hash: Option<Hash>) -> Result<Node<E>> {
    let mut node = hash.map_or(Ok(Node::Leaf(Vec::new())), |hash| store.get(hash))?;
    if let Node::Leaf(entries) = &mut node {
        E::unpack(entries);
    }
    Ok(node)
}

/// Which child holds `key`, in a branch below `used` bits of it.
fn slot(key: u64, used: u32) -> usize {
    (key.unbounded_shl(used) >> (u64::BITS - BITS)) as usize
}

/// The sorted `entries` that belong to one child.
fn share<E: Entry>(entries: &[E], used: u32, child: usize) -> &[E] {
    let before = |child| entries.partition_point(|entry| slot(entry.key(), used) < child);
    &entries[before(child)..before(child + 1)]
}

fn for_each_child<T: Send>(work: usize, job: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    if work >= PARALLEL_FROM {
        (0..FAN_OUT).into_par_iter().map(job).collect()
    } else {
        (0..FAN_OUT).map(job).collect()
    }
}

/// Writes the subtree for sorted `entries`, whose keys share their first `used` bits.
fn build<E: Entry>(store: &Store, used: u32, entries: &[E]) -> Option<Hash> {
    if entries.is_empty() {
        return None;
    }
    let count = entries.len();
    let node = if count <= E::LEAF_CAPACITY || used >= u64::BITS {
        let mut leaf = entries.to_vec();
        E::pack(&mut leaf);
        Node::Leaf(leaf)
    } else {
        let built =
            for_each_child(count, |child| build(store, used + BITS, share(entries, used, child)));
        let children = std::array::from_fn(|child| built[child]);
        Node::Branch { count, children }
    };
    Some(store.put(&node))
}

/// The new subtree, and by how many entries it grew. No entry is in both lists.
fn update<E: Entry>(
    store: &Store,
    hash: Option<Hash>,
    used: u32,
    remove: &[E],
    insert: &[E],
) -> Result<(Option<Hash>, isize)> {
    if remove.is_empty() && insert.is_empty() {
        return Ok((hash, 0));
    }
    if hash.is_none() {
        return Ok((build(store, used, insert), insert.len() as isize));
    }
    match load::<E>(store, hash)? {
        Node::Leaf(old) => {
            let kept = old.iter().filter(|entry| remove.binary_search(entry).is_err());
            let mut new: Vec<E> = kept.chain(insert).cloned().collect();
            new.sort();
            new.dedup();
            let hash = if new == old { hash } else { build(store, used, &new) };
            Ok((hash, new.len() as isize - old.len() as isize))
        }
        Node::Branch { count, children: old } => {
            let updated = for_each_child(remove.len() + insert.len(), |child| {
                let (remove, insert) = (share(remove, used, child), share(insert, used, child));
                update(store, old[child], used + BITS, remove, insert)
            });
            let (mut children, mut growth) = (old, 0);
            for (child, result) in children.iter_mut().zip(updated) {
                let (hash, grew) = result?;
                *child = hash;
                growth += grew;
            }
            if children == old {
                return Ok((hash, 0));
            }
            let count = count.saturating_add_signed(growth);
            let branch = Node::<E>::Branch { count, children };
            if count > E::LEAF_CAPACITY {
                Ok((Some(store.put(&branch)), growth))
            } else {
                Ok((build(store, used, &all_entries(store, branch)?), growth))
            }
        }
    }
}

fn all_entries<E: Entry>(store: &Store, node: Node<E>) -> Result<Vec<E>> {
    match node {
        Node::Leaf(entries) => Ok(entries),
        Node::Branch { children, .. } => {
            let mut entries = Vec::new();
            for child in children {
                entries.extend(all_entries(store, load::<E>(store, child)?)?);
            }
            Ok(entries)
        }
    }
}

fn compare<E: Entry>(
    store: &Store,
    left: Option<Hash>,
    right: Option<Hash>,
    found: &mut (Vec<E>, Vec<E>),
) -> Result<()> {
    if left == right {
        return Ok(());
    }
    match (load::<E>(store, left)?, load::<E>(store, right)?) {
        (Node::Branch { children: left, .. }, Node::Branch { children: right, .. }) => {
            for (left, right) in left.into_iter().zip(right) {
                compare(store, left, right, found)?;
            }
        }
        (left, right) => {
            let mut left = all_entries(store, left)?.into_iter().peekable();
            let mut right = all_entries(store, right)?.into_iter().peekable();
            while let (Some(a), Some(b)) = (left.peek(), right.peek()) {
                match a.cmp(b) {
                    Ordering::Less => found.0.extend(left.next()),
                    Ordering::Greater => found.1.extend(right.next()),
                    Ordering::Equal => _ = (left.next(), right.next()),
                }
            }
            found.0.extend(left);
            found.1.extend(right);
        }
    }
    Ok(())
}

/// Looks entries up from any thread, keeping each node that it decodes.
pub(crate) struct TrieReader<'s, E> {
    store: &'s Store,
    root: Lazy<E>,
}

/// A node that is loaded on first use. After that, reading it takes no lock.
struct Lazy<E> {
    hash: Option<Hash>,
    loaded: OnceLock<Loaded<E>>,
}

struct Loaded<E> {
    node: Arc<Node<E>>,
    /// None for a leaf.
    children: Vec<Lazy<E>>,
}

impl<'s, E: Entry> TrieReader<'s, E> {
    pub(crate) fn new(trie: Trie<E>, store: &'s Store) -> Self {
        let root = Lazy::new(trie.root);
        Self { store, root }
    }

    /// The entries whose keys lie in `keys`, in order.
    pub(crate) fn range(&self, keys: RangeInclusive<u64>) -> Result<Vec<E>> {
        let mut found = Vec::new();
        self.collect(&self.root, 0, 0, &keys, &mut found)?;
        Ok(found)
    }

    /// Searches a node whose keys share their first `used` bits with `lowest`.
    fn collect(
        &self,
        node: &Lazy<E>,
        used: u32,
        lowest: u64,
        keys: &RangeInclusive<u64>,
        found: &mut Vec<E>,
    ) -> Result<()> {
        let highest = lowest | u64::MAX.unbounded_shr(used);
        if highest < *keys.start() || lowest > *keys.end() {
            return Ok(());
        }
        let Loaded { node, children } = node.get(self.store)?;
        match &**node {
            Node::Leaf(entries) => {
                let from = entries.partition_point(|entry| entry.key() < *keys.start());
                let inside = |entry: &&E| entry.key() <= *keys.end();
                found.extend(entries[from..].iter().take_while(inside).cloned());
            }
            Node::Branch { .. } => {
                let slot_of = |key: u64| (key.unbounded_shl(used) >> (u64::BITS - BITS)) as usize;
                let first = if *keys.start() > lowest { slot_of(*keys.start()) } else { 0 };
                let last =
                    if *keys.end() < highest { slot_of(*keys.end()) } else { usize::MAX - 1 };
                for (slot, child) in (0u64..).zip(children).take(last + 1).skip(first) {
                    let lowest = lowest | (slot << (u64::BITS - BITS)).unbounded_shr(used);
                    self.collect(child, used + BITS, lowest, keys, found)?;
                }
            }
        }
        Ok(())
    }
}

impl<E: Entry> Lazy<E> {
    fn new(hash: Option<Hash>) -> Self {
        let loaded = OnceLock::new();
        Self { hash, loaded }
    }

    fn get(&self, store: &Store) -> Result<&Loaded<E>> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        // An entry may own about as much again.
        let bytes = size_of::<Node<E>>() + 2 * E::LEAF_CAPACITY * size_of::<E>();
        let node = store.decoded(&self.hash, || Ok((load(store, self.hash)?, bytes)))?;
        let children = match &*node {
            Node::Leaf(_) => Vec::new(),
            Node::Branch { children, .. } => children.map(Lazy::new).into(),
        };
        Ok(self.loaded.get_or_init(|| Loaded { node, children }))
    }
}

// Deriving these would demand the same of `E`.

impl<E> Default for Trie<E> {
    fn default() -> Self {
        Self { root: None, entry: PhantomData }
    }
}

impl<E> Clone for Trie<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Trie<E> {}

impl<E> PartialEq for Trie<E> {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

impl<E> Eq for Trie<E> {}

impl<E> fmt::Debug for Trie<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Trie").field(&self.root).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fastrand::Rng;

    use super::*;

    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
    struct Tagged(u64, u8);

    impl Entry for Tagged {
        const LEAF_CAPACITY: usize = 3;

        fn key(&self) -> u64 {
            self.0
        }
    }

    /// Keys that are scattered, that share their top half, or that are equal.
    fn key(random: &mut Rng) -> u64 {
        match random.u8(..4) {
            0 => 7 << 32 | u64::from(random.u32(..)),
            1 => *random.choice(&[0, 1, u64::MAX]).unwrap(),
            _ => random.u64(..),
        }
    }

    fn check_against_a_set<E: Entry + fmt::Debug>(batch: usize, entry: impl Fn(&mut Rng) -> E) {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path());
        let random = &mut Rng::with_seed(1);
        let (mut trie, mut set) = (Trie::<E>::default(), BTreeSet::<E>::new());
        for _ in 0..60 {
            let odds = *random.choice(&[0.0, 0.02, 0.3, 0.95, 1.0]).unwrap();
            let mut remove: Vec<_> = set.iter().filter(|_| random.f64() < odds).cloned().collect();
            remove.push(entry(random));
            let mut insert: Vec<_> = (0..random.usize(..batch)).map(|_| entry(random)).collect();
            insert.extend(set.iter().step_by(50).cloned());

            let (old_trie, old_set) = (trie, set.clone());
            for entry in &remove {
                set.remove(entry);
            }
            set.extend(insert.clone());
            trie = trie.update(&store, remove, insert).unwrap();

            let all = Vec::from_iter(set.clone());
            assert_eq!(trie, Trie::default().update(&store, vec![], all.clone()).unwrap());
            assert_eq!(
                old_trie.differences(&trie, &store).unwrap(),
                (Vec::from_iter(&old_set - &set), Vec::from_iter(&set - &old_set))
            );
            let reader = TrieReader::new(trie, &store);
            let some = all.get(all.len() / 2).map_or(0, E::key);
            for keys in
                [0..=u64::MAX, some..=some, key(random)..=key(random), 7 << 32..=(8 << 32) - 1]
            {
                let expected = all.iter().filter(|entry| keys.contains(&entry.key()));
                assert_eq!(reader.range(keys.clone()).unwrap(), Vec::from_iter(expected.cloned()));
            }
        }
        assert_eq!(trie.update(&store, Vec::from_iter(set), vec![]).unwrap(), Trie::default());
    }

    #[test]
    fn numbers_behave_as_a_set_whatever_the_order_of_updates() {
        check_against_a_set(3000, key);
    }

    #[test]
    fn more_equal_keys_than_a_leaf_holds_are_kept() {
        check_against_a_set(80, |random| Tagged(key(random), random.u8(..10)));
    }

    #[test]
    fn an_update_writes_only_what_changed() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path());
        let mut random = Rng::with_seed(1);
        let entries: Vec<u64> = (0..20_000).map(|_| random.u64(..)).collect();
        let trie = Trie::default().update(&store, vec![], entries.clone()).unwrap();
        store.flush();
        assert_eq!(trie.update(&store, vec![1, entries[0]], entries).unwrap(), trie);
        assert_eq!(store.pending_bytes(), 0);
        trie.update(&store, vec![], vec![1]).unwrap();
        assert!(store.pending_bytes() < 2000);
    }
}
