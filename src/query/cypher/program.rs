//! A query whose names have been resolved.

use open_cypher::ast::{BinaryOperator, QuantifiedPredicateKind, SubqueryExpressionKind};

use super::value::Value;
use crate::graph::{EdgeKinds, Property};

/// A place in the row. Every declaration has its own, in subqueries too.
pub type Slot = usize;

/// A set of symbol kinds, with one bit for each.
pub type Labels = u32;
pub const ANY_LABEL: Labels = !0;

pub struct Program {
    pub query: Query,
    pub columns: Vec<String>,
    /// For each slot, how many patterns and expressions name it. What nothing looks at need not be
    /// listed.
    pub mentions: Vec<u32>,
}

pub struct Query {
    /// The sides of `UNION`.
    pub branches: Vec<Vec<Segment>>,
    pub is_distinct: bool,
}

/// The clauses up to a `WITH` or a `RETURN`.
pub struct Segment {
    pub clauses: Vec<Clause>,
    pub projection: Projection,
}

pub enum Clause {
    Match(Match),
    Unwind(Expr, Slot),
}

#[derive(Default)]
pub struct Match {
    pub is_optional: bool,
    pub nodes: Vec<NodePattern>,
    pub relationships: Vec<Relationship>,
    pub paths: Vec<PathPattern>,
    /// The parts of `WHERE` that `AND` joins, and the patterns' own properties.
    pub filters: Vec<Filter>,
    pub declared: Vec<Slot>,
}

pub struct NodePattern {
    pub slot: Slot,
    pub labels: Labels,
}

/// A relationship pattern.
pub struct Relationship {
    /// An edge, or a list of them if its length is variable.
    pub slot: Slot,
    pub left: Slot,
    pub right: Slot,
    pub direction: Direction,
    pub kinds: EdgeKinds,
    pub min: u32,
    pub max: u32,
    pub is_variable: bool,
    pub shortest: Option<Shortest>,
    /// What must hold of each edge and of each node on the way.
    pub edge_tests: Vec<Test>,
    pub node_tests: Vec<Test>,
}

pub const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Along,
    Against,
    Either,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortest {
    One,
    All,
}

/// With the element in `slot`, `condition` has to give `wanted`.
pub struct Test {
    pub slot: Slot,
    pub condition: std::rc::Rc<Expr>,
    pub wanted: bool,
}

pub struct PathPattern {
    pub slot: Slot,
    pub start: Slot,
    /// Indexes into the relationships of its `MATCH`.
    pub relationships: std::ops::Range<usize>,
}

pub struct Filter {
    pub condition: Expr,
    /// Once for each mention.
    pub reads: Vec<Slot>,
}

#[derive(Default)]
pub struct Projection {
    /// The items without an aggregate, by which rows are grouped if there is one.
    pub keys: Vec<(Slot, Expr)>,
    pub aggregates: Vec<Aggregate>,
    /// The items that are worked out from keys and aggregates.
    pub derived: Vec<(Slot, Expr)>,
    pub columns: Vec<Slot>,
    pub is_distinct: bool,
    /// With whether it descends.
    pub order: Vec<(Expr, bool)>,
    pub skip: Option<Expr>,
    pub limit: Option<Expr>,
    pub condition: Option<Expr>,
}

pub struct Aggregate {
    pub slot: Slot,
    pub function: Fold,
    pub is_distinct: bool,
    pub argument: Expr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Count,
    Sum,
    Average,
    Min,
    Max,
    Collect,
}

pub enum Expr {
    Constant(Value<'static>),
    Slot(Slot),
    List(Vec<Expr>),
    /// The properties of the first, if there is one, and then the entries.
    Map(Option<Box<Expr>>, Vec<(String, Expr)>),
    Property(Box<Expr>, Option<Property>, String),
    Index(Box<[Expr; 2]>),
    Slice(Box<[Expr; 3]>),
    Not(Box<Expr>),
    IsNull(Box<Expr>),
    /// Whether a node has one of the labels, or an edge one of the kinds.
    Has(Box<Expr>, Labels, EdgeKinds),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    Call(&'static str, Vec<Expr>),
    Case(Vec<(Expr, Expr)>, Box<Expr>),
    /// Evaluates the first into the slot, and then the second.
    Let(Slot, Box<[Expr; 2]>),
    /// The list, the condition and the result.
    Comprehension(Slot, Box<[Expr; 3]>),
    /// The list and the condition.
    Quantified(QuantifiedPredicateKind, Slot, Box<[Expr; 2]>),
    /// The accumulator and the item; the list, the start and the step.
    Reduce(Slot, Slot, Box<[Expr; 3]>),
    Subquery(SubqueryExpressionKind, Query),
}

impl Expr {
    pub fn binary(operator: BinaryOperator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    pub fn property(self, name: &str) -> Self {
        Self::Property(Box::new(self), Property::named(name), name.to_owned())
    }
}
