//! Conditions: the branches that they guard, and what they say about a variable's type.

use crate::extract::conventions::BareNames;
use crate::extract::locals::scopes::{BindingKind, ScopeKind};
use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::{Match, Options, Part, Role, Table, TestRole};
use crate::facts::{Expr, ExprId, Space};
use crate::syntax::NodeId;

/// A longer chain of `&&` or `!` says nothing more.
const MAX_NESTING: u32 = 16;

impl<'a> Lowering<'a> {
    /// An `if`, a ternary or an `&&`. Without a body it is an assertion, which holds from here on.
    pub fn conditional(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let Some(condition) = found.get(Part::Condition) else { return ExprId::UNKNOWN };
        let outer_scope = found.has(Options::CONFINED).then(|| self.scopes.enter(ScopeKind::Block));
        self.lower(condition, Want::VALUE);
        let body = found.get(Part::Body);
        let mut values = Vec::new();
        match body {
            Some(body) => values.push(self.guarded_branch(found, condition, true, &[body], want)),
            None => self.assume(condition, true, MAX_NESTING),
        }
        if let Some(outer_scope) = outer_scope {
            self.scopes.leave(outer_scope);
        }
        let alternatives: Vec<_> = found.all(Part::Item).collect();
        if !alternatives.is_empty() {
            values.push(self.guarded_branch(found, condition, false, &alternatives, want));
        } else if body.is_some_and(|body| self.ends_with(body, Options::EXITS | Options::JUMPS)) {
            self.assume(condition, false, MAX_NESTING);
        }
        self.lower_rest(found, Want::VALUE);
        self.union_of(values)
    }

    fn guarded_branch(
        &mut self,
        found: &Match,
        condition: NodeId,
        holds: bool,
        nodes: &[NodeId],
        want: Want,
    ) -> ExprId {
        let narrowed_before = self.narrowed_members.len();
        self.scopes.enter_branch(found.node);
        self.assume(condition, holds, MAX_NESTING);
        let values: Vec<_> = nodes.iter().map(|&node| self.lower(node, want)).collect();
        if holds && self.ends_with(nodes[0], Options::EXITS) {
            self.scopes.mark_dead_end();
        }
        self.scopes.leave_branch();
        self.narrowed_members.truncate(narrowed_before);
        self.union_of(values)
    }

    /// Whether the statement, or the last one in the block, has one of these options.
    fn ends_with(&self, node: NodeId, options: Options) -> bool {
        let has = |node| {
            self.rules
                .find(Table::Code, &self.tree, node)
                .is_some_and(|found| found.rule.options.intersects(options))
        };
        let last = |&node: &NodeId| self.tree.named_children(node).last();
        let is_block = |node| {
            self.rules
                .find(Table::Code, &self.tree, node)
                .is_some_and(|found| found.has(Options::TAIL))
        };
        // Some grammars put a list of statements inside the block.
        let inner = last(&node).filter(|&list| is_block(node) && is_block(list));
        has(node) || last(&inner.unwrap_or(node)).is_some_and(has)
    }

    fn assume(&mut self, condition: NodeId, holds: bool, depth: u32) {
        let Some(found) =
            self.rules.find(Table::Tests, &self.tree, condition).filter(|_| depth > 0)
        else {
            return;
        };
        let mut each =
            |holds| found.all(Part::Item).for_each(|part| self.assume(part, holds, depth - 1));
        match found.rule.role {
            Role::Test(TestRole::Same) => each(holds),
            Role::Test(TestRole::Not) => each(!holds),
            Role::Test(TestRole::And) if holds => each(true),
            Role::Test(TestRole::Or) if !holds => each(false),
            Role::Test(TestRole::Is) => {
                self.assume_type(&found, holds != found.has(Options::NEGATED))
            }
            _ => {}
        }
    }

    /// The condition has been lowered already, so the sites of this second reading are dropped.
    fn assume_type(&mut self, found: &Match<'a>, holds: bool) {
        let Some(subject) = found.get(Part::Name) else { return };
        let name = self.intern(subject);
        let is_variable = self.tree.is_leaf(subject) && !self.is_this(subject);
        if (is_variable && !self.scopes.has_local(name))
            || (!holds && found.get(Part::Type).is_none())
        {
            return;
        }
        let sites_before = self.sites.len();
        let (of, tested) =
            (self.lower(subject, Want::VALUE), self.lower_part(found, Part::Type, Want::TYPE));
        let narrowed = match found.get(Part::Callee) {
            Some(guard) => {
                let guard = self.lower(guard, Want { space: Space::Callee, ..Want::VALUE });
                let promised = self.follow_steps(guard, "().__narrowed()");
                self.push(Expr::FirstKnown([promised, of].into()))
            }
            None if holds => self.push(Expr::Narrowed { of, to: tested }),
            None => self.push(Expr::Without { of, excluded: tested }),
        };
        self.sites.truncate(sites_before);
        if is_variable {
            self.scopes.bind(name, BindingKind::Narrowing, narrowed, false);
        } else {
            self.narrowed_members.push((self.tree.text(subject), narrowed));
        }
    }

    fn is_this(&self, node: NodeId) -> bool {
        self.rules.role_of(&self.tree, node) == Some(Role::This)
    }

    /// A case of a type switch, in whose body the subject has that type.
    pub fn narrow(&mut self, found: &Match<'a>) -> ExprId {
        let narrowed = self.lower_part(found, Part::Type, Want::TYPE);
        let narrowed = self.push(Expr::Narrowed { of: self.subject.0, to: narrowed });
        let (narrowed_before, outer) = (self.narrowed_members.len(), self.frame);
        self.scopes.enter_branch(self.tree.parent(found.node));
        match self.subject.1 {
            Some(node) if self.tree.is_leaf(node) && !self.is_this(node) => {
                let name = self.intern(node);
                // A name that is no local stays the call that it is.
                if self.conventions.bare_names != BareNames::Messages || self.scopes.has_local(name)
                {
                    self.scopes.bind(name, BindingKind::Narrowing, narrowed, false);
                }
            }
            Some(node) => {
                self.narrowed_members.push((self.tree.text(node), narrowed));
                if self.is_this(node) {
                    self.add_receiver(narrowed, outer.decl);
                }
            }
            None => {}
        }
        self.lower_rest(found, Want::VALUE);
        let value = self.lower_part(found, Part::Body, Want::VALUE);
        self.narrowed_members.truncate(narrowed_before);
        self.scopes.leave_branch();
        self.frame = outer;
        value
    }
}
