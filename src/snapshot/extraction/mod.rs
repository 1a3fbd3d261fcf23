//! Reads the changed blobs, parsing only those that the store has not seen.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, row_key};
use super::records::LanguageId;
use super::{Content, FileKind, Filter, Skip, Source};
use crate::base::error::Error;
use crate::facts::{Facts, Outline};
use crate::git::{BlobId, BlobReader};
use crate::lang::{self, Language, ManifestFormat};
use crate::link::{self, Key};
use crate::syntax::{Mending, ParseFailure, decode, with_malformed_bytes};

/// A larger JSON file is data, not a project file.
const MAX_MANIFEST_SIZE: u64 = 1 << 20;
/// A larger file without an extension is a program or data, not a script.
const MAX_SCRIPT_SIZE: u64 = 1 << 19;
const FACTS_PER_SOURCE_BYTE: u64 = 5;

pub struct Request<'p> {
    pub path: &'p str,
    pub blob: BlobId,
    pub kind: FileKind,
}

#[derive(Default)]
pub struct Extracted {
    /// `None` for a file that turned out to be neither code nor a project file.
    pub content: Option<Content>,
    /// At hand if the blob was parsed just now.
    pub facts: Option<Arc<Facts>>,
    /// What the facts list the file under, if they were let go to save memory.
    pub contributions: Option<Vec<Key>>,
    /// That of the blob.
    size: u64,
}

impl Extracted {
    fn of(content: Option<Content>) -> Self {
        Self { content, ..Self::default() }
    }

    fn without_facts(mut self, path: &str) -> Self {
        if let (Some(facts), Some(Content::Source(source))) = (self.facts.take(), &self.content) {
            let file = |language: &Language| language.source_file(path.into(), facts);
            self.contributions = source.language.get().map(file).as_ref().map(link::contributions);
        }
        self
    }
}

pub struct Extraction {
    /// One for each request.
    pub results: Vec<Extracted>,
    pub parsed: usize,
    /// Whether the facts of them all may stay in memory.
    pub fits: bool,
}

pub fn extract_all(
    catalog: &Catalog,
    filter: &Filter,
    requests: &[Request],
) -> Result<Extraction, Error> {
    let extractor = Extractor { catalog, filter, parsed: AtomicUsize::new(0) };
    let mut results: Vec<Option<Extracted>> =
        requests.par_iter().map(|request| extractor.stored(request)).collect();
    // A blob that stands at several paths is parsed for the first.
    let mut firsts = FxHashMap::default();
    let first_of = |(index, request): (usize, &Request)| {
        let reading = extractor.row(request).map(|row| (row, filter.takes_minified(request.path)));
        reading.map_or(index, |reading| *firsts.entry(reading).or_insert(index))
    };
    let firsts: Vec<usize> = requests.iter().enumerate().map(first_of).collect();
    let missing: Vec<usize> = (0..requests.len())
        .filter(|&index| results[index].is_none() && firsts[index] == index)
        .collect();

    catalog
        .repository
        .fetch_missing(&missing.iter().map(|&index| requests[index].blob).collect::<Vec<_>>());
    let reader = || catalog.repository.reader();
    let size_of = |reader: &mut BlobReader, &index: &usize| {
        (reader.size(requests[index].path, requests[index].blob).unwrap_or(0), index)
    };
    let mut jobs: Vec<(u64, usize)> =
        missing.par_iter().with_min_len(64).map_init(reader, size_of).collect();
    // Largest first, so that no thread is left with a big file at the end.
    jobs.sort_unstable_by(|a, b| b.cmp(a));
    let stored = results.iter().flatten().map(|stored| stored.size);
    let sizes = jobs.iter().map(|job| job.0).filter(|&size| size <= filter.max_file_size());
    let fits = sizes.chain(stored).sum::<u64>() * FACTS_PER_SOURCE_BYTE <= catalog.link_memory()?;
    catalog.begin("parsing", jobs.len());
    let next = AtomicUsize::new(0);
    let work = |_| {
        let mut reader = reader();
        let taken = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed)));
        let taken = taken.take_while(|_| catalog.check_cancelled().is_ok());
        let read = |&(size, index): &(u64, usize)| {
            let extracted = extractor.read(&mut reader, &requests[index], size);
            (index, if fits { extracted } else { extracted.without_facts(requests[index].path) })
        };
        taken.map(read).collect::<Vec<_>>()
    };
    let workers = rayon::current_num_threads().min(jobs.len());
    let done: Vec<_> = (0..workers).into_par_iter().flat_map_iter(work).collect();
    if done.len() < jobs.len() {
        return Err(Error::cancelled());
    }
    for (index, extracted) in done {
        results[index] = Some(extracted);
    }
    for (index, &first) in firsts.iter().enumerate() {
        if let (None, Some(twin)) = (&results[index], &results[first]) {
            let facts = twin.facts.clone();
            results[index] = Some(Extracted { facts, ..Extracted::of(twin.content.clone()) });
        }
    }
    let results = results.into_iter().map(Option::unwrap_or_default).collect();
    Ok(Extraction { results, parsed: extractor.parsed.into_inner(), fits })
}

