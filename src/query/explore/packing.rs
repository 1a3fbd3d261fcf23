//! Shares the budget among the best symbols.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use rayon::prelude::*;

use super::answers::{Exploration, ExploredEdge, ExploredFile, SourceRange};
use super::excerpt::{Excerpt, Source};
use super::neighbourhood::Neighbourhood;
use super::order::Order;
use crate::graph::{File, Graph};
use crate::query::Answer;
use crate::query::flows::successors::Successor;
use crate::query::search::{LineScores, Scores};

/// A symbol is shown whole if it takes no more than this many times its share, or is this small.
const STRETCH: f32 = 1.5;
const SMALL: usize = 900;
/// The share of a symbol that is named, against that of any other.
const NAMED_SHARE: f32 = 4.0;
/// What each call of another main symbol adds to a share, since the flow runs through those lines.
const STEP_SHARE: f32 = 0.5;
/// Room for a head and a few lines.
const MIN_SHARE: usize = 300;
/// The characters around a line, a run of lines and a file in the text.
const LINE_COST: usize = 9;
const RANGE_COST: usize = 8;
const MAX_LINE: usize = 240;
/// The share of the room that is kept for the names that are left out.
const NAMES_SHARE: usize = 25;

pub struct Packer<'p> {
    graph: &'p Graph<'p>,
    near: &'p Neighbourhood<'p>,
    scores: RefCell<LineScores<'p>>,
    /// Best first.
    files: Vec<(&'p File, OnceCell<Source>)>,
    /// In the order in which they get room.
    items: Vec<Item>,
    /// How many of them the room is meant for.
    main: usize,
}

struct Item {
    node: usize,
    file: usize,
    /// Its share of the room, against that of the others.
    weight: f32,
    excerpt: OnceCell<Excerpt>,
}

/// The lines that have been chosen so far.
struct Choice {
    lines: Vec<BTreeSet<u32>>,
    room: usize,
}

impl<'p> Packer<'p> {
    pub fn new(
        graph: &'p Graph<'p>,
        near: &'p Neighbourhood<'p>,
        scores: &'p Scores,
        order: &Order<'p>,
    ) -> Self {
        let Order { nodes, main, files } = order;
        let item = |&node: &usize| {
            let file = files.iter().position(|file| file.path == near.nodes[node].symbol.path())?;
            let is_step = |next: &&Successor<usize>| next.runs && nodes[..*main].contains(&next.to);
            let steps = near.nodes[node].successors.iter().filter(is_step).count() as f32;
            let weight = match near.nodes[node].is_named {
                true => NAMED_SHARE,
                false => (1.0 + steps * STEP_SHARE).min(NAMED_SHARE - 1.0),
            };
            Some(Item { node, file, weight, excerpt: OnceCell::new() })
        };
        let (items, main): (Vec<_>, _) = (nodes.iter().filter_map(item).collect(), *main);
        let is_main = |file| items.iter().take(main).any(|item| item.file == file);
        let wanted: Vec<_> =
            files.iter().enumerate().map(|(at, file)| (*file, is_main(at))).collect();
        let read = |(file, is_main)| {
            let source = OnceCell::new();
            if is_main {
                source.get_or_init(|| read(graph, file));
            }
            (file, source)
        };
        let files = wanted.into_par_iter().map(read).collect();
        Self { graph, near, scores: RefCell::new(scores.of_lines()), files, items, main }
    }

    /// Adds source and names that take about `room` characters.
    pub fn fill(&self, mut answer: Answer<Exploration>, room: usize) -> Answer<Exploration> {
        let lines = vec![BTreeSet::new(); self.files.len()];
        let mut choice = Choice { lines, room: room - room / NAMES_SHARE };
        let weight = |item: &Item| item.weight;
        let (mut shown, mut left_out) = (Vec::new(), Vec::new());
        for (place, item) in self.items.iter().enumerate() {
            let waiting = self.items.get(place + 1..self.main).unwrap_or_default();
            let free = choice.room.saturating_sub(MIN_SHARE * waiting.len()).max(MIN_SHARE);
            let part = weight(item) / (weight(item) + waiting.iter().map(weight).sum::<f32>());
            let share = if place < self.main { (choice.room as f32 * part) as usize } else { 0 };
            // Half of the room is not too much for all of the one symbol that was asked for.
            let is_subject = place == 0
                && self.near.nodes[item.node].is_named
                && weight(item) > waiting.iter().map(weight).fold(0.0, f32::max);
            let small = if is_subject { choice.room / 2 } else { SMALL };
            let limit = ((share as f32 * STRETCH) as usize).max(small).min(free);
            let has_room = place < self.main || choice.room >= MIN_SHARE;
            let is_shown =
                has_room && self.show(item, share.clamp(MIN_SHARE, free), limit, &mut choice);
            if is_shown { &mut shown } else { &mut left_out }.push(item);
        }
        for item in &shown {
            self.show(item, choice.room, choice.room, &mut choice);
        }

        let symbol = |item: &Item| self.near.nodes[item.node].symbol;
        let mut names_room = choice.room + room / NAMES_SHARE;
        let named = left_out.iter().map(|item| symbol(item)).take(self.main).take_while(|symbol| {
            let cost = symbol.path().len() + symbol.qualified_name().len() + 8;
            names_room.checked_sub(cost).inspect(|&rest| names_room = rest).is_some()
        });
        answer.body.left_out = named.map(Into::into).collect();
        answer.body.symbols = shown.iter().map(|item| symbol(item).into()).collect();
        answer.body.edges = self.edges(&shown);
        let files = choice.lines.iter().enumerate().filter(|(_, lines)| !lines.is_empty());
        answer.body.files = files.map(|(file, lines)| self.file(file, lines)).collect();
        let omitted = left_out.len();
        answer.omitting(omitted, || format!("{omitted} weaker matches did not fit the budget"))
    }

