//! Notes the strings that name a symbol or a module.

use super::OpenNode;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{FrameworkRole, Part, Role, Table, TextRole};
use crate::facts::{DeclId, DeclKind, Expr, ExprId, NameId, SiteRole};
use crate::syntax::NodeId;

/// A longer string is data rather than a name.
const MAX_NAME: usize = 200;
/// A variable that is added to is looked for among this many of the latest declarations.
const MAX_DISTANCE: usize = 2_000;

impl<'a> Lowering<'a> {
    pub(super) fn named(&mut self, open: &OpenNode<'a>, subject: ExprId) {
        let (found, properties) = (&open.found, &open.found.rule.framework);
        let text = self.address(found, subject);
        let node = [Part::Path, Part::Label].into_iter().find_map(|part| found.get(part));
        // What a template adds to a name may well not exist.
        let written = node.filter(|_| properties.template.is_none()).map(|it| self.literal(it));
        let last = written.filter(|it| is_name(it)).and_then(|it| it.rsplit(['.', ':']).next());
        let name = last.map_or(NameId::EMPTY, |last| self.names.intern(last));
        let scope = self.frame.lookup_scope;
        let expr = self.push(Expr::Named { text, scope, effect: properties.effect });
        self.add_site(SiteRole::Channel, node.unwrap_or(found.node), name, expr);
    }

    /// A rule with an `@item` counts once for each string in that, which is then its `@path`. The
    /// strings belong to the variable `@pattern`. Returns whether it is such a rule.
    pub(super) fn close_for_each_string(&mut self, open: &OpenNode<'a>, value: ExprId) -> bool {
        use FrameworkRole::{Named, Send, Serve};
        let found = &open.found;
        if !matches!(found.rule.role, Role::Framework(Named | Send | Serve))
            || found.get(Part::Item).is_none()
        {
            return false;
        }
        let nodes = found.all(Part::Item).flat_map(|item| self.tree.descendants(item));
        let strings: Vec<_> = nodes.filter(|&node| self.is_plain_name_string(node)).collect();
        let variable = found.get(Part::Pattern).and_then(|name| self.variable_called(name));
        let owner = variable.unwrap_or(self.frame.owner);
        let outer = std::mem::replace(&mut self.frame.owner, owner);
        let mut single = found.clone();
        single.captures.retain(|capture| capture.0 != Part::Item);
        for string in strings {
            let mut found = single.clone();
            found.captures.push((Part::Path, string));
            self.close(&OpenNode { found, ..*open }, value);
        }
        self.frame.owner = outer;
        true
    }

    fn is_plain_name_string(&self, node: NodeId) -> bool {
        let is_joined = |role| role == Role::Text(TextRole::Joined);
        self.tree.range(node).len() <= MAX_NAME
            && self.tree.text(node).ends_with(['"', '\''])
            && is_name(self.literal(node))
            && self
                .rules
                .find(Table::Texts, &self.tree, node)
                .is_some_and(|found| is_joined(found.rule.role))
    }

    fn variable_called(&self, name: NodeId) -> Option<DeclId> {
        let mut latest = self.decls.iter().enumerate().rev().take(MAX_DISTANCE);
        let (index, _) = latest.find(|(_, decl)| {
            (decl.kind, decl.parent) == (DeclKind::Variable, self.frame.decl)
                && self.names.get(decl.name) == self.tree.text(name)
        })?;
        Some(DeclId::new(index))
    }
}

/// A label may stand before it, as in `serve = shop.cli:main`.
fn is_name(text: &str) -> bool {
    let name = text.rsplit('=').next().unwrap_or(text).trim();
    !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_.:\\".contains(it))
}
