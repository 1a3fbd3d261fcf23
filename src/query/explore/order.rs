//! From scores to the order in which symbols get room, and that in which files are shown.

use rustc_hash::FxHashMap;

use super::neighbourhood::Neighbourhood;
use super::ranking;
use crate::graph::File;

/// The best files have a symbol shown even if it is not among the best.
pub const FILES_SHOWN: usize = 3;
/// The characters that one of the main symbols takes on average.
const ROOM_PER_SYMBOL: usize = 600;
/// A symbol with less than this share of the best score is no part of the answer.
const RELEVANT: f32 = 0.1;
/// What its best symbol adds to the fit of a file, and what each next one against the one before.
const BEST_SYMBOL: f32 = 0.5;
const NEXT_SYMBOL: f32 = 0.5;
/// What each symbol that the question names adds besides.
const NAMED_SYMBOL: f32 = 0.5;

pub struct Order<'g> {
    /// Places in the neighbourhood.
    pub nodes: Vec<usize>,
    /// So many of the first are sure of room.
    pub main: usize,
    pub files: Vec<&'g File>,
}

impl<'g> Order<'g> {
    pub fn new(near: &mut Neighbourhood<'g>, room: usize) -> Self {
        let mut nodes = ranking::rank(near);
        let files = files(near, &nodes);
        let main = (room / ROOM_PER_SYMBOL).max(1);
        let first_of = |file: &&File| {
            nodes.iter().copied().find(|&place| near.nodes[place].symbol.path() == file.path)
        };
        let leaders: Vec<_> =
            files.iter().take(FILES_SHOWN.min(main / 4)).filter_map(first_of).collect();
        let least = nodes.first().map_or(0.0, |&best| RELEVANT * near.nodes[best].score);
        nodes.retain(|place| near.nodes[*place].score >= least || leaders.contains(place));
        let mut order = Self { main: main.min(nodes.len()), nodes, files };
        order.promote(&leaders);
        order
    }

    /// Makes sure of room for these too.
    pub fn promote(&mut self, places: &[usize]) {
        for &place in places {
            if !self.nodes[..self.main].contains(&place) {
                self.nodes.retain(|&other| other != place);
                self.nodes.insert(self.main, place);
                self.main += 1;
            }
        }
    }
}

/// Best first.
fn files<'g>(near: &Neighbourhood<'g>, ranked: &[usize]) -> Vec<&'g File> {
    let top = ranked.first().map_or(1.0, |&best| near.nodes[best].score);
    let (mut files, mut places) = (Vec::new(), FxHashMap::default());
    for node in ranked.iter().map(|&place| &near.nodes[place]) {
        let (place, worth) = places.entry(node.symbol.path()).or_insert_with(|| {
            files.push((node.symbol.file, node.file));
            (files.len() - 1, BEST_SYMBOL)
        });
        files[*place].1 +=
            *worth * node.score / top + if node.is_named { NAMED_SYMBOL } else { 0.0 };
        *worth *= NEXT_SYMBOL;
    }
    files.sort_by(|a, b| b.1.total_cmp(&a.1));
    files.into_iter().map(|(file, _)| file).collect()
}
