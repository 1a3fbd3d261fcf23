//! Orders a `MATCH`: start where the fewest symbols fit, check each condition as soon as its
//! variables are known, and walk each relationship in the cheapest way that the rest cannot tell
//! from listing every path.

use open_cypher::ast::BinaryOperator;

use super::program::*;
use super::value::Value;
use crate::graph::{Property, WholeGraph};

/// What is made of a clause's rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// All of them, each as often as it occurs.
    Every,
    /// Likewise, but only the first few will be read.
    First,
    /// It does not matter how often a row occurs.
    Distinct,
}

pub enum Step<'a> {
    Filter(&'a Expr),
    /// Checks a node that an earlier clause has bound.
    Check(Target<'a>),
    Scan(Scan<'a>),
    Expand(Expansion<'a>),
    /// One walk from all the nodes of a scan, when nothing asks which of them it began at.
    Sweep(Scan<'a>, Expansion<'a>),
    Path(&'a PathPattern, &'a [Relationship]),
}

pub struct Target<'a> {
    pub slot: Slot,
    pub labels: Labels,
    pub is_bound: bool,
    pub filters: Vec<&'a Expr>,
    /// Nothing but its filters looks at it.
    pub is_unread: bool,
}

pub struct Scan<'a> {
    pub target: Target<'a>,
    pub seek: Option<Seek<'a>>,
}

/// A condition that names the few nodes that can meet it.
#[derive(Clone, Copy)]
pub enum Seek<'a> {
    /// A property is this value, or one of this list.
    Property(Property, &'a Expr),
    /// It is this node, one of this list, or an end of this edge.
    Element(&'a Expr),
}

pub struct Expansion<'a> {
    pub leg: Leg<'a>,
    pub from: Slot,
    pub to: Target<'a>,
    /// As seen from `from`.
    pub direction: Direction,
    pub is_reversed: bool,
    pub way: Way,
    /// Parallel edges are taken as one, with their number as the weight.
    pub bundles: bool,
    /// No later step has to know which edges this one took.
    pub is_last: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Trails,
    Count,
    Reach,
    Shortest(Shortest),
}

/// A relationship, or several in a row that are alike and have nothing of interest between them.
#[derive(Clone, Copy)]
pub struct Leg<'a> {
    pub relationship: &'a Relationship,
    pub right: Slot,
    pub min: u32,
    pub max: u32,
    /// Something looks at its edges.
    pub is_read: bool,
}

struct Planner<'a> {
    whole: &'a WholeGraph,
    matching: &'a Match,
    mentions: &'a [u32],
    legs: Vec<Leg<'a>>,
    unbound: Vec<Slot>,
    filters: Vec<&'a Filter>,
    paths: Vec<&'a PathPattern>,
    steps: Vec<Step<'a>>,
}

pub fn plan<'a>(
    whole: &'a WholeGraph,
    matching: &'a Match,
    mentions: &'a [u32],
    demand: Demand,
) -> Vec<Step<'a>> {
    let mut planner = Planner {
        whole,
        matching,
        mentions,
        legs: Vec::new(),
        unbound: matching.declared.clone(),
        filters: matching.filters.iter().collect(),
        paths: matching.paths.iter().filter(|path| mentions[path.slot] > 0).collect(),
        steps: Vec::new(),
    };
    planner.join_relationships();
    planner.order();
    choose_ways(planner.steps, demand)
}

impl<'a> Planner<'a> {
    fn join_relationships(&mut self) {
        let is_plain = |leg: &Leg| {
            let relationship = leg.relationship;
            !leg.is_read
                && relationship.shortest.is_none()
                && relationship.edge_tests.is_empty()
                && relationship.node_tests.is_empty()
        };
        for (place, relationship) in self.matching.relationships.iter().enumerate() {
            let is_read = self.mentions[relationship.slot] > 0
                || self.paths.iter().any(|it| it.relationships.contains(&place));
            let leg = Leg {
                relationship,
                right: relationship.right,
                min: relationship.min,
                max: relationship.max,
                is_read,
            };
            let is_blank = self.mentions[relationship.left] == 1
                && self.unbound.contains(&relationship.left)
                && self.labels(relationship.left) == ANY_LABEL;
            match self.legs.last_mut() {
                // With two variable lengths, one trail could be cut in several places.
                Some(last)
                    if is_blank
                        && (last.right, last.relationship.direction, last.relationship.kinds)
                            == (relationship.left, relationship.direction, relationship.kinds)
                        && (last.min == last.max || leg.min == leg.max)
                        && is_plain(last)
                        && is_plain(&leg) =>
                {
                    (last.min, last.max) =
                        (last.min.saturating_add(leg.min), last.max.saturating_add(leg.max));
                    last.right = leg.right;
                    self.unbound.retain(|&slot| slot != relationship.left);
                }
                _ => self.legs.push(leg),
            }
        }
    }

