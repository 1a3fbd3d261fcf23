//! `search`: symbols by their name, a part of it, or the words of their text.
//!
//! A [`Question`] is scored against the text index, which is enough to put every match in order.
//! Only the files of the first matches are then read. `explore` starts from the same [`Scores`].

mod question;
mod scores;
pub(super) mod typos;

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::lookup::show::signature_text;
use super::{Answer, Symbol};
use crate::base::error::{Error, ErrorKind, Result};
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Graph, SymbolRef};
use crate::query::lookup::find::last_name;
use crate::snapshot::text::{TextId, TextIndex};
use crate::text::{Hit, stem, words};
pub(super) use question::{Question, is_filler};
pub(super) use scores::{LineScores, Scores, standing};

/// How many matches beyond the limit are read, since their exact names may move them up.
const MARGIN: usize = 50;
const MAX_EXCERPT: usize = 240;

/// The symbols that a search found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matches {
    /// Best first.
    pub results: Vec<Match>,
    /// What the query may have meant, if no name fits it.
    pub suggestions: Vec<String>,
}

/// One symbol that a search found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The symbol.
    pub symbol: Symbol,
    /// Its declaration without the body, on one line.
    pub signature: String,
    /// If its text matches and its name does not, the line that matches best.
    pub excerpt: Option<MatchedLine>,
}

/// A line of a symbol's documentation or source.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchedLine {
    /// Its number.
    pub line: u32,
    /// Without its indentation.
    pub text: String,
}

/// From the best kind of match to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    SameLetters,
    /// The query has every word of the name, and the rest of it qualifies the name.
    WholeName,
    Prefix,
    WordsInName,
    Part,
    WordsInQualifiedName,
    Text,
}

/// A match, as far as the index tells. Its fields are in the order in which they count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The very name comes first wherever it is. Among the others, tests and their like come last.
    tier: Fit,
    is_aside: bool,
    fit: Fit,
    obscurity: u8,
    score: Reverse<u32>,
    id: TextId,
}

pub fn search(
    graph: &Graph,
    query: &str,
    kinds: &[SymbolKind],
    limit: usize,
) -> Result<Answer<Matches>> {
    let query = query.trim();
    if query.is_empty() {
        return Err(Error::new(ErrorKind::Usage, "there is nothing to search for")
            .with_hint("give a name, a part of one, or some words"));
    }
    let question = Question::new(query);
    graph.catalog.with_text(&graph.snapshot, |index| {
        let scores = Scores::new(index, &question)?;
        let search = Search { graph, index, query, question: &question, scores: &scores };
        let mut ranks = search.ranks()?;
        let is_known = ranks.iter().any(|rank| rank.fit < Fit::Text);
        ranks.retain(|rank| kinds.is_empty() || kinds.contains(&index.symbol(rank.id).kind));
        ranks.sort_unstable();
        let omitted = ranks.len().saturating_sub(limit);
        let first = ranks.par_iter().take(limit.saturating_add(MARGIN));
        let mut found: Vec<_> =
            first.filter_map(|&rank| search.refine(rank).transpose()).collect::<Result<_>>()?;
        found.sort_unstable();
        let results =
            found.par_iter().take(limit).map(|&(rank, symbol)| search.describe(rank, symbol));
        let suggestions =
            if is_known { Vec::new() } else { search.suggestions(ranks.is_empty())? };
        Ok(text_answer(graph, index, Matches { results: results.collect(), suggestions })
            .omitting(omitted, || format!("{omitted} more match; `--limit` shows them")))
    })
}

/// An answer that rests on the text index.
pub(super) fn text_answer<T>(graph: &Graph, index: &TextIndex, body: T) -> Answer<T> {
    let mut answer = Answer::of(graph, body);
    if index.unread > 0 {
        answer.note(format!("the text of {} of the files could not be read", index.unread));
    }
    answer
}

