//! A change to what decides which files count is judged under the rules of each of its sides.
//! Otherwise it could exempt itself.

use std::collections::BTreeSet;

use super::lookup::inventory::Problem;
use crate::base::error::Result;
use crate::base::paths;
use crate::graph::Graph;
use crate::snapshot::{Rules, SETTINGS_PATH};

pub struct Judgements<T> {
    /// Under the rules of the last side.
    pub latest: T,
    /// Under those of the others, where they differ.
    pub earlier: Vec<T>,
    /// The files that make them differ.
    pub settings: Vec<Problem>,
}

/// `judge` is given all the sides under the same rules, once for each side that has its own.
pub fn under_each_settings<const N: usize, T>(
    sides: [&Graph; N],
    mut judge: impl FnMut([&Graph; N]) -> Result<T>,
) -> Result<Judgements<T>> {
    let last = sides[N - 1];
    if sides.iter().all(|side| side.snapshot.rules == last.snapshot.rules) {
        return Ok(Judgements { latest: judge(sides)?, earlier: Vec::new(), settings: Vec::new() });
    }
    let folders = sides.iter().map(|side| folders_of(side)).collect::<Result<Vec<_>>>()?;
    let (mut passes, mut causes) = (Vec::new(), BTreeSet::new());
    for (lender, its_folders) in sides.iter().zip(&folders).rev() {
        let lent = sides.iter().zip(&folders).map(|(side, own_folders)| {
            let own = &side.snapshot.rules;
            // Of a folder that only one side has, only that side has evidence.
            let mut rules = lender.snapshot.rules.clone();
            rules.vendored.retain(|folder, _| own_folders.contains(folder));
            let mut kept = own.vendored.clone();
            kept.retain(|folder, _| !own_folders.contains(folder) || !its_folders.contains(folder));
            rules.vendored.extend(kept);
            causes.extend(causes_of(&rules, side, lender));
            rules
        });
        let pass: Vec<_> = lent.collect();
        if !passes.contains(&pass) {
            passes.push(pass);
        }
    }
    let mut judge_under = |pass: &Vec<Rules>| {
        let variants = sides.iter().zip(pass).map(|(side, rules)| side.under(rules, &sides));
        let variants = variants.collect::<Result<Vec<_>>>()?;
        judge(std::array::from_fn(|index| variants[index].as_ref().unwrap_or(sides[index])))
    };
    let reason = "changed, so the old settings were applied as well as the new";
    let problem = |path| Problem { path, line: None, reason: reason.to_owned() };
    Ok(Judgements {
        latest: judge_under(&passes[0])?,
        earlier: passes[1..].iter().map(judge_under).collect::<Result<_>>()?,
        settings: causes.into_iter().map(problem).collect(),
    })
}

fn folders_of(graph: &Graph) -> Result<BTreeSet<String>> {
    let files = graph.catalog.changes(None, &graph.state)?;
    let present = files.iter().filter(|file| file.blob.is_some());
    let folders: BTreeSet<_> = present.flat_map(|file| paths::ancestors(&file.path)).collect();
    Ok(folders.into_iter().map(str::to_owned).collect())
}

/// The files because of which the `lent` rules are not the side's own.
fn causes_of(lent: &Rules, side: &Graph, lender: &Graph) -> Vec<String> {
    let own = &side.snapshot.rules;
    let settings = (lent.settings != own.settings).then(|| SETTINGS_PATH.to_owned());
    let attributes =
        own.attributes.iter().filter(|(path, lines)| lent.attributes.get(*path) != Some(lines));
    let folders = own.vendored.keys().filter(|folder| !lent.vendored.contains_key(*folder));
    let markers = folders
        .flat_map(|folder| side.snapshot.evidence.differing_on(&lender.snapshot.evidence, folder));
    attributes.map(|file| file.0).chain(markers).cloned().chain(settings).collect()
}
