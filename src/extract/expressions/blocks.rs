//! Blocks and branches, and the statements that put further names in sight.

use crate::extract::declarations::variables::Binder;
use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::{Match, Options, Part, Table};
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Expr, ExprId, NameId, Parameter, ParameterFlags, TRAILING,
};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    pub fn block(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let is_clause = |&node: &NodeId| {
            self.rules.find(Table::Code, &self.tree, node).is_some_and(|it| it.has(Options::CLAUSE))
        };
        // What handles an error, or cleans up, is not the result.
        let last = self.tree.named_children(found.node).last().filter(|_| found.has(Options::TAIL));
        let before = |&node: &NodeId| self.tree.previous_sibling(node);
        let tail = std::iter::successors(last, before).find(|node| {
            self.tree.is_named(*node) && !self.tree.is_comment(*node) && !is_clause(node)
        });
        let mut statements = found.clone();
        statements.captures.extend(tail.map(|tail| (Part::Item, tail)));
        let in_header = std::mem::replace(&mut self.frame.in_header, false);
        let (lookup_scope, narrowed_before) =
            (self.frame.lookup_scope, self.narrowed_members.len());
        let value = self.declaration_scope(|this| {
            this.lower_rest(&statements, Want::VALUE);
            // A captured body always runs, whatever role it has elsewhere.
            for body in found.all(Part::Body) {
                this.lower_children(body, Want::VALUE);
            }
            this.lower_part(&statements, Part::Item, want)
        });
        self.narrowed_members.truncate(narrowed_before);
        (self.frame.in_header, self.frame.lookup_scope) = (in_header, lookup_scope);
        value
    }

    pub fn branch(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        // An `else` or `except` clause wraps its block, and belongs to the statement around it.
        let parent = self.tree.parent(found.node);
        let is_clause = self
            .rules
            .find(Table::Code, &self.tree, parent)
            .is_some_and(|parent| parent.has(Options::CLAUSE));
        self.scopes.enter_branch(if is_clause { self.tree.parent(parent) } else { parent });
        let value = self.block(found, want);
        self.scopes.leave_branch();
        value
    }

    /// In the body, a bare name can be a member of each value, or of what `via` finds in the file.
    pub fn with_receiver(&mut self, found: &Match<'a>) -> ExprId {
        let outer = self.frame;
        for node in found.all(Part::Value) {
            let value = match found.rule.via {
                "" => self.lower(node, Want::VALUE),
                steps => {
                    let file = self.push(Expr::Decl(DeclId::FILE));
                    self.follow_steps(file, steps)
                }
            };
            self.add_receiver(value, outer.decl);
        }
        self.lower_rest(found, Want::VALUE);
        self.frame = outer;
        ExprId::ABSENT
    }

    /// From here on in `holder`, a bare name can be a member of `value`.
    pub fn add_receiver(&mut self, value: ExprId, holder: DeclId) {
        // One around this one comes after the declaration that holds both.
        let is_nested = self.frame.lookup_scope.index() > holder.index();
        let parent = if is_nested { self.frame.lookup_scope } else { holder };
        let id = self.add_decl(parent, DeclKind::Function, NameId::EMPTY, DeclFlags::EXTENSION);
        self.decls[id.index()].bases.push(value.or(ExprId::UNKNOWN));
        self.frame.lookup_scope = id;
    }

    /// What a method first does with its block gives the type of that: it passes values to it, or
    /// hands it on to a call that expects something.
    pub fn yield_to_block(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let values: Vec<_> =
            found.all(Part::Item).map(|item| self.lower(item, Want::VALUE)).collect();
        let (method, is_handed_on) = (self.frame.owner, found.has(Options::CONTEXTUAL));
        let flags = ParameterFlags::OPTIONAL | ParameterFlags::KEYWORD_ONLY;
        let parameters = &self.decls[method.index()].parameters;
        let is_typed = |last: &Parameter| last.flags == flags && last.annotation.is_present();
        if !parameters.last().is_some_and(is_typed) && method != DeclId::FILE {
            let typed = |annotation| Parameter { annotation, ..Parameter::default() };
            let annotation = if is_handed_on {
                want.expected
            } else {
                let block =
                    self.add_decl(method, DeclKind::Function, NameId::EMPTY, DeclFlags::TYPE_LEVEL);
                self.decls[block.index()].parameters = values.into_iter().map(typed).collect();
                self.push(Expr::Decl(block))
            };
            self.decls[method.index()].parameters.push(Parameter { flags, ..typed(annotation) });
        }
        let name = self.names.intern(TRAILING);
        let value = ExprId::UNKNOWN;
        if is_handed_on { self.push(Expr::Keyword { name, value }) } else { value }
    }

    /// `if let name = value, ...`, whose parts are all children of the statement.
    pub fn unwrapping(&mut self, found: &Match<'a>) {
        let mut waiting = Vec::new();
        for child in self.tree.named_children(found.node).collect::<Vec<_>>() {
            let before =
                self.tree.previous_sibling(child).map_or("", |before| self.tree.text(before));
            let after = self.tree.next_sibling(child).map_or("", |after| self.tree.text(after));
            if before == "=" {
                let value = self.lower(child, Want::VALUE);
                for pattern in waiting.drain(..) {
                    let value = if self.tree.is_leaf(pattern) { value } else { ExprId::UNKNOWN };
                    self.bind(pattern, value, &mut Binder::Local { is_annotated: false });
                }
            } else if found.all(Part::Pattern).any(|pattern| pattern == child)
                && after.starts_with(['=', ':'])
                || self.rules.find(Table::Bindings, &self.tree, child).is_some()
                    && !self.tree.is_leaf(child)
            {
                waiting.push(child);
            } else if before != "." {
                self.lower(child, Want::VALUE);
            }
        }
    }
}
