//! What a misspelt word or name may have meant, going by the words of declared names.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::symbol_of;
use crate::base::error::Result;
use crate::base::role::Role;
use crate::graph::Graph;
use crate::snapshot::text::TextIndex;
use crate::text::words;

const SUGGESTIONS: usize = 5;

/// The slips that lead from `typed` to `word`, if they are few for its length.
fn slips(typed: &str, word: &str) -> Option<usize> {
    let allowed = match typed.chars().count() {
        0..3 => 0,
        3..8 => 1,
        _ => 2,
    };
    let is_near = typed.len().abs_diff(word.len()) <= 2 * allowed;
    is_near.then(|| strsim::osa_distance(typed, word)).filter(|&slips| slips <= allowed)
}

/// Of the nearest words, the one that most names have.
pub fn nearest_word(index: &TextIndex, typed: &str) -> Result<Option<String>> {
    // A short word is one slip from too many others.
    if typed.chars().count() < 5 {
        return Ok(None);
    }
    let mut uses = BTreeMap::<&str, usize>::new();
    for (_, word) in index.name_words(|word| slips(typed, word).is_some())? {
        *uses.entry(word).or_default() += 1;
    }
    let nearest = uses.into_iter().min_by_key(|&(word, uses)| (slips(typed, word), Reverse(uses)));
    Ok(nearest.map(|(word, _)| word.to_owned()))
}

/// The qualified names of symbols whose name has about the words of `typed`, nearest first.
pub fn nearest_names(graph: &Graph, index: &TextIndex, typed: &str) -> Result<Vec<String>> {
    let typed = words(typed);
    let near = index.name_words(|word| typed.iter().any(|own| slips(own, word).is_some()))?;
    let mut found = Vec::new();
    for own in near.chunk_by(|a, b| a.0 == b.0) {
        let least = |typed: &String| own.iter().filter_map(|(_, word)| slips(typed, word)).min();
        let Some(slips) = typed.iter().map(least).sum::<Option<usize>>() else { continue };
        let text = index.symbol(own[0].0);
        let others = usize::from(text.name_words).abs_diff(typed.len());
        let is_aside = text.role != Role::Product || own[0].0.symbol == 0;
        found.push((others, slips, is_aside, own[0].0));
    }
    found.sort_unstable();
    let mut names = Vec::new();
    for &(.., id) in found.iter().take(4 * SUGGESTIONS) {
        let name = symbol_of(graph, index, id)?.map(|symbol| symbol.qualified_name().to_owned());
        names.extend(name.filter(|name| !names.contains(name)));
    }
    names.truncate(SUGGESTIONS);
    Ok(names)
}
