//! Finds the numbers of texts that are kept elsewhere.

use xxhash_rust::xxh3::xxh3_64;

/// Each number with the hash of its text, sorted.
#[derive(Default)]
pub struct HashIndex(Vec<(u32, u32)>);

impl HashIndex {
    /// The texts are numbered from zero.
    pub fn new<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let mut pairs: Vec<_> = texts.map(hash_of).zip(0..).collect();
        pairs.sort_unstable();
        Self(pairs)
    }

    /// The numbers of that text in order, and perhaps a few others.
    pub fn candidates(&self, text: &str) -> impl Iterator<Item = u32> + use<'_> {
        let hash = hash_of(text);
        let rest = &self.0[self.0.partition_point(|pair| pair.0 < hash)..];
        rest.iter().take_while(move |pair| pair.0 == hash).map(|pair| pair.1)
    }
}

fn hash_of(text: &str) -> u32 {
    xxh3_64(text.as_bytes()) as u32
}
