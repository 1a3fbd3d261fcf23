//! Expressions, in Cypher's logic of true, false and null.

use std::collections::BTreeMap;

use open_cypher::ast::{BinaryOperator, QuantifiedPredicateKind, SubqueryExpressionKind};

use super::aggregates::{Collected, whole};
use super::{Halt, Machine, Run, SLOT_BYTES, fail};
use crate::graph::Property;
use crate::query::cypher::memory::{Claim, Counted};
use crate::query::cypher::mistake;
use crate::query::cypher::plan::Demand;
use crate::query::cypher::program::{Expr, Query, Slot};
use crate::query::cypher::value::Value;

impl<'a> Machine<'a> {
    pub(super) fn holds(&mut self, condition: &'a Expr) -> Run<bool> {
        Ok(self.truth(condition)? == Some(true))
    }

    pub(super) fn truth(&mut self, condition: &'a Expr) -> Run<Option<bool>> {
        match self.evaluate(condition)? {
            Value::Bool(truth) => Ok(Some(truth)),
            Value::Null => Ok(None),
            other => fail(format!("a condition has to be true or false, and is {}", other.noun())),
        }
    }

    pub(super) fn assign(&mut self, items: &'a [(Slot, Expr)]) -> Run {
        for (slot, expression) in items {
            self.row[*slot] = self.evaluate(expression)?;
        }
        Ok(())
    }

