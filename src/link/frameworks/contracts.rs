//! Writes down the calls on the clients of a contract, and the methods that implement one.
//!
//! No contract is read for that: the names of the [`Stubs`] give the addresses, and queries join
//! them. So a name that merely looks like a stub's leads nowhere, and a changed contract wakes no code.

use rustc_hash::FxHashMap;

use super::services::{Search, Services, last_name, services_named};
use super::stubs::{Sort, Stubs};
use super::texts::Folded;
use crate::base::paths;
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Detail, Effect, Expr, ExprId, FUNCTIONS_CHANNEL, HOLE,
    HTTP_CHANNEL, Site, SiteRole, Space, handler_channel, plain_address,
};
use crate::link::edges::Writer;
use crate::link::{DeclRef, Key, RouteByPath, SourceFile, Ty};

/// What a contract can ask, to learn whether the repository serves it.
pub enum Sign<'s> {
    /// A method is written for this address.
    Implementation(&'s str),
    /// Something is registered for all the operations of some contract.
    Registration,
    /// A route or a prefix has this segment.
    Segment(&'s str),
    /// A module has this last name.
    Module(&'s str),
    /// A contract names a function in such a module.
    NamedModule(&'s str),
}

impl Sign<'_> {
    pub fn key(self) -> Key {
        match self {
            Self::Implementation(address) => Key::provided("implements", &plain_address(address)),
            Self::Registration => Key::provided("implements", ""),
            Self::Segment(segment) => Key::provided("route segment", segment),
            Self::Module(name) => Key::provided("module of functions", name),
            Self::NamedModule(name) => Key::provided("module in a contract", name),
        }
    }
}

pub(super) fn provide_signs(file: &SourceFile, by_path: &[RouteByPath], add: &mut dyn FnMut(Key)) {
    let frameworks = &file.semantics.frameworks;
    if frameworks.only_describes {
        return;
    }
    let mut keys = Vec::new();
    let mut add_segments = |path: &str| {
        let segments = path.split(['/', HOLE, '^', '$']).filter(|segment| !segment.is_empty());
        keys.extend(segments.map(|segment| Sign::Segment(segment).key()));
    };
    for (_, detail) in &file.facts.details {
        let text = match detail {
            Detail::Route(route) => route.path,
            Detail::Router(router) => router.prefix,
            Detail::Mount(mount) => mount.prefix,
            _ => continue,
        };
        if let Expr::Text { template, .. } = *file.facts.expr(text) {
            add_segments(file.facts.name(template));
        }
    }
    by_path.iter().for_each(|route| add_segments(&route.path));
    if let Some(stubs) = frameworks.stubs {
        add_implementations(file, stubs, &mut keys);
        keys.extend(
            module_path(file, stubs).map(|path| Sign::Module(paths::file_name(path)).key()),
        );
    }
    if !keys.is_empty() && !file.is_test() {
        keys.into_iter().for_each(add);
    }
}

fn add_implementations(file: &SourceFile, stubs: &Stubs, keys: &mut Vec<Key>) {
    for site in &file.facts.sites {
        if site.role == SiteRole::Channel
            && let Expr::Implementation { definition, .. } = *file.facts.expr(site.expr)
        {
            let mut fits = stubs.fits(Sort::Definition, last_name(&file.facts, definition));
            keys.extend(fits.any(|fit| fit.1.is_empty()).then(|| Sign::Registration.key()));
        }
        let sorts: &[Sort] = match site.role {
            SiteRole::Extends => &[Sort::Base],
            SiteRole::Implements => &[Sort::Base, Sort::Interface],
            _ => continue,
        };
        for (_, group) in sorts.iter().flat_map(|&it| stubs.fits(it, file.facts.name(site.name))) {
            keys.extend(group.is_empty().then(|| Sign::Registration.key()));
            let members = file.tracked_children(site.owner).map(|id| file.root().with_id(id));
            let addresses = members.map(|member| format!("{group}/{}", member.name()));
            keys.extend(addresses.map(|address| Sign::Implementation(&address).key()));
        }
    }
}

/// Its path as a module, if a contract may name its functions.
fn module_path<'f>(file: &'f SourceFile, stubs: &Stubs) -> Option<&'f str> {
    let (path, _) = file.path.rsplit_once('.').filter(|it| stubs.has(Sort::Module, it.1))?;
    let is_entry = file.semantics.modules.folder_entry() == Some(paths::file_name(path));
    Some(if is_entry { paths::folder(path) } else { path })
}

impl<'a> Writer<'a> {
    pub fn link_contracts(&mut self) {
        if self.links.routes.are_foreign {
            // No route of the repository serves those of another program.
            let http = self.names.intern(HTTP_CHANNEL);
            self.links.channels.sent.retain(|sent| sent.channel != http);
        }
        let file = self.file;
        let Some(stubs) = file.semantics.frameworks.stubs else { return };
        let earlier = self.links.channels.sent.len();
        let (mut clients, mut classes) = (FxHashMap::default(), FxHashMap::default());
        let mut interfaces = FxHashMap::<DeclId, Services>::default();
        for site in &file.facts.sites {
            if !self.linker.start_site() {
                return;
            }
            match (site.role, file.facts.expr(site.expr)) {
                (SiteRole::Call, &Expr::Call { callee, .. }) => {
                    self.client_call(stubs, site, callee, &mut clients)
                }
                (SiteRole::Reference, Expr::Member { space: Space::Callee, .. }) => {
                    self.client_call(stubs, site, site.expr, &mut clients)
                }
                (SiteRole::Implements, _) => {
                    let services =
                        services_named(stubs, Sort::Interface, file.facts.name(site.name), "");
                    interfaces.entry(site.owner).or_default().extend(services);
                }
                (SiteRole::Method, &Expr::Decl(id)) => {
                    let method = file.root().with_id(id);
                    if method.has(DeclFlags::HAS_BODY) {
                        let mut services = self.services_around(stubs, method, &mut classes);
                        let listed = interfaces.get(&method.decl().parent);
                        services.extend(listed.into_iter().flatten().copied());
                        self.implement(stubs, &services, method.name(), method);
                    }
                }
                (_, &Expr::Implementation { definition, value }) => {
                    self.registration(stubs, definition, value)
                }
                _ => {}
            }
        }
        self.serve_functions(stubs);
        if self.links.channels.sent.len() > earlier {
            self.links.channels.sent.sort_by_key(|sent| (sent.line, sent.column));
        }
    }

