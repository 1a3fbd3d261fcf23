//! Carries out the plan of a `MATCH`.

use super::walks::Walk;
use super::{Halt, Machine, Run, Sink, fail};
use crate::query::cypher::memory::Counted;
use crate::query::cypher::plan::{Demand, Expansion, Scan, Seek, Step, Target, Way, plan};
use crate::query::cypher::program::{Match, PathPattern, Relationship};
use crate::query::cypher::value::Value;

/// What the steps of one match share.
#[derive(Clone, Copy)]
struct Context {
    demand: Demand,
    /// Where its edges start among those that are in use.
    first_used: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn matching(
        &mut self,
        matching: &'a Match,
        demand: Demand,
        weight: u64,
        out: Sink<'_, 'a>,
    ) -> Run {
        let steps = self.plans.entry(matching);
        let steps = steps
            .or_insert_with(|| plan(self.whole, matching, self.mentions, demand).into())
            .clone();
        let (context, mut has_matched) = (Context { demand, first_used: self.used.len() }, false);
        self.steps(&steps, context, weight, &mut |machine, weight| {
            has_matched = true;
            out(machine, weight)
        })?;
        if has_matched || !matching.is_optional {
            return Ok(());
        }
        matching.declared.iter().for_each(|&slot| self.row[slot] = Value::Null);
        out(self, weight)
    }

