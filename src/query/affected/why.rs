//! Why one test file is not selected.

use super::answers::ChainStep;
use super::network::Edge;
use super::nodes::Aspect;
use super::program::Program;
use super::seeds::Seeds;
use super::select::{chain, step};
use super::walk::Walk;

/// The changes that are named when a test reaches none.
const CHANGES_TOLD: usize = 3;

/// For a file that is no test.
pub fn no_test(program: &Program, path: &str) -> Option<String> {
    let is_document = program.inventory().documents.iter().any(|it| it.0 == path);
    let is_test = program.module(path).is_some_and(|module| program.tests(module).is_some());
    (!is_test && !is_document).then(|| match program.recognition.is_forced(path) {
        None => "the settings or --filter leave it out of the tests".to_owned(),
        Some(_) => {
            "no runner is known to collect it; `include` under [tests] makes it a test".to_owned()
        }
    })
}

/// What rules the test out, and the way on which it comes nearest to a change, if it has one.
pub fn ruled_out(walk: &Walk, seeds: &Seeds, path: &str) -> (String, Vec<ChainStep>) {
    let (slice, program) = (&walk.slice, walk.slice.program);
    let describe = |number| match slice.node(number) {
        node if let Some(step) = step(program, node) => {
            step.name.map_or(step.path, |name| format!("`{name}`"))
        }
        _ => "its name".to_owned(),
    };
    let test = program.module(path).and_then(|it| slice.number(it.aspect(Aspect::Suite)));
    let outcome = walk.network.reach(test.into_iter(), &walk.changes);
    if test.is_some_and(|test| outcome.distance(test).is_some()) {
        return ("it is further from a change than --depth allows".to_owned(), Vec::new());
    }
    // The first gate on a way that would lead to a change if all were open.
    let upper = walk.upper.reach([].into_iter(), &walk.changes);
    let start = test.filter(|&test| walk.upper.has(test) && upper.distance(test).is_some());
    if let Some(start) = start {
        let is_reached = |node| walk.network.covers([start].into_iter(), &[node])[0];
        if let Some(Edge { from, to, .. }) =
            upper.chain(start).into_iter().find(|it| !is_reached(it.to))
        {
            let reason = format!(
                "it reaches {}, but nothing that it runs names {}",
                describe(from),
                describe(to)
            );
            return (reason, chain(walk, &upper.chain(start), seeds, start));
        }
    }
    let mut changes: Vec<_> = walk.changes.iter().map(|&change| describe(change)).collect();
    changes.dedup();
    let untold = changes.split_off(changes.len().min(CHANGES_TOLD));
    changes.extend((!untold.is_empty()).then(|| format!("{} more", untold.len())));
    (
        format!("nothing that it runs, loads or names leads to a change: {}", changes.join(", ")),
        Vec::new(),
    )
}
