//! Declares routes, singly or as those of a resource, and makes symbols of them.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::OpenNode;
use super::paths::fill_template;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{FrameworkProperties, Match, Part, Role};
use crate::facts::{
    ANY_METHOD, DeclFlags, DeclId, DeclKind, Detail, Evidence, Expr, ExprId, HTTP_METHODS, NameId,
    Route, SiteRole, http_method, join_path, route_name,
};

impl<'a> Lowering<'a> {
    /// Comes before the node's code is lowered, so that the route can own its handler's.
    pub(super) fn declare_route(&mut self, found: &Match<'a>) -> DeclId {
        let mut path = self.own_path(found).trim_start().to_owned();
        let listed = found.all(Part::Method).filter_map(|node| http_method(self.tree.text(node)));
        let mut methods: Vec<_> = listed.collect();
        if let Some((word, rest)) =
            path.split_once(' ').filter(|(word, _)| HTTP_METHODS.contains(word))
        {
            methods.extend(http_method(word));
            path = rest.trim().to_owned();
        }
        if methods.is_empty() {
            let is_group = |it: &&OpenNode| it.route.is_none();
            let groups = self.groups(found.node).filter(is_group);
            let given = groups.flat_map(|group| group.found.all(Part::Method));
            methods.extend(given.filter_map(|node| http_method(self.tree.text(node))));
        }
        if methods.is_empty() {
            let named = found.get(Part::Name).and_then(|node| http_method(self.tree.text(node)));
            let implied = || http_method(found.rule.framework.method);
            methods.push(named.or_else(implied).unwrap_or(ANY_METHOD));
        }
        self.add_route(found, &methods, &path, None)
    }

    pub(super) fn close_route(&mut self, open: &OpenNode<'a>, router: ExprId, subject: ExprId) {
        let Some(route) = open.route else { return };
        let handler = self.spelled_handler(open).unwrap_or(subject);
        self.set_router(route, router);
        self.ask_for_evidence(open, route, handler);
        self.add_handler(&open.found, route, handler);
        self.name_route(open, route, None);
    }

    pub(super) fn resource(&mut self, open: &OpenNode<'a>, router: ExprId) {
        let found = &open.found;
        let written = found.get(Part::Source).or(found.get(Part::Path));
        let written = written.map_or("", |node| self.literal(node));
        // A call that is chained to it may narrow it as well.
        let chained =
            self.groups(found.node).filter(|it| it.found.rule.framework.routes.is_empty());
        let limits: Vec<_> =
            chained.chain([open]).flat_map(|it| it.found.captures.clone()).collect();
        let has_only = limits.iter().any(|limit| limit.0 == Part::Only);
        for entry in &found.rule.framework.routes {
            let lists = |part| {
                let texts = limits.iter().filter(|it| it.0 == part).map(|it| self.tree.text(it.1));
                let mut words = texts.flat_map(|text| text.split(|it: char| !it.is_alphabetic()));
                words.any(|word| word == entry.action)
            };
            if lists(Part::Except) || (has_only && !lists(Part::Only)) {
                continue;
            }
            let path = fill_template(&self.with_key(found, entry.template), written);
            let route = self.add_route(found, &[entry.method], &path, Some(entry.action));
            let handler = self.action_of(open, entry.action);
            self.set_router(route, router);
            self.ask_for_evidence(open, route, handler);
            self.add_handler(found, route, handler);
            self.name_route(open, route, Some(entry.action));
        }
    }

