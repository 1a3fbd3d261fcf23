//! The binary operators that evaluate both of their sides.

use std::cmp::Ordering;
use std::rc::Rc;

use open_cypher::ast::BinaryOperator as Operator;
use regex_automata::meta::Regex;

use super::{BYTES_PER_STEP, Machine, Run, SLOT_BYTES, fail};
use crate::query::cypher::memory::Claim;
use crate::query::cypher::value::Value::{self, Bool, Float, Int, List, Null, Text};

/// A list longer than this is searched through a set, of which a few are kept.
const SHORT_LIST: usize = 16;
const KEPT_SETS: usize = 8;
const KEPT_REGEXES: usize = 64;
const STEPS_PER_REGEX: u64 = 10_000;
/// What parsing can take for each byte of a pattern: `\w` is a list of 800 ranges.
const BYTES_PER_PATTERN_BYTE: u64 = 4096;

impl<'a> Machine<'a> {
    pub(super) fn operate(
        &mut self,
        operator: Operator,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Run<Value<'a>> {
        if operator == Operator::In {
            return self.contains(&right, &left);
        }
        self.charge((left.measure().0 + right.measure().0) / 64)?;
        let ordered = |test: fn(Ordering) -> bool| {
            let are_numbers = left.number().and(right.number()).is_some();
            Ok(left.compare(&right).map(test).or(are_numbers.then_some(false)).into())
        };
        if matches!(operator, Operator::Add | Operator::Concat) {
            self.make_room(bytes_to_join(&left) + bytes_to_join(&right))?;
        }
        let joined = match (operator, &left, &right) {
            (Operator::Equal, ..) => return Ok(left.equals(&right).into()),
            (Operator::NotEqual, ..) => return Ok(left.equals(&right).map(|it| !it).into()),
            (Operator::Less, ..) => return ordered(Ordering::is_lt),
            (Operator::LessEqual, ..) => return ordered(Ordering::is_le),
            (Operator::Greater, ..) => return ordered(Ordering::is_gt),
            (Operator::GreaterEqual, ..) => return ordered(Ordering::is_ge),
            (_, Null, _) | (_, _, Null) => return Ok(Null),
            (Operator::Xor, Bool(a), Bool(b)) => return Ok(Bool(a != b)),
            (Operator::StartsWith, Text(a), Text(b)) => return Ok(Bool(a.starts_with(&**b))),
            (Operator::EndsWith, Text(a), Text(b)) => return Ok(Bool(a.ends_with(&**b))),
            (Operator::Contains, Text(a), Text(b)) => return Ok(Bool(a.contains(&**b))),
            (Operator::RegexMatch, Text(a), Text(b)) => {
                return Ok(Bool(self.regex(b)?.is_match(&**a)));
            }
            (
                Operator::StartsWith
                | Operator::EndsWith
                | Operator::Contains
                | Operator::RegexMatch,
                ..,
            ) => {
                return Ok(Null);
            }
            (Operator::Add | Operator::Concat, List(a), List(b)) => {
                Value::list(a.iter().chain(&**b).cloned())
            }
            (Operator::Add, List(a), b) => Value::list(a.iter().chain([b]).cloned()),
            (Operator::Add, a, List(b)) => Value::list([a].into_iter().chain(&**b).cloned()),
            (Operator::Add | Operator::Concat, a @ Text(_), b)
            | (Operator::Add, a, b @ Text(_)) => match (spell(a), spell(b)) {
                (Some(a), Some(b)) => Value::text(a + &b),
                _ => return mismatch(operator, &left, &right),
            },
            _ => return arithmetic(operator, &left, &right),
        };
        self.paid(joined)
    }

