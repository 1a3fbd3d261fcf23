//! BM25 with fields, for files and for symbols.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::question::Question;
use crate::base::error::Result;
use crate::base::role::Role;
use crate::snapshot::text::{Posting, TextId, TextIndex};
use crate::text::{Hit, identifiers, terms_of, words};

/// BM25's k1 and b.
const SATURATION: f32 = 1.2;
const FILE_LENGTH: f32 = 0.75;
const SYMBOL_LENGTH: f32 = 0.5;

// What a term adds beside its count in the text, which adds up to 1.
const IN_FILE_NAME: f32 = 0.5;
const IN_FOLDER: f32 = 0.25;
const IN_DECLARED_NAMES: f32 = 0.5;
const IN_NAME: f32 = 0.5;
/// More for a name that has no other words.
const IN_WHOLE_NAME: f32 = 0.5;
const IN_OWNER: f32 = 0.25;

/// What tests, examples, generated and vendored code count for, unless they are asked for.
const ASIDE: f32 = 0.3;

pub struct Scores {
    /// By the place of the file in the index.
    pub files: Vec<f32>,
    pub symbols: FxHashMap<TextId, SymbolScore>,
    /// The weight of each of the question's terms that occurs.
    rarities: Vec<(String, f32)>,
}

#[derive(Clone, Copy, Default)]
pub struct SymbolScore {
    pub score: f32,
    /// A bit for each of the question's words, by where the symbol has it.
    pub in_name: u64,
    pub in_owner: u64,
    pub in_text: u64,
    /// The weight of the terms in its name.
    named: f32,
}

impl Scores {
    pub fn new(index: &TextIndex, question: &Question) -> Result<Self> {
        let lists: Vec<_> = question
            .terms
            .par_iter()
            .map(|term| index.postings(&term.stem))
            .collect::<Result<_>>()?;
        let length = index.files().map(|file| u64::from(file.length)).sum::<u64>() as f32;
        let symbols = index.files().map(|file| file.symbols.len()).sum();
        let mut scores = Self {
            files: vec![0.0; index.files().len()],
            symbols: FxHashMap::default(),
            rarities: Vec::new(),
        };
        let terms = question.terms.iter().zip(&lists).enumerate();
        for (place, (term, postings)) in terms.filter(|(_, (_, list))| !list.is_empty()) {
            let by_file = || postings.chunk_by(|a, b| a.id.file == b.id.file);
            let file_weight = term.weight * rarity(by_file().count(), scores.files.len());
            let mean = length / scores.files.len() as f32;
            for postings in by_file() {
                let file = postings[0].id.file;
                let size = index.file(file).length as f32 / mean;
                scores.files[file as usize] += file_weight * in_file(postings, size);
            }
            let weight = term.weight * rarity(postings.len(), symbols);
            let bit = if place < question.words.len() { 1 << place } else { 0 };
            let mean = length / symbols as f32;
            for &Posting { id, hit } in postings {
                let size = f32::from(index.symbol(id).length) / mean;
                scores.symbols.entry(id).or_default().add(hit, size, weight, bit);
            }
            scores.rarities.push((term.stem.clone(), weight));
        }
        for (&id, symbol) in &mut scores.symbols {
            let text = index.symbol(id);
            let share = symbol.in_name.count_ones() as f32 / f32::from(text.name_words.max(1));
            symbol.score += symbol.named * (IN_NAME + IN_WHOLE_NAME * share.min(1.0));
            symbol.score *= standing(question, text.role);
        }
        for (file, score) in (0..).zip(&mut scores.files).filter(|(_, score)| **score > 0.0) {
            *score *= standing(question, index.symbol(TextId { file, symbol: 0 }).role);
        }
        Ok(scores)
    }

    pub fn of(&self, id: TextId) -> f32 {
        self.symbols.get(&id).map_or(0.0, |symbol| symbol.score)
    }

    pub fn occurs(&self, stem: &str) -> bool {
        self.rarities.iter().any(|(known, _)| known == stem)
    }

    /// Weighs lines of source against the question.
    pub fn of_lines(&self) -> LineScores<'_> {
        LineScores { rarities: &self.rarities, known: FxHashMap::default() }
    }
}

impl SymbolScore {
    fn add(&mut self, hit: Hit, size: f32, weight: f32, bit: u64) {
        let worth = |place, worth| if hit.has(place) { worth } else { 0.0 };
        let text = saturate(hit.count(), size, SYMBOL_LENGTH);
        self.score += weight * (text + worth(Hit::OWNER, IN_OWNER));
        self.named += worth(Hit::NAME, weight);
        self.in_name |= bit * u64::from(hit.has(Hit::NAME));
        self.in_owner |= bit * u64::from(hit.has(Hit::OWNER));
        self.in_text |= bit * u64::from(hit.count() > 0);
    }
}

pub fn standing(question: &Question, role: Role) -> f32 {
    if question.wants(role) { 1.0 } else { ASIDE }
}

/// `size` is the length of the file against the mean.
fn in_file(postings: &[Posting], size: f32) -> f32 {
    let count = postings.iter().map(|posting| posting.hit.count()).sum();
    let (own, members) = postings.split_at(usize::from(postings[0].id.symbol == 0));
    let declared = members.iter().filter(|posting| posting.hit.has(Hit::NAME)).count() as u32;
    let worth = |place, worth| if own.iter().any(|own| own.hit.has(place)) { worth } else { 0.0 };
    saturate(count, size, FILE_LENGTH)
        + IN_DECLARED_NAMES * saturate(declared, size, FILE_LENGTH)
        + worth(Hit::NAME, IN_FILE_NAME)
        + worth(Hit::OWNER, IN_FOLDER)
}

fn rarity(having: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(having) as f32 + 0.5) / (having as f32 + 0.5)).ln()
}

/// From 0 towards 1, more slowly in a longer text.
fn saturate(count: u32, size: f32, length_matters: f32) -> f32 {
    count as f32 / (count as f32 + SATURATION * (1.0 - length_matters + length_matters * size))
}

pub struct LineScores<'s> {
    rarities: &'s [(String, f32)],
    /// For each identifier that has been seen, a bit for each term that it has.
    known: FxHashMap<String, u128>,
}

impl LineScores<'_> {
    /// The weight of the terms on the line, each counted once.
    pub fn score(&mut self, line: &str) -> f32 {
        let terms = identifiers(line).fold(0, |terms, name| terms | self.terms_in(name));
        let weights = self.rarities.iter().zip(0..u128::BITS);
        weights.filter(|(_, bit)| terms >> bit & 1 == 1).map(|((_, weight), _)| weight).sum()
    }

    fn terms_in(&mut self, name: &str) -> u128 {
        if let Some(&terms) = self.known.get(name) {
            return terms;
        }
        let bit = |term| self.rarities.iter().position(|(stem, _)| *stem == term);
        let terms = terms_of(&words(name))
            .filter_map(bit)
            .fold(0, |terms, bit| terms | 1u128.unbounded_shl(bit as u32));
        self.known.insert(name.to_owned(), terms);
        terms
    }
}
