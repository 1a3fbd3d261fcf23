//! What a snapshot stores.

use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Rules;
use super::rules::settings::DEFAULT_MAX_FILE_SIZE;
use super::rules::vendoring::Evidence;
use crate::base::error::Result;
use crate::git::{BlobId, LARGEST_FILE};
use crate::lang::{LANGUAGES, Language};
use crate::link::Key;
use crate::store::{Entry, Hash, Marks, Store, Trie, TrieReader};

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(super) files: Trie<FileEntry>,
    /// The entries of `files` that were skipped, once more, so that listing them costs little.
    pub(super) skipped: Trie<FileEntry>,
    /// Pairs of a key and a file, as [`pair`] packs them.
    pub(super) providers: Trie<u64>,
    pub(super) readers: Trie<u64>,
    /// What chose the files.
    pub rules: Rules,
    pub evidence: Evidence,
    pub counts: Counts,
}

impl Snapshot {
    pub fn weight(&self) -> u64 {
        weight(self.counts.symbols as u64, self.counts.edges as u64)
    }

    /// Sorted by path.
    pub fn skipped(&self, store: &Store) -> Result<Vec<FileEntry>> {
        all_by_path(&TrieReader::new(self.skipped, store))
    }

    /// The entries that only this snapshot has, and those that only the other has.
    pub fn differences(
        &self,
        other: &Self,
        store: &Store,
    ) -> Result<(Vec<FileEntry>, Vec<FileEntry>)> {
        self.files.differences(&other.files, store)
    }

