//! Finds the links of one file by either of their ends.

use super::{HashIndex, SymbolRef};
use crate::link::{Link, Links};

/// A file's links, sorted for search from either end.
#[derive(Default)]
pub struct LinkIndex {
    pub links: Links,
    ends_by_key: HashIndex,
    by_source: Vec<u32>,
    /// Resolved edges by their target, then guesses by their name.
    by_target: Vec<u32>,
}

impl LinkIndex {
    pub(super) fn new(links: Links) -> Self {
        let ends_by_key = HashIndex::new(links.ends.iter().map(|end| links.names.get(end.key)));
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
        let key = symbol.key().as_str();
        self.ends_by_key.candidates(key).find(|&end| self.place(end, own) == (symbol.path(), key))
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

fn target_order(link: &Link) -> (u8, u32) {
    match link.outcome {
        outcome if outcome.is_resolved() => (0, link.to),
        outcome if outcome.is_guess() => (1, link.name.index() as u32),
        _ => (2, 0),
    }
}
