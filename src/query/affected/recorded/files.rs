//! The tests whose recordings show that they have read a changed file, or looked into its folder.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::base::paths;
use crate::query::affected::answers::{AffectedTest, ChainStep, Evidence};
use crate::query::affected::code_changes::CodeChanges;
use crate::query::affected::nodes::Node;
use crate::query::affected::seeds::{Cause, Seeds};
use crate::snapshot::recordings::{ItemKind, Items, Recordings, distinct_deeds};

/// Of which changed files recordings can tell who reads them. A tracer does not see what native code
/// opens, nor who only asks whether a file is there.
#[derive(Default)]
pub struct Sight {
    /// Some test has been seen to open them.
    opened: BTreeSet<String>,
    added: BTreeSet<String>,
}

impl Sight {
    pub fn new(code: &CodeChanges, recordings: &Recordings, changed: &BTreeSet<String>) -> Self {
        let items = distinct_deeds(recordings.values());
        let opened = items.filter(|it| it.kind == ItemKind::Opened && changed.contains(&it.path));
        let added =
            changed.iter().filter(|path| !recordings.is_empty() && !code.old.tree.has(path));
        Self { opened: opened.map(|it| it.path.clone()).collect(), added: added.cloned().collect() }
    }

    /// Whether they speak for code that builds a path which may be this one. With `has_ending`, it
    /// knows what kind of file it is looking for, and so may ask whether one is there.
    pub fn covers(&self, path: &str, has_ending: bool) -> bool {
        if self.added.contains(path) { !has_ending } else { self.opened.contains(path) }
    }
}

/// What a file has read as it was loaded becomes a seed, as that counts for all who load it.
pub fn readers(
    code: &CodeChanges,
    recordings: &Recordings,
    changed: &BTreeSet<String>,
    seeds: &mut Seeds,
) -> Vec<AffectedTest> {
    let program = code.new;
    let mut touched = BTreeMap::new();
    for path in changed.iter().filter(|_| !recordings.is_empty()) {
        touched.insert((ItemKind::Opened, path.as_str()), path);
        let [was, is] = [code.old.tree, program.tree].map(|tree| tree.has(path));
        let without = if was { program.tree } else { code.old.tree };
        for folder in paths::ancestors(path).take_while(|_| was != is) {
            touched.insert((ItemKind::Listed, folder), path);
            if !without.below(folder).is_empty() {
                break;
            }
            // The folder itself has come or gone.
            touched.insert((ItemKind::Opened, folder), path);
        }
    }
    let mut known = FxHashMap::default();
    let mut first_read = |set: &Items| {
        *known.entry(set.as_ptr()).or_insert_with(|| {
            let mut own = None;
            for item in set.iter() {
                let Some(&path) = touched.get(&(item.kind, &*item.path)) else { continue };
                if item.module.is_empty() {
                    own = own.or(Some((item.kind, path)));
                } else if let Some(module) = program.id_of(&item.module) {
                    seeds.blame(path);
                    seeds.add(
                        Node::Symbol(module, 0),
                        &Cause::at(path, "is read on import, and changed"),
                    );
                }
            }
            own
        })
    };
    let mut tests = Vec::new();
    for (test, recording) in recordings.iter().filter(|_| !changed.is_empty()) {
        let read: Vec<_> = recording.done.iter().filter_map(&mut first_read).collect();
        let file = program.module(test).and_then(|module| program.tests(module));
        let Some((&(kind, path), file)) = read.first().zip(file) else { continue };
        let relation = if kind == ItemKind::Listed { "listed the folder of" } else { "opened" };
        let because = vec![ChainStep::of_file(test, relation), ChainStep::of_file(path, "changed")];
        let test = AffectedTest::new(test, file, None, because);
        tests.push(AffectedTest { evidence: Evidence::Recording, ..test });
    }
    tests
}
