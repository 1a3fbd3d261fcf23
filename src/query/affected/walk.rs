//! From the seeds of one revision to the network that says which tests reach them.

use rustc_hash::FxHashSet;

use super::answers::AffectedOptions;
use super::loading::{self, Loader};
use super::network::{self, Network};
use super::nodes::Node;
use super::program::Program;
use super::recorded::{Placed, is_traced};
use super::seeds::{Cause, Seeds};
use super::slice::{Gates, Settled, Slice};

pub struct Walk<'p, 'g> {
    pub slice: Slice<'p, 'g>,
    pub network: Network,
    /// The same with every gate open.
    pub upper: Network,
    /// The numbers of the seeds.
    pub changes: Vec<network::Node>,
    /// For each of the nodes that were asked about, those through which a test may reach it.
    pub asked: Vec<Vec<network::Node>>,
    /// The changed files, each with its seeds.
    pub origins: Vec<(String, Vec<network::Node>)>,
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
        recorded: &[&Placed],
    ) -> Option<Self> {
        // The threads of the walk would each work it out.
        program.dependents();
        let mut slice = Slice::new(program, options.granularity, is_settled);
        slice.extend(&[&seeds.nodes, asked].concat());
        for (path, nodes) in seeds.origins.clone() {
            seeds.blame(&path);
            let (bodies, others): (Vec<Node>, Vec<Node>) =
                nodes.iter().partition(|&&it| seeds.is_body(program, it));
            let files = Vec::from_iter(bodies.iter().filter_map(|it| it.module()));
            let loaders = [(others, None), (bodies, Some(files))].map(|(nodes, files)| {
                loading::loaders(&mut slice, &nodes).into_iter().zip(std::iter::repeat(files))
            });
            for (Loader { root, way }, files) in loaders.into_iter().flatten() {
                let change = way.last().and_then(|last| seeds.causes.get(&last.0));
                // A function on the way has been recorded if it really runs on import.
                let between = way.get(1..way.len() - 1).unwrap_or_default().iter();
                let between = between.filter_map(|step| program.symbol_at(step.0));
                let homes = Vec::from_iter(between.filter(|it| is_traced(it.1)).map(|it| it.0.id));
                let files = files.or((!homes.is_empty()).then_some(homes));
                let cause = Cause { way, ..change.cloned().unwrap_or(Cause::own("changed")) };
                seeds.presume(root, &cause, files);
            }
        }
        let asked = asked.iter().map(|&node| {
            let loaders = loading::loaders(&mut slice, &[node]).into_iter().map(|it| it.root);
            Vec::from_iter(loaders.chain([node]))
        });
        let groups =
            Vec::from_iter(asked).into_iter().chain(seeds.origins.iter().map(|it| it.1.clone()));
        let mut groups: Vec<_> = groups.map(|nodes| slice.extend(&nodes)).collect();
        let changes = slice.extend(&seeds.nodes);
        if program.reading.is_over_budget() {
            return None;
        }

        let bound = |gates| {
            let network = slice.network(gates);
            let outcome = network.reach([].into_iter(), &changes);
            let tests: Vec<_> =
                slice.tests().filter(|&it| outcome.distance(it).is_some()).collect();
            let covered = any_of(&groups, |targets| network.covers(slice.starts(), targets));
            (tests, covered, network)
        };
        let (lower, upper) = rayon::join(|| bound(Gates::Closed), || bound(Gates::Open));
        let is_exact = (&lower.0, &lower.1) == (&upper.0, &upper.1)
            && options.depth.is_none()
            && options.why.is_none()
            && recorded.is_empty();
        let (mut network, mut is_coarse) = (lower.2, false);
        if !is_exact {
            slice.complete();
            while let loaders = Vec::from_iter(recorded.iter().flat_map(|it| it.loaders(&slice)))
                && !loaders.is_empty()
                && !program.reading.is_over_budget()
            {
                slice.extend(&loaders);
                slice.complete();
            }
            is_coarse = program.reading.is_over_budget();
            network = slice.network(if is_coarse { Gates::Open } else { Gates::Exact });
        }
        let of_origins = groups.split_off(groups.len() - seeds.origins.len());
        let origins = seeds.origins.iter().map(|it| it.0.clone()).zip(of_origins).collect();
        Some(Self { slice, network, upper: upper.2, changes, asked: groups, origins, is_coarse })
    }

    /// For each group, whether the graph leads to it from a test that has none of the recordings.
    pub fn covers(&self, groups: &[Vec<network::Node>], but: Option<&Placed>) -> Vec<bool> {
        let counts = |&start: &network::Node| {
            let module = self.slice.node(start).module();
            but.zip(module).is_none_or(|(recorded, module)| !recorded.has(module))
        };
        any_of(groups, |targets| self.network.covers(self.slice.starts().filter(counts), targets))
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

/// For each group, whether `judge` says so of any of its nodes. It is asked once.
pub fn any_of(
    groups: &[Vec<network::Node>],
    judge: impl FnOnce(&[network::Node]) -> Vec<bool>,
) -> Vec<bool> {
    let mut verdicts = judge(&groups.concat()).into_iter();
    let is_any = |group: &Vec<_>| verdicts.by_ref().take(group.len()).filter(|&it| it).count() > 0;
    groups.iter().map(is_any).collect()
}