pub(super) fn symbol_of<'g>(
    graph: &'g Graph,
    index: &TextIndex,
    id: TextId,
) -> Result<Option<SymbolRef<'g>>> {
    let file = graph.file(&index.file(id.file).path)?;
    Ok(file.and_then(|file| file.symbol_by_index(id.symbol as usize)))
}

pub(super) fn id_of(index: &TextIndex, symbol: SymbolRef) -> Option<TextId> {
    Some(TextId { file: index.find(symbol.path())?, symbol: symbol.index() })
}

struct Search<'s> {
    graph: &'s Graph<'s>,
    index: &'s TextIndex<'s>,
    query: &'s str,
    question: &'s Question,
    scores: &'s Scores,
}

impl<'s> Search<'s> {
    fn ranks(&self) -> Result<Vec<Rank>> {
        let (index, wanted) = (self.index, &self.question.words);
        // For each symbol, the words that start a word of its name, and those inside one.
        let mut spelt = FxHashMap::<TextId, (u64, u64)>::default();
        let is_inside = |word: &str, part: &String| part.len() > 2 && word.contains(part);
        let is_wanted =
            |word: &str| wanted.iter().any(|part| word.starts_with(part) || is_inside(word, part));
        for (id, word) in index.name_words(is_wanted)? {
            let (starts, inside) = spelt.entry(id).or_default();
            for (bit, part) in wanted.iter().enumerate() {
                *starts |= u64::from(word.starts_with(part)) << bit;
                *inside |= u64::from(is_inside(word, part)) << bit;
            }
        }
        let mut fits = FxHashMap::default();
        for &id in self.scores.symbols.keys().chain(spelt.keys()) {
            fits.extend(
                self.fit(id, spelt.get(&id).copied().unwrap_or_default()).map(|fit| (id, fit)),
            );
        }
        let whole = index.postings(&stem(&words(self.query).concat()))?;
        let whole = whole.iter().filter(|posting| posting.hit.has(Hit::NAME));
        for posting in whole.filter(|_| wanted.len() > 2) {
            fits.insert(posting.id, Fit::WholeName);
        }
        let dotted = self.query.split_whitespace().collect::<Vec<_>>().join(".");
        for symbol in self.graph.named(self.query)?.into_iter().chain(self.graph.look_up(&dotted)?)
        {
            fits.extend(id_of(index, symbol).map(|id| (id, Fit::Exact)));
        }
        Ok(fits.into_iter().map(|(id, fit)| self.rank(id, fit)).collect())
    }

    fn fit(&self, id: TextId, (starts, inside): (u64, u64)) -> Option<Fit> {
        let score = |id| self.scores.symbols.get(&id).copied().unwrap_or_default();
        let (own, file) = (score(id), score(TextId { symbol: 0, ..id }));
        let count = self.question.words.len() as u32;
        let has_all = |words: u64| words.count_ones() == count;
        let (in_name, name_words) = (own.in_name | starts, self.index.symbol(id).name_words);
        let anywhere = in_name | inside | own.in_owner | own.in_text | file.in_name | file.in_owner;
        // A sentence need not match in full, as a name must.
        let is_prose = self.query.split_whitespace().nth(2).is_some();
        let is_enough = has_all(anywhere) || (is_prose && 2 * anywhere.count_ones() > count);
        Some(match () {
            // The name of a class alone should not list each of its members.
            () if in_name | inside | own.in_text == 0 => return None,
            () if has_all(own.in_name | own.in_owner)
                && own.in_name.count_ones() >= name_words.max(1).into() =>
            {
                Fit::WholeName
            }
            () if has_all(in_name) => Fit::WordsInName,
            () if has_all(in_name | inside) => Fit::Part,
            () if has_all(in_name | own.in_owner) && in_name != 0 => Fit::WordsInQualifiedName,
            () => is_enough.then_some(Fit::Text)?,
        })
    }