    fn add_route(
        &mut self,
        found: &Match<'a>,
        methods: &[&'static str],
        path: &str,
        action: Option<&str>,
    ) -> DeclId {
        let properties = &found.rule.framework;
        let final_slash = properties.final_slash;
        let prefix = self.prefix_of(self.groups_of_route(found, action));
        let path = join_path(&prefix, path, final_slash);
        let name = self.names.intern(route_name(methods[0], &self.shown(&path), final_slash));
        let placement = self.placement(ExprId::ABSENT);
        let path = properties.absolute.map_or(&*path, |sign| path.trim_start_matches(sign));
        let route = Route {
            methods: methods.iter().map(|&method| self.names.intern(method)).collect(),
            path: self.text_expr(path.to_owned()),
            alias: ExprId::ABSENT,
            class: ExprId::ABSENT,
            actions: Vec::new(),
            final_slash,
            placeholders: self.placeholders(properties, &placement.symbols),
            placement: properties.absolute.is_none().then_some(placement),
            evidence: None,
        };
        let id = self.add_decl(DeclId::FILE, DeclKind::Route, name, DeclFlags::empty());
        // Neither its name nor a section around it makes it public.
        self.decls[id.index()].flags = DeclFlags::SYMBOL;
        self.details.insert(id, Detail::Route(route));
        self.describe_route(found, id);
        id
    }

    fn set_router(&mut self, route: DeclId, router: ExprId) {
        if let Some(Detail::Route(Route { placement: Some(placement), .. })) =
            self.details.get_mut(&route)
        {
            placement.router = router;
        }
    }

    fn ask_for_evidence(&mut self, open: &OpenNode<'a>, route: DeclId, handler: ExprId) {
        let FrameworkProperties { from, takes, .. } = open.found.rule.framework;
        if from.is_empty() && takes.is_empty() {
            return;
        }
        let evidence = Evidence {
            router: self.value_of(open, Part::Object).or(self.object_of(open)),
            router_packages: self.names.intern(from),
            handler,
            handler_packages: self.names.intern(takes),
        };
        if let Some(Detail::Route(route)) = self.details.get_mut(&route) {
            route.evidence = Some(evidence);
        }
    }

    /// Only a route on a method of a class has any.
    fn placeholders(
        &mut self,
        properties: &FrameworkProperties,
        symbols: &[DeclId],
    ) -> Vec<(NameId, NameId)> {
        let &[method, class, ..] = symbols else { return Vec::new() };
        if !self.decls[class.index()].kind.is_class() {
            return Vec::new();
        }
        [(properties.class_placeholder, class), (properties.method_placeholder, method)]
            .into_iter()
            .filter_map(|(placeholder, symbol)| {
                let (placeholder, name) = (placeholder?, self.decls[symbol.index()].name);
                let text = self.names.get(name).trim_end_matches(placeholder.suffix).to_owned();
                Some((self.names.intern(placeholder.word), self.names.intern(text)))
            })
            .collect()
    }

    /// Notes where the route stands, and what makes it count as changed.
    fn describe_route(&mut self, found: &Match<'a>, id: DeclId) {
        let handler = found.get(Part::Value);
        let is_in_place = handler.is_some_and(|node| {
            self.rules.role_of(&self.tree, node) == Some(Role::Define(DeclKind::Function))
        });
        let anchor = found.get(Part::Path).or(found.get(Part::Name));
        self.locate(id, found.node, anchor, handler.filter(|_| is_in_place), &Default::default());
        // The tokens stay with the symbol around it, whose code runs them.
        let tokens = handler.into_iter().flat_map(|node| self.tree.descendants(node));
        let tokens = tokens.filter(|&node| self.tree.is_leaf(node) && !self.tree.is_comment(node));
        let decorated = self.names.get(self.decls[self.frame.owner.index()].name);
        let words =
            tokens.map(|node| self.tree.text(node)).chain(handler.is_none().then_some(decorated));
        let hash = words.fold(1, |hash, word| xxh3_64_with_seed(word.as_bytes(), hash));
        let draft = &mut self.drafts[id.index()];
        draft.fixed_hashes = Some((0, hash));
        // In a chain of calls, the node starts with the routes before this one.
        if let Some(start) = found
            .get(Part::Object)
            .and(found.get(Part::Name))
            .map(|name| self.tree.range(name).start)
            && self.tree.position(start).0 > self.tree.position(draft.extent.start).0
        {
            (draft.extent.start, draft.signature.start, draft.first) = (start, start, None);
        }
        if is_in_place {
            let (name, route) = (self.decls[id.index()].name, self.push(Expr::Decl(id)));
            self.add_site(SiteRole::Reference, anchor.unwrap_or(found.node), name, route);
        }
    }
}
