//! Stores each field of the edges as a column of small numbers, which compresses to about a third.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{EdgeKind, Link, Outcome};
use crate::facts::{DeltaCoder, IndexCoder, NameId, Usage};

#[derive(Default, Serialize, Deserialize)]
struct Columns {
    kinds: Vec<(EdgeKind, Outcome, bool, Usage)>,
    from: Vec<i32>,
    to: Vec<u32>,
    /// Zero if the target was last written with the same name.
    names: Vec<u32>,
    lines: Vec<i32>,
    columns: Vec<u32>,
}

#[derive(Default)]
struct Context {
    from: DeltaCoder,
    to: IndexCoder,
    names: IndexCoder,
    lines: DeltaCoder,
    last_names: FxHashMap<u32, NameId>,
}

pub fn serialize<S: Serializer>(edges: &[Link], serializer: S) -> Result<S::Ok, S::Error> {
    let (mut table, mut context) = (Columns::default(), Context::default());
    for edge in edges {
        let is_repeated = context.last_names.insert(edge.to, edge.name) == Some(edge.name);
        table.kinds.push((edge.kind, edge.outcome, edge.is_eager, edge.usage));
        table.from.push(context.from.encode(edge.from));
        table.to.push(context.to.encode(edge.to));
        table.names.push(if is_repeated {
            0
        } else {
            context.names.encode(edge.name.index() as u32) + 1
        });
        table.lines.push(context.lines.encode(edge.line));
        table.columns.push(edge.column);
    }
    table.serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Link>, D::Error> {
    let (table, mut context) = (Columns::deserialize(deserializer)?, Context::default());
    let edges = (0..table.kinds.len()).map(|row| {
        let (kind, outcome, is_eager, usage) = table.kinds[row];
        let (from, to) =
            (context.from.decode(*table.from.get(row)?), context.to.decode(*table.to.get(row)?));
        let name = context.last_names.entry(to).or_default();
        if let Some(code) = table.names.get(row)?.checked_sub(1) {
            *name = NameId::new(context.names.decode(code) as usize);
        }
        let (line, column) =
            (context.lines.decode(*table.lines.get(row)?), *table.columns.get(row)?);
        Some(Link { kind, outcome, from, to, line, column, name: *name, is_eager, usage })
    });
    edges.collect::<Option<_>>().ok_or_else(|| serde::de::Error::custom("columns differ in length"))
}
