//! The functions that are no aggregates.

use std::ops::RangeInclusive;

use super::operators::spell;
use super::{BYTES_PER_STEP, Machine, Run, SLOT_BYTES, fail};
use crate::graph::{label_of, type_of};
use crate::query::cypher::value::Value::{
    self, Bool, Edge, Float, Int, List, Map, Node, Null, Path, Text,
};

/// With the numbers of arguments that they take.
pub const FUNCTIONS: &[(&str, RangeInclusive<usize>)] = &[
    ("abs", 1..=1),
    ("ceil", 1..=1),
    ("coalesce", 1..=usize::MAX),
    ("elementId", 1..=1),
    ("endNode", 1..=1),
    ("exp", 1..=1),
    ("floor", 1..=1),
    ("head", 1..=1),
    ("id", 1..=1),
    ("isEmpty", 1..=1),
    ("keys", 1..=1),
    ("labels", 1..=1),
    ("last", 1..=1),
    ("left", 2..=2),
    ("length", 1..=1),
    ("log", 1..=1),
    ("log10", 1..=1),
    ("lower", 1..=1),
    ("lTrim", 1..=1),
    ("nodes", 1..=1),
    ("properties", 1..=1),
    ("range", 2..=3),
    ("relationships", 1..=1),
    ("replace", 3..=3),
    ("reverse", 1..=1),
    ("right", 2..=2),
    ("round", 1..=2),
    ("rTrim", 1..=1),
    ("sign", 1..=1),
    ("size", 1..=1),
    ("split", 2..=2),
    ("sqrt", 1..=1),
    ("startNode", 1..=1),
    ("substring", 2..=3),
    ("tail", 1..=1),
    ("toBoolean", 1..=1),
    ("toFloat", 1..=1),
    ("toInteger", 1..=1),
    ("toLower", 1..=1),
    ("toString", 1..=1),
    ("toUpper", 1..=1),
    ("trim", 1..=1),
    ("type", 1..=1),
    ("upper", 1..=1),
];

const STEPS_PER_ITEM: u64 = size_of::<Value>() as u64 / BYTES_PER_STEP;

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Value<'a>]) -> Run<Value<'a>> {
        let (whole, first) =
            (self.whole, |item: Option<&Value<'a>>| Ok(item.cloned().unwrap_or(Null)));
        // What can be far larger than the arguments is paid for before it is made.
        let made = match (name, arguments) {
            ("coalesce", _) => return first(arguments.iter().find(|it| !it.is_null())),
            _ if arguments.iter().any(Value::is_null) => return Ok(Null),
            ("head", [List(items)]) => return first(items.first()),
            ("last", [List(items)]) => return first(items.last()),
            ("size" | "length", [List(items)]) => return Ok(Int(items.len() as i64)),
            ("length", [Path(items)]) => return Ok(Int(items.len() as i64 / 2)),
            ("isEmpty", [List(items)]) => return Ok(Bool(items.is_empty())),
            ("isEmpty", [Map(entries)]) => return Ok(Bool(entries.is_empty())),
            ("id", [Node(number) | Edge(number)]) => return Ok(Int((*number).into())),
            ("startNode", [Edge(edge)]) => return Ok(Node(whole.site(*edge).from)),
            ("endNode", [Edge(edge)]) => return Ok(Node(whole.site(*edge).to)),
            ("range", [Int(start), Int(end)]) => return self.range(*start, *end, 1),
            ("range", [Int(start), Int(end), Int(step)]) => return self.range(*start, *end, *step),
            ("tail" | "reverse", [List(items)]) => {
                self.make_room(size_of_val(&**items) as u64)?;
                let items = items.iter().cloned();
                Some(if name == "tail" {
                    Value::list(items.skip(1))
                } else {
                    Value::list(items.rev())
                })
            }
            ("nodes", [Path(items)]) => Some(Value::list(items.iter().step_by(2).cloned())),
            ("relationships", [Path(items)]) => {
                Some(Value::list(items.iter().skip(1).step_by(2).cloned()))
            }
            ("elementId", [Node(node)]) => Some(Value::text(whole.id(*node))),
            ("type", [Edge(edge)]) => Some(Value::text(type_of(whole.site(*edge).kind))),
            ("labels", [Node(node)]) => Some(Value::list([
                Value::text(label_of(whole.node(*node).kind)),
                Value::text("Symbol"),
            ])),
            ("keys", [owner]) => owner
                .entries(whole)
                .map(|all| Value::list(all.into_iter().map(|it| Value::text(it.0)))),
            ("properties", [owner]) => owner.entries(whole).map(Value::map),
            ("toString", [value]) => spell(value).map(Value::text),
            ("toBoolean", [Bool(flag)]) => Some(Bool(*flag)),
            ("toInteger", [Bool(flag)]) => Some(Int((*flag).into())),
            (_, [Text(text), rest @ ..]) => {
                let growth = match (name, rest) {
                    ("replace", [Text(old), Text(new)]) => text.matches(&**old).count() * new.len(),
                    ("split", [Text(mark)]) => text.matches(&**mark).count() * SLOT_BYTES as usize,
                    _ => 0,
                };
                self.charge(growth as u64 / BYTES_PER_STEP + text.len() as u64 / 64)?;
                // A new string is built and then copied.
                let copied =
                    if matches!(name, "size" | "length" | "isEmpty") { 0 } else { text.len() };
                self.make_room(2 * (copied + growth) as u64)?;
                of_text(name, text, rest)
            }
            (_, [number, rest @ ..]) => of_number(name, number, rest),
            _ => None,
        };
        let Some(made) = made else {
            let given: Vec<_> = arguments.iter().map(Value::noun).collect();
            let is_negative = arguments.iter().skip(1).any(|it| matches!(it, Int(..0)));
            let detail = if is_negative { " that is negative" } else { "" };
            return fail(format!("`{name}` cannot take {}{detail}", given.join(" and ")));
        };
        self.paid(made)
    }

    fn range(&mut self, start: i64, end: i64, step: i64) -> Run<Value<'a>> {
        if step == 0 {
            return fail("the step of a range cannot be zero");
        }
        let [start, end, step] = [start, end, step].map(i128::from);
        let count = u64::try_from(((end - start + step) / step).max(0)).unwrap_or(u64::MAX);
        self.charge(count.saturating_mul(STEPS_PER_ITEM))?;
        self.make_room(count.saturating_mul(size_of::<Value>() as u64))?;
        Ok(Value::list((0..count as usize).map(|place| Int((start + place as i128 * step) as i64))))
    }
}

