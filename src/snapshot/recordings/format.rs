//! The bytes of a file of recordings. Each item and each set of items stands in it once.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Item, Items, Recording, Recordings};
use crate::store::{FINGERPRINT, Store};

#[derive(Serialize, Deserialize)]
struct Content {
    /// A file counts only where this is the same.
    kind: String,
    tree: String,
    fingerprint: String,
    items: Vec<Arc<Item>>,
    /// Each number is the step from the item before.
    sets: Vec<Vec<u32>>,
    rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    test: String,
    done: Vec<u32>,
    seen: Vec<u32>,
    suites: BTreeSet<String>,
    millis: Option<u32>,
}

/// The format and the platform, since a test takes other paths on another.
pub fn kind() -> String {
    format!("1-{}-{}", std::env::consts::OS, std::env::consts::ARCH)
}

/// Numbers values in the order in which they first come.
fn number<T: Clone + Eq + Hash>(
    value: &T,
    numbers: &mut FxHashMap<T, u32>,
    all: &mut Vec<T>,
) -> u32 {
    numbers.get(value).copied().unwrap_or_else(|| {
        numbers.insert(value.clone(), all.len() as u32);
        all.push(value.clone());
        all.len() as u32 - 1
    })
}

pub fn encode(tree: &str, recordings: &Recordings) -> Vec<u8> {
    let (mut items, mut sets) = (Vec::new(), Vec::new());
    let (mut of_items, mut of_sets, mut by_address) = Default::default();
    let by_address: &mut FxHashMap<_, _> = &mut by_address;
    let mut set = |set: &Items| {
        *by_address.entry(set.as_ptr()).or_insert_with(|| {
            let own: BTreeSet<_> =
                set.iter().map(|item| number(item, &mut of_items, &mut items)).collect();
            let steps = own.iter().zip([&0].into_iter().chain(&own)).map(|(it, last)| it - last);
            number(&steps.collect(), &mut of_sets, &mut sets)
        })
    };
    let row = |(test, recording): (&String, &Recording)| Row {
        test: test.clone(),
        done: recording.done.iter().map(&mut set).collect(),
        seen: recording.seen.iter().map(&mut set).collect(),
        suites: recording.suites.clone(),
        millis: recording.millis,
    };
    let rows = recordings.iter().map(row).collect();
    let (tree, fingerprint) = (tree.to_owned(), FINGERPRINT.to_owned());
    let content = Content { kind: kind(), tree, fingerprint, items, sets, rows };
    Store::compress(postcard::to_stdvec(&content).expect("every sequence has a known length"))
}

/// With whether this version has written them. `None` for another tree, platform or format.
pub fn decode(tree: &str, bytes: &[u8]) -> Option<(Recordings, bool)> {
    let content: Content = postcard::from_bytes(&Store::decompress(bytes)?).ok()?;
    if content.kind != kind() || content.tree != tree {
        return None;
    }
    let set = |steps: &Vec<u32>| {
        let mut at = 0;
        let item = |&step: &u32| {
            at += step as usize;
            content.items.get(at).cloned()
        };
        steps.iter().map(item).collect::<Option<Items>>()
    };
    let sets: Vec<_> = content.sets.iter().map(set).collect::<Option<_>>()?;
    let pick =
        |own: Vec<u32>| own.iter().map(|&it| sets.get(it as usize).cloned()).collect::<Option<_>>();
    let recording = |Row { test, done, seen, suites, millis }| {
        Some((test, Recording { done: pick(done)?, seen: pick(seen)?, suites, millis }))
    };
    let recordings = content.rows.into_iter().map(recording).collect::<Option<_>>()?;
    Some((recordings, content.fingerprint == FINGERPRINT))
}