struct Extractor<'c> {
    catalog: &'c Catalog,
    filter: &'c Filter,
    parsed: AtomicUsize,
}

impl Extractor<'_> {
    /// The row that remembers a source blob. It holds all that the outcome depends on but the
    /// filter, so that graphs under different rules share it.
    fn row(&self, request: &Request) -> Option<[u8; 16]> {
        let language = match request.kind {
            FileKind::Source(language) => Some(language),
            FileKind::Script => None,
            FileKind::Manifest(_) => return None,
        };
        let variant = [
            language.map_or(u8::MAX, |language| LanguageId::of(language).0),
            u8::from(lang::is_told_by_content(request.path)),
        ];
        Some(row_key("blob", &[request.blob.as_bytes(), &variant].concat()))
    }

    fn stored(&self, request: &Request) -> Option<Extracted> {
        let (size, content): (u64, Content) = self.catalog.store.row(&self.row(request)?)?;
        let content = match (&content, self.filter.takes_minified(request.path), request.kind) {
            (Content::Skipped { reason: Skip::Minified, .. }, true, _) => return None,
            (Content::Source(Source { is_minified: true, .. }), false, kind) => {
                let FileKind::Source(language) = kind else { return Some(Extracted::default()) };
                let language = Some(LanguageId::of(language));
                Content::Skipped { blob: request.blob, language, reason: Skip::Minified }
            }
            _ => content,
        };
        (size <= self.filter.max_file_size())
            .then_some(Extracted { size, ..Extracted::of(Some(content)) })
    }

    fn read(&self, reader: &mut BlobReader, request: &Request, size: u64) -> Extracted {
        let (language, outcome) = match request.kind {
            FileKind::Source(language) => {
                (Some(LanguageId::of(language)), self.source(reader, request, Some(language), size))
            }
            FileKind::Script if size > MAX_SCRIPT_SIZE => (None, Ok(Extracted::default())),
            // Whatever keeps it from being read, nothing says that it is code.
            FileKind::Script => {
                (None, Ok(self.source(reader, request, None, size).unwrap_or_default()))
            }
            FileKind::Manifest(_) if size > MAX_MANIFEST_SIZE => (None, Ok(Extracted::default())),
            FileKind::Manifest(format) => (None, manifest(reader, request, format)),
        };
        let is_lasting = outcome.as_ref().err().is_none_or(|reason| {
            // Under another filter, a text that failed to parse might have been skipped as minified.
            !reason.is_provisional()
                && !matches!(reason, Skip::TooLarge { .. })
                && !self.filter.takes_minified(request.path)
        });
        let extracted = outcome.unwrap_or_else(|reason| {
            Extracted::of(Some(Content::Skipped { blob: request.blob, language, reason }))
        });
        let store = &self.catalog.store;
        if let (Some(row), Some(content), true) =
            (self.row(request), &extracted.content, is_lasting)
        {
            store.set_row(&row, &(size, content));
        }
        self.catalog.advance();
        extracted
    }

    fn source(
        &self,
        reader: &mut BlobReader,
        request: &Request,
        named: Option<&'static Language>,
        size: u64,
    ) -> Result<Extracted, Skip> {
        let limit = self.filter.max_file_size();
        if size > limit {
            return Err(Skip::TooLarge { size, limit });
        }
        let bytes = read_blob(reader, request)?;
        let text = decode(&bytes)
            .ok_or_else(|| if is_transport_stream(&bytes) { Skip::Video } else { Skip::Binary })?;
        if text.starts_with("version https://git-lfs.") {
            return Err(Skip::LfsPointer);
        }
        let is_named = !lang::is_told_by_content(request.path);
        let Some(language) =
            (if is_named { named } else { lang::by_content(request.path, &text, named) })
        else {
            return Ok(Extracted::default());
        };
        let is_minified = language.may_be_minified && is_minified(&text);
        if is_minified && !self.filter.takes_minified(request.path) {
            return Err(Skip::Minified);
        }
        self.parsed.fetch_add(1, Ordering::Relaxed);
        let outcome = catch_unwind(AssertUnwindSafe(|| extract_file(language, &bytes, &text)))
            .map_err(|_| Skip::Crashed)?;
        let (facts, outline) = outcome.map_err(|failure| match failure {
            ParseFailure::TooDeep => Skip::TooDeep,
            ParseFailure::TooMuchWork => Skip::TooMuchWork,
            ParseFailure::TimedOut => Skip::TimedOut,
        })?;
        let source = Source {
            blob: request.blob,
            language: LanguageId::of(language),
            facts: self.catalog.store.put(&facts),
            outline: self.catalog.store.put(&outline),
            links: None,
            reads: None,
            symbols: outline.symbols.len() as u32,
            edges: 0,
            has_routes: false,
            is_minified,
            syntax_error: outline.syntax_error,
        };
        Ok(Extracted {
            facts: Some(Arc::new(facts)),
            ..Extracted::of(Some(Content::Source(source)))
        })
    }
}

