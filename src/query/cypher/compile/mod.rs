//! From the text of a query to a [`Program`]. Whatever cannot be run is refused here, with its place.

mod conditions;
mod expressions;
mod labels;
mod patterns;
mod projections;
mod respelling;

use open_cypher::ast::{self, ClauseKind, QueryKind, StatementKind, UnionOperator};
use open_cypher::{Span, Token, TokenKind};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json};

use super::mistake;
use super::program::{Aggregate, Clause, Program, Projection, Query, Segment, Slot};
use crate::base::error::{Error, Result};
use respelling::Respelled;

/// The parser and the evaluator recurse, and the parser reads nested patterns once for each level.
const MAX_LENGTH: usize = 64 << 10;
const MAX_BRACKETS: usize = 32;
const EXCERPT: usize = 48;

type Scope = Vec<(String, Slot)>;

struct Compiler<'q> {
    source: &'q str,
    /// What the parser is given, and what its spans refer to.
    respelled: Respelled,
    parameters: &'q Map<String, Json>,
    /// The innermost declaration of a name comes last.
    scope: Scope,
    slots: usize,
    /// Every mention of a slot so far, in order.
    reads: Vec<Slot>,
    never_null: FxHashSet<Slot>,
    /// The grouping keys by their text, where the variables that they were made from are gone.
    projected: Vec<(String, Slot)>,
    /// Where an aggregate may stand: those found so far, and the scope of their arguments.
    aggregation: Option<(Vec<Aggregate>, Scope)>,
    depth: usize,
}

pub(crate) fn compile(source: &str, parameters: &Map<String, Json>) -> Result<Program> {
    let mut compiler = Compiler {
        source,
        respelled: Respelled::default(),
        parameters,
        scope: Vec::new(),
        slots: 0,
        reads: Vec::new(),
        never_null: FxHashSet::default(),
        projected: Vec::new(),
        aggregation: None,
        depth: 0,
    };
    let tokens = open_cypher::lex(source).tokens;
    compiler.check_size(&tokens)?;
    compiler.respelled = Respelled::new(source, &tokens);
    let parsed = open_cypher::parse(&compiler.respelled.text).map_err(|errors| {
        match errors.diagnostics().first() {
            Some(first) => compiler.refuse(first.primary_span, shorten(&first.message)),
            None => mistake("the query cannot be parsed"),
        }
    })?;
    let Some(StatementKind::Query(statement)) =
        parsed.program.statements.first().map(|it| &it.kind)
    else {
        return Err(mistake("the query is empty")
            .with_hint("try `MATCH (f:Function) RETURN f.name LIMIT 5`"));
    };
    if let Some(mode) = &statement.mode {
        return Err(compiler.unsupported(mode.span, "explaining a query"));
    }
    let (query, columns) = compiler.query(&statement.query, true)?;
    let mut mentions = vec![0; compiler.slots];
    compiler.reads.iter().for_each(|&slot| mentions[slot] += 1);
    Ok(Program { query, columns, mentions })
}

/// A long list of what the parser would have taken helps nobody.
fn shorten(message: &str) -> &str {
    message
        .split_once("; expected")
        .filter(|(_, list)| list.len() > EXCERPT)
        .map_or(message, |it| it.0)
}

impl<'q> Compiler<'q> {
    fn check_size(&self, tokens: &[Token]) -> Result<()> {
        if self.source.len() > MAX_LENGTH {
            return Err(mistake(format!("the query is longer than {MAX_LENGTH} bytes"))
                .with_hint("pass long lists as parameters"));
        }
        let mut depth = 0usize;
        for token in tokens {
            match token.kind {
                TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::LeftBrace => depth += 1,
                TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace => {
                    depth = depth.saturating_sub(1);
                }
                _ => {}
            }
            if depth > MAX_BRACKETS {
                return Err(self.refuse(token.span, "the brackets are nested too deeply"));
            }
        }
        Ok(())
    }

    /// With the names of its columns. The variables around a subquery stay visible throughout it.
    fn query(&mut self, query: &ast::Query, must_return: bool) -> Result<(Query, Vec<String>)> {
        let QueryKind::Regular(regular) = &query.kind else {
            return Err(self.unsupported(query.span, "this query"));
        };
        let (first, columns) = self.branch(&regular.head, must_return)?;
        let keeps_all = |union: &ast::UnionBranch| union.operator.kind == UnionOperator::All;
        let is_distinct = regular.unions.first().is_some_and(|union| !keeps_all(union));
        let mut branches = vec![first];
        for union in &regular.unions {
            let (branch, names) = self.branch(&union.query, must_return)?;
            if keeps_all(union) == is_distinct {
                return Err(self.refuse(union.operator.span, "UNION and UNION ALL cannot be mixed"));
            } else if names != columns {
                let error = self.refuse(union.operator.span, "the sides have different columns");
                return Err(error.with_hint("give them the same names with AS, in the same order"));
            }
            branches.push(branch);
        }
        Ok((Query { branches, is_distinct }, columns))
    }

