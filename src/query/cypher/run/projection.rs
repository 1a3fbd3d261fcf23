//! `WITH` and `RETURN`: grouping, `DISTINCT`, `ORDER BY`, `SKIP` and `LIMIT`, in that order.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::aggregates::Accumulator;
use super::{BYTES_PER_STEP, Halt, Machine, Run, Seen, Sink, fail, row_bytes};
use crate::base::threads::checkpoint;
use crate::query::cypher::memory::Claim;
use crate::query::cypher::plan::Demand;
use crate::query::cypher::program::{Expr, Fold, Projection};
use crate::query::cypher::value::Value;

/// With a limit, rows that are to be sorted are cut down whenever this many too many have come.
const SLACK: usize = 1024;

pub struct Projector<'a> {
    projection: &'a Projection,
    /// The place of each group's accumulators, by its keys.
    places: FxHashMap<Vec<Value<'a>>, usize>,
    groups: Vec<Vec<Accumulator<'a>>>,
    keys: Vec<Value<'a>>,
    seen: Seen<'a>,
    held: Vec<Held<'a>>,
    /// How many rows have been held at once, which is the memory that has been paid for.
    most_held: usize,
    /// For the groups and the held rows.
    claim: Claim,
    skip: u64,
    limit: u64,
}

/// A row that waits to be sorted: what it is sorted by, and then its columns.
struct Held<'a> {
    values: Vec<Value<'a>>,
    weight: u64,
    meets_condition: bool,
}

impl Projection {
    /// What it needs of the rows that it is given, if `later` is what is made of its own.
    pub(super) fn demand(&self, later: Demand) -> Demand {
        let mut aggregates = self.aggregates.iter();
        if !self.aggregates.is_empty() {
            let ignores_repeats =
                aggregates.all(|it| it.is_distinct || matches!(it.function, Fold::Min | Fold::Max));
            return if ignores_repeats { Demand::Distinct } else { Demand::Every };
        }
        match (later, self.order.is_empty()) {
            _ if self.is_distinct => Demand::Distinct,
            (Demand::Distinct, _) if self.skip.is_none() && self.limit.is_none() => {
                Demand::Distinct
            }
            (Demand::First, true) => Demand::First,
            (_, true) if self.limit.is_some() => Demand::First,
            _ => Demand::Every,
        }
    }
}

impl<'a> Projector<'a> {
    pub fn new(machine: &mut Machine<'a>, projection: &'a Projection) -> Run<Self> {
        let mut count = |expression: &'a Option<Expr>, default| match expression
            .as_ref()
            .map(|it| machine.evaluate(it))
            .transpose()?
        {
            None => Ok(default),
            Some(Value::Int(count @ 0..)) => Ok(count as u64),
            Some(_) => fail("SKIP and LIMIT take a whole number that is not negative"),
        };
        Ok(Self {
            skip: count(&projection.skip, 0)?,
            limit: count(&projection.limit, u64::MAX)?,
            projection,
            places: FxHashMap::default(),
            groups: Vec::new(),
            keys: Vec::new(),
            seen: Seen::default(),
            held: Vec::new(),
            most_held: 0,
            claim: Claim::default(),
        })
    }

    pub fn push(&mut self, machine: &mut Machine<'a>, weight: u64, out: Sink<'_, 'a>) -> Run {
        let Projection { keys, aggregates, .. } = self.projection;
        if aggregates.is_empty() {
            machine.assign(keys)?;
            return self.pass(machine, weight, out);
        }
        self.keys.clear();
        for (_, key) in keys {
            self.keys.push(machine.evaluate(key)?);
        }
        machine.charge(self.keys.iter().map(|key| key.measure().0 / 64).sum())?;
        let place = match self.places.get(&self.keys) {
            Some(&place) => place,
            None => self.add_group(machine)?,
        };
        for (accumulator, aggregate) in self.groups[place].iter_mut().zip(aggregates) {
            accumulator.add(machine, aggregate, weight)?;
        }
        Ok(())
    }

