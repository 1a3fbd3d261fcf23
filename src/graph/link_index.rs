//! Finds the links of one file by either of their ends.

use xxhash_rust::xxh3::xxh3_64;

use super::SymbolRef;
use crate::link::{Link, Links};

/// A file's links, sorted for search from either end.
#[derive(Default)]
pub struct LinkIndex {
    pub links: Links,
    /// Each end with the hash of its key, sorted.
    ends_by_key: Vec<(u32, u32)>,
    by_source: Vec<u32>,
    /// Resolved edges by their target, then guesses by their name.
    by_target: Vec<u32>,
}

impl LinkIndex {
    pub(super) fn new(links: Links) -> Self {
        let keys = links.ends.iter().map(|end| hash_of(links.names.get(end.key)));
        let mut ends_by_key: Vec<_> = keys.zip(0..).collect();
        ends_by_key.sort_unstable();
        let mut by_source: Vec<u32> = (0..links.edges.len() as u32).collect();
        let mut by_target = by_source.clone();
        by_source.sort_by_key(|&edge| links.edges[edge as usize].from);
        by_target.sort_by_key(|&edge| target_order(&links.edges[edge as usize]));
        Self { links, ends_by_key, by_source, by_target }
    }

    /// The path and the key of an end. `own` is the path of the file that these links belong to.
    pub fn place<'a>(&'a self, end: u32, own: &'a str) -> (&'a str, &'a str) {
        place(&self.links, end, own)
    }

    pub fn end_of(&self, symbol: SymbolRef, own: &str) -> Option<u32> {
        let (key, hash) = (symbol.key().as_str(), hash_of(symbol.key().as_str()));
        let rest = &self.ends_by_key[self.ends_by_key.partition_point(|it| it.0 < hash)..];
        let mut candidates = rest.iter().take_while(|it| it.0 == hash).map(|it| it.1);
        candidates.find(|&end| self.place(end, own) == (symbol.path(), key))
    }

    pub fn leaving(&self, end: u32) -> impl Iterator<Item = &Link> {
        self.equal_range(&self.by_source, end, |link| link.from)
    }

    /// The resolved links to an end.
    pub fn arriving(&self, end: u32) -> impl Iterator<Item = &Link> {
        self.equal_range(&self.by_target, (0, end), target_order)
    }

    pub(super) fn guessing(&self, name: &str) -> impl Iterator<Item = &Link> {
        let name = self.links.names.find(name).into_iter();
        name.flat_map(|name| {
            self.equal_range(&self.by_target, (1, name.index() as u32), target_order)
        })
    }

    fn equal_range<'a, K: Ord + Copy + 'a>(
        &'a self,
        order: &'a [u32],
        wanted: K,
        key: fn(&Link) -> K,
    ) -> impl Iterator<Item = &'a Link> {
        let first = order.partition_point(|&edge| key(&self.links.edges[edge as usize]) < wanted);
        order[first..]
            .iter()
            .map(|&edge| &self.links.edges[edge as usize])
            .take_while(move |link| key(link) == wanted)
    }
}

pub(super) fn place<'a>(links: &'a Links, end: u32, own: &'a str) -> (&'a str, &'a str) {
    let end = links.ends[end as usize];
    let path = Some(links.names.get(end.path)).filter(|path| !path.is_empty());
    (path.unwrap_or(own), links.names.get(end.key))
}

fn hash_of(key: &str) -> u32 {
    xxh3_64(key.as_bytes()) as u32
}

fn target_order(link: &Link) -> (u8, u32) {
    match link.outcome {
        outcome if outcome.is_resolved() => (0, link.to),
        outcome if outcome.is_guess() => (1, link.name.index() as u32),
        _ => (2, 0),
    }
}
