//! Cypher's values, with its two ways to compare them: `=` and `<` can be unknown, while sorting
//! and grouping use a total order, which is the one of `Ord`.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::memory::Counted;
use crate::graph::{Cell, Property, WholeGraph};

#[derive(Clone)]
pub enum Value<'a> {
    Map(Counted<BTreeMap<String, Value<'a>>>),
    Node(u32),
    Edge(u32),
    List(Counted<[Value<'a>]>),
    /// A node, and then an edge and a node for each step.
    Path(Counted<[Value<'a>]>),
    Text(Text<'a>),
    Bool(bool),
    Int(i64),
    Float(f64),
    Null,
}

/// Most text is the whole's own, and is not copied.
#[derive(Clone)]
pub enum Text<'a> {
    Borrowed(&'a str),
    Shared(Counted<str>),
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Shared(text) => text,
        }
    }
}

impl<'a> Value<'a> {
    pub fn text(text: impl Into<Rc<str>>) -> Self {
        Self::Text(Text::Shared(Counted::new(text)))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect())
    }

    pub fn map(entries: impl IntoIterator<Item = (String, Self)>) -> Self {
        Self::Map(Counted::new(BTreeMap::from_iter(entries)))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Map(_) => "a map",
            Self::Node(_) => "a node",
            Self::Edge(_) => "a relationship",
            Self::List(_) => "a list",
            Self::Path(_) => "a path",
            Self::Text(_) => "a string",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Null => "null",
        }
    }

    /// `=`. `None` is null.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Null, _) | (_, Self::Null) => None,
            (Self::Text(a), Self::Text(b)) => Some(**a == **b),
            (Self::List(a), Self::List(b)) if a.len() == b.len() => all_equal(a.iter().zip(&**b)),
            (Self::Map(a), Self::Map(b)) if a.keys().eq(b.keys()) => {
                all_equal(a.values().zip(b.values()))
            }
            (Self::Float(number), _) if number.is_nan() => Some(false),
            _ => Some(self == other),
        }
    }

    /// For `<` and its like. `None` if the two cannot be compared.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(_), Self::Int(_))
            | (Self::Text(_), Self::Text(_))
            | (Self::Bool(_), Self::Bool(_)) => Some(self.cmp(other)),
            (Self::List(a), Self::List(b)) => {
                let mut orders = a.iter().zip(&**b).map(|(a, b)| a.compare(b));
                orders
                    .find(|&order| order != Some(Ordering::Equal))
                    .unwrap_or(Some(a.len().cmp(&b.len())))
            }
            _ => self.number()?.partial_cmp(&other.number()?),
        }
    }

    /// About the bytes that it takes, with what it shares counted each time, and its depth.
    pub fn measure(&self) -> (u64, u32) {
        let own = size_of::<Self>() as u64;
        let add = |(bytes, depth): (u64, u32), item: &Self| {
            let (more, inner) = item.measure();
            (bytes + more, depth.max(inner + 1))
        };
        match self {
            Self::List(items) | Self::Path(items) => items.iter().fold((own, 0), add),
            Self::Map(entries) => {
                let keys: u64 = entries.keys().map(|key| own + key.len() as u64).sum();
                entries.values().fold((own + keys, 0), add)
            }
            Self::Text(Text::Shared(text)) => (own + text.len() as u64, 0),
            _ => (own, 0),
        }
    }

    /// The entries of a map, or the properties of a node or an edge in their usual order.
    pub fn entries(&self, whole: &'a WholeGraph) -> Option<Vec<(String, Self)>> {
        let all = |properties: &[Property], get: &dyn Fn(Property) -> Option<Cell<'a>>| {
            let entry = |&key: &Property| Some((key.name().to_owned(), get(key)?.into()));
            properties.iter().filter_map(entry).collect()
        };
        Some(match *self {
            Self::Map(ref entries) => BTreeMap::clone(entries).into_iter().collect(),
            Self::Node(node) => all(Property::OF_SYMBOLS, &|key| whole.of_symbol(node, key)),
            Self::Edge(edge) => all(Property::OF_EDGES, &|key| whole.of_edge(edge, key)),
            _ => return None,
        })
    }

    pub fn to_json(&self, whole: &'a WholeGraph) -> Json {
        let all = |items: &[Self], step: usize| -> Json {
            items.iter().step_by(step).map(|item| item.to_json(whole)).collect()
        };
        match self {
            Self::Map(_) | Self::Node(_) | Self::Edge(_) => {
                let entries = self.entries(whole).into_iter().flatten();
                entries.map(|(key, value)| (key, value.to_json(whole))).collect()
            }
            Self::List(items) => all(items, 1),
            Self::Path(items) => {
                json!({"nodes": all(items, 2), "relationships": all(&items[1..], 2)})
            }
            Self::Text(text) => (**text).into(),
            Self::Bool(flag) => (*flag).into(),
            Self::Int(number) => (*number).into(),
            Self::Float(number) => (*number).into(),
            Self::Null => Json::Null,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Map(_) => 0,
            Self::Node(_) => 1,
            Self::Edge(_) => 2,
            Self::List(_) => 3,
            Self::Path(_) => 4,
            Self::Text(_) => 5,
            Self::Bool(_) => 6,
            Self::Float(number) if number.is_nan() => 8,
            Self::Int(_) | Self::Float(_) => 7,
            Self::Null => 9,
        }
    }
}

