//! The labels, types and properties under which Cypher and the exports show the whole graph.

use std::borrow::Cow;
use std::sync::LazyLock;

use clap::ValueEnum;
use xxhash_rust::xxh3::xxh3_64;

use super::WholeGraph;
use crate::facts::{DeclFlags, SymbolKind};
use crate::link::{Confidence, EdgeKind};

/// In the order of their declaration.
pub(crate) const EDGE_KINDS: &[EdgeKind] = &[
    EdgeKind::Calls,
    EdgeKind::References,
    EdgeKind::Imports,
    EdgeKind::Extends,
    EdgeKind::Implements,
    EdgeKind::Overrides,
    EdgeKind::Handles,
    EdgeKind::Requests,
];

static SYMBOL_KIND_NAMES: LazyLock<Vec<String>> =
    LazyLock::new(|| SymbolKind::value_variants().iter().map(ToString::to_string).collect());
static EDGE_KIND_NAMES: LazyLock<Vec<String>> =
    LazyLock::new(|| EDGE_KINDS.iter().map(ToString::to_string).collect());

pub(crate) fn label_of(kind: SymbolKind) -> String {
    format!("{kind:?}")
}

pub(crate) fn type_of(kind: EdgeKind) -> String {
    kind.to_string().to_uppercase()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Property {
    Id,
    Path,
    Name,
    QualifiedName,
    Kind,
    Language,
    Line,
    EndLine,
    Parent,
    IsTest,
    IsExported,
    From,
    To,
    Column,
    Confidence,
}

/// The value of a property.
pub(crate) enum Cell<'m> {
    Null,
    Flag(bool),
    Number(u32),
    Text(Cow<'m, str>),
}

impl<'m> Cell<'m> {
    /// Null is empty.
    pub fn spelled(self) -> Cow<'m, str> {
        match self {
            Self::Null => "".into(),
            Self::Flag(flag) => if flag { "true" } else { "false" }.into(),
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => text,
        }
    }
}

impl Property {
    pub const OF_SYMBOLS: &[Self] = &[
        Self::Id,
        Self::Path,
        Self::Name,
        Self::QualifiedName,
        Self::Kind,
        Self::Language,
        Self::Line,
        Self::EndLine,
        Self::Parent,
        Self::IsTest,
        Self::IsExported,
    ];
    pub const OF_EDGES: &[Self] = &[
        Self::From,
        Self::To,
        Self::Kind,
        Self::Path,
        Self::Line,
        Self::Column,
        Self::Name,
        Self::Confidence,
    ];
    pub(super) const INDEXED: [Self; 5] =
        [Self::Id, Self::Path, Self::Name, Self::QualifiedName, Self::Parent];

    pub fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Path => "path",
            Self::Name => "name",
            Self::QualifiedName => "qualified_name",
            Self::Kind => "kind",
            Self::Language => "language",
            Self::Line => "line",
            Self::EndLine => "end_line",
            Self::Parent => "parent",
            Self::IsTest => "is_test",
            Self::IsExported => "is_exported",
            Self::From => "from",
            Self::To => "to",
            Self::Column => "column",
            Self::Confidence => "confidence",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::OF_SYMBOLS.iter().chain(Self::OF_EDGES).copied().find(|known| known.name() == name)
    }

    /// Of three names for types, the one for its values.
    pub fn choose<'t>(self, text: &'t str, number: &'t str, flag: &'t str) -> &'t str {
        match self {
            Self::Line | Self::EndLine | Self::Column => number,
            Self::IsTest | Self::IsExported => flag,
            _ => text,
        }
    }

    /// For someone who has named a property that is not among these.
    pub fn hint(known: &[Self]) -> String {
        format!("there are {}", known.iter().map(|it| it.name()).collect::<Vec<_>>().join(", "))
    }

    pub fn is_indexed(self) -> bool {
        Self::INDEXED.contains(&self)
    }
}

impl WholeGraph {
    pub fn id(&self, number: u32) -> String {
        self.symbol(number).id()
    }

    /// `None` if symbols have no such property.
    pub fn of_symbol(&self, number: u32, property: Property) -> Option<Cell<'_>> {
        let (node, symbol) = (self.node(number), self.symbol(number));
        Some(match property {
            Property::Id => Cell::Text(symbol.id().into()),
            Property::Path => text(symbol.path()),
            Property::Name => text(symbol.name()),
            Property::QualifiedName => text(symbol.qualified_name()),
            Property::Kind => text(&SYMBOL_KIND_NAMES[node.kind as usize]),
            Property::Language => text(symbol.file.language.name),
            Property::Line => Cell::Number(symbol.outline().line),
            Property::EndLine => Cell::Number(*symbol.outline().lines().end()),
            Property::Parent if symbol.is_file() => Cell::Null,
            Property::Parent => Cell::Text(symbol.parent().id().into()),
            Property::IsTest => Cell::Flag(node.is_test),
            Property::IsExported => Cell::Flag(symbol.has(DeclFlags::EXPORTED)),
            Property::From | Property::To | Property::Column | Property::Confidence => return None,
        })
    }

    /// `None` if edges have no such property.
    pub fn of_edge(&self, number: u32, property: Property) -> Option<Cell<'_>> {
        let site = self.site(number);
        Some(match property {
            Property::From => Cell::Text(self.id(site.from).into()),
            Property::To => Cell::Text(self.id(site.to).into()),
            Property::Kind => text(&EDGE_KIND_NAMES[site.kind as usize]),
            Property::Path => text(&self.files[site.file as usize].file.path),
            Property::Line => Cell::Number(site.line),
            Property::Column => Cell::Number(site.column),
            Property::Name => text(self.written(site)),
            Property::Confidence if site.confidence == Confidence::Exact => text("exact"),
            Property::Confidence => text("inferred"),
            _ => return None,
        })
    }

    /// The symbols whose indexed `property` is `value`, in order, and rarely another: the index
    /// holds only a hash.
    pub fn candidates(&self, property: Property, value: &str) -> impl Iterator<Item = u32> {
        let hash = |text: &str| xxh3_64(text.as_bytes()) << 32;
        let place = Property::INDEXED.iter().position(|&indexed| indexed == property);
        let index = place.map_or(&[][..], |place| {
            self.lookups[place].get_or_init(|| {
                let entry = |node| match self.of_symbol(node, property)? {
                    Cell::Text(text) => Some(hash(&text) | u64::from(node)),
                    _ => None,
                };
                let mut entries: Vec<_> = (0..self.nodes.len() as u32).filter_map(entry).collect();
                entries.sort_unstable();
                entries
            })
        });
        let wanted = hash(value);
        let from_first = index[index.partition_point(|&entry| entry < wanted)..].iter();
        from_first.take_while(move |&&entry| entry >> 32 == wanted >> 32).map(|&entry| entry as u32)
    }
}

fn text(text: &str) -> Cell<'_> {
    Cell::Text(text.into())
}
