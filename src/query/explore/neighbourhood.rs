//! The seeds of a question, what they lead to, and the edges between.
//!
//! Mostly the edges that leave a symbol are read, since they all lie in its own file. A caller
//! writes the name of what it calls, so the text has usually found it already.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::fit::Fit;
use super::literals::Literals;
use super::ranking;
use crate::base::error::Result;
use crate::facts::SymbolKind;
use crate::graph::{Graph, SymbolRef, dispatch};
use crate::link::Key;
use crate::query::flows::successors::{MAX_OVERRIDES, Successor, code_lines, successors};
use crate::query::search::{id_of, symbol_of};
use crate::snapshot::text::TextId;

/// So many of the best symbols that the seeds lead to have their own edges read.
const FOLLOWED: usize = 30;
/// Of many symbols that have a name in the question, this many are taken to be meant.
const NAMESAKES: usize = 3;
/// The functions that are taken from a file that is named, and how well they are held to fit.
const OF_NAMED_FILE: usize = 60;
const IN_NAMED_FILE: f32 = 0.5;
/// A method of no more lines that calls nothing may be there to be overridden.
const STUB_LINES: usize = 8;
/// A name that more files read costs too much to follow backwards.
const MAX_READERS: usize = 48;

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
    pub successors: Vec<Successor<usize>>,
    is_read: bool,
}

pub struct Neighbourhood<'g> {
    pub nodes: Vec<Node<'g>>,
    places: FxHashMap<SymbolRef<'g>, usize>,
}

impl<'g> Neighbourhood<'g> {
    pub fn around(graph: &'g Graph, fit: &Fit, literals: &Literals<'g>) -> Result<Self> {
        let mut near = Self { nodes: Vec::new(), places: FxHashMap::default() };
        literals.names.iter().for_each(|namesakes| near.add_named(fit, namesakes));
        let seeds = fit.seeds();
        let found = seeds.par_iter().map(|&id| symbol_of(graph, fit.index, id));
        for (symbol, id) in found.collect::<Result<Vec<_>>>()?.into_iter().zip(seeds) {
            symbol.into_iter().for_each(|symbol| near.add_seed(fit, unit_of(symbol), fit.of(id)));
        }
        // A file that is named is wanted for what it does, whatever the words.
        if let [file] = literals.files[..]
            && let Some(root) = symbol_of(graph, fit.index, TextId { file, symbol: 0 })?
        {
            let functions = root.file.symbols().filter(|own| own.kind().is_callable());
            for symbol in functions.take(OF_NAMED_FILE).chain([root]) {
                near.add_seed(fit, symbol, IN_NAMED_FILE);
            }
        }
        near.read(graph, fit, (0..near.nodes.len()).collect())?;
        let mut next = ranking::rank(&mut near);
        next.retain(|&place| !near.nodes[place].is_read);
        next.truncate(FOLLOWED);
        near.read(graph, fit, next)?;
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

    fn add_seed(&mut self, fit: &Fit, symbol: SymbolRef<'g>, text: f32) {
        let place = self.add(fit, symbol);
        self.nodes[place].text = self.nodes[place].text.max(text);
    }

    fn add(&mut self, fit: &Fit, symbol: SymbolRef<'g>) -> usize {
        *self.places.entry(symbol).or_insert_with(|| {
            let id = id_of(fit.index, symbol);
            self.nodes.push(Node {
                symbol,
                text: id.map_or(0.0, |id| fit.of(id)),
                file: id.map_or(0.0, |id| fit.of_file(id)),
                standing: id.map_or(1.0, |id| fit.standing(id)),
                is_named: false,
                score: 0.0,
                successors: Vec::new(),
                is_read: false,
            });
            self.nodes.len() - 1
        })
    }

    fn read(&mut self, graph: &'g Graph, fit: &Fit, places: Vec<usize>) -> Result<()> {
        let found = places.par_iter().map(|&place| onward(graph, self.nodes[place].symbol));
        for (successors, place) in found.collect::<Result<Vec<_>>>()?.into_iter().zip(places) {
            let successors = successors
                .into_iter()
                .map(|successor| successor.towards(self.add(fit, successor.to)))
                .collect();
            (self.nodes[place].successors, self.nodes[place].is_read) = (successors, true);
        }
        Ok(())
    }
}

/// A short field says little without the type around it.
fn unit_of(symbol: SymbolRef) -> SymbolRef {
    let is_field = matches!(symbol.kind(), SymbolKind::Field | SymbolKind::Constant);
    let is_part = is_field && symbol.parent().kind().is_type() && code_lines(symbol) <= 3;
    if is_part { symbol.parent() } else { symbol }
}

/// Whether so many files name it that reading them would take longer than all the rest.
pub fn is_everywhere(graph: &Graph, symbol: SymbolRef) -> Result<bool> {
    Ok(graph.index.readers(Key::name(symbol.path(), symbol.outline().name()))?.len() > MAX_READERS)
}

/// With the methods that may run in the place of one that does little itself.
fn onward<'g>(graph: &'g Graph, symbol: SymbolRef<'g>) -> Result<Vec<Successor<SymbolRef<'g>>>> {
    let mut successors = successors(graph, symbol)?;
    let is_stub =
        code_lines(symbol) <= STUB_LINES && !successors.iter().any(|successor| successor.runs);
    let is_open = match symbol.parent().kind() {
        SymbolKind::Interface => true,
        kind => kind == SymbolKind::Class && is_stub,
    };
    if symbol.kind() == SymbolKind::Method && is_open && !is_everywhere(graph, symbol)? {
        let overrides = dispatch::overrides(graph, symbol)?;
        let overrides = overrides.iter().filter(|_| overrides.len() <= MAX_OVERRIDES);
        successors.extend(overrides.map(|edge| Successor::in_place_of(symbol, edge.other)));
    }
    Ok(successors)
}