    /// Marks every object that it consists of.
    pub(super) fn mark(&self, store: &Store, marks: &mut Marks) -> Result<()> {
        // With no `..`, a new field has to be thought about here.
        let Self { files, skipped, providers, readers, rules: _, evidence: _, counts: _ } = self;
        files.mark(store, marks, |entry| entry.content.objects())?;
        skipped.mark(store, marks, |_| None)?;
        providers.mark(store, marks, |_| None)?;
        readers.mark(store, marks, |_| None)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub files: usize,
    pub symbols: usize,
    pub edges: usize,
    /// The skipped files that leave the graph with a gap.
    pub gaps: usize,
    /// The gaps that another attempt may close.
    pub provisional: usize,
}

impl Counts {
    pub(super) fn apply(&mut self, entry: &FileEntry, sign: isize) {
        let add = |count: &mut usize, amount: usize| {
            *count = count.wrapping_add_signed(sign * amount as isize)
        };
        if let Some(source) = entry.source() {
            add(&mut self.files, 1);
            add(&mut self.symbols, source.symbols as usize);
            add(&mut self.edges, source.edges as usize);
        }
        if let Some(reason) = entry.skip() {
            add(&mut self.gaps, usize::from(reason.is_gap()));
            add(&mut self.provisional, usize::from(reason.is_provisional()));
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileEntry {
    /// A short hash of the path, by which the other tries refer to the file.
    number: u32,
    pub path: String,
    pub content: Content,
}

impl FileEntry {
    pub(super) fn new(path: String, content: Content) -> Self {
        Self { number: file_number(&path), path, content }
    }

    /// By which the index lists it. Two files may share one.
    pub fn number(&self) -> u32 {
        self.number
    }

    pub fn source(&self) -> Option<&Source> {
        if let Content::Source(source) = &self.content { Some(source) } else { None }
    }

    /// A project file does not record its blob.
    pub fn blob(&self) -> Option<BlobId> {
        match self.content {
            Content::Source(Source { blob, .. }) | Content::Skipped { blob, .. } => Some(blob),
            Content::Manifest(_) => None,
        }
    }

    pub fn weight(&self) -> u64 {
        self.source().map_or(0, |it| weight(it.symbols.into(), it.edges.into()))
    }

    pub fn shows_tests(&self) -> bool {
        self.source().is_some_and(|source| source.shows_tests)
    }

    pub fn is_skipped(&self) -> bool {
        self.skip().is_some()
    }

    /// Why it, or all that it uses, is missing from the graph.
    pub fn skip(&self) -> Option<&Skip> {
        match &self.content {
            Content::Skipped { reason, .. } => Some(reason),
            Content::Source(Source { links: None, reads: Some(_), .. }) => Some(&Skip::Unlinked),
            _ => None,
        }
    }

    pub fn language(&self) -> Option<&'static Language> {
        match self.content {
            Content::Source(Source { language, .. })
            | Content::Skipped { language: Some(language), .. } => language.get(),
            _ => None,
        }
    }
}

impl Entry for FileEntry {
    const LEAF_CAPACITY: usize = 16;

    fn key(&self) -> u64 {
        u64::from(self.number) << 32
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Content {
    Source(Source),
    /// A project file, reduced to JSON.
    Manifest(String),
    /// A file that should have been read and was not. A project file has no language.
    Skipped {
        blob: BlobId,
        language: Option<LanguageId>,
        reason: Skip,
    },
}

impl Content {
    /// The objects that it refers to, and that a collection or a copy must take along.
    pub(super) fn objects(&self) -> Vec<Hash> {
        let Self::Source(source) = self else { return Vec::new() };
        [source.outline, source.facts].into_iter().chain(source.links).chain(source.reads).collect()
    }
}

/// A hash here must also be in [`Content::objects`], or `gc` drops its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Source {
    pub blob: BlobId,
    pub(super) language: LanguageId,
    pub facts: Hash,
    pub outline: Hash,
    /// Absent until the file has been linked, and if that was too costly.
    pub links: Option<Hash>,
    pub(super) reads: Option<Hash>,
    pub symbols: u32,
    pub edges: u32,
    /// Whether its links have a say in its outline.
    pub has_routes: bool,
    /// As its outline says, so that a search for tests need not open that.
    pub shows_tests: bool,
    /// It is in the graph although its text is minified.
    pub is_minified: bool,
    /// The first line that the grammar could not parse.
    pub syntax_error: Option<u32>,
}

/// A place in the list of languages, which is a part of the fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LanguageId(pub(super) u8);

impl LanguageId {
    pub(super) fn of(language: &Language) -> Self {
        Self(LANGUAGES.iter().position(|known| known.name == language.name).unwrap_or_default()
            as u8)
    }

    pub(super) fn get(self) -> Option<&'static Language> {
        LANGUAGES.get(usize::from(self.0)).copied()
    }
}

/// What one file's links rest on.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Reads {
    /// The differences between the sorted keys, which are smaller than the keys.
    steps: Vec<u32>,
    pub imports: Vec<(u64, u64)>,
}

impl Reads {
    pub fn new(keys: &[Key], imports: Vec<(u64, u64)>) -> Self {
        Self {
            steps: keys
                .iter()
                .scan(0, |last, key| Some(key.0 - std::mem::replace(last, key.0)))
                .collect(),
            imports,
        }
    }

