//! After each commit of a random history, the graph is that of a fresh build.
//!
//! `REVGRAPH_SEEDS=200` runs a longer search.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::generator::{self, Kind, World};
use crate::support::{Repo, difference, export, records};

const STEPS: usize = 24;

/// A test for each language, where the edits are dense, and one for all, where their keys meet.
macro_rules! histories {
    ($($language:ident),*) => {
        $(#[test]
        fn $language() {
            check_histories(&[generator::$language::KINDS]);
        })*

        #[test]
        fn all_at_once() {
            check_histories(&[$(generator::$language::KINDS),*]);
        }
    };
}

histories!(applications, cpp, csharp, go, java, kotlin, python, ruby, rust, typescript);

fn check_histories(languages: &[&'static [Kind]]) {
    let seeds = std::env::var("REVGRAPH_SEEDS").map_or(4, |count| count.parse().unwrap());
    let outcomes: Vec<_> =
        (0..seeds).into_par_iter().map(|seed| check_history(languages, seed as u64)).collect();
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));

    let (telling, all) = (outcomes.into_iter().flatten().sum::<usize>(), seeds * STEPS);
    println!("{telling} of {all} commits change an edge between files that they leave alone");
    assert!(telling * 10 >= all, "the generated files hardly depend on each other");
}

/// Counts the commits after which a file with the same text has other edges into other files.
fn check_history(languages: &[&'static [Kind]], seed: u64) -> Result<usize, String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let repo = Repo::new();
    // With no memory to spare, every file is linked against what is read back from the store.
    repo.git(&["config", "revgraph.linkMemory", ["0", "1g"][seed as usize % 2]]);
    let project = repo.project("store");
    repo.git(&["config", "revgraph.linkMemory", ["1g", "0"][seed as usize % 2]]);
    let mut history: Vec<Step> = Vec::new();
    let mut telling = 0;
    for number in 0..STEPS {
        // A jump to an earlier commit starts a branch. A revert takes an old tree to a new commit.
        let mut parent = history.last();
        if number > 0 && random.u8(..6) == 0 {
            parent = random.choice(&history);
            repo.git(&["checkout", "-qf", "--detach", &parent.unwrap().commit]);
        }
        let start = if random.u8(..8) == 0 { random.choice(&history) } else { parent };
        let mut world =
            start.map_or_else(|| World::new(languages, &mut random), |step| step.world.clone());
        (0..random.usize(1..4)).for_each(|_| world.mutate(&mut random));
        world.write_to(&repo);
        let in_working_tree = random.bool().then(|| export(&project, None));
        let commit = repo.commit(&[]);
        let incremental = export(&project, Some(&commit));
        let fresh = export(&repo.project(&format!("fresh-{number}")), Some(&commit));
        let mut graphs = in_working_tree.iter().chain([&incremental]);
        if let Some(difference) = graphs.find_map(|graph| difference(graph, &fresh)) {
            return Err(format!("seed {seed}, at HEAD of {}: {difference}", repo.keep().display()));
        }
        let step = Step { commit, world, edges: edges_between_files(&fresh) };
        telling += usize::from(parent.is_some_and(|parent| step.acts_at_a_distance(parent)));
        history.push(step);
    }
    Ok(telling)
}

struct Step {
    commit: String,
    world: World,
    edges: EdgesByFile,
}

type EdgesByFile = BTreeMap<String, BTreeSet<String>>;

impl Step {
    fn acts_at_a_distance(&self, parent: &Self) -> bool {
        self.edges.iter().any(|(path, edges)| {
            self.world.text_of(path) == parent.world.text_of(path)
                && parent.edges.get(path).is_some_and(|before| before != edges)
        })
    }
}

/// Imports are left out, as they take no inference, and so are guesses.
fn edges_between_files(export: &str) -> EdgesByFile {
    let mut edges = EdgesByFile::new();
    for edge in records(export).iter().filter(|record| record["type"] == "edge") {
        let (Some(path), Some(to)) = (edge["path"].as_str(), edge["to"].as_str()) else { continue };
        let is_inferred = edge["kind"] != "imports" && edge["confidence"] != "guess";
        if is_inferred && to.split('#').next() != Some(path) {
            edges.entry(path.to_owned()).or_default().insert(edge.to_string());
        }
    }
    edges
}
