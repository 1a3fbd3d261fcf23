//! The patterns of a `MATCH`.

use open_cypher::ast::{
    self, BinaryOperator as Operator, PathFactorKind, PathSelector, QuantifierKind,
    RelationshipDirection,
};

use super::Compiler;
use super::conditions::Inline;
use super::labels::{labels, types};
use crate::base::error::Result;
use crate::graph::EdgeKinds;
use crate::query::cypher::program::*;

/// The planner compares every relationship with every other.
const MAX_NODES: usize = 200;

impl Compiler<'_> {
    pub(super) fn matching(
        &mut self,
        pattern: &ast::Pattern,
        condition: Option<&ast::Expr>,
    ) -> Result<Match> {
        let (mut matching, mut inline) = (Match::default(), Vec::new());
        for part in &pattern.parts {
            self.part(&part.kind, &mut matching, &mut inline)?;
        }
        inline.iter().try_for_each(|element| self.inline(element, &mut matching))?;
        condition.map_or(Ok(()), |condition| self.conditions(condition, &mut matching))?;
        Ok(matching)
    }

    fn part<'q>(
        &mut self,
        part: &'q ast::PatternPartKind,
        matching: &mut Match,
        inline: &mut Vec<Inline<'q>>,
    ) -> Result<()> {
        let (mut path, mut shortest) = (&part.path, None);
        match part.selector.as_ref().map(|selector| (&selector.kind, selector.span)) {
            None | Some((PathSelector::All, _)) => {}
            Some((PathSelector::AnyShortest, _)) => shortest = Some(Shortest::One),
            Some((PathSelector::AllShortest, _)) => shortest = Some(Shortest::All),
            Some((_, span)) => return Err(self.unsupported(span, "this choice of paths")),
        }
        if let [ast::Node { kind: PathFactorKind::LegacyShortest { all, pattern }, .. }] =
            &path.kind.factors[..]
        {
            (path, shortest) = (pattern, Some(if *all { Shortest::All } else { Shortest::One }));
        }
        let factors = &path.kind.factors;
        if shortest.is_some() && factors.len() != 3 {
            return Err(self.refuse(path.span, "a shortest path has one relationship pattern"));
        }
        let nodes = factors.iter().step_by(2).map(|factor| self.node(factor, matching, inline));
        let (nodes, first_relationship) =
            (nodes.collect::<Result<Vec<_>>>()?, matching.relationships.len());
        for (place, factor) in factors.iter().skip(1).step_by(2).enumerate() {
            let (PathFactorKind::Relationship(pattern), Some(&[left, right])) =
                (&factor.kind, nodes.get(place..place + 2))
            else {
                return Err(
                    self.refuse(factor.span, "a relationship between two nodes has to stand here")
                );
            };
            let relationship =
                Relationship { left, right, shortest, ..self.relationship(pattern, matching)? };
            if shortest.is_some() && relationship.min > 1 {
                return Err(
                    self.refuse(factor.span, "a shortest path has a least length of 0 or 1")
                );
            }
            inline.push(Inline {
                slot: relationship.slot,
                properties: pattern.properties.as_deref(),
                condition: pattern.where_clause.as_deref(),
                relationship: Some((matching.relationships.len(), pattern.variable.as_ref())),
            });
            matching.relationships.push(relationship);
        }
        if let (Some(name), Some(&start)) = (&part.binding, nodes.first()) {
            if self.find(self.name(name)).is_some() {
                return Err(self.refuse(name.span, "this variable is already defined"));
            }
            let slot = self.declare(self.name(name));
            matching.declared.push(slot);
            matching.paths.push(PathPattern {
                slot,
                start,
                relationships: first_relationship..matching.relationships.len(),
            });
        }
        Ok(())
    }

    fn node<'q>(
        &mut self,
        factor: &'q ast::PathFactor,
        matching: &mut Match,
        inline: &mut Vec<Inline<'q>>,
    ) -> Result<Slot> {
        let PathFactorKind::Node(node) = &factor.kind else {
            let error = self.unsupported(factor.span, "this kind of pattern");
            return Err(error.with_hint(
                "write nodes and relationships in turn, as in `(a)-[:CALLS*1..3]->(b)`",
            ));
        };
        let name = node.variable.as_ref().map(|name| self.name(name));
        let slot = name.and_then(|name| self.find(name)).unwrap_or_else(|| {
            let slot = match name {
                Some(name) => self.declare(name),
                None => self.slot(),
            };
            matching.declared.push(slot);
            slot
        });
        let is_node = matching.nodes.iter().any(|known| known.slot == slot);
        let is_other = matching.relationships.iter().any(|relationship| relationship.slot == slot)
            || matching.paths.iter().any(|path| path.slot == slot);
        if is_other {
            return Err(self.refuse(factor.span, "this variable is no node"));
        } else if matching.nodes.len() == MAX_NODES {
            return Err(self.refuse(factor.span, "the pattern is too long"));
        } else if !is_node {
            matching.nodes.push(NodePattern { slot, labels: ANY_LABEL });
        }
        let labels =
            node.labels.as_ref().map_or(Ok(ANY_LABEL), |it| self.set(it, &labels(), "label"))?;
        matching.nodes.iter_mut().filter(|it| it.slot == slot).for_each(|it| it.labels &= labels);
        self.reads.push(slot);
        let (properties, condition) = (node.properties.as_deref(), node.where_clause.as_deref());
        inline.push(Inline { slot, properties, condition, relationship: None });
        Ok(slot)
    }

    /// Without its ends.
    fn relationship(
        &mut self,
        pattern: &ast::RelationshipPattern,
        matching: &mut Match,
    ) -> Result<Relationship> {
        let name = pattern.variable.as_ref().map(|name| self.name(name));
        let slot = match name.map(|name| (name, self.find(name))) {
            Some((name, None)) => self.declare(name),
            Some((_, Some(known))) => {
                let slot = self.slot();
                let same = |this: &mut Self| {
                    Ok(Expr::binary(Operator::Equal, this.read(slot), this.read(known)))
                };
                matching.filters.push(self.filter(same)?);
                slot
            }
            None => self.slot(),
        };
        matching.declared.push(slot);
        let length = match (&pattern.legacy_quantifier, &pattern.graph_quantifier) {
            (Some(_), Some(second)) => return Err(self.refuse(second.span, "it has two lengths")),
            (Some(quantifier), None) => Some(self.length(quantifier, 1)?),
            (None, Some(quantifier)) => Some(self.length(quantifier, 0)?),
            (None, None) => None,
        };
        let kinds = pattern
            .labels
            .as_ref()
            .map_or(Ok(!0), |it| self.set(it, &types(), "relationship type"));
        let (min, max) = length.unwrap_or((1, 1));
        Ok(Relationship {
            slot,
            left: 0,
            right: 0,
            direction: match pattern.direction.kind {
                RelationshipDirection::Right => Direction::Along,
                RelationshipDirection::Left => Direction::Against,
                _ => Direction::Either,
            },
            kinds: EdgeKinds(kinds?),
            min,
            max,
            is_variable: length.is_some(),
            shortest: None,
            edge_tests: Vec::new(),
            node_tests: Vec::new(),
        })
    }

    /// `least` is what a missing lower bound means: 1 for `[*]`, and 0 for `-->*`.
    fn length(&self, quantifier: &ast::Quantifier, least: u32) -> Result<(u32, u32)> {
        let too_long = |_| self.refuse(quantifier.span, "this length is too great");
        let bound = |text: Option<&String>, default| {
            text.map_or(Ok(default), |it| it.parse().map_err(too_long))
        };
        Ok(match &quantifier.kind {
            QuantifierKind::OneOrMore => (1, UNBOUNDED),
            QuantifierKind::Optional => (0, 1),
            QuantifierKind::Fixed(length) => (bound(Some(length), 0)?, bound(Some(length), 0)?),
            QuantifierKind::Range { lower, upper } => {
                (bound(lower.as_ref(), least)?, bound(upper.as_ref(), UNBOUNDED)?)
            }
            _ => (least, UNBOUNDED),
        })
    }
}