    pub fn keys(&self) -> Vec<Key> {
        let keys = self.steps.iter().scan(0u32, |key, &step| {
            *key = key.wrapping_add(step);
            Some(Key(*key))
        });
        keys.collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Skip {
    TooLarge {
        size: u64,
        limit: u64,
    },
    Minified,
    Binary,
    /// An MPEG transport stream, whose name ends as TypeScript's does.
    Video,
    LfsPointer,
    TooDeep,
    TooMuchWork,
    /// Its symbols are known, but not what they use.
    Unlinked,
    Invalid(String),
    Crashed,
    TimedOut,
    Unreadable(String),
}

impl Skip {
    /// Whether code that a person wrote may be missing because of it.
    pub fn is_gap(&self) -> bool {
        !self.is_output() && *self != Self::Binary
    }

    /// Whether the content shows that a program wrote it. What is merely not text may be damaged.
    pub fn is_output(&self) -> bool {
        matches!(self, Self::Minified | Self::Video)
    }

    /// Whether only the rules keep it from being read, so that a wider graph has it.
    pub fn is_by_choice(&self) -> bool {
        matches!(self, Self::Minified | Self::TooLarge { size: ..=DEFAULT_MAX_FILE_SIZE, .. })
    }

    /// Whether it depends on the machine or the moment rather than on the blob.
    pub(super) fn is_provisional(&self) -> bool {
        matches!(self, Self::TimedOut | Self::Unreadable(_))
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { size, .. } if *size > LARGEST_FILE => {
                write!(formatter, "{size} bytes is over the highest limit, {LARGEST_FILE}")
            }
            Self::TooLarge { size, limit } => write!(
                formatter,
                "{size} bytes is over the limit of {limit}; raise `max_file_size` in .revgraph.toml"
            ),
            Self::Minified => {
                write!(formatter, "minified; list it under `include` in .revgraph.toml to index it")
            }
            Self::Binary | Self::Video => write!(formatter, "not text"),
            Self::LfsPointer => write!(formatter, "kept in Git LFS"),
            Self::TooDeep => write!(formatter, "nested too deeply"),
            Self::TooMuchWork => write!(formatter, "too costly to parse"),
            Self::Unlinked => write!(formatter, "too costly to link, so its uses are unknown"),
            Self::Invalid(problem) => write!(formatter, "not a valid project file: {problem}"),
            Self::Crashed => write!(formatter, "revgraph failed on it; please report this"),
            Self::TimedOut => write!(formatter, "parsing took too long"),
            Self::Unreadable(problem) => write!(formatter, "{problem}"),
        }
    }
}

pub(super) fn file_number(path: &str) -> u32 {
    xxh3_64(path.as_bytes()) as u32
}

pub(super) fn pair(key: Key, file_number: u32) -> u64 {
    u64::from(key.0) << 32 | u64::from(file_number)
}

/// Look-ups in one snapshot, which read only the nodes on their way.
pub struct IndexReader<'s> {
    files: TrieReader<'s, FileEntry>,
    providers: TrieReader<'s, u64>,
    readers: TrieReader<'s, u64>,
}

impl<'s> IndexReader<'s> {
    pub fn new(snapshot: &Snapshot, store: &'s Store) -> Self {
        Self {
            files: TrieReader::new(snapshot.files, store),
            providers: TrieReader::new(snapshot.providers, store),
            readers: TrieReader::new(snapshot.readers, store),
        }
    }

    pub fn file(&self, path: &str) -> Result<Option<FileEntry>> {
        Ok(self.numbered(file_number(path))?.into_iter().find(|entry| entry.path == path))
    }

    /// Sorted by path.
    pub fn all_files(&self) -> Result<Vec<FileEntry>> {
        all_by_path(&self.files)
    }

    pub(super) fn numbered(&self, number: u32) -> Result<Vec<FileEntry>> {
        let key = u64::from(number) << 32;
        self.files.range(key..=key)
    }

    pub fn provider_numbers(&self, key: Key) -> Result<Vec<u32>> {
        numbers(&self.providers, key)
    }

    pub fn reader_numbers(&self, key: Key) -> Result<Vec<u32>> {
        numbers(&self.readers, key)
    }

    /// The files that provide a key, and perhaps a few others.
    pub fn providers(&self, key: Key) -> Result<Vec<FileEntry>> {
        self.entries(self.provider_numbers(key)?)
    }

    /// The files whose links read a key, and perhaps a few others.
    pub fn readers(&self, key: Key) -> Result<Vec<FileEntry>> {
        self.entries(self.reader_numbers(key)?)
    }

    pub fn entries(&self, numbers: impl IntoIterator<Item = u32>) -> Result<Vec<FileEntry>> {
        let mut entries = Vec::new();
        for number in numbers {
            entries.extend(self.numbered(number)?);
        }
        entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }
}

/// About the bytes that a walk keeps of the files that it has entered.
fn weight(symbols: u64, edges: u64) -> u64 {
    symbols * 500 + edges * 120
}

fn all_by_path(trie: &TrieReader<FileEntry>) -> Result<Vec<FileEntry>> {
    let mut files = trie.range(0..=u64::MAX)?;
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

fn numbers(trie: &TrieReader<u64>, key: Key) -> Result<Vec<u32>> {
    Ok(trie
        .range(pair(key, 0)..=pair(key, u32::MAX))?
        .into_iter()
        .map(|pair| pair as u32)
        .collect())
}
