//! A graph is a function of its tree alone, and an update costs what changed.

mod generator;
mod vendoring;
mod work;

use rayon::prelude::*;

use crate::support::{Repo, export};
use generator::World;

/// `REVGRAPH_SEEDS=200` runs a longer search.
#[test]
fn random_histories_give_the_graph_of_a_fresh_build() {
    let seeds = std::env::var("REVGRAPH_SEEDS").map_or(6, |count| count.parse().unwrap());
    let edges: usize = (0..seeds).into_par_iter().map(check_history).sum();
    assert!(edges > 1_000 * seeds as usize, "the generated code hardly links: {edges} edges");
}

fn check_history(seed: u64) -> usize {
    let mut random = fastrand::Rng::with_seed(seed);
    let repo = Repo::new();
    // With no memory to spare, every file is linked against what is read back from the store.
    repo.git(&["config", "revgraph.linkMemory", ["0", "1g"][seed as usize % 2]]);
    let project = repo.project("store");
    repo.git(&["config", "revgraph.linkMemory", ["1g", "0"][seed as usize % 2]]);
    let mut history = vec![(None, World::new(&mut random))];
    let (mut current, mut edges) = (0, 0);
    for step in 0..24 {
        // A jump to an earlier commit starts a branch. A revert takes an old tree to a new commit.
        if random.u8(..6) == 0
            && let Some(commit) = {
                current = random.usize(..history.len());
                history[current].0.as_deref()
            }
        {
            repo.git(&["checkout", "-qf", "--detach", commit]);
        }
        let mut world = history
            [if random.u8(..8) == 0 { random.usize(..history.len()) } else { current }]
        .1
        .clone();
        (0..random.usize(1..4)).for_each(|_| world.mutate(&mut random));
        world.write_to(&repo);
        let in_working_tree = random.bool().then(|| export(&project, None));
        let commit = repo.commit(&[]);
        let (incremental, fresh) = (
            export(&project, Some(&commit)),
            export(&repo.project(&format!("fresh-{step}")), Some(&commit)),
        );
        for graph in in_working_tree.iter().chain([&incremental]) {
            let difference = graph.lines().zip(fresh.lines()).find(|(ours, theirs)| ours != theirs);
            assert!(
                *graph == fresh,
                "seed {seed}, step {step}: incremental and fresh differ at {difference:#?}"
            );
        }
        edges += fresh.matches(r#""kind":"calls""#).count();
        history.push((Some(commit), world));
        current = history.len() - 1;
    }
    edges
}
