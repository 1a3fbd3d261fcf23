//! The routes of a file under their full names, which its outline cannot know.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::facts::{DeclFlags, Outline, OutlineSymbol, SymbolKeyBuf, SymbolKind};

/// Each list starts from a symbol of the outline, by its key as it was extracted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct LinkedRoutes {
    /// A route, and its keys once the prefixes from other files are joined: one for each method
    /// and each place at which it is mounted. What has none has turned out to be no route.
    pub declared: Vec<(String, Vec<SymbolKeyBuf>)>,
    /// A handler, and the route that the path of its file gives it.
    pub by_path: Vec<(String, SymbolKeyBuf)>,
    /// Another program serves them, so here they are only functions that a client can call.
    pub are_foreign: bool,
}

impl LinkedRoutes {
    pub fn is_empty(&self) -> bool {
        self.declared.is_empty() && self.by_path.is_empty()
    }

    /// How many symbols [`Self::apply_to`] makes of those that are written.
    pub fn symbols_from(&self, written: usize) -> usize {
        let named = self.declared.iter().map(|(_, keys)| keys.len()).sum::<usize>();
        (written + named + self.by_path.len()).saturating_sub(self.declared.len())
    }

    /// Gives each route its first key, adds a symbol for every other, and removes one with none.
    pub fn apply_to(self, outline: &mut Outline) {
        let symbols = &mut outline.symbols;
        // One route may come to have the key that another was extracted with.
        let keys = symbols.iter().map(|symbol| symbol.key().as_str());
        let places: FxHashMap<_, _> = keys.zip(0_usize..).collect();
        let find = |key: &str| places.get(key).copied();
        let declared: Vec<_> =
            self.declared.into_iter().filter_map(|(old, keys)| Some((find(&old)?, keys))).collect();
        let by_path: Vec<_> =
            self.by_path.into_iter().filter_map(|(old, key)| Some((find(&old)?, key))).collect();
        let mut dropped = Vec::new();
        for (route, keys) in declared {
            dropped.extend(keys.is_empty().then_some(route as u32));
            if self.are_foreign {
                symbols[route].kind = SymbolKind::Function;
            }
            for (index, key) in keys.into_iter().enumerate() {
                match index {
                    0 => symbols[route].key = key,
                    _ => symbols.push(OutlineSymbol { key, ..symbols[route].clone() }),
                }
            }
        }
        for (handler, key) in by_path {
            symbols.push(OutlineSymbol {
                key,
                kind: SymbolKind::Route,
                flags: DeclFlags::SYMBOL,
                parent: 0,
                lines_above: 0,
                lines_below: 0,
                parts: Box::default(),
                // It has no tokens, so an edit of its handler leaves it the same.
                signature_hash: 0,
                body_hash: 1,
                ..symbols[handler].clone()
            });
        }
        remove(symbols, dropped);
    }
}

/// No route is the parent of another symbol.
fn remove(symbols: &mut Vec<OutlineSymbol>, mut routes: Vec<u32>) {
    routes.sort_unstable();
    let mut index = 0;
    symbols.retain_mut(|symbol| {
        symbol.parent -= routes.partition_point(|&route| route < symbol.parent) as u32;
        index += 1;
        routes.binary_search(&(index - 1)).is_err()
    });
}
