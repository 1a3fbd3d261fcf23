//! Declares routers, and the mounts that put one below another.

use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Part};
use crate::facts::{
    DeclId, DeclKind, Detail, Expr, ExprId, FinalSlash, MOUNT, Mount, Router, RouterPrefix, Space,
    join_prefix,
};

/// An argument is followed through this many locals and tuples to see whether it is a router.
const MAX_WRAPPERS: u32 = 4;

impl Lowering<'_> {
    /// Returns the value of the call, marked as that router.
    pub(super) fn router(&mut self, found: &Match, outer: ExprId, call: ExprId) -> ExprId {
        let prefix = self.full_prefix(found);
        self.frameworks.has_prefixed_routers |= !prefix.is_empty();
        let final_slash = found.get(Part::Except).map_or(FinalSlash::Kept, |_| FinalSlash::Dropped);
        let router = Router {
            prefix: self.text_expr(prefix),
            namespace: self.namespace(found),
            final_slash,
            call,
            placement: self.placement(outer),
        };
        let decl = self.add_hidden(DeclKind::Router, "", Detail::Router(router));
        self.push(Expr::Router { of: call.or(ExprId::UNKNOWN), decl })
    }

    pub(super) fn mount(&mut self, found: &Match, router: ExprId, subject: ExprId) {
        let mounted = found.get(Part::Module).map_or(subject, |node| {
            let specifier = self.intern(node);
            self.module(specifier)
        });
        let router = match found.rule.framework.router {
            "" => router,
            name => {
                let name = self.names.intern(name);
                router.or(self.push(Expr::Name { name, space: Space::Value, scope: DeclId::FILE }))
            }
        };
        if found.get(Part::Type).is_none() {
            self.add_mount(found, router, mounted);
        }
        for class in found.all(Part::Type) {
            self.add_mount(found, router, self.named_part(self.texts.lowered(class)));
        }
    }

    fn add_mount(&mut self, found: &Match, router: ExprId, mounted: ExprId) {
        let (router, mounted) = match found.rule.framework.application {
            "" => (router, mounted),
            kind if found.get(Part::Object).is_some() => {
                (ExprId::ABSENT, self.application(found, kind))
            }
            kind => (self.application(found, kind), mounted),
        };
        let mount = Mount {
            prefix: self.text_expr(self.full_prefix(found)),
            namespace: self.namespace(found),
            placement: self.placement(router),
            mounted,
            router_prefix: found.rule.framework.router_prefix,
        };
        self.add_hidden(DeclKind::Mount, MOUNT, Detail::Mount(mount));
    }

    /// Stands for the applications of a kind, and holds the paths that they leave out or the
    /// folder that they load.
    fn application(&mut self, found: &Match, kind: &'static str) -> ExprId {
        let texts = found.all(Part::Except).chain(found.all(Part::Only));
        let holes = texts.map(|it| self.text_expr(self.spelled(it))).collect();
        let template = self.names.intern(kind);
        self.push(Expr::Text { template, holes })
    }

    /// A function that is given a router with a prefix adds its routes below that prefix.
    pub fn mount_passed_routers(&mut self) {
        if !self.frameworks.has_prefixed_routers {
            return;
        }
        for index in 0..self.exprs.len() {
            let Expr::Call { callee, ref arguments } = self.exprs[index] else { continue };
            let is_router = |&&argument: &&ExprId| self.is_router(argument, MAX_WRAPPERS);
            let Some(&router) = arguments.iter().find(is_router) else { continue };
            let mount = Mount {
                prefix: self.text_expr(String::new()),
                namespace: ExprId::ABSENT,
                placement: self.placement(router),
                mounted: callee,
                router_prefix: RouterPrefix::Kept,
            };
            self.add_hidden(DeclKind::Mount, MOUNT, Detail::Mount(mount));
        }
    }

    pub(super) fn full_prefix(&self, found: &Match) -> String {
        join_prefix(&self.prefix_at(found.node), &self.own_path(found))
    }

    fn is_router(&self, expr: ExprId, depth: u32) -> bool {
        match self.exprs[expr.index()] {
            Expr::Router { .. } => true,
            _ if depth == 0 => false,
            Expr::FirstKnown(ref values) | Expr::Tuple(ref values) => {
                values.first().is_some_and(|&first| self.is_router(first, depth - 1))
            }
            Expr::Element { of, index: 0 } => self.is_router(of, depth - 1),
            _ => false,
        }
    }
}
