//! Runs a program. There is one row, and each clause fills its slots and calls the next.

mod aggregates;
mod evaluate;
mod functions;
mod matching;
mod operators;
mod projection;
mod walks;

use std::rc::Rc;

use regex_automata::meta::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::memory::{self, Claim, Counted};
use super::plan::{Demand, Step};
use super::program::{Clause, Match, Program, Query, Segment, Slot};
use super::value::Value;
use super::{CypherOptions, Table, mistake};
use crate::base::error::{Error, Result};
use crate::base::threads::checkpoint;
use crate::graph::WholeGraph;
pub(super) use functions::FUNCTIONS;
use projection::Projector;

const BYTES_PER_STEP: u64 = 4;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 12;
const MAX_NESTING: u32 = 64;
/// About what a node or an edge takes once it is written out, without the text of its properties.
const ELEMENT_BYTES: u64 = 1792;
/// About what a key takes in an object that is written out, without its letters.
const KEY_BYTES: u64 = 160;
/// A value in a collection that grows by doubling, and is copied as it does.
const SLOT_BYTES: u64 = 2 * size_of::<Value>() as u64;

/// Why the rows stop coming.
enum Halt {
    /// Whoever reads them has had enough. [`Machine::until_enough`] catches it.
    Enough,
    Failed(Box<Error>),
}

type Run<T = ()> = std::result::Result<T, Halt>;

/// Takes the row as it stands, with the number of equal rows that it stands for.
type Sink<'s, 'a> = &'s mut dyn FnMut(&mut Machine<'a>, u64) -> Run;

/// Takes a finished row of a query, with its weight.
type RowSink<'s, 'a> = &'s mut dyn FnMut(&mut Machine<'a>, &[Slot], u64) -> Run;

struct Machine<'a> {
    whole: &'a WholeGraph,
    mentions: &'a [u32],
    row: Vec<Value<'a>>,
    /// The edges of the matches under way, innermost last.
    used: Vec<u32>,
    steps: u64,
    budget: u64,
    next_check: u64,
    /// The bytes that it may hold, beyond those that its thread held at the start.
    memory: u64,
    held_before: u64,
    plans: FxHashMap<*const Match, Rc<[Step<'a>]>>,
    regexes: FxHashMap<String, (Rc<Regex>, Claim)>,
    /// The long lists that `IN` has searched lately, as sets.
    sets: Vec<(Counted<[Value<'a>]>, FxHashSet<Value<'a>>, Claim)>,
}

/// The rows that `DISTINCT` has let through.
#[derive(Default)]
struct Seen<'a> {
    rows: FxHashSet<Vec<Value<'a>>>,
    claim: Claim,
}

pub(super) fn table<'a>(
    whole: &'a WholeGraph,
    program: &'a Program,
    options: &CypherOptions,
) -> Result<Table> {
    let mut machine = Machine {
        whole,
        mentions: &program.mentions,
        row: vec![Value::Null; program.mentions.len()],
        used: Vec::new(),
        steps: 0,
        budget: options.budget,
        next_check: 0,
        memory: options.memory,
        held_before: memory::held(),
        plans: FxHashMap::default(),
        regexes: FxHashMap::default(),
        sets: Vec::new(),
    };
    let (mut rows, mut claim) = (Vec::new(), Claim::default());
    let outcome = machine.query(&program.query, Demand::Every, &mut |machine, columns, weight| {
        let values = machine.values(columns);
        let bytes: u64 = values.iter().map(|value| written_size(whole, value)).sum();
        machine.keep(&mut claim, (bytes + SLOT_BYTES).saturating_mul(weight))?;
        let row: Vec<_> = values.iter().map(|value| value.to_json(whole)).collect();
        rows.extend(std::iter::repeat_n(row, weight as usize));
        Ok(())
    });
    match outcome {
        Err(Halt::Failed(error)) => Err(*error),
        _ => Ok(Table { columns: program.columns.clone(), rows, steps: machine.steps }),
    }
}

fn written_size(whole: &WholeGraph, value: &Value) -> u64 {
    let id = |node| whole.id(node).len() as u64;
    let own = size_of::<serde_json::Value>() as u64;
    own + match value {
        // Its path, its names and its parent are all parts of its id.
        Value::Node(node) => ELEMENT_BYTES + 4 * id(*node),
        Value::Edge(edge) => {
            let site = whole.site(*edge);
            ELEMENT_BYTES + 2 * id(site.from) + id(site.to) + whole.written(site).len() as u64
        }
        Value::List(items) | Value::Path(items) => {
            items.iter().map(|item| written_size(whole, item)).sum()
        }
        Value::Map(entries) => {
            let entry = |(key, value): (&String, _)| {
                KEY_BYTES + key.len() as u64 + written_size(whole, value)
            };
            entries.iter().map(entry).sum()
        }
        // Laying it out makes copies, in which a control character is spelled out.
        Value::Text(text) => 3 * (text.len() + 5 * text.matches(char::is_control).count()) as u64,
        _ => 0,
    }
}

