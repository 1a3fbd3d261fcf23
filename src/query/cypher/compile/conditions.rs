//! The conditions of a `MATCH`: filters on its rows, and tests of each step of a walk.

use std::rc::Rc;

use open_cypher::Span;
use open_cypher::ast::{self, BinaryOperator as Operator, ExprKind, QuantifiedPredicateKind};

use super::Compiler;
use crate::base::error::Result;
use crate::graph::Property;
use crate::query::cypher::program::{Expr, Filter, Match, Relationship, Slot, Test};
use crate::query::cypher::value::Value;

/// What an element says of itself, which may name variables that are declared after it.
pub(super) struct Inline<'q> {
    pub slot: Slot,
    pub properties: Option<&'q ast::Expr>,
    pub condition: Option<&'q ast::Expr>,
    /// For a relationship, its index and its name.
    pub relationship: Option<(usize, Option<&'q ast::Name>)>,
}

/// The value of a property in a pattern, whose map may be a parameter.
enum Given<'q> {
    Written(&'q ast::Expr),
    Passed(Value<'static>),
}

impl Compiler<'_> {
    pub(super) fn conditions(&mut self, condition: &ast::Expr, matching: &mut Match) -> Result<()> {
        for condition in conjuncts(condition) {
            if self.test_on_the_way(condition, matching)? {
                continue;
            }
            let filter = self.filter(|this| this.expression(condition))?;
            let is_shortest = |relationship: &Relationship| relationship.shortest.is_some();
            let paths = matching.paths.iter();
            let paths = paths.filter(|path| {
                matching.relationships[path.relationships.clone()].iter().any(is_shortest)
            });
            let lists = matching
                .relationships
                .iter()
                .filter(|relationship| is_shortest(relationship))
                .map(|relationship| relationship.slot);
            // Checking it afterwards would hide a longer path that meets it.
            if paths.map(|path| path.slot).chain(lists).any(|slot| filter.reads.contains(&slot)) {
                return Err(self.unsupported(condition.span, "this condition on a shortest path").with_hint(
                    "`all` and `none` over `nodes(p)` or `relationships(p)` steer the search; anything else goes after a WITH",
                ));
            }
            matching.filters.push(filter);
        }
        Ok(())
    }

    pub(super) fn inline(&mut self, element: &Inline, matching: &mut Match) -> Result<()> {
        let repeated = element
            .relationship
            .filter(|&(relationship, _)| matching.relationships[relationship].is_variable);
        // In a pattern of variable length the name means each edge in turn.
        let (outer, slot) = (self.scope.len(), repeated.map_or(element.slot, |_| self.slot()));
        if let Some((_, Some(name))) = repeated {
            self.scope.push((self.name(name).to_owned(), slot));
        }
        let known =
            if element.relationship.is_some() { Property::OF_EDGES } else { Property::OF_SYMBOLS };
        let mut filters: Vec<(Filter, Span)> = Vec::new();
        let mut add = |this: &mut Self, key: &str, value: Given, span| {
            if !known.iter().any(|property| property.name() == key) {
                let error = this.refuse(span, "there is no such property");
                return Err(error.with_hint(Property::hint(known)));
            }
            let equal = |this: &mut Self| {
                let value = match value {
                    Given::Written(it) => this.expression(it)?,
                    Given::Passed(it) => Expr::Constant(it),
                };
                Ok(Expr::binary(Operator::Equal, this.read(slot).property(key), value))
            };
            filters.push((this.filter(equal)?, span));
            Ok(())
        };
        match element.properties {
            Some(ast::Node { kind: ExprKind::Map(entries), .. }) => {
                entries.iter().try_for_each(|it| {
                    add(self, self.name(&it.key), Given::Written(&it.value), it.span)
                })?;
            }
            Some(other) => {
                let Expr::Constant(Value::Map(entries)) = self.expression(other)? else {
                    return Err(self.refuse(other.span, "this has to be a map"));
                };
                entries.iter().try_for_each(|(key, value)| {
                    add(self, key, Given::Passed(value.clone()), other.span)
                })?;
            }
            None => {}
        }
        for condition in element.condition.map(conjuncts).unwrap_or_default() {
            filters.push((self.filter(|this| this.expression(condition))?, condition.span));
        }
        self.scope.truncate(outer);
        for (filter, span) in filters {
            match repeated {
                None => matching.filters.push(filter),
                Some(_) if filter.reads.iter().any(|slot| matching.declared.contains(slot)) => {
                    return Err(
                        self.refuse(span, "only variables from earlier clauses can stand here")
                    );
                }
                Some((relationship, _)) => {
                    let test = Test { slot, condition: Rc::new(filter.condition), wanted: true };
                    matching.relationships[relationship].edge_tests.push(test);
                }
            }
        }
        Ok(())
    }

    /// Makes `all(x IN nodes(p) WHERE ...)` and its like a test of each step, if it is of that form.
    fn test_on_the_way(&mut self, condition: &ast::Expr, matching: &mut Match) -> Result<bool> {
        let ExprKind::QuantifiedPredicate(quantified) = &condition.kind else { return Ok(false) };
        let wanted = match quantified.kind.kind {
            QuantifiedPredicateKind::All => true,
            QuantifiedPredicateKind::None => false,
            _ => return Ok(false),
        };
        let Some((relationships, is_of_nodes)) = self.elements(&quantified.list, matching) else {
            return Ok(false);
        };
        let (slot, filter) = self.with(&quantified.variable, |this, slot| {
            Ok((slot, this.filter(|this| this.expression(&quantified.predicate))?))
        })?;
        if relationships.is_empty()
            || filter.reads.iter().any(|slot| matching.declared.contains(slot))
        {
            return Ok(false);
        }
        let condition = Rc::new(filter.condition);
        for relationship in &mut matching.relationships[relationships] {
            let tests = if is_of_nodes {
                &mut relationship.node_tests
            } else {
                &mut relationship.edge_tests
            };
            tests.push(Test { slot, condition: condition.clone(), wanted });
        }
        Ok(true)
    }

    /// The relationships whose elements `list` holds, and whether those are their nodes.
    fn elements(
        &self,
        list: &ast::Expr,
        matching: &Match,
    ) -> Option<(std::ops::Range<usize>, bool)> {
        let slot_of = |expression: &ast::Expr| match &expression.kind {
            ExprKind::Variable(name) => self.find(self.name(name)),
            _ => None,
        };
        let ExprKind::Function(call) = &list.kind else {
            let slot = slot_of(list)?;
            let relationship = matching
                .relationships
                .iter()
                .position(|relationship| relationship.slot == slot && relationship.is_variable)?;
            return Some((relationship..relationship + 1, false));
        };
        let [argument] = &call.arguments[..] else { return None };
        let path = matching.paths.iter().find(|path| Some(path.slot) == slot_of(argument))?;
        match self.text(call.name.span).to_lowercase().as_str() {
            "nodes" => Some((path.relationships.clone(), true)),
            "relationships" => Some((path.relationships.clone(), false)),
            _ => None,
        }
    }

    pub(super) fn filter(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Filter> {
        let first = self.reads.len();
        Ok(Filter { condition: compile(self)?, reads: self.reads[first..].to_vec() })
    }
}

fn conjuncts(condition: &ast::Expr) -> Vec<&ast::Expr> {
    let (mut pending, mut parts) = (vec![condition], Vec::new());
    while let Some(next) = pending.pop() {
        match &next.kind {
            ExprKind::Binary { left, operator, right } if operator.kind == Operator::And => {
                pending.extend([&**right, &**left]);
            }
            ExprKind::Parenthesized(inner) => pending.push(inner),
            _ => parts.push(next),
        }
    }
    parts
}