    fn branch(
        &mut self,
        branch: &ast::SingleQuery,
        must_return: bool,
    ) -> Result<(Vec<Segment>, Vec<String>)> {
        let outer = self.scope.len();
        let (mut segments, mut clauses, mut columns) = (Vec::new(), Vec::new(), None);
        for clause in &branch.kind.clauses {
            let projection = match &clause.kind {
                _ if columns.is_some() => {
                    return Err(self.refuse(clause.span, "nothing can follow RETURN"));
                }
                ClauseKind::Match(matching) => {
                    if let Some(mode) =
                        matching.mode.as_ref().filter(|it| it.kind != ast::PathMode::Trail)
                    {
                        return Err(self.unsupported(mode.span, "this path mode"));
                    }
                    let mut compiled =
                        self.matching(&matching.pattern, matching.where_clause.as_ref())?;
                    compiled.is_optional = matching.optional;
                    self.never_null.extend(compiled.declared.iter().filter(|_| !matching.optional));
                    clauses.push(Clause::Match(compiled));
                    continue;
                }
                ClauseKind::Unwind(unwind) => {
                    let list = self.expression(&unwind.expression)?;
                    clauses.push(Clause::Unwind(list, self.declare(self.name(&unwind.variable))));
                    continue;
                }
                ClauseKind::With(with) => {
                    self.projection(&with.projection, with.where_clause.as_ref(), outer)?
                }
                ClauseKind::Return(ast::ReturnClause { projection }) => {
                    let projection = self.projection(projection, None, outer)?;
                    columns = Some(self.scope[outer..].iter().map(|it| it.0.clone()).collect());
                    projection
                }
                ClauseKind::Create(_)
                | ClauseKind::Insert(_)
                | ClauseKind::Merge(_)
                | ClauseKind::Delete(_)
                | ClauseKind::Set(_)
                | ClauseKind::Remove(_)
                | ClauseKind::Foreach(_) => {
                    let error = self.refuse(clause.span, "the graph is read-only");
                    return Err(
                        error.with_hint("it follows from the code; RETURN what you want to know")
                    );
                }
                _ => {
                    let error = self.unsupported(clause.span, "this clause");
                    return Err(error.with_hint(format!(
                        "there are MATCH, OPTIONAL MATCH, WITH, UNWIND, RETURN and UNION. {}",
                        super::SCHEMA
                    )));
                }
            };
            segments.push(Segment { clauses: std::mem::take(&mut clauses), projection });
        }
        if columns.is_none() && must_return {
            let last = branch.kind.clauses.last().map_or(branch.span, |clause| clause.span);
            return Err(self.refuse(last, "the query has to end with RETURN"));
        } else if columns.is_none() {
            segments.push(Segment { clauses, projection: Projection::default() });
        }
        self.scope.truncate(outer);
        Ok((segments, columns.unwrap_or_default()))
    }

    fn slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    fn declare(&mut self, name: &str) -> Slot {
        let slot = self.slot();
        self.scope.push((name.to_owned(), slot));
        slot
    }

    fn find(&self, name: &str) -> Option<Slot> {
        self.scope.iter().rfind(|(known, _)| known == name).map(|&(_, slot)| slot)
    }

    /// As it was written, and not as it was respelled.
    fn name<'n>(&self, name: &'n ast::Name) -> &'n str
    where
        'q: 'n,
    {
        if name.kind.escaped { &name.kind.text } else { self.text(name.span) }
    }

    fn text(&self, span: Span) -> &'q str {
        self.respelled.original(span).text(self.source).unwrap_or_default()
    }

    fn refuse(&self, span: Span, problem: &str) -> Error {
        let before = self.source.get(..self.respelled.original(span).start).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let words = self.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
        let excerpt = match words.char_indices().nth(EXCERPT) {
            _ if words.is_empty() => String::new(),
            Some((end, _)) => format!(" (`{}…`)", &words[..end]),
            None => format!(" (`{words}`)"),
        };
        mistake(format!("line {line}, column {column}{excerpt}: {problem}"))
    }

    fn unsupported(&self, span: Span, what: &str) -> Error {
        self.refuse(span, &format!("{what} is not supported"))
    }
}
