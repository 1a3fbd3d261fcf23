//! Expressions.

use open_cypher::ast::{
    self, BinaryOperator as Operator, ExprKind, IntegerRadix, IsPredicate, LiteralKind,
    MapProjectionItemKind, ParameterName, SubqueryExpressionKind, UnaryOperator,
};

use super::Compiler;
use super::projections::AGGREGATES;
use crate::base::error::Result;
use crate::query::cypher::program::{Clause, Expr, Projection, Query, Segment, Shortest, Slot};
use crate::query::cypher::run::FUNCTIONS;
use crate::query::cypher::value::Value;

const MAX_DEPTH: usize = 500;
const TRUE: Expr = Expr::Constant(Value::Bool(true));
const NULL: Expr = Expr::Constant(Value::Null);

impl Compiler<'_> {
    pub(super) fn expression(&mut self, expression: &ast::Expr) -> Result<Expr> {
        let text = self.text(expression.span);
        let is_same = |key: &str| key.split_whitespace().eq(text.split_whitespace());
        let key = self.projected.iter().rfind(|(key, _)| is_same(key));
        if let Some(&(_, slot)) = key.filter(|_| !matches!(expression.kind, ExprKind::Variable(_)))
        {
            return Ok(self.read(slot));
        } else if self.depth == MAX_DEPTH {
            return Err(self.refuse(expression.span, "the expression is nested too deeply"));
        }
        self.depth += 1;
        let compiled = self.translate(expression);
        self.depth -= 1;
        compiled
    }

    pub(super) fn optional(&mut self, expression: Option<&ast::Expr>) -> Result<Option<Expr>> {
        expression.map(|expression| self.expression(expression)).transpose()
    }

    pub(super) fn read(&mut self, slot: Slot) -> Expr {
        self.reads.push(slot);
        Expr::Slot(slot)
    }

    /// Compiles something in which `name` is declared.
    pub(super) fn with<T>(
        &mut self,
        name: &ast::Name,
        compile: impl FnOnce(&mut Self, Slot) -> Result<T>,
    ) -> Result<T> {
        let slot = self.declare(self.name(name));
        let compiled = compile(self, slot)?;
        self.scope.pop();
        Ok(compiled)
    }

    fn or(&mut self, expression: &Option<Box<ast::Expr>>, default: Expr) -> Result<Expr> {
        Ok(self.optional(expression.as_deref())?.unwrap_or(default))
    }

    fn all(&mut self, expressions: &[ast::Expr]) -> Result<Vec<Expr>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn translate(&mut self, whole: &ast::Expr) -> Result<Expr> {
        let int = |number| Expr::Constant(Value::Int(number));
        Ok(match &whole.kind {
            ExprKind::Literal(literal) => Expr::Constant(self.literal(literal)?),
            ExprKind::Variable(name) => self.variable(name)?,
            ExprKind::Parameter(parameter) => Expr::Constant(self.parameter(parameter, whole)?),
            ExprKind::Parenthesized(inner) => self.expression(inner)?,
            ExprKind::List(items) => list(self.all(items)?),
            ExprKind::Map(entries) => {
                let entries = entries.iter().map(|entry| self.entry(entry));
                Expr::Map(None, entries.collect::<Result<_>>()?)
            }
            ExprKind::MapProjection(projection) => self.map_projection(projection)?,
            ExprKind::Unary { operator, operand } => {
                match (operator.kind, self.expression(operand)?) {
                    (UnaryOperator::Not, operand) => Expr::Not(Box::new(operand)),
                    (UnaryOperator::Minus, operand) => {
                        Expr::binary(Operator::Multiply, int(-1), operand)
                    }
                    (_, operand) => operand,
                }
            }
            ExprKind::Binary { left, operator, right } => {
                self.binary(left, operator.kind, right)?
            }
            ExprKind::Is { expression, negated, predicate } => {
                let subject = Box::new(self.expression(expression)?);
                let test = match predicate {
                    IsPredicate::Null => Expr::IsNull(subject),
                    IsPredicate::Label(labels) => self.label_test(subject, labels)?,
                    _ => return Err(self.unsupported(whole.span, "this test")),
                };
                if *negated { Expr::Not(Box::new(test)) } else { test }
            }
            ExprKind::Property { expression, key } => {
                self.expression(expression)?.property(self.name(key))
            }
            ExprKind::Index { expression, index: key }
            | ExprKind::DynamicProperty { expression, key } => {
                Expr::Index(Box::new([self.expression(expression)?, self.expression(key)?]))
            }
            ExprKind::Slice { expression, lower, upper } => Expr::Slice(Box::new([
                self.expression(expression)?,
                self.or(lower, int(0))?,
                self.or(upper, int(i64::MAX))?,
            ])),
            ExprKind::Function(call) => self.call(call, whole)?,
            ExprKind::Case(case) => self.case(case)?,
            ExprKind::ListComprehension(ast::ListComprehension {
                variable,
                list,
                predicate,
                projection,
            }) => {
                let list = self.expression(list)?;
                self.with(variable, |this, slot| {
                    let parts =
                        [list, this.or(predicate, TRUE)?, this.or(projection, Expr::Slot(slot))?];
                    Ok(Expr::Comprehension(slot, Box::new(parts)))
                })?
            }
            ExprKind::QuantifiedPredicate(ast::QuantifiedPredicate {
                kind,
                variable,
                list,
                predicate,
            }) => {
                let list = self.expression(list)?;
                self.with(variable, |this, slot| {
                    Ok(Expr::Quantified(
                        kind.kind,
                        slot,
                        Box::new([list, this.expression(predicate)?]),
                    ))
                })?
            }
            ExprKind::Reduce(reduce) => {
                let (list, start) =
                    (self.expression(&reduce.list)?, self.expression(&reduce.initial)?);
                self.with(&reduce.accumulator, |this, total| {
                    this.with(&reduce.variable, |this, item| {
                        let step = this.expression(&reduce.expression)?;
                        Ok(Expr::Reduce(total, item, Box::new([list, start, step])))
                    })
                })?
            }
            ExprKind::Pattern(pattern) => Expr::Subquery(
                SubqueryExpressionKind::Exists,
                self.pattern_query(pattern, None, None)?,
            ),
            ExprKind::PatternComprehension(comprehension) => {
                let mut pattern = comprehension.pattern.clone();
                if let (Some(part), Some(name)) =
                    (pattern.parts.first_mut(), &comprehension.binding)
                {
                    part.kind.binding = Some(name.clone());
                }
                let (condition, result) =
                    (comprehension.predicate.as_deref(), &*comprehension.projection);
                let query = self.pattern_query(&pattern, condition, Some(result))?;
                Expr::Subquery(SubqueryExpressionKind::Collect, query)
            }
            ExprKind::Subquery(ast::SubqueryExpression { kind, query }) => {
                let collects = kind.kind == SubqueryExpressionKind::Collect;
                let (query, columns) = self.apart(|this| this.query(query, collects))?;
                if collects && columns.len() != 1 {
                    return Err(self.refuse(whole.span, "COLLECT has to return one column"));
                }
                Expr::Subquery(kind.kind, query)
            }
            _ => return Err(self.unsupported(whole.span, "this expression")),
        })
    }

    fn literal(&self, literal: &ast::Literal) -> Result<Value<'static>> {
        let value = match &literal.kind {
            LiteralKind::Boolean(flag) => Some(Value::Bool(*flag)),
            LiteralKind::String(string) => Some(Value::text(string.value.as_str())),
            LiteralKind::Integer(ast::IntegerLiteral { text, radix }) => {
                let digits = text.replace('_', "");
                let after_prefix = digits.trim_start_matches(['0', 'x', 'X', 'o', 'O']);
                let parse = |base| i64::from_str_radix(&format!("0{after_prefix}"), base).ok();
                match radix {
                    IntegerRadix::Hexadecimal => parse(16),
                    IntegerRadix::Octal => parse(8),
                    _ => parse(10),
                }
                .map(Value::Int)
            }
            LiteralKind::Float(float) => float.text.replace('_', "").parse().ok().map(Value::Float),
            _ => Some(Value::Null),
        };
        value.ok_or_else(|| self.refuse(literal.span, "this number cannot be held"))
    }

    fn variable(&mut self, name: &ast::Name) -> Result<Expr> {
        let Some(slot) = self.find(self.name(name)) else {
            return Err(self.refuse(name.span, "this variable is not defined here").with_hint(
                "WITH, DISTINCT and aggregates keep only what they list, and strings need quotes",
            ));
        };
        Ok(self.read(slot))
    }

    pub(super) fn parameter(
        &self,
        parameter: &ast::Parameter,
        whole: &ast::Expr,
    ) -> Result<Value<'static>> {
        let name = match &parameter.name {
            ParameterName::Named(name) | ParameterName::Positional(name) => name.as_str(),
            _ => "",
        };
        self.parameters.get(name).map(Value::from).ok_or_else(|| {
            let error = self.refuse(whole.span, "this parameter has no value");
            error.with_hint(format!("give it one, as with `--param {name}=VALUE`"))
        })
    }

    fn entry(&mut self, entry: &ast::MapEntry) -> Result<(String, Expr)> {
        Ok((self.name(&entry.key).to_owned(), self.expression(&entry.value)?))
    }

    fn map_projection(&mut self, projection: &ast::MapProjection) -> Result<Expr> {
        let (base, slot) = (self.expression(&projection.base)?, self.slot());
        let (mut spread, mut entries) = (None, Vec::new());
        for item in &projection.items {
            match &item.kind {
                MapProjectionItemKind::Property(key) => {
                    entries.push((
                        self.name(key).to_owned(),
                        Expr::Slot(slot).property(self.name(key)),
                    ));
                }
                MapProjectionItemKind::Variable(name) => {
                    entries.push((self.name(name).to_owned(), self.variable(name)?));
                }
                MapProjectionItemKind::Entry(entry) => entries.push(self.entry(entry)?),
                _ => spread = Some(Box::new(Expr::Slot(slot))),
            }
        }
        let is_null = Expr::IsNull(Box::new(Expr::Slot(slot)));
        let map = Expr::Case(vec![(is_null, NULL)], Box::new(Expr::Map(spread, entries)));
        Ok(Expr::Let(slot, Box::new([base, map])))
    }

    /// `a < b < c` means `a < b AND b < c`.
    fn binary(&mut self, left: &ast::Expr, operator: Operator, right: &ast::Expr) -> Result<Expr> {
        use Operator::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        let compares =
            |it| matches!(it, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual);
        let first = self.expression(left)?;
        if let ExprKind::Binary { operator: inner, right: middle, .. } = &left.kind
            && compares(operator)
            && compares(inner.kind)
        {
            let last = Expr::binary(operator, self.expression(middle)?, self.expression(right)?);
            return Ok(Expr::binary(Operator::And, first, last));
        }
        Ok(Expr::binary(operator, first, self.expression(right)?))
    }

    fn case(&mut self, case: &ast::CaseExpression) -> Result<Expr> {
        let (operand, slot) = (self.optional(case.operand.as_deref())?, self.slot());
        let mut arms = Vec::new();
        for arm in &case.alternatives {
            let tests = self.all(&arm.when)?.into_iter().map(|when| match operand {
                Some(_) => Expr::binary(Operator::Equal, Expr::Slot(slot), when),
                None => when,
            });
            let test = tests.reduce(|a, b| Expr::binary(Operator::Or, a, b)).unwrap_or(NULL);
            arms.push((test, self.expression(&arm.then)?));
        }
        let choice = Expr::Case(arms, Box::new(self.or(&case.else_expression, NULL)?));
        Ok(Expr::Let(slot, Box::new([operand.unwrap_or(NULL), choice])))
    }

    fn call(&mut self, call: &ast::FunctionInvocation, whole: &ast::Expr) -> Result<Expr> {
        if let Some(fold) = self.fold_of(call) {
            return self.aggregate(fold, call, whole);
        }
        let name = self.text(call.name.span).to_lowercase();
        match (name.as_str(), call.arguments.as_slice()) {
            ("exists", [pattern @ ast::Node { kind: ExprKind::Pattern(_), .. }]) => {
                return self.expression(pattern);
            }
            ("exists", [value]) => {
                return Ok(Expr::Not(Box::new(Expr::IsNull(Box::new(self.expression(value)?)))));
            }
            ("size", [ast::Node { kind: ExprKind::Pattern(pattern), .. }]) => {
                let query = self.pattern_query(pattern, None, None)?;
                return Ok(Expr::Subquery(SubqueryExpressionKind::Count, query));
            }
            ("shortestpath", [ast::Node { kind: ExprKind::Pattern(pattern), .. }]) => {
                return Ok(Expr::Call("head", vec![self.shortest_paths(pattern, Shortest::One)?]));
            }
            ("allshortestpaths", [ast::Node { kind: ExprKind::Pattern(pattern), .. }]) => {
                return self.shortest_paths(pattern, Shortest::All);
            }
            _ => {}
        }
        let Some((name, arity)) = FUNCTIONS.iter().find(|it| it.0.eq_ignore_ascii_case(&name))
        else {
            let names = FUNCTIONS.iter().map(|it| it.0).chain(AGGREGATES.iter().map(|it| it.0));
            let error = self.refuse(call.name.span, "there is no such function");
            return Err(
                error.with_hint(format!("there are {}", names.collect::<Vec<_>>().join(", ")))
            );
        };
        if !arity.contains(&call.arguments.len()) || call.quantifier.is_some() {
            return Err(self.refuse(whole.span, &format!("`{name}` does not take these arguments")));
        }
        Ok(Expr::Call(name, self.all(&call.arguments)?))
    }

    /// Compiles a subquery, which has its own variables and aggregates.
    fn apart<T>(&mut self, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (outer, aggregation) = (self.scope.len(), self.aggregation.take());
        let projected = std::mem::take(&mut self.projected);
        let compiled = compile(self)?;
        self.scope.truncate(outer);
        (self.aggregation, self.projected) = (aggregation, projected);
        Ok(compiled)
    }

    fn pattern_query(
        &mut self,
        pattern: &ast::Pattern,
        condition: Option<&ast::Expr>,
        result: Option<&ast::Expr>,
    ) -> Result<Query> {
        self.apart(|this| {
            let matching = this.matching(pattern, condition)?;
            let keys = this.optional(result)?.map(|result| (this.slot(), result));
            let columns = keys.iter().map(|&(slot, _)| slot).collect();
            let projection =
                Projection { keys: Vec::from_iter(keys), columns, ..Projection::default() };
            let segment = Segment { clauses: vec![Clause::Match(matching)], projection };
            Ok(Query { branches: vec![vec![segment]], is_distinct: false })
        })
    }

    /// As `[path = shortestPath(pattern) | path]`, with a name that no query can spell.
    fn shortest_paths(&mut self, pattern: &ast::Pattern, which: Shortest) -> Result<Expr> {
        let (mut pattern, span) = (pattern.clone(), pattern.span);
        let name = ast::Node::new(ast::Identifier::new(format!("\0{}", self.slots), true), span);
        let selector = match which {
            Shortest::One => ast::PathSelector::AnyShortest,
            Shortest::All => ast::PathSelector::AllShortest,
        };
        if let Some(part) = pattern.parts.first_mut() {
            part.kind.binding = Some(name.clone());
            part.kind.selector = Some(ast::Node::new(selector, span));
        }
        let result = ast::Node::new(ExprKind::Variable(name), span);
        let query = self.pattern_query(&pattern, None, Some(&result))?;
        Ok(Expr::Subquery(SubqueryExpressionKind::Collect, query))
    }
}

/// A list of constants is made once, so that `IN` can index it.
fn list(items: Vec<Expr>) -> Expr {
    let constant =
        |item: &Expr| if let Expr::Constant(value) = item { Some(value.clone()) } else { None };
    match items.iter().map(constant).collect() {
        Some(values) => Expr::Constant(Value::List(values)),
        None => Expr::List(items),
    }
}
