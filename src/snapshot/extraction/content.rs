//! What one blob holds: code, a project file, or something to skip, with the reason.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Extracted, Request, recovery, templates};
use crate::git::BlobReader;
use crate::lang::{self, Language, ManifestFormat};
use crate::snapshot::records::LanguageId;
use crate::snapshot::{Content, FileKind, Filter, Skip, Source};
use crate::store::Store;
use crate::syntax::{ParseFailure, decode};

/// A larger JSON file is data, not a project file.
const MAX_MANIFEST_SIZE: u64 = 1 << 20;
/// A larger file without an extension is a program or data, not a script.
const MAX_SCRIPT_SIZE: u64 = 1 << 19;

pub(super) struct Extractor<'c> {
    store: &'c Store,
    filter: &'c Filter,
    parsed: AtomicUsize,
}

impl<'c> Extractor<'c> {
    pub(super) fn new(store: &'c Store, filter: &'c Filter) -> Self {
        Self { store, filter, parsed: AtomicUsize::new(0) }
    }

    /// Reads a blob of `size` bytes, and puts the facts of code into the store.
    pub(super) fn read(&self, reader: &mut BlobReader, request: &Request, size: u64) -> Extracted {
        let outcome = match request.kind {
            FileKind::Source(language) => self.source(reader, request, Some(language), size),
            FileKind::Script if size > MAX_SCRIPT_SIZE => Ok(Extracted::default()),
            // Whatever keeps it from being read, nothing says that it is code.
            FileKind::Script => Ok(self.source(reader, request, None, size).unwrap_or_default()),
            FileKind::Claimed => self.claimed(reader, request, size),
            FileKind::Manifest(format) => match self.claimed(reader, request, size) {
                Ok(Extracted { content: None, .. }) if size <= MAX_MANIFEST_SIZE => {
                    manifest(reader, request, format)
                }
                outcome => outcome,
            },
        };
        outcome.unwrap_or_else(|reason| Extracted::of(Some(request.skipped(reason))))
    }

    /// How many blobs it has parsed.
    pub(super) fn parsed(self) -> usize {
        self.parsed.into_inner()
    }

    /// What cannot be read stays data, unless another attempt may read it.
    fn claimed(
        &self,
        reader: &mut BlobReader,
        request: &Request,
        size: u64,
    ) -> Result<Extracted, Skip> {
        if request.claims().is_empty() {
            return Ok(Extracted::default());
        }
        match self.source(reader, request, None, size) {
            Err(reason) if !reason.is_provisional() => Ok(Extracted::default()),
            outcome => outcome,
        }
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
        let language = match request.kind {
            FileKind::Claimed | FileKind::Manifest(_) => request.claims().language_of(&text),
            _ if lang::is_told_by_content(request.path) => {
                lang::by_content(request.path, &text, named)
            }
            _ => named,
        };
        let Some(language) = language else { return Ok(Extracted::default()) };
        let is_minified = language.may_be_minified && is_minified(&text);
        if is_minified && !self.filter.takes_minified(request.path) {
            return Err(Skip::Minified);
        }
        self.parsed.fetch_add(1, Ordering::Relaxed);
        let outcome =
            catch_unwind(AssertUnwindSafe(|| recovery::extract_file(language, &bytes, &text)))
                .map_err(|_| Skip::Crashed)?;
        let (facts, mut outline) = outcome.map_err(|failure| match failure {
            ParseFailure::TooDeep => Skip::TooDeep,
            ParseFailure::TooMuchWork => Skip::TooMuchWork,
            ParseFailure::TimedOut => Skip::TimedOut,
        })?;
        if language.is_template() {
            templates::count_all_text(&mut outline, &text);
        }
        let source = Source {
            blob: request.blob,
            language: LanguageId::of(language),
            facts: self.store.put(&facts),
            outline: self.store.put(&outline),
            links: None,
            reads: None,
            symbols: outline.symbols.len() as u32,
            edges: 0,
            has_routes: false,
            shows_tests: outline.shows_tests(),
            is_minified,
            syntax_error: outline.syntax_error,
        };
        Ok(Extracted {
            facts: Some(Arc::new(facts)),
            ..Extracted::of(Some(Content::Source(source)))
        })
    }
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

/// Each of its packets of 188 bytes starts with the same one.
fn is_transport_stream(bytes: &[u8]) -> bool {
    bytes.len() > 2 * 188 && bytes.iter().step_by(188).all(|&byte| byte == 0x47)
}

/// Most of it is on very long lines of statements. A long string of data does not make it so.
fn is_minified(text: &str) -> bool {
    let is_dense = |line: &&str| {
        line.len() > 500
            && line.bytes().filter(|byte| b";{}(".contains(byte)).count() * 40 > line.len()
    };
    text.lines().filter(is_dense).map(str::len).sum::<usize>() * 2 > text.len()
}
