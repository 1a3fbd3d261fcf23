//! `callers`, `callees` and `impact`.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::find::MAX_ANSWERED;
use crate::base::error::Result;
use crate::graph::{Edge, Graph, Step, SymbolRef, Walk, dispatch, walk};
use crate::link::{Confidence, EdgeKind};
use crate::query::flows::answers::EntryPoint;
use crate::query::flows::touched_flows;
use crate::query::{Answer, Symbol};

/// A guess that leads out lists at most this many of the symbols that it may mean.
const CANDIDATES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Callers,
    Callees,
    Impact,
}

impl Direction {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Callers => "caller",
            Self::Callees => "callee",
            Self::Impact => "dependent",
        }
    }
}

/// What was reached from the symbols that a question names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reach {
    #[serde(skip)]
    pub(crate) direction: Direction,
    /// The symbols that the question names. If there are very many, none is answered.
    pub symbols: Vec<Symbol>,
    /// For each of them in turn, nearest first.
    pub results: Vec<Reached>,
    /// Sites that match by name alone. They are not followed.
    pub guesses: Vec<Reached>,
    /// For `impact`, the routes and other entry points that are reached, at any depth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flows: Option<Vec<EntryPoint>>,
}

impl Reach {
    pub(crate) fn is_only_a_list(&self) -> bool {
        self.symbols.len() > MAX_ANSWERED
    }
}

/// One symbol that was reached, and the site that leads to it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reached {
    /// The caller, the callee or the dependent.
    pub symbol: Symbol,
    /// The file of the site.
    pub path: String,
    /// The line of the site.
    pub line: u32,
    /// The number of steps from the symbol that was asked about.
    pub depth: usize,
    /// What the last step rests on.
    pub confidence: Confidence,
    /// The kind of the last step.
    pub kind: EdgeKind,
    /// The id of the symbol that was asked about.
    pub of: String,
    /// The id of the previous step.
    pub via: String,
    /// What the site names, if not `via` itself: a method that it overrides, or its class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
}

pub fn reach(
    graph: &Graph,
    spec: &str,
    direction: Direction,
    depth: Option<usize>,
) -> Result<Answer<Reach>> {
    let symbols = graph.find(spec)?;
    let mut body = Reach {
        symbols: symbols.iter().map(|&symbol| symbol.into()).collect(),
        direction,
        results: Vec::new(),
        guesses: Vec::new(),
        flows: None,
    };
    if body.is_only_a_list() {
        return Ok(
            Answer::of(graph, body).omitting(symbols.len(), || too_many(spec, symbols.len()))
        );
    }
    let (mut beyond, mut touched) = (0, Vec::new());
    for symbol in symbols {
        let start = match direction {
            Direction::Impact => graph.with_members(symbol)?,
            Direction::Callees if symbol.kind().is_type() => graph.with_members(symbol)?,
            Direction::Callers | Direction::Callees => vec![symbol],
        };
        // Recursion is a call worth listing, but a symbol is not impacted by itself.
        let seen: FxHashSet<_> =
            start.iter().copied().filter(|_| direction == Direction::Impact).collect();
        let neighbours = |symbol| match direction {
            Direction::Callers => dispatch::uses(graph, symbol),
            Direction::Callees => dispatch::callees(graph, symbol),
            Direction::Impact => dispatch::dependents(graph, symbol),
        };
        let Walk { mut steps, frontier } = walk(start.clone(), seen.clone(), depth, neighbours)?;
        if direction == Direction::Impact {
            steps.dedup_by_key(|step| step.edge.other);
            let listed: FxHashSet<_> =
                steps.iter().map(|step| step.edge.other).chain(seen).collect();
            touched.extend(&listed);
            let further = walk(frontier.clone(), listed, None, neighbours)?.steps;
            let further: FxHashSet<_> = further.iter().map(|step| step.edge.other).collect();
            beyond += further.len();
            touched.extend(further);
        }
        let frontier: FxHashSet<_> = frontier.into_iter().collect();
        let walked = steps
            .iter()
            .map(|step| (step.edge.other, step.depth))
            .filter(|(symbol, _)| !frontier.contains(symbol));
        let guesses =
            guesses(graph, start.iter().map(|&symbol| (symbol, 0)).chain(walked), direction)?;
        let known: FxHashSet<_> = steps
            .iter()
            .map(|step| step.edge.other)
            .filter(|_| direction == Direction::Impact)
            .collect();
        body.guesses.extend(
            guesses
                .iter()
                .filter(|guess| !known.contains(&guess.edge.other))
                .map(|step| row(symbol, step)),
        );
        body.results.extend(steps.iter().map(|step| row(symbol, step)));
    }
    if direction == Direction::Impact {
        body.flows = Some(touched_flows(graph, touched)?);
    }
    Ok(Answer::of(graph, body)
        .omitting(beyond, || format!("{beyond} more lie beyond the depth that was asked for")))
}

pub fn too_many(spec: &str, count: usize) -> String {
    format!("`{spec}` names {count} symbols; ask for one as `Type.name` or `path#name`")
}

fn guesses<'g>(
    graph: &'g Graph,
    walked: impl Iterator<Item = (SymbolRef<'g>, usize)>,
    direction: Direction,
) -> Result<Vec<Step<'g>>> {
    let (mut steps, mut asked) = (Vec::new(), FxHashSet::default());
    for (symbol, depth) in walked {
        let step = |edge| Step { depth: depth + 1, ..Step::new(symbol, edge) };
        if direction != Direction::Callees {
            steps.extend(graph.guessed_senders(symbol)?.into_iter().map(step));
            if symbol.may_be_guessed() && asked.insert(symbol.name().to_owned()) {
                steps.extend(graph.guesses_at(symbol)?.into_iter().map(step));
            }
        } else if asked.insert(symbol.id()) {
            steps.extend(graph.guessed_calls(symbol, CANDIDATES)?.into_iter().map(step));
        }
    }
    Ok(steps)
}

fn row(of: SymbolRef, step: &Step) -> Reached {
    let Edge { other, path, line, confidence, kind, .. } = step.edge;
    Reached {
        symbol: other.into(),
        path: path.to_owned(),
        line,
        depth: step.depth,
        confidence,
        kind,
        of: of.id(),
        via: step.previous.id(),
        through: step.through.map(SymbolRef::id),
    }
}
