//! The stored index of some files: a table of them, and their terms in sorted blocks.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::threads::checkpoint;
use crate::facts::Outline;
use crate::link::Links;
use crate::snapshot::catalog::row_key;
use crate::snapshot::{Catalog, FileEntry, Source};
use crate::store::{Hash, Store};
use crate::syntax::decode;
use crate::text::{Builder, SymbolText};

/// A question reads one block for each of its terms.
const BLOCK_BYTES: usize = 16 << 10;

/// Terms in order, each with its encoded postings.
pub type Block = Vec<(String, Vec<u8>)>;

#[derive(Serialize, Deserialize)]
pub struct Segment {
    pub files: Vec<TextFile>,
    pub symbols: Vec<SymbolText>,
    /// Each with its first term.
    pub blocks: Vec<(String, Hash)>,
}

#[derive(Serialize, Deserialize)]
pub struct TextFile {
    pub path: String,
    pub(super) identity: [u8; 16],
    /// Its part of the segment's symbols.
    pub symbols: Range<u32>,
    /// The number of identifiers in it.
    pub length: u32,
}

/// A hash of everything that a file's terms depend on.
pub fn identity(entry: &FileEntry) -> [u8; 16] {
    let content = |source: &Source| (source.blob, source.outline, route_links(source));
    let content = entry.source().map(content);
    row_key("text of", &postcard::to_stdvec(&(&entry.path, content)).unwrap_or_default())
}

/// The links that give the file's routes their full names, if it has any.
fn route_links(source: &Source) -> Option<Hash> {
    source.links.filter(|_| source.has_routes)
}

impl Segment {
    /// Also counts the files whose text could not be read.
    pub fn build(catalog: &Catalog, entries: &[&FileEntry]) -> Result<(Self, usize)> {
        let blobs = entries.iter().filter_map(|entry| Some(entry.source()?.blob));
        catalog.repository.fetch_missing(&blobs.collect::<Vec<_>>());
        let share = entries.len().div_ceil(2 * rayon::current_num_threads());
        let shares = entries.par_chunks(share.max(1)).map(|entries| gather(catalog, entries));
        let (builders, unread): (Vec<_>, Vec<usize>) = shares.collect::<Result<_>>()?;
        let texts = Builder::finish(builders);

        let mut end = 0;
        let files = entries.iter().zip(&texts.counts).map(|(entry, count)| {
            let start = end;
            end += count;
            let own = texts.symbols.get(start as usize..end as usize).unwrap_or_default();
            TextFile {
                path: entry.path.clone(),
                identity: identity(entry),
                symbols: start..end,
                length: own.iter().map(|symbol| u32::from(symbol.length)).sum(),
            }
        });
        let files = files.collect();
        let mut bytes = 0;
        let blocks = texts.terms.chunk_by(|last, _| {
            bytes = if bytes < BLOCK_BYTES { bytes + last.0.len() + last.1.len() } else { 0 };
            bytes > 0
        });
        let blocks = Vec::from_iter(blocks).into_par_iter();
        let blocks = blocks.map(|block| (block[0].0.clone(), catalog.store.put(&block))).collect();
        Ok((Self { files, symbols: texts.symbols, blocks }, unread.into_iter().sum()))
    }

    pub fn read(store: &Store, hash: Hash) -> Result<Arc<Self>> {
        store.decoded(&hash, || {
            let segment: Self = store.get(hash)?;
            let bytes = 128 * segment.files.len() + size_of_val(&segment.symbols[..]);
            Ok((segment, bytes))
        })
    }

    pub fn read_block(&self, store: &Store, block: usize) -> Result<Arc<Block>> {
        let hash = self.blocks[block].1;
        store.decoded(&hash, || {
            let block: Block = store.get(hash)?;
            let bytes = block.iter().map(|(term, list)| 48 + term.len() + list.len()).sum();
            Ok((block, bytes))
        })
    }

    /// The block that holds a term, if any does.
    pub fn block_of(&self, term: &str) -> Option<usize> {
        self.blocks.partition_point(|(first, _)| first.as_str() <= term).checked_sub(1)
    }

    /// The blocks that hold the terms which start with `prefix`.
    pub fn blocks_from(&self, prefix: &str) -> Range<usize> {
        let is_reached = |first: &str| first < prefix || first.starts_with(prefix);
        self.block_of(prefix).unwrap_or(0)
            ..self.blocks.partition_point(|block| is_reached(&block.0))
    }
}

fn gather(catalog: &Catalog, entries: &[&FileEntry]) -> Result<(Builder, usize)> {
    let (mut builder, mut reader, mut unread) =
        (Builder::default(), catalog.repository.reader(), 0);
    for entry in entries {
        checkpoint();
        match entry.source() {
            Some(source) => {
                let bytes = reader.read(&entry.path, source.blob).inspect_err(|_| unread += 1);
                let text = bytes.as_deref().ok().and_then(decode).unwrap_or_default();
                let mut outline = catalog.store.get(source.outline)?;
                if let Some(links) = route_links(source) {
                    catalog.store.get::<Links>(links)?.routes.apply_to(&mut outline);
                }
                builder.add(&entry.path, &text, &outline);
            }
            None => builder.add(&entry.path, "", &Outline::of_unread_file()),
        }
        catalog.advance();
    }
    Ok((builder, unread))
}