    fn steps(
        &mut self,
        steps: &[Step<'a>],
        context: Context,
        weight: u64,
        out: Sink<'_, 'a>,
    ) -> Run {
        let Some((step, rest)) = steps.split_first() else { return out(self, weight) };
        let mut onward = |machine: &mut Self, times: u64| {
            machine.steps(rest, context, weight.saturating_mul(times), out)
        };
        match step {
            Step::Filter(condition) if self.holds(condition)? => onward(self, 1),
            Step::Filter(_) => Ok(()),
            Step::Check(target) => match self.row[target.slot] {
                Value::Node(node) if self.has_labels(target, node) => onward(self, 1),
                Value::Node(_) | Value::Null => Ok(()),
                ref other => {
                    fail(format!("a pattern needs a node where it is given {}", other.noun()))
                }
            },
            Step::Scan(scan) => self.scan(scan, &mut |machine, _| onward(machine, 1)),
            Step::Expand(expansion) => match self.row[expansion.from] {
                Value::Node(source) => self.expand(expansion, &[source], context, &mut onward),
                _ => Ok(()),
            },
            Step::Sweep(scan, expansion) => {
                let mut sources = Vec::new();
                self.scan(scan, &mut |_, node| {
                    sources.push(node);
                    Ok(())
                })?;
                self.expand(expansion, &sources, context, &mut onward)
            }
            Step::Path(path, relationships) => {
                self.row[path.slot] = self.path(path, relationships)?;
                onward(self, 1)
            }
        }
    }

    fn scan(&mut self, scan: &Scan<'a>, each: &mut dyn FnMut(&mut Self, u32) -> Run) -> Run {
        let sought = scan.seek.map(|seek| self.seek(seek)).transpose()?;
        let mut offer = |machine: &mut Self, node| {
            if machine.admits(&scan.target, node)? { each(machine, node) } else { Ok(()) }
        };
        match sought {
            Some(nodes) => nodes.into_iter().try_for_each(|node| offer(self, node)),
            None => (0..self.whole.nodes().len() as u32).try_for_each(|node| offer(self, node)),
        }
    }

    /// The condition that it was made from is still checked, so it may give too many.
    fn seek(&mut self, seek: Seek<'a>) -> Run<Vec<u32>> {
        let (Seek::Property(_, wanted) | Seek::Element(wanted)) = seek;
        let wanted = match self.evaluate(wanted)? {
            Value::List(items) => items,
            single => Counted::new([single]),
        };
        let mut nodes = Vec::new();
        for value in &*wanted {
            let before = nodes.len();
            match (seek, value) {
                (Seek::Property(key, _), Value::Text(text)) => {
                    nodes.extend(self.whole.candidates(key, text))
                }
                (_, &Value::Node(node)) => nodes.push(node),
                (_, &Value::Edge(edge)) => {
                    nodes.extend([self.whole.site(edge).from, self.whole.site(edge).to])
                }
                _ => {}
            }
            self.charge(1 + (nodes.len() - before) as u64)?;
            self.make_room(size_of_val(&nodes[..]) as u64)?;
        }
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }

    fn has_labels(&self, target: &Target, node: u32) -> bool {
        target.labels & (1 << self.whole.node(node).kind as u32) != 0
    }

    /// Puts the node in its slot if it fits there.
    pub(super) fn admits(&mut self, target: &Target<'a>, node: u32) -> Run<bool> {
        self.charge(1)?;
        if target.is_bound {
            return Ok(matches!(self.row[target.slot], Value::Node(bound) if bound == node));
        } else if !self.has_labels(target, node) {
            return Ok(false);
        }
        self.row[target.slot] = Value::Node(node);
        for filter in &target.filters {
            if !self.holds(filter)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn expand(
        &mut self,
        expansion: &Expansion<'a>,
        sources: &[u32],
        context: Context,
        out: Sink<'_, 'a>,
    ) -> Run {
        let Expansion { to, leg, is_last, .. } = expansion;
        let is_long_wait = context.demand == Demand::First && leg.max > 1;
        if leg.is_read || !is_last || is_long_wait || !(to.is_unread || to.is_bound) {
            return self.arrivals(expansion, sources, context, out);
        }
        // The rest cannot tell one arrival from another, so it runs once for all of them.
        let mut total = 0u64;
        self.until_enough(|machine| {
            machine.arrivals(expansion, sources, context, &mut |_, times| {
                total = total.saturating_add(times);
                if context.demand == Demand::Distinct { Err(Halt::Enough) } else { Ok(()) }
            })
        })?;
        if total > 0 { out(self, total) } else { Ok(()) }
    }

    fn arrivals(
        &mut self,
        expansion: &Expansion<'a>,
        sources: &[u32],
        context: Context,
        out: Sink<'_, 'a>,
    ) -> Run {
        let Expansion { leg, to, direction, bundles, .. } = expansion;
        let walk = Walk {
            relationship: leg.relationship,
            direction: *direction,
            bundles: *bundles,
            first_used: context.first_used,
        };
        let mut passing = Vec::new();
        let sources = if leg.relationship.node_tests.is_empty() {
            sources
        } else {
            for &source in sources {
                passing.extend(
                    self.passes(&leg.relationship.node_tests, Value::Node(source))?
                        .then_some(source),
                );
            }
            &passing
        };
        let mut arrive = |machine: &mut Self, node, times| {
            if machine.admits(to, node)? { out(machine, times) } else { Ok(()) }
        };
        match expansion.way {
            Way::Count => {
                let ends = self.count(walk, sources, leg.min, leg.max)?;
                ends.into_iter().try_for_each(|(node, times)| arrive(self, node, times))
            }
            Way::Reach => self.reach(walk, sources, leg.min, leg.max, &mut |machine, node| {
                arrive(machine, node, 1)
            }),
            Way::Trails => sources.iter().try_for_each(|&source| {
                self.trails(walk, source, leg.max, &mut |machine, node, length, times| {
                    if length >= leg.min && machine.admits(to, node)? {
                        if leg.is_read {
                            let edges =
                                machine.used[machine.used.len() - length as usize..].to_vec();
                            machine.bind_edges(expansion, edges)?;
                        }
                        out(machine, times)?;
                    }
                    Ok(true)
                })
            }),
            Way::Shortest(which) => sources.iter().try_for_each(|&source| {
                self.shortest(expansion, which, source, &mut |machine, edges| {
                    machine.bind_edges(expansion, edges)?;
                    out(machine, 1)
                })
            }),
        }
    }

    /// `edges` are in the order in which they were walked.
    fn bind_edges(&mut self, expansion: &Expansion, mut edges: Vec<u32>) -> Run {
        if expansion.is_reversed {
            edges.reverse();
        }
        self.charge(edges.len() as u64)?;
        self.row[expansion.leg.relationship.slot] = match edges[..] {
            [edge] if !expansion.leg.relationship.is_variable => Value::Edge(edge),
            _ => Value::list(edges.into_iter().map(Value::Edge)),
        };
        Ok(())
    }

    fn path(&mut self, path: &PathPattern, relationships: &[Relationship]) -> Run<Value<'a>> {
        let Value::Node(mut node) = self.row[path.start] else { return Ok(Value::Null) };
        let mut items = vec![Value::Node(node)];
        for relationship in relationships {
            let edges = match &self.row[relationship.slot] {
                Value::List(edges) => edges,
                single => std::slice::from_ref(single),
            };
            for edge in edges {
                let &Value::Edge(edge) = edge else { continue };
                let site = self.whole.site(edge);
                node = if site.from == node { site.to } else { site.from };
                items.extend([Value::Edge(edge), Value::Node(node)]);
            }
        }
        self.charge(items.len() as u64)?;
        Ok(Value::Path(Counted::new(items)))
    }
}