fn all_equal<'v, 'a: 'v>(
    pairs: impl Iterator<Item = (&'v Value<'a>, &'v Value<'a>)>,
) -> Option<bool> {
    let mut verdict = Some(true);
    for (a, b) in pairs {
        match a.equals(b) {
            Some(false) => return Some(false),
            Some(true) => {}
            None => verdict = None,
        }
    }
    verdict
}

impl Ord for Value<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_size = |a: f64, b: f64| a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan()));
        // Large integers round to the same float, and the order has to tell them apart.
        let mixed = |a: i64, b: f64| by_size(a as f64, b).then(i128::from(a).cmp(&(b as i128)));
        match (self, other) {
            (Self::Map(a), Self::Map(b)) => a.cmp(b),
            (Self::Node(a), Self::Node(b)) | (Self::Edge(a), Self::Edge(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) | (Self::Path(a), Self::Path(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => (**a).cmp(b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (&Self::Float(a), &Self::Float(b)) => by_size(a, b),
            (&Self::Int(a), &Self::Float(b)) => mixed(a, b),
            (&Self::Float(a), &Self::Int(b)) => mixed(b, a).reverse(),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Map(entries) => entries.hash(state),
            Self::Node(number) | Self::Edge(number) => number.hash(state),
            Self::List(items) | Self::Path(items) => items.hash(state),
            Self::Text(text) => text.hash(state),
            Self::Bool(flag) => flag.hash(state),
            Self::Int(number) => number.hash(state),
            Self::Float(number) if number.fract() == 0.0 => (*number as i64).hash(state),
            Self::Float(number) if !number.is_nan() => number.to_bits().hash(state),
            Self::Float(_) | Self::Null => state.write_u8(0xff),
        }
    }
}

impl<'a> From<Cell<'a>> for Value<'a> {
    fn from(cell: Cell<'a>) -> Self {
        match cell {
            Cell::Null => Self::Null,
            Cell::Flag(flag) => Self::Bool(flag),
            Cell::Number(number) => Self::Int(number.into()),
            Cell::Text(Cow::Borrowed(text)) => Self::Text(Text::Borrowed(text)),
            Cell::Text(Cow::Owned(text)) => Self::text(text),
        }
    }
}

impl From<Option<bool>> for Value<'_> {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Null, Self::Bool)
    }
}

impl From<&Json> for Value<'_> {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => {
                let float = || Self::Float(number.as_f64().unwrap_or(f64::NAN));
                number.as_i64().map_or_else(float, Self::Int)
            }
            Json::String(text) => Self::text(text.as_str()),
            Json::Array(items) => Self::list(items.iter().map(Self::from)),
            Json::Object(entries) => {
                let entries = entries.iter().map(|(key, value)| (key.clone(), value.into()));
                Self::map(entries)
            }
        }
    }
}