    fn add_group(&mut self, machine: &mut Machine<'a>) -> Run<usize> {
        let aggregates = &self.projection.aggregates;
        let bytes = self.keys.iter().map(|key| key.measure().0).sum::<u64>()
            + (64 + aggregates.len() * size_of::<Accumulator>()) as u64;
        machine.charge(bytes / BYTES_PER_STEP)?;
        let accumulators = (aggregates.len() * size_of::<Accumulator>()) as u64;
        self.claim.add(row_bytes(self.keys.len()) + row_bytes(0) + accumulators);
        self.places.insert(self.keys.clone(), self.groups.len());
        self.groups.push(aggregates.iter().map(|_| Accumulator::default()).collect());
        Ok(self.groups.len() - 1)
    }

    pub fn finish(mut self, machine: &mut Machine<'a>, out: Sink<'_, 'a>) -> Run {
        let Projection { keys, aggregates, derived, columns, order, .. } = self.projection;
        if keys.is_empty() && !aggregates.is_empty() && self.groups.is_empty() {
            self.add_group(machine)?;
        }
        let mut places: Vec<_> = self.places.drain().collect();
        places.sort_unstable_by_key(|&(_, place)| place);
        for ((values, _), group) in places.into_iter().zip(std::mem::take(&mut self.groups)) {
            keys.iter().zip(values).for_each(|(&(slot, _), value)| machine.row[slot] = value);
            for (accumulator, aggregate) in group.into_iter().zip(aggregates) {
                machine.row[aggregate.slot] = accumulator.finish(aggregate.function)?;
            }
            machine.assign(derived)?;
            self.pass(machine, 1, out)?;
        }
        self.sort();
        for Held { values, weight, meets_condition } in std::mem::take(&mut self.held) {
            let values = values.into_iter().skip(order.len());
            columns.iter().zip(values).for_each(|(&slot, value)| machine.row[slot] = value);
            self.release(machine, weight, meets_condition, out)?;
        }
        Ok(())
    }

    fn pass(&mut self, machine: &mut Machine<'a>, mut weight: u64, out: Sink<'_, 'a>) -> Run {
        let Projection { columns, order, condition, is_distinct, .. } = self.projection;
        if *is_distinct {
            if !machine.is_new(columns, &mut self.seen)? {
                return Ok(());
            }
            weight = 1;
        }
        // It applies after the limit, but may name variables that will be gone by then.
        let meets_condition = condition.as_ref().map_or(Ok(true), |it| machine.holds(it))?;
        if order.is_empty() {
            return self.release(machine, weight, meets_condition, out);
        }
        let mut values =
            order.iter().map(|(key, _)| machine.evaluate(key)).collect::<Run<Vec<_>>>()?;
        values.extend(machine.values(columns));
        values.shrink_to_fit();
        let bytes =
            values.iter().map(|value| value.measure().0).sum::<u64>() + size_of::<Held>() as u64;
        machine
            .charge(bytes / if self.held.len() < self.most_held { 64 } else { BYTES_PER_STEP })?;
        if self.held.len() == self.most_held {
            self.claim.add(row_bytes(values.len()));
        }
        self.held.push(Held { values, weight, meets_condition });
        self.most_held = self.most_held.max(self.held.len());
        let wanted = usize::try_from(self.skip.saturating_add(self.limit)).unwrap_or(usize::MAX);
        if self.held.len() / 2 > wanted.max(SLACK) {
            self.sort();
            self.held.truncate(wanted);
        }
        Ok(())
    }

    fn sort(&mut self) {
        self.held.sort_by(|a, b| {
            checkpoint();
            let keys = self.projection.order.iter().zip(a.values.iter().zip(&b.values));
            let mut orders =
                keys.map(|(&(_, descends), (a, b))| if descends { b.cmp(a) } else { a.cmp(b) });
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
    }

    fn release(
        &mut self,
        machine: &mut Machine<'a>,
        weight: u64,
        meets_condition: bool,
        out: Sink<'_, 'a>,
    ) -> Run {
        let skipped = weight.min(self.skip);
        let taken = (weight - skipped).min(self.limit);
        self.skip -= skipped;
        if self.projection.limit.is_some() {
            self.limit -= taken;
        }
        if taken > 0 && meets_condition {
            out(machine, taken)?;
        }
        if self.limit == 0 { Err(Halt::Enough) } else { Ok(()) }
    }
}