    fn order(&mut self) {
        for node in
            self.matching.nodes.iter().filter(|it| !self.matching.declared.contains(&it.slot))
        {
            let NodePattern { slot, labels } = *node;
            let target =
                Target { slot, labels, is_bound: true, filters: Vec::new(), is_unread: false };
            self.steps.push(Step::Check(target));
        }
        let mut pending = self.legs.clone();
        loop {
            self.settle();
            let is_bound = |slot| !self.unbound.contains(&slot);
            let onward = pending.iter().enumerate().filter_map(|(place, leg)| {
                let is_reversed = !is_bound(leg.relationship.left);
                let (from, to) = if is_reversed {
                    (leg.right, leg.relationship.left)
                } else {
                    (leg.relationship.left, leg.right)
                };
                let size = || if is_bound(to) { 0 } else { self.estimate(to).0 };
                is_bound(from).then(|| (leg.max > leg.min, size(), place, from, to, is_reversed))
            });
            if let Some((_, _, place, from, to, is_reversed)) = onward.min() {
                let (leg, to) = (pending.remove(place), self.bind(to));
                let direction = match (leg.relationship.direction, is_reversed) {
                    (Direction::Along, true) => Direction::Against,
                    (Direction::Against, true) => Direction::Along,
                    (direction, _) => direction,
                };
                self.unbound.retain(|&slot| slot != leg.relationship.slot);
                let (way, bundles, is_last) = (Way::Trails, false, false);
                self.steps.push(Step::Expand(Expansion {
                    leg,
                    from,
                    to,
                    direction,
                    is_reversed,
                    way,
                    bundles,
                    is_last,
                }));
                continue;
            }
            let starts = self.matching.nodes.iter().filter(|node| !is_bound(node.slot));
            let starts = starts.map(|node| (node.slot, self.estimate(node.slot)));
            let Some((slot, (_, seek))) = starts.min_by_key(|&(_, (size, _))| size) else { return };
            let target = self.bind(slot);
            self.steps.push(Step::Scan(Scan { target, seek }));
        }
    }

    /// Adds the paths and the filters that have all that they need.
    fn settle(&mut self) {
        let relationships = &self.matching.relationships;
        for path in std::mem::take(&mut self.paths) {
            let mut parts = relationships[path.relationships.clone()]
                .iter()
                .map(|relationship| relationship.slot)
                .chain([path.start]);
            if parts.any(|slot| self.unbound.contains(&slot)) {
                self.paths.push(path);
            } else {
                self.unbound.retain(|&slot| slot != path.slot);
                self.steps.push(Step::Path(path, &relationships[path.relationships.clone()]));
            }
        }
        let ready = self.take_ready();
        self.steps.extend(ready.into_iter().map(|filter| Step::Filter(&filter.condition)));
    }