/// Each of its packets of 188 bytes starts with the same one.
fn is_transport_stream(bytes: &[u8]) -> bool {
    bytes.len() > 2 * 188 && bytes.iter().step_by(188).all(|&byte| byte == 0x47)
}

/// The hashes also cover the bytes that `text` has lost, so that an edit to them is a change.
fn extract_file(
    language: &Language,
    bytes: &[u8],
    text: &str,
) -> Result<(Facts, Outline), ParseFailure> {
    let (facts, mut outline) = extract(language, text)?;
    let Some(whole) = with_malformed_bytes(bytes, text) else { return Ok((facts, outline)) };
    let exact = extract(language, &whole)?.1.symbols;
    let is_aligned = exact.iter().map(|it| it.line).eq(outline.symbols.iter().map(|it| it.line));
    let of_file = xxhash_rust::xxh3::xxh3_64(bytes);
    for (index, symbol) in outline.symbols.iter_mut().enumerate() {
        match exact.get(index).filter(|_| is_aligned) {
            Some(exact) => {
                (symbol.signature_hash, symbol.body_hash) = (exact.signature_hash, exact.body_hash)
            }
            None => symbol.body_hash ^= of_file,
        }
    }
    Ok((facts, outline))
}

/// After a syntax error, a mended text is taken if it shows more, or as much and no error.
fn extract(language: &Language, text: &str) -> Result<(Facts, Outline), ParseFailure> {
    let mut best = language.syntax.extract(text)?;
    let Some(mending) = best.1.syntax_error.and_then(|_| Mending::of(text)) else {
        return Ok(best);
    };
    let worth = |(facts, outline): &(Facts, Outline)| {
        let is_sound = outline.syntax_error.is_none();
        // A comment that has lost its bracket has many sites.
        let sites = is_sound.then_some(facts.sites.len());
        (is_sound && mending.is_certain, outline.symbols.len(), sites)
    };
    for text in &mending.texts {
        match language.syntax.extract(text) {
            Ok(mended) if worth(&mended) > worth(&best) => best = mended,
            Err(ParseFailure::TimedOut) => return Err(ParseFailure::TimedOut),
            _ => {}
        }
    }
    best.1.syntax_error.get_or_insert(mending.line);
    Ok(best)
}

fn manifest(
    reader: &mut BlobReader,
    request: &Request,
    format: &ManifestFormat,
) -> Result<Extracted, Skip> {
    let bytes = read_blob(reader, request)?;
    let reduced = decode(&bytes)
        .map_or(Ok(None), |text| format.reduce(request.path, &text))
        .map_err(Skip::Invalid)?;
    Ok(Extracted::of(reduced.map(|value| Content::Manifest(value.to_string()))))
}

fn read_blob(reader: &mut BlobReader, request: &Request) -> Result<Vec<u8>, Skip> {
    reader.read(request.path, request.blob).map_err(|error| {
        Skip::Unreadable(error.hint().map_or(error.to_string(), |hint| format!("{error}; {hint}")))
    })
}

/// Most of it is on very long lines of statements. A long string of data does not make it so.
fn is_minified(text: &str) -> bool {
    let is_dense = |line: &&str| {
        line.len() > 500
            && line.bytes().filter(|byte| b";{}(".contains(byte)).count() * 40 > line.len()
    };
    text.lines().filter(is_dense).map(str::len).sum::<usize>() * 2 > text.len()
}
