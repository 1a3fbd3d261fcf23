//! One file's edges, as they are stored.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::facts::{DeclFlags, NameId, Names, Outline, OutlineSymbol, SymbolKind};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Links {
    pub names: Names,
    pub ends: Vec<End>,
    /// In the order of the source.
    #[serde(with = "columns")]
    pub edges: Vec<Link>,
    pub method_sets: Vec<MethodSet>,
    pub routes: Vec<RouteNames>,
}

/// The routes that a symbol of the outline stands for, once prefixes from other files are joined.
/// They take the place of a route, and are added at the place of anything else.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RouteNames {
    pub written: String,
    pub keys: Vec<String>,
}

impl Links {
    /// The other files that they lead to, with repeats.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().map(|end| self.names.get(end.path)).filter(|path| !path.is_empty())
    }

    /// The routes that the outline has no symbol of their own for.
    pub fn added_routes(&self) -> usize {
        let is_written = |route: &&RouteNames| route.written.contains(" /");
        self.routes
            .iter()
            .map(|route| route.keys.len())
            .sum::<usize>()
            .saturating_sub(self.routes.iter().filter(is_written).count())
    }

    pub fn name_routes(&self, outline: &mut Outline) {
        let position = |route: &RouteNames| {
            outline.symbols.iter().position(|symbol| symbol.key == route.written)
        };
        let positions: Vec<_> = self.routes.iter().map(position).collect();
        for (route, position) in self.routes.iter().zip(positions) {
            let Some(position) = position else { continue };
            let written = outline.symbols[position].clone();
            for (index, key) in route.keys.iter().enumerate() {
                let length = key
                    .rsplit_once('~')
                    .filter(|(_, count)| count.parse::<u32>().is_ok())
                    .map_or(key.len(), |(name, _)| name.len());
                let symbol =
                    OutlineSymbol { key: key.clone(), name: 0..length as u32, ..written.clone() };
                match written.kind {
                    SymbolKind::Route if index == 0 => outline.symbols[position] = symbol,
                    SymbolKind::Route => outline.symbols.push(symbol),
                    _ => outline.symbols.push(OutlineSymbol {
                        kind: SymbolKind::Route,
                        flags: DeclFlags::SYMBOL,
                        parent: 0,
                        lines_above: 0,
                        lines_below: 0,
                        signature_hash: 0,
                        body_hash: 1,
                        ..symbol
                    }),
                }
            }
        }
    }
}

/// A symbol by its path and key, which stay the same when it moves down a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct End {
    /// Empty for the file that the links belong to.
    pub path: NameId,
    pub key: NameId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub kind: EdgeKind,
    pub outcome: Outcome,
    /// Indexes into the ends. `to` counts only if the outcome is resolved.
    pub from: u32,
    pub to: u32,
    pub line: u32,
    pub column: u32,
    /// The name as it is written.
    pub name: NameId,
    /// The site is in no function's body, so it runs when its file is loaded.
    pub is_eager: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Exact,
    Inferred,
    /// Resolved, but the callee certainly does not take these arguments.
    Misfit {
        is_exact: bool,
    },
    /// A member of something whose type is unknown.
    Guess,
    /// A member that its type lacks, as far as the type could be told. It is also a guess.
    MissingMember,
    /// A name or a module that the repository does not declare where it would have to.
    Missing,
    /// A string that could be the name of a member, a module or a file. Each symbol lists one once.
    Text,
}

impl Outcome {
    pub fn confidence(self) -> Option<Confidence> {
        match self {
            Self::Exact | Self::Misfit { is_exact: true } => Some(Confidence::Exact),
            Self::Inferred | Self::Misfit { is_exact: false } => Some(Confidence::Inferred),
            Self::Guess | Self::MissingMember => Some(Confidence::Guess),
            Self::Missing | Self::Text => None,
        }
    }

    pub fn is_resolved(self) -> bool {
        matches!(self, Self::Exact | Self::Inferred | Self::Misfit { .. })
    }

    pub fn is_guess(self) -> bool {
        self.confidence() == Some(Confidence::Guess)
    }
}

/// How two symbols are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EdgeKind {
    /// Calls a function, constructs a class or renders a component.
    Calls,
    /// Uses it in any other way.
    References,
    /// From one file to another.
    Imports,
    /// From a type to its base.
    Extends,
    /// From a type to an interface or trait.
    Implements,
    /// From a method to the one that it overrides or implements.
    Overrides,
    /// From a route to its handler.
    Handles,
}

impl fmt::Display for EdgeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What an edge rests on, from the firmest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// The language's scope rules.
    Exact,
    /// Inferred types, or a framework's convention.
    Inferred,
    /// The name alone.
    Guess,
}

/// The methods of one type, in a language whose types implement interfaces without saying so.
/// Queries join these, because storing the pairs would make each new method wake every interface.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MethodSet {
    pub owner: u32,
    pub is_interface: bool,
    /// Name, hash of the signature, and the end that declares it unless that is external.
    pub methods: Vec<(NameId, u64, Option<u32>)>,
}

/// Stores each field as a column of small numbers, which compresses to about a third.
mod columns {
    use rustc_hash::FxHashMap;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{EdgeKind, Link, NameId, Outcome};
    use crate::facts::{Novelty, Steps};

    #[derive(Default, Serialize, Deserialize)]
    struct Columns {
        kinds: Vec<(EdgeKind, Outcome, bool)>,
        from: Vec<i32>,
        to: Vec<u32>,
        /// Zero if the target was last written with the same name.
        names: Vec<u32>,
        lines: Vec<i32>,
        columns: Vec<u32>,
    }

    #[derive(Default)]
    struct Context {
        from: Steps,
        to: Novelty,
        names: Novelty,
        lines: Steps,
        last_names: FxHashMap<u32, NameId>,
    }

    pub fn serialize<S: Serializer>(edges: &[Link], serializer: S) -> Result<S::Ok, S::Error> {
        let (mut table, mut context) = (Columns::default(), Context::default());
        for edge in edges {
            let is_repeated = context.last_names.insert(edge.to, edge.name) == Some(edge.name);
            table.kinds.push((edge.kind, edge.outcome, edge.is_eager));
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
            let (kind, outcome, is_eager) = table.kinds[row];
            let (from, to) = (
                context.from.decode(*table.from.get(row)?),
                context.to.decode(*table.to.get(row)?),
            );
            let name = context.last_names.entry(to).or_default();
            if let Some(code) = table.names.get(row)?.checked_sub(1) {
                *name = NameId::new(context.names.decode(code) as usize);
            }
            let (line, column) =
                (context.lines.decode(*table.lines.get(row)?), *table.columns.get(row)?);
            Some(Link { kind, outcome, from, to, line, column, name: *name, is_eager })
        });
        edges
            .collect::<Option<_>>()
            .ok_or_else(|| serde::de::Error::custom("columns differ in length"))
    }
}
