//! The seeds of a question, what they lead to, and the edges between.
//!
//! Only edges that leave a symbol are read, since they all lie in its own file. A caller that
//! matters writes the name of what it calls, so the text has already found it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::literals::Literals;
use super::ranking;
use crate::error::Result;
use crate::facts::SymbolKind;
use crate::link::{EdgeKind, Key};
use crate::query::Graph;
use crate::query::flows::hops::{Hop, MAX_OVERRIDES, code_lines, hops};
use crate::query::graph::SymbolRef;
use crate::query::search::{Question, Scores, id_of, standing, symbol_of};
use crate::snapshot::text::{TextId, TextIndex};

const SEEDS: usize = 80;
/// How often the best symbols that have been reached have their own edges read, and how many.
const ROUNDS: usize = 2;
const READ_PER_ROUND: usize = 30;
/// Of many symbols that have a name in the question, this many are taken to be meant.
const NAMESAKES: usize = 3;
const STUB_LINES: usize = 8;
/// A name that more files read costs too much to follow backwards.
pub const MAX_READERS: usize = 48;
/// How much the score of its file counts for a symbol, as a power.
const FILE_POWER: f32 = 0.5;
const NOT_CODE: f32 = 0.7;
const TOP_LEVEL: f32 = 0.5;

pub struct Node<'g> {
    pub symbol: SymbolRef<'g>,
    /// How well its text fits the question, and how well that of its file. The best have 1.
    pub text: f32,
    pub file: f32,
    /// Less than 1 for a test or the like that was not asked for.
    pub standing: f32,
    pub is_named: bool,
    /// What ranking makes of all that.
    pub score: f32,
    /// In the order of the source. Empty until they are read.
    pub hops: Vec<Hop<usize>>,
    is_read: bool,
}

pub struct Neighbourhood<'g> {
    pub nodes: Vec<Node<'g>>,
    places: FxHashMap<SymbolRef<'g>, usize>,
}

/// The scores of the text, with the paths in the question taken into account.
struct Fit<'f> {
    index: &'f TextIndex<'f>,
    question: &'f Question,
    scores: &'f Scores,
    files: Vec<f32>,
    best: f32,
}

impl<'f> Fit<'f> {
    fn new(
        index: &'f TextIndex,
        question: &'f Question,
        scores: &'f Scores,
        named: &[u32],
    ) -> Self {
        let top = |files: &[f32]| files.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let (mut files, bonus) = (scores.files.clone(), top(&scores.files));
        named
            .iter()
            .for_each(|&file| files[file as usize] = scores.files[file as usize] + 2.0 * bonus);
        let top = top(&files);
        files.iter_mut().for_each(|score| *score /= top);
        let mut fit = Self { index, question, scores, files, best: 1.0 };
        fit.best = scores.symbols.keys().map(|&id| fit.of(id)).fold(f32::MIN_POSITIVE, f32::max);
        fit
    }

    fn of(&self, id: TextId) -> f32 {
        let worth = match self.index.symbol(id).kind {
            SymbolKind::File => TOP_LEVEL,
            SymbolKind::Function | SymbolKind::Method | SymbolKind::Route | SymbolKind::Test => 1.0,
            _ => NOT_CODE,
        };
        worth * self.scores.of(id) * self.files[id.file as usize].powf(FILE_POWER) / self.best
    }

    fn standing(&self, id: TextId) -> f32 {
        standing(self.question, self.index.symbol(id).role)
    }

    /// The best symbols, and the best of each of the best files.
    fn seeds(&self) -> Vec<TextId> {
        let mut all: Vec<_> = self.scores.symbols.keys().map(|&id| (self.of(id), id)).collect();
        let by_score =
            |a: &(f32, TextId), b: &(f32, TextId)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        let files =
            (0..).zip(&self.files).map(|(file, &score)| (score, TextId { file, symbol: 0 }));
        let mut files: Vec<_> = files.filter(|&(score, _)| score > 0.0).collect();
        files.sort_unstable_by(by_score);
        let of_files = files.iter().take(ranking::FILES_SHOWN).map(|&(_, root)| {
            let own = all.iter().copied().filter(|(_, id)| id.file == root.file);
            own.min_by(by_score).map_or(root, |(_, id)| id)
        });
        let of_files: Vec<_> = of_files.collect();
        if all.len() > SEEDS {
            all.select_nth_unstable_by(SEEDS, by_score);
            all.truncate(SEEDS);
        }
        all.sort_unstable_by(by_score);
        all.into_iter().map(|(_, id)| id).chain(of_files).collect()
    }
}