    /// Shows all of an item if that takes at most `limit`, or else about `share` of it.
    fn show(&self, item: &Item, share: usize, limit: usize, choice: &mut Choice) -> bool {
        let (node, source) = (&self.near.nodes[item.node], self.source(item.file));
        let excerpt = item
            .excerpt
            .get_or_init(|| Excerpt::new(self.near, node, source, &mut self.scores.borrow_mut()));
        let is_shown = choice.lines[item.file].contains(&node.symbol.outline().line);
        let label = if is_shown { 0 } else { node.symbol.qualified_name().len() + 12 }
            + if choice.lines[item.file].is_empty() { node.symbol.path().len() + 2 } else { 0 };
        let Some(room) = choice.room.checked_sub(label).filter(|_| !excerpt.whole.is_empty())
        else {
            return false;
        };
        let lines = &mut choice.lines[item.file];
        let mut take = |wanted: &[u32], most: usize| {
            let new: BTreeSet<u32> =
                wanted.iter().copied().filter(|line| !lines.contains(line)).collect();
            let is_taken = |line: u32| new.contains(&line) || lines.contains(&line);
            let cost = |&line: &u32| {
                let starts = if is_taken(line - 1) { 0 } else { RANGE_COST };
                source.line(line).len().min(MAX_LINE) + LINE_COST + starts
            };
            let cost = Some(new.iter().map(cost).sum::<usize>()).filter(|&cost| cost <= most)?;
            lines.extend(new);
            Some(cost)
        };
        let spent = match take(&excerpt.whole, limit.min(room)) {
            Some(cost) => cost,
            None => {
                let Some(mut spent) = take(&excerpt.head, room) else { return false };
                for (place, window) in excerpt.windows.iter().enumerate() {
                    // A head alone says too little.
                    let most = if place == 0 && !is_shown { room } else { share.min(room) };
                    let Some(cost) = take(window, most.saturating_sub(spent)) else { break };
                    spent += cost;
                }
                spent
            }
        };
        choice.room = room - spent;
        true
    }

    fn source(&self, file: usize) -> &Source {
        let (file, source) = &self.files[file];
        source.get_or_init(|| read(self.graph, file))
    }

    fn file(&self, file: usize, lines: &BTreeSet<u32>) -> ExploredFile {
        let source = self.source(file);
        let is_blank = |line: u32| source.line(line).trim().is_empty();
        let text = |&line: &u32| match source.line(line) {
            text if text.len() <= MAX_LINE => text.to_owned(),
            text => format!("{}…", &text[..text.floor_char_boundary(MAX_LINE)]),
        };
        let lines = Vec::from_iter(lines.iter().copied());
        // A gap of one blank line is shorter than the mark for it.
        let runs = lines.chunk_by(|&a, &b| b == a + 1 || (b == a + 2 && is_blank(a + 1)));
        let ranges = runs.filter_map(|run| {
            let mut filled = run.iter().copied().filter(|&line| !is_blank(line));
            let line = filled.next()?;
            let end_line = filled.next_back().unwrap_or(line);
            let text: Vec<_> = (line..=end_line).map(|line| text(&line)).collect();
            Some(SourceRange { line, end_line, text: text.join("\n") })
        });
        ExploredFile { path: self.files[file].0.path.clone(), ranges: ranges.collect() }
    }

    fn edges(&self, shown: &[&Item]) -> Vec<ExploredEdge> {
        let mut edges = Vec::new();
        for from in shown.iter().map(|item| &self.near.nodes[item.node]) {
            let successors =
                from.successors.iter().filter(|next| shown.iter().any(|item| item.node == next.to));
            edges.extend(successors.map(|next| ExploredEdge {
                kind: next.kind,
                from: from.symbol.id(),
                to: self.near.nodes[next.to].symbol.id(),
                line: next.line,
                confidence: next.confidence,
            }));
        }
        edges
    }
}

/// A file that cannot be read has no lines, so its symbols are among those that are left out.
fn read(graph: &Graph, file: &File) -> Source {
    Source::new(graph.source(file).unwrap_or_default())
}
