//! Keywords, decorators and statements that apply to the declaration beside or inside them.

use smallvec::SmallVec;

use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::{Match, Options, Part, Role};
use crate::facts::{DeclFlags, ExprId, SiteRole};
use crate::syntax::NodeId;

/// What stands before a declaration, or around it, and applies to it.
#[derive(Clone, Default)]
pub struct Modifiers {
    pub flags: DeclFlags,
    pub decorators: SmallVec<[NodeId; 2]>,
    /// The outermost `@declaration` around it.
    pub statement: Option<NodeId>,
    /// A type that several variables share.
    pub annotation: Option<NodeId>,
    /// That type, if it is also defined there.
    pub inner_type: ExprId,
}

impl<'a> Lowering<'a> {
    pub fn take_modifiers(&mut self) -> Modifiers {
        let decorators = std::mem::take(&mut self.modifiers.decorators);
        Modifiers { decorators, ..self.modifiers.clone() }
    }

    /// A statement around declarations, such as `export ...` or `int a, b;`.
    pub fn declaration(&mut self, found: &Match<'a>) {
        let outer = self.modifiers.clone();
        self.modifiers.inner_type = self.define_inner_type(found);
        let defined_before = self.decls.len();
        self.modifiers.flags |= found.rule.flags;
        self.modifiers.statement.get_or_insert(found.node);
        self.modifiers.annotation = found.get(Part::Type).or(self.modifiers.annotation);
        let in_header = std::mem::replace(&mut self.frame.in_header, false);
        self.lower_rest(found, Want::VALUE);
        self.frame.in_header = in_header;
        if outer.statement.is_none() {
            self.lower_stray_decorators(0);
            self.share_statement_tokens(found.node, defined_before);
            self.modifiers = Modifiers::default();
        }
    }

    /// Runs `lower` with modifiers of its own, which apply to nothing outside it.
    pub fn declaration_scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.modifiers);
        let result = lower(self);
        self.lower_stray_decorators(0);
        self.modifiers = outer;
        result
    }

    pub fn modifier(&mut self, found: &Match<'a>) {
        if found.has(Options::STICKY) {
            self.frame.section = found.rule.flags | (self.frame.section & DeclFlags::STATIC);
        } else if self.frame.in_header {
            self.current().flags |= found.rule.flags;
        } else if self.modifiers.statement.is_some() {
            self.modifiers.flags |= found.rule.flags;
        }
        if found.rule.role == Role::Decorator {
            let in_header = std::mem::replace(&mut self.frame.in_header, false);
            let sites_before = self.sites.len();
            let callee = self.lower_part(found, Part::Callee, Want::VALUE);
            if let Some(site) = self.site_naming(callee, sites_before) {
                site.role = SiteRole::Call;
            }
            self.lower_part(found, Part::Type, Want::TYPE);
            found
                .all(Part::Trait)
                .filter(|_| in_header)
                .for_each(|list| self.derived_traits(found, list));
            self.lower_rest(found, Want::VALUE);
            self.frame.in_header = in_header;
        }
    }

    /// Decorators that no declaration took are plain code.
    pub fn lower_stray_decorators(&mut self, keep: usize) {
        while self.modifiers.decorators.len() > keep {
            if let Some(decorator) = self.modifiers.decorators.pop() {
                self.declaration_scope(|this| this.lower(decorator, Want::VALUE));
            }
        }
    }
}