    fn client_call(
        &mut self,
        stubs: &'static Stubs,
        site: &Site,
        callee: ExprId,
        known: &mut FxHashMap<ExprId, Services<'a>>,
    ) {
        let file = self.file;
        let Expr::Member { of, name, .. } = *file.facts.expr(callee) else { return };
        let services = match self.linker.lookup(file, callee).decls().first() {
            Some(member) if member.file.is_prelude() || !member.parent().kind().has_members() => {
                return;
            }
            // A server has the methods of its clients, and may have the same bases.
            Some(member) => {
                services_named(stubs, Sort::Client, member.parent().name(), &member.file.path)
            }
            None => {
                let search = || Search::new(&mut self.linker, stubs).of_client(file, of);
                known.entry(of).or_insert_with(search).clone()
            }
        };
        let name = file.facts.name(name);
        for service in services.into_iter().filter(|_| !stubs.has(Sort::Through, name)) {
            let variants = stubs.fits(Sort::Variant, name).filter(|fit| fit.0 == service.channel);
            for method in variants.map(|fit| fit.1).chain([name]) {
                let address = Folded::of_address(&service.address(method));
                self.send(site, service.channel, &address, "", Effect::Requests);
            }
        }
    }

    fn services_around(
        &mut self,
        stubs: &'static Stubs,
        method: DeclRef<'a>,
        known: &mut FxHashMap<DeclRef<'a>, Services<'a>>,
    ) -> Services<'a> {
        let mut class = method.parent();
        if class.kind() == DeclKind::Impl {
            match self.linker.type_of(self.file, class.decl().annotation) {
                Ty::Instance(extended, _) => class = extended,
                _ => return Services::new(),
            }
        }
        let search = || Search::new(&mut self.linker, stubs).of_class(class);
        known.entry(class).or_insert_with(search).clone()
    }

    /// Each member of the value implements what has its name.
    fn registration(&mut self, stubs: &'static Stubs, definition: ExprId, value: ExprId) {
        let file = self.file;
        let services = Search::new(&mut self.linker, stubs).of_definition(file, definition);
        if services.is_empty() {
            return;
        }
        let implementer = match *file.facts.expr(value) {
            Expr::Decl(id) if file.facts.decl(id).kind == DeclKind::Impl => {
                Ty::Instance(file.root().with_id(id), &[])
            }
            _ => self.linker.type_of(file, value),
        };
        for &ty in implementer.alternatives() {
            let (Ty::Instance(class, _) | Ty::Generic(class)) = ty else { continue };
            for member in self.members_of(class) {
                let handlers = match member.kind() {
                    DeclKind::Function => [member][..].into(),
                    _ => {
                        let value = self.linker.reader.value(member);
                        self.linker.handlers(member.file, value, "")
                    }
                };
                for handler in handlers.into_iter().filter(|it| it.has(DeclFlags::HAS_BODY)) {
                    self.implement(stubs, &services, member.name(), handler);
                }
            }
        }
    }

    fn members_of(&mut self, class: DeclRef<'a>) -> Vec<DeclRef<'a>> {
        if !matches!(class.kind(), DeclKind::Record | DeclKind::Impl) {
            return self.linker.method_set(class).into_iter().map(|(method, _)| method).collect();
        }
        // A literal has no name, and counts as a part of what holds it.
        let members = class.file.decls().filter(|decl| decl.is_child_of(class));
        members.map(|member| self.linker.reader.decl(class.file, member.id)).collect()
    }

    fn implement(&mut self, stubs: &Stubs, services: &Services, name: &str, handler: DeclRef<'a>) {
        let is_hidden = handler.has(DeclFlags::PRIVATE) || name.starts_with('_');
        // What a test implements stands in for a server, and serves no client of the product.
        if services.is_empty() || is_hidden || !handler.is_in_graph() || handler.file.is_test() {
            return;
        }
        for service in services.iter().filter(|it| stubs.may_implement(it.channel, name)) {
            let (channel, end) =
                (self.linker.text(&handler_channel(service.channel)), self.end(handler));
            self.serve(channel, &service.address(name), end);
        }
    }

    /// Where the root of the modules lies is not known, so each end of the path is an address.
    fn serve_functions(&mut self, stubs: &Stubs) {
        let file = self.file;
        let Some(path) = module_path(file, stubs) else { return };
        let key = Sign::NamedModule(paths::file_name(path)).key();
        if self.linker.reader.provider_paths(key).is_empty() {
            return;
        }
        let starts = path.match_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        let modules: Vec<_> = starts.map(|start| path[start..].replace('/', ".")).collect();
        for function in file.tracked_children(DeclId::FILE).map(|id| file.root().with_id(id)) {
            if function.kind() == DeclKind::Function && function.decl().is_symbol() {
                let end = self.end(function);
                for module in &modules {
                    self.serve(FUNCTIONS_CHANNEL, &format!("{module}.{}", function.name()), end);
                }
            }
        }
    }
}
