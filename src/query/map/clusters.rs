//! Groups files by their uses of one another and by their folders.

use std::collections::BTreeMap;

use leiden_rs::{GraphDataBuilder, Leiden, LeidenConfig};

use super::uses::Uses;
use crate::base::paths;
use crate::base::threads::checkpoint;

/// What fits on a screen.
const MAX_CLUSTERS: usize = 12;
/// A cluster with less than this share of the lines joins a neighbour.
const MIN_SHARE: f64 = 0.015;
/// A folder whose own files have at most this share of the lines is never split.
const WHOLE_FOLDER: f64 = 0.1;
/// How strongly something is drawn to its folder, against all that it uses and is used by.
const FOLDER_PULL: f64 = 1.5;
/// The share of that which its folder then has towards the folder above.
const PULL_UP: f64 = 0.25;
/// Above 1, Leiden finds more and smaller communities.
const RESOLUTION: f64 = 2.0;

type Weights = BTreeMap<(usize, usize), f64>;

/// The places of each cluster's files. `files` has the path and the lines of each.
pub fn cluster(files: &[(&str, usize)], uses: &[Uses]) -> Vec<Vec<usize>> {
    let total = files.iter().map(|file| file.1).sum::<usize>() as f64;
    let mut folder_lines = BTreeMap::<&str, usize>::new();
    files
        .iter()
        .for_each(|&(path, lines)| *folder_lines.entry(paths::folder(path)).or_default() += lines);

    // The nodes are every folder, and the files of those that are too large to keep whole.
    let mut nodes = BTreeMap::<&str, usize>::new();
    let mut node_of = |path| {
        let next = nodes.len();
        *nodes.entry(path).or_insert(next)
    };
    let mut homes = Vec::new();
    for &(path, _) in files {
        paths::ancestors(path).for_each(|folder| _ = node_of(folder));
        let is_whole = folder_lines[paths::folder(path)] as f64 <= WHOLE_FOLDER * total;
        homes.push(node_of(if is_whole { paths::folder(path) } else { path }));
    }
    let mut weights = of_uses(uses, &homes);
    add_folders(&mut weights, &nodes);

    let mut community = communities(nodes.len(), &weights);
    loop {
        checkpoint();
        let mut lines = BTreeMap::<usize, usize>::new();
        files
            .iter()
            .zip(&homes)
            .for_each(|(file, &home)| *lines.entry(community[home]).or_default() += file.1);
        let Some((&smallest, &size)) = lines.iter().min_by_key(|&(_, size)| size) else { break };
        if lines.len() <= MAX_CLUSTERS && size as f64 >= MIN_SHARE * total {
            break;
        }
        let Some(nearest) = nearest(smallest, &community, &weights, &lines) else { break };
        community.iter_mut().filter(|own| **own == smallest).for_each(|own| *own = nearest);
    }
    let mut clusters = BTreeMap::<usize, Vec<usize>>::new();
    homes
        .iter()
        .zip(0..)
        .for_each(|(&home, file)| clusters.entry(community[home]).or_default().push(file));
    let mut clusters = Vec::from_iter(clusters.into_values());
    clusters.sort();
    clusters
}

fn of_uses(uses: &[Uses], homes: &[usize]) -> Weights {
    let mut users = vec![0.0f64; uses.len()];
    uses.iter().flat_map(|uses| uses.files.keys()).for_each(|&file| users[file] += 1.0);
    let mut weights = Weights::new();
    for (uses, &from) in uses.iter().zip(homes) {
        for (&file, sites) in &uses.files {
            // A file that everything uses ties nothing together.
            let weight = (sites.count as f64).ln_1p() / users[file].sqrt();
            *weights.entry((from.min(homes[file]), from.max(homes[file]))).or_default() += weight;
        }
    }
    weights
}

/// Ties each node to the folder that it is in, so that even one without uses has a neighbour.
fn add_folders(weights: &mut Weights, nodes: &BTreeMap<&str, usize>) {
    let mut strengths = vec![0.1; nodes.len()];
    for (&(one, other), weight) in weights.iter().filter(|((one, other), _)| one != other) {
        strengths[one] += weight;
        strengths[other] += weight;
    }
    // Inner paths come first, so that a folder pulls as much as what it holds.
    for (&path, &node) in nodes.iter().rev().filter(|(path, _)| !path.is_empty()) {
        let (folder, pull) = (nodes[paths::folder(path)], FOLDER_PULL * strengths[node]);
        *weights.entry((node.min(folder), node.max(folder))).or_default() += pull;
        strengths[folder] += PULL_UP * strengths[node];
    }
}

fn communities(count: usize, weights: &Weights) -> Vec<usize> {
    let mut graph = GraphDataBuilder::new(count);
    let config = LeidenConfig { seed: Some(0), resolution: RESOLUTION, ..LeidenConfig::default() };
    let found = weights
        .iter()
        .try_for_each(|(&(one, other), &weight)| graph.add_edge(one, other, weight).map(drop))
        .and_then(|()| Leiden::new(config).run(&graph.build()?));
    // Leiden only refuses weights that cannot arise here. Merging would still find clusters.
    found.map_or_else(|_| (0..count).collect(), |found| found.partition.as_slice().to_vec())
}

/// The community that `own` has most to do with, for its size.
fn nearest(
    own: usize,
    community: &[usize],
    weights: &Weights,
    lines: &BTreeMap<usize, usize>,
) -> Option<usize> {
    let mut ties = BTreeMap::<usize, f64>::new();
    for (&(one, other), weight) in weights {
        match (community[one], community[other]) {
            (one, other) if one == other => {}
            (near, far) | (far, near) if near == own => *ties.entry(far).or_default() += weight,
            _ => {}
        }
    }
    let pull = |(other, tie): &(usize, f64)| {
        tie / (lines.get(other).map_or(usize::MAX, |&lines| lines) as f64).sqrt()
    };
    ties.into_iter().max_by(|a, b| pull(a).total_cmp(&pull(b))).map(|(other, _)| other)
}