    pub(super) fn evaluate(&mut self, expression: &'a Expr) -> Run<Value<'a>> {
        self.charge(1)?;
        Ok(match expression {
            Expr::Constant(value) => value.clone(),
            Expr::Slot(slot) => self.row[*slot].clone(),
            Expr::Property(owner, key, name) => {
                let owner = self.evaluate(owner)?;
                self.property(&owner, *key, name)?
            }
            Expr::Not(inner) => self.truth(inner)?.map(|truth| !truth).into(),
            Expr::IsNull(inner) => Value::Bool(self.evaluate(inner)?.is_null()),
            Expr::Has(subject, labels, kinds) => match self.evaluate(subject)? {
                Value::Node(node) => {
                    Value::Bool(labels & (1 << self.whole.node(node).kind as u32) != 0)
                }
                Value::Edge(edge) => Value::Bool(kinds.has(self.whole.site(edge).kind)),
                Value::Null => Value::Null,
                other => return fail(format!("{} has no labels", other.noun())),
            },
            Expr::Binary(operator @ (BinaryOperator::And | BinaryOperator::Or), sides) => {
                let decisive = Some(*operator == BinaryOperator::Or);
                let left = self.truth(&sides[0])?;
                let right = if left == decisive { left } else { self.truth(&sides[1])? };
                if right == decisive { right } else { left.and(right) }.into()
            }
            Expr::Binary(operator, sides) => {
                let (left, right) = (self.evaluate(&sides[0])?, self.evaluate(&sides[1])?);
                self.operate(*operator, left, right)?
            }
            Expr::Call(name, arguments) => {
                let arguments = self.evaluate_all(arguments)?;
                self.call(name, &arguments)?
            }
            Expr::Case(arms, otherwise) => {
                for (test, result) in arms {
                    if self.holds(test)? {
                        return self.evaluate(result);
                    }
                }
                self.evaluate(otherwise)?
            }
            Expr::Let(slot, parts) => {
                self.row[*slot] = self.evaluate(&parts[0])?;
                self.evaluate(&parts[1])?
            }
            Expr::Subquery(kind, query) => self.subquery(*kind, query)?,
            Expr::List(items) => {
                let items = self.evaluate_all(items)?;
                self.paid(Value::list(items))?
            }
            Expr::Map(base, entries) => self.map(base.as_deref(), entries)?,
            Expr::Index(parts) => {
                let (owner, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                self.index(&owner, &index)?
            }
            Expr::Slice(parts) => self.slice(parts)?,
            Expr::Comprehension(slot, parts) => self.over(&parts[0], |machine, items| {
                let (mut results, mut claim) = (Vec::new(), Claim::default());
                for item in items {
                    machine.row[*slot] = item.clone();
                    if machine.holds(&parts[1])? {
                        let result = machine.evaluate(&parts[2])?;
                        results.push(machine.paid(result)?);
                        claim.add(SLOT_BYTES);
                    }
                }
                Ok(Value::list(results))
            })?,
            Expr::Quantified(kind, slot, parts) => self.over(&parts[0], |machine, items| {
                machine.quantify(*kind, *slot, items, &parts[1])
            })?,
            Expr::Reduce(total, slot, parts) => self.over(&parts[0], |machine, items| {
                items.iter().try_fold(machine.evaluate(&parts[1])?, |so_far, item| {
                    (machine.row[*total], machine.row[*slot]) = (so_far, item.clone());
                    machine.evaluate(&parts[2])
                })
            })?,
        })
    }

    fn evaluate_all(&mut self, expressions: &'a [Expr]) -> Run<Vec<Value<'a>>> {
        expressions.iter().map(|expression| self.evaluate(expression)).collect()
    }

    /// A property that no node has is a mistake, not null: the schema is fixed.
    fn property(&self, owner: &Value<'a>, key: Option<Property>, name: &str) -> Run<Value<'a>> {
        let (cell, known) = match *owner {
            Value::Node(node) => {
                (key.and_then(|key| self.whole.of_symbol(node, key)), Property::OF_SYMBOLS)
            }
            Value::Edge(edge) => {
                (key.and_then(|key| self.whole.of_edge(edge, key)), Property::OF_EDGES)
            }
            Value::Map(ref entries) => {
                return Ok(entries.get(name).cloned().unwrap_or(Value::Null));
            }
            Value::Null => return Ok(Value::Null),
            _ => return fail(format!("{} has no property `{name}`", owner.noun())),
        };
        cell.map(Value::from).ok_or_else(|| {
            let error = mistake(format!("{} has no property `{name}`", owner.noun()));
            error.with_hint(Property::hint(known)).into()
        })
    }

    fn map(&mut self, base: Option<&'a Expr>, entries: &'a [(String, Expr)]) -> Run<Value<'a>> {
        let base = base.map(|base| self.evaluate(base)).transpose()?;
        let mut map =
            BTreeMap::from_iter(base.and_then(|it| it.entries(self.whole)).unwrap_or_default());
        for (key, value) in entries {
            map.insert(key.clone(), self.evaluate(value)?);
        }
        self.paid(Value::Map(Counted::new(map)))
    }

    fn index(&self, owner: &Value<'a>, index: &Value<'a>) -> Run<Value<'a>> {
        match (owner, index) {
            (Value::Null, _) | (_, Value::Null) => Ok(Value::Null),
            (Value::List(items), &Value::Int(index)) => {
                let place = usize::try_from(from_start(index, items.len())).ok();
                Ok(place.and_then(|place| items.get(place)).cloned().unwrap_or(Value::Null))
            }
            (_, Value::Text(name)) => self.property(owner, Property::named(name), name),
            _ => fail(format!("{} cannot be indexed by {}", owner.noun(), index.noun())),
        }
    }

    fn slice(&mut self, parts: &'a [Expr; 3]) -> Run<Value<'a>> {
        match &self.evaluate_all(parts)?[..] {
            [Value::List(items), Value::Int(start), Value::Int(end)] => {
                let place =
                    |&index| from_start(index, items.len()).clamp(0, items.len() as i64) as usize;
                let part = items.get(place(start)..place(end)).unwrap_or_default();
                self.make_room(size_of_val(part) as u64)?;
                self.paid(Value::List(Counted::new(part)))
            }
            parts if parts.iter().any(Value::is_null) => Ok(Value::Null),
            _ => fail("a slice takes a list and whole numbers"),
        }
    }

    fn over(
        &mut self,
        list: &'a Expr,
        work: impl FnOnce(&mut Self, &[Value<'a>]) -> Run<Value<'a>>,
    ) -> Run<Value<'a>> {
        match self.evaluate(list)? {
            Value::List(items) => work(self, &items),
            Value::Null => Ok(Value::Null),
            other => fail(format!("`IN` needs a list, and is given {}", other.noun())),
        }
    }

    fn quantify(
        &mut self,
        kind: QuantifiedPredicateKind,
        slot: Slot,
        items: &[Value<'a>],
        condition: &'a Expr,
    ) -> Run<Value<'a>> {
        // Each form counts the items that give one answer, and is settled by so many of them.
        let (counted, enough) = match kind {
            QuantifiedPredicateKind::All => (false, 1),
            QuantifiedPredicateKind::Single => (true, 2),
            _ => (true, 1),
        };
        let (is_any, mut count, mut is_unknown) = (kind == QuantifiedPredicateKind::Any, 0, false);
        for item in items {
            self.row[slot] = item.clone();
            match self.truth(condition)? {
                Some(truth) => count += usize::from(truth == counted),
                None => is_unknown = true,
            }
            if count == enough {
                return Ok(Value::Bool(is_any));
            }
        }
        Ok((!is_unknown).then_some(!is_any && count + 1 == enough).into())
    }

    fn subquery(&mut self, kind: SubqueryExpressionKind, query: &'a Query) -> Run<Value<'a>> {
        let (mut count, mut items) = (0u64, Collected::default());
        let is_test = kind == SubqueryExpressionKind::Exists;
        let demand = if is_test { Demand::Distinct } else { Demand::Every };
        self.query(query, demand, &mut |machine, columns, weight| {
            count = count.saturating_add(weight);
            if let (SubqueryExpressionKind::Collect, &[column]) = (kind, columns) {
                let value = machine.row[column].clone();
                items.push(machine, value, weight)?;
            }
            if is_test { Err(Halt::Enough) } else { Ok(()) }
        })?;
        match kind {
            SubqueryExpressionKind::Exists => Ok(Value::Bool(count > 0)),
            SubqueryExpressionKind::Collect => Ok(items.finish()),
            _ => whole(count),
        }
    }
}

/// A negative index counts from the end.
fn from_start(index: i64, length: usize) -> i64 {
    if index < 0 { index + length as i64 } else { index }
}