    fn take_ready(&mut self) -> Vec<&'a Filter> {
        let unbound = &self.unbound;
        self.filters
            .extract_if(.., |it| !it.reads.iter().any(|slot| unbound.contains(slot)))
            .collect()
    }

    fn bind(&mut self, slot: Slot) -> Target<'a> {
        let is_bound = !self.unbound.contains(&slot);
        self.unbound.retain(|&other| other != slot);
        let filters = self.take_ready();
        let own_reads =
            filters.iter().flat_map(|it| &it.reads).filter(|&&read| read == slot).count();
        let ends = self.legs.iter().flat_map(|leg| [leg.relationship.left, leg.right]);
        let is_unread = self.mentions[slot] as usize == own_reads + 1
            && ends.filter(|&end| end == slot).count() == 1
            && !self.paths.iter().any(|path| path.start == slot);
        let filters = filters.into_iter().map(|filter| &filter.condition).collect();
        Target { slot, labels: self.labels(slot), is_bound, filters, is_unread }
    }

    fn labels(&self, slot: Slot) -> Labels {
        self.matching
            .nodes
            .iter()
            .find(|node| node.slot == slot)
            .map_or(ANY_LABEL, |node| node.labels)
    }

    /// About how many nodes fit, and the best way to find them.
    fn estimate(&self, slot: Slot) -> (usize, Option<Seek<'a>>) {
        /// The guesses for a value that is not known yet, and for a condition without an index.
        const NAMESAKES: usize = 4;
        const SELECTIVITY: usize = 8;
        let is_ready = |filter: &Filter, own: Slot| {
            filter.reads.iter().filter(|read| self.unbound.contains(read)).eq([&own])
        };
        let edges = self
            .legs
            .iter()
            .filter(|leg| leg.relationship.left == slot && !leg.relationship.is_variable);
        let edges: Vec<_> = edges.map(|leg| leg.relationship.slot).collect();
        let seeks = self.filters.iter().filter_map(|filter| {
            let own = edges.iter().copied().chain([slot]).find(|&own| is_ready(filter, own))?;
            let seek = seek(&filter.condition, own)?;
            (own == slot || matches!(seek, Seek::Element(_))).then_some(seek)
        });
        let size = |seek| match seek {
            Seek::Property(key, Expr::Constant(Value::Text(text))) => {
                self.whole.candidates(key, text).count()
            }
            Seek::Property(_, Expr::Constant(Value::List(items))) => items.len() * NAMESAKES,
            _ => NAMESAKES,
        };
        seeks.map(|seek| (size(seek), Some(seek))).min_by_key(|it| it.0).unwrap_or_else(|| {
            let is_own = |it: &&&Filter| {
                it.reads.contains(&slot)
                    && it.reads.iter().all(|&read| read == slot || !self.unbound.contains(&read))
            };
            let filters = self.filters.iter().filter(is_own).count().min(3) as u32;
            (self.whole.count_of(self.labels(slot)).div_ceil(SELECTIVITY.pow(filters)), None)
        })
    }
}

/// The caller has checked that `condition` mentions `slot` only once.
fn seek(condition: &Expr, slot: Slot) -> Option<Seek<'_>> {
    let Expr::Binary(operator, sides) = condition else { return None };
    let is_own = |expression: &Expr| matches!(*expression, Expr::Slot(own) if own == slot);
    let by = |subject: &Expr, value| match subject {
        Expr::Property(owner, Some(key), _) if is_own(owner) && key.is_indexed() => {
            Some(Seek::Property(*key, value))
        }
        _ => is_own(subject).then_some(Seek::Element(value)),
    };
    let [left, right] = &**sides;
    match operator {
        BinaryOperator::Equal => by(left, right).or_else(|| by(right, left)),
        BinaryOperator::In => by(left, right),
        _ => None,
    }
}

/// No edge may be used twice in one `MATCH`, so a walk can forget its edges only if no later one
/// could take them, and can treat parallel edges alike only if no later one tells them apart.
fn choose_ways(steps: Vec<Step>, demand: Demand) -> Vec<Step> {
    let (mut chosen, mut taken_later, mut told_apart) = (Vec::new(), 0, 0);
    for mut step in steps.into_iter().rev() {
        if let Step::Expand(expansion) = &mut step {
            let Leg { relationship, min, max, is_read, .. } = expansion.leg;
            expansion.is_last = relationship.kinds.0 & taken_later == 0;
            expansion.bundles = !is_read && relationship.kinds.0 & told_apart == 0;
            expansion.way = match (relationship.shortest, demand) {
                (Some(which), _) => Way::Shortest(which),
                _ if is_read || !expansion.is_last || max <= 1 => Way::Trails,
                (_, Demand::First) => Way::Trails,
                (_, Demand::Distinct) if min <= 1 || max == UNBOUNDED => Way::Reach,
                _ => Way::Count,
            };
            if relationship.shortest.is_none() {
                taken_later |= relationship.kinds.0;
                told_apart |= if is_read || !relationship.edge_tests.is_empty() {
                    relationship.kinds.0
                } else {
                    0
                };
            }
        }
        let can_sweep = |scan: &Scan, next: &mut Step| {
            matches!(next, Step::Expand(next) if scan.target.is_unread
                && next.from == scan.target.slot
                && next.direction != Direction::Either
                && matches!(next.way, Way::Count | Way::Reach))
        };
        let step = match step {
            Step::Scan(scan) => match chosen.pop_if(|next| can_sweep(&scan, next)) {
                Some(Step::Expand(expansion)) => Step::Sweep(scan, expansion),
                _ => Step::Scan(scan),
            },
            other => other,
        };
        chosen.push(step);
    }
    chosen.reverse();
    chosen
}