/// Places and lengths count characters.
fn of_text<'a>(name: &str, text: &str, rest: &[Value]) -> Option<Value<'a>> {
    let count = |number: &i64| usize::try_from(*number).ok();
    let part =
        |start, length| Value::text(text.chars().skip(start).take(length).collect::<String>());
    Some(match (name, rest) {
        ("size" | "length", []) => Int(text.chars().count() as i64),
        ("isEmpty", []) => Bool(text.is_empty()),
        ("toLower" | "lower", []) => Value::text(text.to_lowercase()),
        ("toUpper" | "upper", []) => Value::text(text.to_uppercase()),
        ("trim", []) => Value::text(text.trim()),
        ("lTrim", []) => Value::text(text.trim_start()),
        ("rTrim", []) => Value::text(text.trim_end()),
        ("reverse", []) => Value::text(text.chars().rev().collect::<String>()),
        ("left", [Int(length)]) => part(0, count(length)?),
        ("right", [Int(length)]) => {
            part(text.chars().count().saturating_sub(count(length)?), usize::MAX)
        }
        ("substring", [Int(start)]) => part(count(start)?, usize::MAX),
        ("substring", [Int(start), Int(length)]) => part(count(start)?, count(length)?),
        ("replace", [Text(old), Text(new)]) => Value::text(text.replace(&**old, new)),
        ("split", [Text(mark)]) if mark.is_empty() => {
            Value::list(text.chars().map(|it| Value::text(it.to_string())))
        }
        ("split", [Text(mark)]) => Value::list(text.split(&**mark).map(Value::text)),
        ("toBoolean", []) => text.trim().to_lowercase().parse().map_or(Null, Bool),
        ("toFloat", []) => text.trim().parse().map_or(Null, Float),
        ("toInteger", []) => {
            let truncated = || of_number(name, &Float(text.trim().parse().ok()?), &[]);
            text.trim().parse().ok().map(Int).or_else(truncated).unwrap_or(Null)
        }
        _ => return None,
    })
}

fn of_number<'a>(name: &str, value: &Value, rest: &[Value]) -> Option<Value<'a>> {
    let number = value.number()?;
    Some(match (name, value, rest) {
        ("abs", Int(whole), []) => Int(whole.checked_abs()?),
        ("toInteger", Int(whole), []) => Int(*whole),
        ("toInteger", _, []) if number.abs() < i64::MAX as f64 => Int(number as i64),
        ("toInteger", _, []) => Null,
        ("toFloat", _, []) => Float(number),
        ("sign", _, []) => Int(i64::from(number > 0.0) - i64::from(number < 0.0)),
        ("abs", _, []) => Float(number.abs()),
        ("ceil", _, []) => Float(number.ceil()),
        ("floor", _, []) => Float(number.floor()),
        ("round", _, []) => Float((number + 0.5).floor()),
        ("round", _, [Int(digits @ 0..)]) => {
            let scale = 10f64.powi((*digits).min(18) as i32);
            Float((number * scale).round() / scale)
        }
        ("sqrt", _, []) => Float(number.sqrt()),
        ("exp", _, []) => Float(number.exp()),
        ("log", _, []) => Float(number.ln()),
        ("log10", _, []) => Float(number.log10()),
        _ => return None,
    })
}
