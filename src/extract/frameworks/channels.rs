//! Notes the places that send on a channel, and those that serve one.

use super::OpenNode;
use super::texts::fill_numbered;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Part};
use crate::facts::{DeclId, Expr, ExprId, HOLE, NameId, SiteRole, http_method};

impl<'a> Lowering<'a> {
    pub(super) fn send(&mut self, open: &OpenNode<'a>, subject: ExprId) {
        let found = &open.found;
        let properties = &found.rule.framework;
        let named = found.get(Part::Name).and_then(|node| http_method(self.tree.text(node)));
        let method = match found.get(Part::Method) {
            Some(node) => match http_method(self.tree.text(node)) {
                Some(method) => method.to_owned(),
                None => self.spelled(node),
            },
            None if found.get(Part::Arguments).is_some() => String::new(),
            None => named.unwrap_or(properties.method).to_owned(),
        };
        let send = Expr::Send {
            channel: self.names.intern(properties.channel),
            address: self.address(found, subject),
            method: self.text_expr(method),
            effect: properties.effect,
        };
        // A declaration that sends by itself, as a method of a declared client does.
        let sender = self.declaration_of(subject).filter(|_| properties.of_declaration);
        let owner = sender.unwrap_or(self.frame.owner);
        let outer = std::mem::replace(&mut self.frame.owner, owner);
        self.add_channel_site(open, send);
        self.frame.owner = outer;
    }

    pub(super) fn serve(&mut self, open: &OpenNode<'a>, subject: ExprId) {
        let found = &open.found;
        let subject = open.route.map_or(subject, |endpoint| self.push(Expr::Decl(endpoint)));
        let serve = Expr::Serve {
            channel: self.names.intern(found.rule.framework.channel),
            address: self.address(found, subject),
            handler: self.named_handler(subject),
        };
        self.add_channel_site(open, serve);
    }

    pub(super) fn implementation(&mut self, open: &OpenNode<'a>, value: ExprId) {
        let definition = self.value_of(open, Part::Type);
        self.add_channel_site(open, Expr::Implementation { definition, value });
    }

    pub(super) fn add_channel_site(&mut self, open: &OpenNode<'a>, expr: Expr) {
        let found = &open.found;
        let mut expr = self.push(expr);
        if !found.rule.framework.from.is_empty() {
            let packages = self.names.intern(found.rule.framework.from);
            let object = self.object_of(open).or(ExprId::UNKNOWN);
            expr = self.push(Expr::Provided { of: expr, object, packages });
        }
        let expr = self.relayed(open, expr);
        let node = [Part::Name, Part::Label, Part::Path].into_iter().find_map(|it| found.get(it));
        let name = node.filter(|&node| self.tree.is_leaf(node)).map(|node| self.intern(node));
        let name = name.unwrap_or(NameId::EMPTY);
        self.add_site(SiteRole::Channel, node.unwrap_or(found.node), name, expr);
    }

    /// What its `@path`s are worth and its `@label`s say, or else the name of its subject.
    pub(super) fn address(&mut self, found: &Match, subject: ExprId) -> ExprId {
        if let Some(node) = found.get(Part::Type) {
            let value = self.texts.lowered(node).or(ExprId::UNKNOWN);
            return self.push(Expr::ClassOf(value));
        } else if found.rule.framework.grouped {
            return self.text_expr(self.full_prefix(found));
        }
        let piece = |&(part, node)| match part {
            Part::Path => Some(self.spelled(node)),
            Part::Label if found.rule.framework.lower_case => {
                Some(self.literal(node).replace(HOLE, "").to_lowercase())
            }
            Part::Label => Some(self.literal(node).replace(HOLE, "")),
            _ => None,
        };
        let pieces: Vec<_> = found.captures.iter().filter_map(piece).collect();
        let name = |id: DeclId| self.names.get(self.decls[id.index()].name);
        let own = match self.exprs[self.named_part(subject).index()] {
            Expr::Name { name, .. } | Expr::Member { name, .. } => self.names.get(name),
            _ => self.declaration_of(subject).map_or("", name),
        };
        let class = self.enclosing().find(|id| self.decls[id.index()].kind.has_members());
        let text = match found.rule.framework.template {
            Some(template) => {
                let named = |text: &str| text.replace('$', "");
                let template = template.replace("$class", &named(class.map_or("", name)));
                fill_numbered(&template.replace("$0", &named(own)), &pieces)
            }
            None if pieces.is_empty() => own.to_owned(),
            None => pieces.concat(),
        };
        self.text_expr(text)
    }

    fn declaration_of(&self, subject: ExprId) -> Option<DeclId> {
        match self.exprs[subject.index()] {
            Expr::Decl(id) => Some(id),
            _ => None,
        }
    }
}
