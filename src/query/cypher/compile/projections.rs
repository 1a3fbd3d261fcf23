//! `WITH` and `RETURN`, with their aggregates.

use open_cypher::ast::visit::{self, Visitor};
use open_cypher::ast::{self, ExprKind, ProjectionItemKind, SetQuantifier, SortDirection};

use super::Compiler;
use crate::base::error::Result;
use crate::query::cypher::program::{Aggregate, Expr, Fold, Projection};
use crate::query::cypher::value::Value;

pub(super) const AGGREGATES: &[(&str, Fold)] = &[
    ("count", Fold::Count),
    ("sum", Fold::Sum),
    ("avg", Fold::Average),
    ("min", Fold::Min),
    ("max", Fold::Max),
    ("collect", Fold::Collect),
];

impl Compiler<'_> {
    /// Leaves its columns in scope, after the `outer` variables of the queries around it.
    pub(super) fn projection(
        &mut self,
        clause: &ast::ProjectionClause,
        condition: Option<&ast::Expr>,
        outer: usize,
    ) -> Result<Projection> {
        let mut projection =
            Projection { is_distinct: is_distinct(&clause.quantifier), ..Projection::default() };
        let (mut columns, mut keys, mut aggregating) = (Vec::new(), Vec::new(), Vec::new());
        for item in &clause.items {
            let ProjectionItemKind::Expression { expression, alias } = &item.kind else {
                let mut names: Vec<_> = self.scope[outer..].iter().map(|it| it.0.clone()).collect();
                names.sort_unstable();
                names.dedup();
                for name in names {
                    let (old, slot) = (self.find(&name).unwrap_or_default(), self.slot());
                    projection.keys.push((slot, self.read(old)));
                    keys.push((name.clone(), slot));
                    columns.push((name, slot));
                }
                continue;
            };
            let name = match (alias, &expression.kind) {
                (Some(name), _) | (None, ExprKind::Variable(name)) => self.name(name).to_owned(),
                _ => self.text(expression.span).to_owned(),
            };
            if columns.iter().any(|(known, _)| *known == name) {
                return Err(self.refuse(item.span, "two columns have this name"));
            }
            let slot = self.slot();
            columns.push((name, slot));
            if self.has_aggregate(expression) {
                aggregating.push((slot, expression));
            } else {
                projection.keys.push((slot, self.expression(expression)?));
                keys.push((self.text(expression.span).to_owned(), slot));
            }
        }

        let (around, before) = (self.projected.len(), self.scope.clone());
        if projection.is_distinct || !aggregating.is_empty() {
            self.scope.truncate(outer);
            self.scope.extend(keys.iter().cloned());
            self.projected.extend(keys);
        }
        self.aggregation = (!aggregating.is_empty()).then(|| (Vec::new(), before));
        for (slot, expression) in aggregating {
            projection.derived.push((slot, self.expression(expression)?));
        }
        self.scope.extend(columns.iter().cloned());
        for item in clause.order_by.iter().flat_map(|order| &order.items) {
            let descends =
                item.direction.as_ref().is_some_and(|it| it.kind == SortDirection::Descending);
            if let Some(nulls) = &item.nulls {
                return Err(self.unsupported(nulls.span, "placing nulls"));
            }
            projection.order.push((self.expression(&item.expression)?, descends));
        }
        projection.aggregates = self.aggregation.take().map(|it| it.0).unwrap_or_default();
        projection.condition = self.optional(condition)?;
        self.projected.truncate(around);

        self.scope.truncate(outer);
        projection.skip = self.optional(clause.skip.as_ref().or(clause.offset.as_ref()))?;
        projection.limit = self.optional(clause.limit.as_ref())?;
        projection.columns = columns.iter().map(|&(_, slot)| slot).collect();
        self.scope.extend(columns);
        Ok(projection)
    }

    fn has_aggregate(&self, expression: &ast::Expr) -> bool {
        let mut finder = Finder { compiler: self, has_found: false };
        finder.visit_expr(expression);
        finder.has_found
    }

    pub(super) fn fold_of(&self, call: &ast::FunctionInvocation) -> Option<Fold> {
        let name = self.text(call.name.span);
        AGGREGATES.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|it| it.1)
    }

    pub(super) fn aggregate(
        &mut self,
        function: Fold,
        call: &ast::FunctionInvocation,
        whole: &ast::Expr,
    ) -> Result<Expr> {
        let Some((mut found, before)) = self.aggregation.take() else {
            let error = self.refuse(whole.span, "an aggregate cannot stand here");
            return Err(
                error.with_hint("name it in a WITH, as in `WITH f, count(*) AS n WHERE n > 1`")
            );
        };
        let [argument] = &call.arguments[..] else {
            return Err(self.refuse(whole.span, "an aggregate takes one argument"));
        };
        let is_distinct = is_distinct(&call.quantifier);
        let after = std::mem::replace(&mut self.scope, before);
        let projected = std::mem::take(&mut self.projected);
        // To count what is never null is to count rows, for which it need not be listed.
        let is_always_there = match &argument.kind {
            ExprKind::Variable(name) => {
                self.find(self.name(name)).is_some_and(|slot| self.never_null.contains(&slot))
            }
            kind => matches!(kind, ExprKind::Wildcard),
        };
        let argument = if function == Fold::Count && !is_distinct && is_always_there {
            Expr::Constant(Value::Bool(true))
        } else {
            self.expression(argument)?
        };
        let slot = self.slot();
        found.push(Aggregate { slot, function, is_distinct, argument });
        self.aggregation = Some((found, std::mem::replace(&mut self.scope, after)));
        self.projected = projected;
        Ok(Expr::Slot(slot))
    }
}

fn is_distinct(quantifier: &Option<ast::Node<SetQuantifier>>) -> bool {
    quantifier.as_ref().is_some_and(|quantifier| quantifier.kind == SetQuantifier::Distinct)
}

/// Looks for an aggregate, but not inside subqueries, which have their own.
struct Finder<'c> {
    compiler: &'c Compiler<'c>,
    has_found: bool,
}

impl<'ast> Visitor<'ast> for Finder<'_> {
    fn visit_expr(&mut self, expression: &'ast ast::Expr) {
        match &expression.kind {
            ExprKind::Function(call) if self.compiler.fold_of(call).is_some() => {
                self.has_found = true
            }
            ExprKind::Subquery(_) => {}
            _ => visit::walk_expr(self, expression),
        }
    }
}
