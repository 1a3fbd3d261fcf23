//! The text index of a snapshot. It lies outside the snapshot's root, and is built on first use.
//!
//! A [`Segment`] is the immutable index of some files. A snapshot's index is a few segments, less
//! the files in them that it does not have, so a new snapshot costs a segment of what changed.
//! Which segments serve depends on what was asked before; nothing that a [`TextIndex`] gives does.
//! Any of it may vanish from the store, and is then built again.

mod segment;
mod selection;

use std::sync::{Arc, OnceLock};

use self::segment::{Block, Segment, TextFile};
use super::{Catalog, Snapshot};
use crate::base::error::{ErrorKind, Result};
use crate::base::threads::checkpoint;
use crate::store::Store;
use crate::text::{Hit, SPELLINGS, SymbolText, decode_postings};

/// A symbol by the place of its file in [`TextIndex::file`] and its own in that file's outline.
/// The order is that of paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextId {
    pub file: u32,
    pub symbol: u32,
}

/// One symbol that has a term.
#[derive(Clone, Copy)]
pub struct Posting {
    pub id: TextId,
    pub hit: Hit,
}

pub struct TextIndex<'s> {
    store: &'s Store,
    parts: Vec<Part>,
    /// Each file's part and its place there, sorted by path.
    files: Vec<(u32, u32)>,
    /// The files whose text could not be read, so that only their names are known.
    pub unread: usize,
}

struct Part {
    segment: Arc<Segment>,
    /// For each of its files, the place in [`TextIndex::files`] if the snapshot has it.
    places: Vec<Option<u32>>,
    blocks: Vec<OnceLock<Arc<Block>>>,
}

impl Catalog {
    /// Lets `ask` read the text index of a snapshot, a second time if a part of it has vanished.
    pub fn with_text<T>(
        &self,
        snapshot: &Snapshot,
        ask: impl Fn(&TextIndex) -> Result<T>,
    ) -> Result<T> {
        match ask(&TextIndex::open(self, snapshot, true)?) {
            Err(error) if error.kind() == ErrorKind::DamagedStore => {
                ask(&TextIndex::open(self, snapshot, false)?)
            }
            answer => answer,
        }
    }
}

impl<'s> TextIndex<'s> {
    fn open(catalog: &'s Catalog, snapshot: &Snapshot, may_reuse: bool) -> Result<Self> {
        let (selected, unread) = selection::select(catalog, snapshot, may_reuse)?;
        let mut files = Vec::new();
        let mut parts = Vec::new();
        for (part, selected) in (0..).zip(selected) {
            files.extend(selected.live().map(|file| (part, file)));
            let segment = selected.segment;
            let blocks = vec![OnceLock::new(); segment.blocks.len()];
            parts.push(Part { places: vec![None; segment.files.len()], blocks, segment });
        }
        files.sort_by_key(|&(part, file)| &parts[part as usize].segment.files[file as usize].path);
        for (place, &(part, file)) in (0..).zip(&files) {
            parts[part as usize].places[file as usize] = Some(place);
        }
        Ok(Self { store: &catalog.store, parts, files, unread })
    }

    /// Sorted by path.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &TextFile> {
        (0..self.files.len() as u32).map(|file| self.file(file))
    }

    pub fn file(&self, file: u32) -> &TextFile {
        let (part, file) = self.files[file as usize];
        &self.parts[part as usize].segment.files[file as usize]
    }

    pub fn find(&self, path: &str) -> Option<u32> {
        let path_of = |&(part, file): &(u32, u32)| {
            self.parts[part as usize].segment.files[file as usize].path.as_str()
        };
        self.files.binary_search_by_key(&path, path_of).ok().map(|place| place as u32)
    }

    pub fn symbol(&self, id: TextId) -> SymbolText {
        checkpoint();
        let segment = &self.parts[self.files[id.file as usize].0 as usize].segment;
        segment.symbols[(self.file(id.file).symbols.start + id.symbol) as usize]
    }

    /// The symbols that have a term, in order.
    pub fn postings(&self, term: &str) -> Result<Vec<Posting>> {
        let mut postings = Vec::new();
        for part in &self.parts {
            let Some(block) = part.segment.block_of(term) else { continue };
            let block = part.block(self.store, block)?;
            if let Ok(at) = block.binary_search_by_key(&term, |(own, _)| own) {
                postings.extend(part.postings(&block[at].1));
            }
        }
        postings.sort_by_key(|posting| posting.id);
        Ok(postings)
    }

    /// The words of declared names that `is_wanted` accepts, each with a symbol, in order.
    pub fn name_words(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<(TextId, &str)>> {
        let mut found = Vec::new();
        for part in &self.parts {
            for block in part.segment.blocks_from(SPELLINGS) {
                for (term, list) in part.block(self.store, block)? {
                    let word = term.strip_prefix(SPELLINGS).filter(|word| is_wanted(word));
                    let Some(word) = word else { continue };
                    found.extend(part.postings(list).map(|posting| (posting.id, word)));
                }
            }
        }
        found.sort_unstable();
        Ok(found)
    }
}

impl Part {
    fn block(&self, store: &Store, block: usize) -> Result<&Block> {
        checkpoint();
        if let Some(known) = self.blocks[block].get() {
            return Ok(known);
        }
        let read = self.segment.read_block(store, block)?;
        Ok(self.blocks[block].get_or_init(|| read))
    }

    fn postings(&self, list: &[u8]) -> impl Iterator<Item = Posting> {
        let (files, mut at) = (&self.segment.files, 0);
        decode_postings(list).filter_map(move |(symbol, hit)| {
            if files.get(at)?.symbols.end <= symbol {
                at += files[at..].partition_point(|file| file.symbols.end <= symbol);
            }
            let (file, first) = ((*self.places.get(at)?)?, files[at].symbols.start);
            Some(Posting { id: TextId { file, symbol: symbol - first }, hit })
        })
    }
}
