//! The running value of one aggregate in one group.

use open_cypher::ast::BinaryOperator;
use rustc_hash::FxHashSet;

use super::{BYTES_PER_STEP, Machine, Run, SLOT_BYTES, fail};
use crate::query::cypher::memory::Claim;
use crate::query::cypher::program::{Aggregate, Fold};
use crate::query::cypher::value::Value;

#[derive(Default)]
pub struct Accumulator<'a> {
    count: u64,
    /// The sum, the least or the greatest.
    value: Option<Value<'a>>,
    items: Collected<'a>,
    seen: FxHashSet<Value<'a>>,
    claim: Claim,
}

/// A list that is being gathered.
#[derive(Default)]
pub struct Collected<'a> {
    items: Vec<Value<'a>>,
    claim: Claim,
}

impl<'a> Collected<'a> {
    pub fn push(&mut self, machine: &mut Machine<'a>, value: Value<'a>, times: u64) -> Run {
        machine.charge((value.measure().0 / BYTES_PER_STEP).saturating_mul(times))?;
        let bytes = SLOT_BYTES.saturating_mul(times);
        machine.make_room(bytes)?;
        self.claim.add(bytes);
        self.items.extend(std::iter::repeat_n(value, times as usize));
        Ok(())
    }

    pub fn finish(self) -> Value<'a> {
        Value::list(self.items)
    }
}

impl<'a> Accumulator<'a> {
    pub fn add(&mut self, machine: &mut Machine<'a>, aggregate: &'a Aggregate, weight: u64) -> Run {
        let value = machine.evaluate(&aggregate.argument)?;
        machine.charge(value.measure().0 / 64)?;
        if value.is_null() || (aggregate.is_distinct && self.seen.contains(&value)) {
            return Ok(());
        } else if aggregate.is_distinct {
            self.seen.insert(machine.paid(value.clone())?);
            self.claim.add(2 * SLOT_BYTES);
        }
        let weight = if aggregate.is_distinct { 1 } else { weight };
        self.count = self.count.saturating_add(weight);
        match aggregate.function {
            Fold::Count => {}
            Fold::Sum | Fold::Average => {
                let Some(number) = value.number() else {
                    return fail(format!("`sum` and `avg` cannot take {}", value.noun()));
                };
                let value =
                    if aggregate.function == Fold::Sum { value } else { Value::Float(number) };
                let part = machine.operate(BinaryOperator::Multiply, value, whole(weight)?)?;
                let sum = self.value.take().unwrap_or(Value::Int(0));
                self.value = Some(machine.operate(BinaryOperator::Add, sum, part)?);
            }
            Fold::Min => self.value = self.value.take().into_iter().chain([value]).min(),
            Fold::Max => self.value = self.value.take().into_iter().chain([value]).max(),
            Fold::Collect => self.items.push(machine, value, weight)?,
        }
        Ok(())
    }

    pub fn finish(self, function: Fold) -> Run<Value<'a>> {
        Ok(match (function, self.value) {
            (Fold::Count, _) => whole(self.count)?,
            (Fold::Collect, _) => self.items.finish(),
            (Fold::Sum, None) => Value::Int(0),
            (Fold::Average, Some(Value::Float(sum))) => Value::Float(sum / self.count as f64),
            (_, value) => value.unwrap_or(Value::Null),
        })
    }
}

pub fn whole<'a>(count: u64) -> Run<Value<'a>> {
    i64::try_from(count).map(Value::Int).or_else(|_| fail("there are too many paths to count"))
}
