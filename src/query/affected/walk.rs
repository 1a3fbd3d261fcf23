//! From the seeds of one revision to the network that says which tests reach them.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::answers::AffectedOptions;
use super::loading::{self, Loader};
use super::network::{self, Network};
use super::nodes::{Aspect, Node};
use super::program::Program;
use super::seeds::{Cause, Seeds};
use super::slice::{Gates, Settled, Slice};

pub struct Walk<'p, 'g> {
    pub slice: Slice<'p, 'g>,
    pub network: Network,
    /// The same with every gate open.
    pub upper: Network,
    /// The numbers of the seeds.
    pub changes: Vec<network::Node>,
    /// For each of the nodes that were asked about, whether a test reaches it.
    pub covered: Vec<bool>,
    /// The changed files from which a test is reached.
    pub reached: BTreeSet<String>,
    /// The budget ran out in the second pass, so a method counts with its class.
    pub is_coarse: bool,
}

impl<'p, 'g> Walk<'p, 'g> {
    /// `None` if even the first pass is over budget. It adds the seeds that loading makes.
    pub fn new(
        program: &'p Program<'g>,
        seeds: &mut Seeds,
        asked: &[Node],
        options: &AffectedOptions,
        is_settled: Settled<'p>,
    ) -> Option<Self> {
        // The threads of the walk would each work it out.
        program.dependents();
        let mut slice = Slice::new(program, options.granularity, is_settled);
        slice.extend(&[&seeds.nodes, asked].concat());
        for (path, nodes) in seeds.origins.clone() {
            seeds.blame(&path);
            for Loader { root, way } in loading::loaders(&mut slice, &nodes) {
                let change = way.last().and_then(|last| seeds.causes.get(&last.0));
                let cause = Cause { way, ..change.cloned().unwrap_or(Cause::own("changed")) };
                seeds.add(root, &cause);
            }
        }
        let asked = asked.iter().map(|&node| {
            let loaders = loading::loaders(&mut slice, &[node]).into_iter().map(|it| it.root);
            Vec::from_iter(loaders.chain([node]))
        });
        let groups =
            Vec::from_iter(asked).into_iter().chain(seeds.origins.iter().map(|it| it.1.clone()));
        let groups: Vec<_> = groups.map(|nodes| slice.extend(&nodes)).collect();
        let changes = slice.extend(&seeds.nodes);
        if program.reading.is_over_budget() {
            return None;
        }

        let verdicts = |slice: &Slice, network: &Network| {
            let is_file = |node| matches!(node, Node::Aspect(_, Aspect::Suite));
            let files = slice.nodes().filter(|it| is_file(it.1) || is_settled(it.1));
            let mut covered = network.covers(files.map(|it| it.0), &groups.concat()).into_iter();
            let is_any =
                |group: &Vec<_>| covered.by_ref().take(group.len()).filter(|&it| it).count() > 0;
            groups.iter().map(is_any).collect::<Vec<_>>()
        };
        let bound = |gates| {
            let network = slice.network(gates);
            let outcome = network.reach([].into_iter(), &changes);
            let tests: Vec<_> =
                slice.tests().filter(|&it| outcome.distance(it).is_some()).collect();
            let covered = verdicts(&slice, &network);
            (tests, covered, network)
        };
        let (lower, upper) = rayon::join(|| bound(Gates::Closed), || bound(Gates::Open));
        let is_exact = (&lower.0, &lower.1) == (&upper.0, &upper.1)
            && options.depth.is_none()
            && options.why.is_none();
        let (mut covered, mut network, mut is_coarse) = (lower.1, lower.2, false);
        if !is_exact {
            slice.complete();
            is_coarse = program.reading.is_over_budget();
            network = slice.network(if is_coarse { Gates::Open } else { Gates::Exact });
            covered = verdicts(&slice, &network);
        }
        let of_origins = covered.split_off(covered.len() - seeds.origins.len());
        let reached = seeds.origins.iter().zip(of_origins).filter(|it| it.1);
        let reached = reached.map(|(origin, _)| origin.0.clone()).collect();
        Some(Self { slice, network, upper: upper.2, changes, covered, reached, is_coarse })
    }

    /// The symbols that some test reaches, and that lead to a change whatever else it does.
    pub fn settled(&self) -> FxHashSet<Node> {
        let outcome = self.network.reach([].into_iter(), &self.changes);
        let known = self.slice.nodes().take_while(|it| self.network.has(it.0));
        let leading =
            known.filter(|it| matches!(it.1, Node::Symbol(..)) && outcome.distance(it.0).is_some());
        let (numbers, nodes): (Vec<_>, Vec<_>) = leading.unzip();
        let covered = self.network.covers(self.slice.tests(), &numbers);
        nodes.into_iter().zip(covered).filter(|it| it.1).map(|it| it.0).collect()
    }
}