/// What a row of values takes in a collection, apart from what the values point to.
fn row_bytes(values: usize) -> u64 {
    2 * SLOT_BYTES + (values * size_of::<Value>()) as u64
}

impl<'a> Machine<'a> {
    fn query(&mut self, query: &'a Query, demand: Demand, out: RowSink<'_, 'a>) -> Run {
        let mut seen = Seen::default();
        for segments in &query.branches {
            let columns = segments.last().map_or(&[][..], |last| &last.projection.columns);
            if !query.is_distinct {
                self.segments(segments, demand, &mut |machine, weight| {
                    out(machine, columns, weight)
                })?;
                continue;
            }
            self.segments(segments, Demand::Distinct, &mut |machine, _| {
                if machine.is_new(columns, &mut seen)? { out(machine, columns, 1) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    fn segments(&mut self, segments: &'a [Segment], demand: Demand, out: Sink<'_, 'a>) -> Run {
        let Some((last, earlier)) = segments.split_last() else { return out(self, 1) };
        let (mut projector, demand) =
            (Projector::new(self, &last.projection)?, last.projection.demand(demand));
        self.until_enough(|machine| {
            machine.segments(earlier, demand, &mut |machine, weight| {
                machine.clauses(&last.clauses, demand, weight, &mut |machine, weight| {
                    projector.push(machine, weight, out)
                })
            })
        })?;
        self.until_enough(|machine| projector.finish(machine, out))
    }

    fn clauses(
        &mut self,
        clauses: &'a [Clause],
        demand: Demand,
        weight: u64,
        out: Sink<'_, 'a>,
    ) -> Run {
        self.charge(1)?;
        match clauses {
            [] => out(self, weight),
            [Clause::Match(matching), rest @ ..] => {
                self.matching(matching, demand, weight, &mut |machine, weight| {
                    machine.clauses(rest, demand, weight, out)
                })
            }
            [Clause::Unwind(list, slot), rest @ ..] => {
                let items = match self.evaluate(list)? {
                    Value::List(items) => items,
                    Value::Null => return Ok(()),
                    single => Counted::new([single]),
                };
                items.iter().try_for_each(|item| {
                    self.row[*slot] = item.clone();
                    self.clauses(rest, demand, weight, out)
                })
            }
        }
    }

    fn until_enough(&mut self, produce: impl FnOnce(&mut Self) -> Run) -> Run {
        let depth = self.used.len();
        let outcome = produce(self);
        self.used.truncate(depth);
        if matches!(outcome, Err(Halt::Enough)) { Ok(()) } else { outcome }
    }

    fn values(&self, slots: &[Slot]) -> Vec<Value<'a>> {
        slots.iter().map(|&slot| self.row[slot].clone()).collect()
    }

    fn is_new(&mut self, slots: &[Slot], seen: &mut Seen<'a>) -> Run<bool> {
        let values = self.values(slots);
        let bytes = values.iter().map(|value| value.measure().0).sum::<u64>();
        let is_new = seen.rows.insert(values);
        seen.claim.add(u64::from(is_new) * row_bytes(slots.len()));
        self.charge(if is_new { 16 + bytes / BYTES_PER_STEP } else { bytes / 64 })?;
        Ok(is_new)
    }

    /// Pays for the memory of a value that was made, or is being kept.
    fn paid(&mut self, value: Value<'a>) -> Run<Value<'a>> {
        let (bytes, depth) = value.measure();
        if depth > MAX_NESTING {
            return fail(format!("a value is nested more than {MAX_NESTING} deep"));
        }
        self.charge(bytes / BYTES_PER_STEP)?;
        Ok(value)
    }

    /// Pays for bytes that are about to be added to a collection.
    fn keep(&mut self, claim: &mut Claim, bytes: u64) -> Run {
        self.charge(bytes / BYTES_PER_STEP)?;
        self.make_room(bytes)?;
        claim.add(bytes);
        Ok(())
    }

    /// Fails if so many more bytes would not fit. What can be large asks before it is made.
    fn make_room(&self, bytes: u64) -> Run {
        if memory::held().saturating_sub(self.held_before).saturating_add(bytes) <= self.memory {
            return Ok(());
        }
        let limit = self.memory as f64 / f64::from(1 << 20);
        let error = mistake(format!("the query was stopped at its limit of {limit} MiB of memory"));
        Err(error
            .with_hint("return properties instead of whole nodes, add a LIMIT, count instead of collecting, or raise `--memory`")
            .into())
    }

    #[inline]
    fn charge(&mut self, steps: u64) -> Run {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Run {
        if self.steps > self.budget || self.steps == u64::MAX {
            let error =
                mistake(format!("the query was stopped at its budget of {} steps", self.budget));
            return Err(error
                .with_hint("bound each `*` as in `*1..5`, start from a named symbol, ask for DISTINCT ends, or raise `--budget`")
                .into());
        }
        self.next_check = self.steps.saturating_add(STEPS_BETWEEN_CHECKS).min(self.budget);
        checkpoint();
        self.make_room(0)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}

fn fail<T>(cause: impl Into<String>) -> Run<T> {
    Err(mistake(cause).into())
}