impl<'g> Neighbourhood<'g> {
    pub fn around(
        graph: &'g Graph,
        index: &TextIndex,
        question: &Question,
        scores: &Scores,
        literals: &Literals<'g>,
    ) -> Result<Self> {
        let fit = Fit::new(index, question, scores, &literals.files);
        let mut near = Self { nodes: Vec::new(), places: FxHashMap::default() };
        for namesakes in &literals.names {
            near.add_named(&fit, namesakes);
        }
        let seeds = fit.seeds();
        let found = seeds.par_iter().map(|&id| symbol_of(graph, index, id));
        for (symbol, id) in found.collect::<Result<Vec<_>>>()?.into_iter().zip(seeds) {
            let Some(symbol) = symbol else { continue };
            // A field says little without the type around it.
            let is_member = !symbol.kind().is_callable() && !symbol.kind().is_type();
            let is_part =
                is_member && symbol.parent().kind().is_type() && symbol.outline().lines_below < 3;
            let place = near.add(&fit, if is_part { symbol.parent() } else { symbol });
            near.nodes[place].text = near.nodes[place].text.max(fit.of(id));
        }
        // A file that is named is wanted for what it declares, whatever the words.
        if let [file] = literals.files[..]
            && let Some(root) = symbol_of(graph, index, TextId { file, symbol: 0 })?
        {
            for symbol in root.file.symbols().filter(|own| own.kind().is_callable()).take(SEEDS) {
                let place = near.add(&fit, symbol);
                near.nodes[place].text = near.nodes[place].text.max(0.5);
            }
        }
        near.read(graph, &fit, (0..near.nodes.len()).collect())?;
        for _ in 0..ROUNDS {
            let mut order = ranking::rank(&mut near);
            order.retain(|&place| !near.nodes[place].is_read);
            order.truncate(READ_PER_ROUND);
            near.read(graph, &fit, order)?;
        }
        Ok(near)
    }

    fn add_named(&mut self, fit: &Fit, namesakes: &[SymbolRef<'g>]) {
        let ids = namesakes.iter().filter_map(|&symbol| Some((id_of(fit.index, symbol)?, symbol)));
        let mut ids: Vec<_> = ids.collect();
        let best = ids.iter().map(|&(id, _)| fit.standing(id)).fold(0.0, f32::max);
        ids.retain(|&(id, _)| fit.standing(id) == best);
        ids.sort_by(|a, b| fit.of(b.0).total_cmp(&fit.of(a.0)));
        for (_, symbol) in ids.into_iter().take(NAMESAKES) {
            let place = self.add(fit, symbol);
            let node = &mut self.nodes[place];
            (node.is_named, node.text, node.standing) = (true, 1.0, 1.0);
        }
    }

    fn add(&mut self, fit: &Fit, symbol: SymbolRef<'g>) -> usize {
        *self.places.entry(symbol).or_insert_with(|| {
            let id = id_of(fit.index, symbol);
            self.nodes.push(Node {
                symbol,
                text: id.map_or(0.0, |id| fit.of(id)),
                file: id.map_or(0.0, |id| fit.files[id.file as usize]),
                standing: id.map_or(1.0, |id| fit.standing(id)),
                is_named: false,
                score: 0.0,
                hops: Vec::new(),
                is_read: false,
            });
            self.nodes.len() - 1
        })
    }

    fn read(&mut self, graph: &'g Graph, fit: &Fit, places: Vec<usize>) -> Result<()> {
        let found = places.par_iter().map(|&place| onward(graph, self.nodes[place].symbol));
        for (hops, place) in found.collect::<Result<Vec<_>>>()?.into_iter().zip(places) {
            let hops = hops.into_iter().map(|hop| hop.towards(self.add(fit, hop.to))).collect();
            (self.nodes[place].hops, self.nodes[place].is_read) = (hops, true);
        }
        Ok(())
    }
}

/// Whether so many files name it that reading them would take longer than all the rest.
pub fn is_everywhere(graph: &Graph, symbol: SymbolRef) -> Result<bool> {
    let key = Key::name(symbol.path(), symbol.outline().name());
    Ok(graph.index.readers(key)?.len() > MAX_READERS)
}

/// With the methods that may run in the place of one that does little itself.
fn onward<'g>(graph: &'g Graph, symbol: SymbolRef<'g>) -> Result<Vec<Hop<SymbolRef<'g>>>> {
    let mut hops = hops(graph, symbol)?;
    let is_stub = code_lines(symbol) <= STUB_LINES && !hops.iter().any(|hop| hop.runs);
    let is_open = symbol.kind() == SymbolKind::Method && symbol.parent().kind().is_type();
    if is_open
        && (is_stub || symbol.parent().kind() == SymbolKind::Interface)
        && !is_everywhere(graph, symbol)?
    {
        let mut overrides = graph.incoming(symbol)?;
        overrides.retain(|edge| edge.kind == EdgeKind::Overrides);
        let overrides = overrides.iter().filter(|_| overrides.len() <= MAX_OVERRIDES);
        hops.extend(overrides.map(|edge| Hop::dispatch(symbol, edge.other)));
    }
    Ok(hops)
}