    fn contains(&mut self, list: &Value<'a>, wanted: &Value<'a>) -> Run<Value<'a>> {
        let items = match list {
            List(items) => items,
            Null => return Ok(Null),
            other => return fail(format!("`IN` needs a list, and is given {}", other.noun())),
        };
        // For these, being equal is the same as being the same member of a set.
        if items.len() > SHORT_LIST
            && matches!(wanted, Value::Node(_) | Value::Edge(_) | Text(_) | Int(_))
        {
            let known = self.sets.iter().position(|(known, ..)| known.is(items));
            if known.is_none() {
                self.paid(list.clone())?;
                self.sets.truncate(KEPT_SETS - 1);
                let bytes = SLOT_BYTES * items.len() as u64;
                self.make_room(bytes)?;
                let set = items.iter().cloned().collect();
                self.sets.insert(0, (items.clone(), set, Claim::of(bytes)));
            }
            let set = &self.sets[known.unwrap_or(0)].1;
            let is_member = set.contains(wanted);
            return Ok((is_member || !set.contains(&Null)).then_some(is_member).into());
        }
        self.charge(list.measure().0 / 64)?;
        let mut verdict = Some(false);
        for item in &**items {
            match wanted.equals(item) {
                Some(true) => return Ok(Bool(true)),
                Some(false) => {}
                None => verdict = None,
            }
        }
        Ok(verdict.into())
    }

    /// It has to match the whole text.
    fn regex(&mut self, pattern: &str) -> Run<Rc<Regex>> {
        if let Some((known, _)) = self.regexes.get(pattern) {
            return Ok(known.clone());
        }
        let kept: u64 = self.regexes.values().map(|(_, claim)| claim.bytes()).sum();
        if self.regexes.len() == KEPT_REGEXES || kept > self.memory / 4 {
            self.regexes.clear();
        }
        self.charge(STEPS_PER_REGEX)?;
        self.make_room(BYTES_PER_PATTERN_BYTE * pattern.len() as u64)?;
        let compile = |text: &str| {
            Regex::new(text).or_else(|error| {
                let report = error.syntax_error().map(ToString::to_string);
                let cause = report.as_deref().and_then(|report| report.lines().last());
                let cause = cause.unwrap_or("it is too large").trim_start_matches("error: ");
                fail(format!("`{pattern}` is no regular expression: {cause}"))
            })
        };
        compile(pattern)?;
        let regex = Rc::new(compile(&format!("^(?:{pattern})$"))?);
        // Searching takes about as much again.
        let bytes = regex.memory_usage() as u64;
        self.regexes.insert(pattern.to_owned(), (regex.clone(), Claim::of(2 * bytes)));
        self.charge(bytes / BYTES_PER_STEP)?;
        Ok(regex)
    }
}

/// A string is spelled, joined and then copied.
fn bytes_to_join(value: &Value) -> u64 {
    match value {
        List(items) => size_of_val(&**items) as u64,
        Text(text) => 3 * text.len() as u64,
        _ => 0,
    }
}

pub fn spell(value: &Value) -> Option<String> {
    match value {
        Text(text) => Some(text.to_string()),
        Int(number) => Some(number.to_string()),
        Float(number) => Some(format!("{number:?}")),
        Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

fn arithmetic<'a>(operator: Operator, left: &Value, right: &Value) -> Run<Value<'a>> {
    if let (&Int(a), &Int(b), false) = (left, right, operator == Operator::Power) {
        let result = match operator {
            Operator::Divide | Operator::Remainder if b == 0 => return fail("division by zero"),
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide => a.checked_div(b),
            Operator::Remainder => a.checked_rem(b),
            _ => return mismatch(operator, left, right),
        };
        return result.map_or_else(|| fail("an integer has grown too large"), |it| Ok(Int(it)));
    }
    Ok(Float(match (operator, left.number(), right.number()) {
        (Operator::Add, Some(a), Some(b)) => a + b,
        (Operator::Subtract, Some(a), Some(b)) => a - b,
        (Operator::Multiply, Some(a), Some(b)) => a * b,
        (Operator::Divide, Some(a), Some(b)) => a / b,
        (Operator::Remainder, Some(a), Some(b)) => a % b,
        (Operator::Power, Some(a), Some(b)) => a.powf(b),
        _ => return mismatch(operator, left, right),
    }))
}

fn mismatch<T>(operator: Operator, left: &Value, right: &Value) -> Run<T> {
    let sign = match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide => "/",
        Operator::Remainder => "%",
        Operator::Power => "^",
        Operator::Concat => "||",
        _ => "XOR",
    };
    fail(format!("`{sign}` cannot take {} and {}", left.noun(), right.noun()))
}