    fn rank(&self, id: TextId, fit: Fit) -> Rank {
        let text = self.index.symbol(id);
        // Lower for what people more often look for.
        let obscurity = match text.kind {
            _ if fit == Fit::Text => 0,
            kind if kind.is_type() => 0,
            kind if kind.is_callable() || kind == SymbolKind::Route => 2,
            SymbolKind::Test | SymbolKind::Field => 6,
            _ => 4,
        };
        // The bits of a positive float are in its order.
        let score = Reverse(self.scores.of(id).to_bits());
        let is_aside = !self.question.wants(text.role);
        Rank { tier: fit.min(Fit::WholeName), is_aside, fit, obscurity, score, id }
    }

    /// What only the symbol's name and flags tell.
    fn refine(&self, rank: Rank) -> Result<Option<(Rank, SymbolRef<'s>)>> {
        let Some(symbol) = symbol_of(self.graph, self.index, rank.id)? else { return Ok(None) };
        let [wanted, name, qualified] =
            [self.query, symbol.name(), symbol.qualified_name()].map(|text| words(text).concat());
        let fit = match () {
            () if name == wanted || qualified == wanted => Fit::SameLetters,
            () if name.starts_with(&wanted) => Fit::Prefix,
            () => Fit::Text,
        };
        let mut rank = self.rank(rank.id, fit.min(rank.fit));
        if rank.fit < Fit::Text {
            rank.obscurity += u8::from(!symbol.has(DeclFlags::EXPORTED));
            rank.obscurity += 2 * u8::from(symbol.has(DeclFlags::CONSTRUCTOR));
        }
        Ok(Some((rank, symbol)))
    }

    fn describe(&self, rank: Rank, symbol: SymbolRef) -> Match {
        let source = self.graph.source(symbol.file).unwrap_or_default();
        let excerpt = (rank.fit == Fit::Text).then(|| self.best_line(symbol, &source)).flatten();
        Match { symbol: symbol.into(), signature: signature_text(symbol, &source), excerpt }
    }

    fn best_line(&self, symbol: SymbolRef, source: &str) -> Option<MatchedLine> {
        let nested: Vec<_> = symbol
            .children()
            .filter(|child| !child.has(DeclFlags::ASSIGNED))
            .map(|child| lines_with_doc(child, source))
            .collect();
        let (own, mut scores) = (lines_with_doc(symbol, source), self.scores.of_lines());
        let lines = (1..).zip(source.lines()).filter(|(number, _)| {
            own.contains(number) && !nested.iter().any(|lines| lines.contains(number))
        });
        let scored = lines.map(|(number, line)| (scores.score(line), number, line));
        let best = scored.filter(|line| line.0 > 0.0).min_by(|a, b| b.0.total_cmp(&a.0));
        best.map(|(_, line, text)| MatchedLine {
            line,
            text: text.trim().chars().take(MAX_EXCERPT).collect(),
        })
    }

    /// Names near the query, or else the query with its unknown words mended.
    fn suggestions(&self, found_nothing: bool) -> Result<Vec<String>> {
        let is_unknown = |word: &String| !self.scores.occurs(&stem(word));
        if !found_nothing && !self.question.words.iter().any(is_unknown) {
            return Ok(Vec::new());
        }
        let member = last_name(self.query);
        let names = typos::nearest_names(self.graph, self.index, member)?;
        if !names.is_empty() {
            return Ok(names);
        }
        let mut mended = self.question.words.clone();
        for word in mended.iter_mut().filter(|word| is_unknown(word)) {
            *word = typos::nearest_word(self.index, word)?.unwrap_or_else(|| word.clone());
        }
        Ok(Vec::from_iter((mended != self.question.words).then(|| mended.join(" "))))
    }
}

/// A symbol's lines, with the comment above it.
pub(super) fn lines_with_doc(symbol: SymbolRef, source: &str) -> std::ops::RangeInclusive<u32> {
    let outline = symbol.outline();
    let above = source.get(outline.doc.start as usize..outline.signature.start as usize);
    let above =
        above.filter(|_| !outline.doc.is_empty()).map_or(0, |text| text.matches('\n').count());
    outline.lines().start().saturating_sub(above as u32).max(1)..=*outline.lines().end()
}
