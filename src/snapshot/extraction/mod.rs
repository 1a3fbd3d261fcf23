//! Reads the changed blobs, parsing only those that the store has not seen.
//!
//! [`extract_all`] shares the work among threads. It asks [`BlobRows`] for what is known, and
//! has an [`Extractor`] read the rest.

mod content;
mod recovery;
mod rows;
mod templates;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::records::LanguageId;
use super::{Catalog, Content, FileKind, Filter, Skip};
use crate::base::error::Error;
use crate::base::threads::checkpoint;
use crate::facts::Facts;
use crate::git::{BlobId, BlobReader, Repository};
use crate::lang::{Claims, Language};
use crate::link::{self, Key};
use crate::snapshot::Stage;
use content::Extractor;
use rows::BlobRows;

const FACTS_PER_SOURCE_BYTE: u64 = 5;

pub struct Request<'p> {
    pub path: &'p str,
    pub blob: BlobId,
    pub kind: FileKind,
}

impl Request<'_> {
    /// The one that its path tells.
    fn language(&self) -> Option<LanguageId> {
        match self.kind {
            FileKind::Source(language) => Some(LanguageId::of(language)),
            FileKind::Script | FileKind::Claimed | FileKind::Manifest(_) => None,
        }
    }

    fn claims(&self) -> Claims {
        match self.kind {
            FileKind::Claimed | FileKind::Manifest(_) => Claims::on(self.path),
            FileKind::Source(_) | FileKind::Script => Claims::default(),
        }
    }

    fn skipped(&self, reason: Skip) -> Content {
        Content::Skipped { blob: self.blob, language: self.language(), reason }
    }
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
    let rows = BlobRows { store: &catalog.store, filter };
    let mut results: Vec<_> = requests.par_iter().map(|request| rows.get(request)).collect();
    // A blob that stands at several paths is parsed for the first.
    let firsts = first_twins(filter, requests);
    let missing: Vec<usize> = (0..requests.len())
        .filter(|&index| results[index].is_none() && firsts[index] == index)
        .collect();
    let jobs = by_size(&catalog.repository, requests, &missing);
    let stored = results.iter().flatten().map(|stored| stored.size);
    let sizes = jobs.iter().map(|job| job.0).filter(|&size| size <= filter.max_file_size());
    let fits = sizes.chain(stored).sum::<u64>() * FACTS_PER_SOURCE_BYTE <= catalog.link_memory()?;

    let stage = catalog.begin(Stage::Parsing, jobs.len());
    let extractor = Extractor::new(&catalog.store, filter);
    let next = AtomicUsize::new(0);
    let work = |_| {
        let mut reader = catalog.repository.reader();
        let taken = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed)));
        let read = |&(size, index): &(u64, usize)| {
            checkpoint();
            let request = &requests[index];
            let extracted = extractor.read(&mut reader, request, size);
            if let Some(content) = &extracted.content {
                rows.remember(request, size, content);
            }
            catalog.advance();
            (index, if fits { extracted } else { extracted.without_facts(request.path) })
        };
        taken.map(read).collect::<Vec<_>>()
    };
    let workers = rayon::current_num_threads().min(jobs.len());
    let done: Vec<_> = (0..workers).into_par_iter().flat_map_iter(work).collect();
    drop(stage);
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
    Ok(Extraction { results, parsed: extractor.parsed(), fits })
}

/// For each request, the index of the first that gives the same outcome.
fn first_twins(filter: &Filter, requests: &[Request]) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    let first_of = |(index, request): (usize, &Request)| {
        let reading = rows::key(request).map(|key| (key, filter.takes_minified(request.path)));
        reading.map_or(index, |reading| *firsts.entry(reading).or_insert(index))
    };
    requests.iter().enumerate().map(first_of).collect()
}

/// The size and the index of each missing request. The largest come first, so that no thread is
/// left with a big file at the end.
fn by_size(repository: &Repository, requests: &[Request], missing: &[usize]) -> Vec<(u64, usize)> {
    repository.fetch_missing(&Vec::from_iter(missing.iter().map(|&index| requests[index].blob)));
    let size_of = |reader: &mut BlobReader, &index: &usize| {
        (reader.size(requests[index].path, requests[index].blob).unwrap_or(0), index)
    };
    let mut jobs: Vec<_> =
        missing.par_iter().with_min_len(64).map_init(|| repository.reader(), size_of).collect();
    jobs.sort_unstable_by(|a, b| b.cmp(a));
    jobs
}
