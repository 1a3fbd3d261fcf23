//! Gathers the terms of files, symbol by symbol.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::postings::{Hit, Postings};
use super::{identifiers, spelling, stem, terms_of, words};
use crate::base::role::Role;
use crate::facts::{DeclFlags, Outline, SymbolKind};

/// The rest of a longer line is data.
const MAX_LINE: usize = 1000;

/// What ranking needs to know of a symbol without reading its file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SymbolText {
    /// The number of identifiers in its own text.
    pub length: u16,
    pub name_words: u8,
    pub kind: SymbolKind,
    pub role: Role,
}

/// The symbols of some files in order, and for each term the encoded list of those that have it.
#[derive(Default)]
pub struct Texts {
    /// How many symbols each file has.
    pub counts: Vec<u32>,
    pub symbols: Vec<SymbolText>,
    pub terms: Vec<(String, Vec<u8>)>,
}

#[derive(Default)]
pub struct Builder {
    counts: Vec<u32>,
    symbols: Vec<SymbolText>,
    numbers: FxHashMap<String, u32>,
    /// Splitting and stemming cost far more than this look-up.
    split: FxHashMap<Box<str>, SmallVec<[u32; 4]>>,
    /// By the number of the term: its list, and its hit in the symbol at hand.
    lists: Vec<Postings>,
    hits: Vec<Hit>,
    touched: Vec<u32>,
}

impl Builder {
    pub fn add(&mut self, path: &str, source: &str, outline: &Outline) {
        self.counts.push(outline.symbols.len() as u32);
        let (first, lines) = (self.symbols.len(), own_lines(source, outline));
        for (index, (symbol, lines)) in outline.symbols.iter().zip(lines).enumerate() {
            let (owner, name, role) = if index == 0 {
                let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
                let name = name.rsplit_once('.').map_or(name, |(name, _)| name);
                (folders, name, Role::of_source(path, source))
            } else {
                let outer = self.symbols.get(first + symbol.parent as usize);
                let around = outer.map_or(Role::Product, |outer| outer.role);
                let role = if symbol.is_test() { Role::Test } else { around };
                (symbol.key().owner(), symbol.name(), role)
            };
            let length = lines.into_iter().map(|line| self.read(&source[line])).sum();
            identifiers(owner).for_each(|part| self.note(part, Hit::OWNER));
            self.note(name, Hit::NAME);
            let name_words = words(name);
            let whole = (name_words.len() > 2).then(|| stem(&name_words.concat()));
            for term in name_words.iter().map(|word| spelling(word)).chain(whole) {
                let term = self.number(term);
                hit(&mut self.hits, &mut self.touched, term, Hit::NAME);
            }
            for term in self.touched.drain(..) {
                let hit = std::mem::take(&mut self.hits[term as usize]);
                self.lists[term as usize].push(self.symbols.len() as u32, hit);
            }
            self.symbols.push(SymbolText {
                length: u16::try_from(usize::max(length, 1)).unwrap_or(u16::MAX),
                name_words: u8::try_from(name_words.len()).unwrap_or(u8::MAX),
                kind: symbol.kind,
                role,
            });
        }
    }

    /// As if one builder had been given all their files in turn.
    pub fn finish(builders: Vec<Self>) -> Texts {
        let (mut symbols, mut lists) = (Vec::new(), BTreeMap::<String, Postings>::new());
        let counts = builders.iter().flat_map(|builder| &builder.counts).copied().collect();
        for builder in builders {
            for (term, number) in builder.numbers {
                let list = &builder.lists[number as usize];
                lists.entry(term).or_default().append(list, symbols.len() as u32);
            }
            symbols.extend(builder.symbols);
        }
        Texts {
            counts,
            symbols,
            terms: lists.into_iter().map(|(term, list)| (term, list.bytes)).collect(),
        }
    }

    /// Returns the number of identifiers on the line.
    fn read(&mut self, line: &str) -> usize {
        let mut count = 0;
        for identifier in identifiers(&line[..line.floor_char_boundary(MAX_LINE)]) {
            self.note(identifier, Hit::TEXT);
            count += 1;
        }
        count
    }

    fn note(&mut self, identifier: &str, place: Hit) {
        let terms = match self.split.get(identifier) {
            Some(terms) => terms,
            None => {
                let terms = terms_of(&words(identifier)).map(|term| self.number(term)).collect();
                self.split.entry(identifier.into()).or_insert(terms)
            }
        };
        terms.iter().for_each(|&term| hit(&mut self.hits, &mut self.touched, term, place));
    }

    fn number(&mut self, term: String) -> u32 {
        *self.numbers.entry(term).or_insert_with(|| {
            self.lists.push(Postings::default());
            self.hits.push(Hit::default());
            self.lists.len() as u32 - 1
        })
    }
}

fn hit(hits: &mut [Hit], touched: &mut Vec<u32>, term: u32, place: Hit) {
    let hit = &mut hits[term as usize];
    touched.extend((*hit == Hit::default()).then_some(term));
    *hit = hit.and(place);
}

/// For each symbol, the bytes of the lines that belong to it and to nothing inside it.
fn own_lines(source: &str, outline: &Outline) -> Vec<Vec<Range<usize>>> {
    let ends = memchr::memchr_iter(b'\n', source.as_bytes()).chain([source.len()]);
    let lines: Vec<_> =
        ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect();
    let mut owners = vec![0; lines.len()];
    for (index, symbol) in outline.symbols.iter().enumerate().skip(1) {
        // Such a field is declared by a statement of a method.
        if symbol.flags.contains(DeclFlags::ASSIGNED) {
            continue;
        }
        let mut first = *symbol.lines().start() as usize;
        if !symbol.doc.is_empty() {
            first =
                first.min(1 + lines.partition_point(|line| line.end < symbol.doc.start as usize));
        }
        let parent = outline.symbols.get(symbol.parent as usize).filter(|_| symbol.parent != 0);
        for line in first.max(1)..=lines.len().min(*symbol.lines().end() as usize) {
            // A route may stand where its handler does.
            let is_taken =
                symbol.kind == SymbolKind::Route && owners[line - 1] != symbol.parent as usize;
            if !is_taken && parent.is_none_or(|parent| parent.line as usize != line) {
                owners[line - 1] = index;
            }
        }
    }
    let mut owned = vec![Vec::new(); outline.symbols.len()];
    for (line, owner) in lines.into_iter().zip(owners) {
        owned.get_mut(owner).into_iter().for_each(|lines| lines.push(line.clone()));
    }
    owned
}
