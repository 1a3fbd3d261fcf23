//! The hops that frameworks make: the prefixes above a route, and its handler.

use smallvec::SmallVec;

use super::events::event_name;
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, LISTENER, MOUNT, Space, join_route};
use crate::link::reads::reader::Decls;
use crate::link::{DeclRef, Key, Linker, Lookup, SourceFile, Ty};

/// Routers are mounted this deep at most, and a route has this many paths.
const MAX_NESTING: u32 = 8;
const MAX_PATHS: usize = 8;
pub const MAX_STEPS: u32 = 256;
/// Nearly every router is called so, which tells nothing of where it comes from.
const COMMON_NAMES: &[&str] = &["router", "app", "bp", "blueprint", "default", "urlpatterns"];

pub fn provide_wiring(file: &SourceFile, add: &mut dyn FnMut(Key)) {
    for mount in file.named(MOUNT) {
        hints(file, mount.decl().value, 8, &mut |hint| add(Key::provided(MOUNT, hint)));
    }
    for listener in file.named(LISTENER) {
        add(Key::provided(LISTENER, event_name(listener)));
    }
    if !file.semantics.modules.routes_by_path(file).is_empty() {
        add(Key::symbol("ANY /"));
    }
}

/// The names on the way to what is mounted. One of them is that of its file, folder or symbol.
fn hints(file: &SourceFile, expr: ExprId, depth: u32, add: &mut dyn FnMut(&str)) {
    let Some(depth) = depth.checked_sub(1) else { return };
    match *file.facts.expr(expr) {
        Expr::Name { name, .. } => {
            let name = file.facts.name(name);
            if !COMMON_NAMES.contains(&name) {
                add(name);
            }
            let aliases = file.named(name).filter(|decl| decl.kind() == DeclKind::Alias);
            aliases.for_each(|alias| hints(file, alias.decl().value, depth, add));
        }
        Expr::Decl(id) => hints(file, file.facts.decl(id).value, depth, add),
        Expr::Member { of, name, .. } => {
            Some(file.facts.name(name))
                .filter(|name| !COMMON_NAMES.contains(name))
                .into_iter()
                .for_each(&mut *add);
            hints(file, of, depth, add);
        }
        Expr::Call { callee: of, .. } | Expr::Unwrap { of, .. } | Expr::Instance { of, .. } => {
            hints(file, of, depth, add)
        }
        Expr::FirstKnown(ref items) => items.iter().for_each(|&item| hints(file, item, depth, add)),
        Expr::Module(index) => {
            let specifier = file.facts.name(file.facts.specifiers[index as usize]);
            let words = specifier.rsplit('/').next().unwrap_or_default().split('.');
            words.filter(|word| !matches!(*word, "" | "js" | "ts" | "mjs")).for_each(add);
        }
        _ => {}
    }
}

impl<'a> Linker<'a> {
    /// `GET /a/b` for each method of a route, and for each place at which its router is mounted.
    pub(in crate::link) fn route_names(&mut self, route: DeclRef<'a>) -> Vec<String> {
        let keeps_slash = route.has(DeclFlags::CONSTANT);
        let mut names = Vec::new();
        let (own, depth) = match route.has(DeclFlags::STATIC) {
            true => (route.word(0).trim_start_matches('~'), 0),
            false => (route.word(0), MAX_NESTING),
        };
        for prefix in self.prefixes_above(route, None, depth) {
            let path = join_route("/", &join_route(&prefix, own, keeps_slash), keeps_slash);
            let path = self.fill_tokens(route, path);
            names.extend(
                (1..route.decl().parameters.len())
                    .map(|index| [route.word(index), " ", &path].concat()),
            );
        }
        names
    }

    /// ASP.NET's `[controller]` and `[action]`.
    fn fill_tokens(&mut self, route: DeclRef<'a>, path: String) -> String {
        match self.symbols_around(route)[..] {
            [action, class, ..] if class.kind().is_class() => path
                .replace("[controller]", class.name().trim_end_matches("Controller"))
                .replace("[action]", action.name().trim_end_matches("Async")),
            _ => path,
        }
    }

    fn symbols_around(&mut self, wiring: DeclRef<'a>) -> Decls<'a> {
        let symbol = |&base: &ExprId| {
            if let Expr::Decl(id) = *wiring.file.facts.expr(base) {
                Some(self.reader.decl(wiring.file, id))
            } else {
                None
            }
        };
        wiring.decl().bases.iter().filter_map(symbol).collect()
    }

    /// The prefixes of what holds a route, a router or a mount: its router, or else a symbol
    /// around it or a base of that. A decorator is not held by what it has `mounted`.
    fn prefixes_above(
        &mut self,
        wiring: DeclRef<'a>,
        mounted: Option<DeclRef<'a>>,
        depth: u32,
    ) -> Vec<String> {
        let Some(depth) = depth.checked_sub(1) else { return vec![String::new()] };
        let router = self.origin(wiring.file, wiring.decl().annotation, MAX_STEPS);
        let mut around = self.symbols_around(wiring);
        if around.first() == mounted.as_ref() {
            around.drain(..around.len().min(1));
        }
        let mut holders = Decls::from_iter(router);
        for symbol in around {
            holders.push(symbol);
            let lineage = if symbol.kind().is_class() { self.lineage(symbol) } else { &[] };
            holders.extend(lineage.iter().filter_map(|base| match base.ty {
                Ty::Instance(base, _) if base != symbol && !base.file.is_prelude() => Some(base),
                _ => None,
            }));
        }
        for holder in holders {
            let mut prefixes = Vec::new();
            let own = if holder.kind() == DeclKind::Router { holder.word(0) } else { "" };
            for mount in self.mounts_of(holder).into_iter().filter(|&mount| mount != wiring) {
                // A mount can take the place of the router's own prefix.
                let own = if mount.has(DeclFlags::SETTER) && !mount.word(0).is_empty() {
                    ""
                } else {
                    own
                };
                let above = self
                    .guarded(Vec::new(), |this| this.prefixes_above(mount, Some(holder), depth));
                prefixes.extend(
                    above.iter().map(|above| {
                        join_route(&join_route(above, mount.word(0), false), own, false)
                    }),
                );
            }
            if prefixes.is_empty() && holder.kind() == DeclKind::Router {
                prefixes = self
                    .prefixes_above(holder, None, depth)
                    .iter()
                    .map(|above| join_route(above, own, false))
                    .collect();
            }
            prefixes.sort_unstable();
            prefixes.dedup();
            prefixes.truncate(MAX_PATHS);
            if !prefixes.is_empty() {
                return prefixes;
            }
        }
        vec![String::new()]
    }

    fn mounts_of(&mut self, holder: DeclRef<'a>) -> Decls<'a> {
        let mut segments = holder.file.path.rsplit('/');
        let stem = segments.next().unwrap_or_default().split('.').next();
        let named = if holder.kind() == DeclKind::Router {
            self.symbols_around(holder).first().copied()
        } else {
            Some(holder)
        };
        let mut files: SmallVec<[&SourceFile; 4]> = [holder.file][..].into();
        for hint in [stem, segments.next(), named.map(DeclRef::name)].into_iter().flatten() {
            files.extend(self.reader.providers(Key::provided(MOUNT, hint)));
        }
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        let mut mounts: Decls =
            files.into_iter().flat_map(|file| self.reader.named(file, MOUNT)).collect();
        mounts.retain(|&mut mount| {
            let child = self.reader.value(mount);
            self.origin(mount.file, child, MAX_STEPS) == Some(holder)
        });
        mounts
    }

    /// Where a value comes from: the call that made it if that is a router's, or else the last
    /// declaration on the way.
    pub(in crate::link) fn origin(
        &mut self,
        file: &'a SourceFile,
        expr: ExprId,
        steps: u32,
    ) -> Option<DeclRef<'a>> {
        let steps = steps.checked_sub(1).filter(|_| expr.is_known())?;
        self.guarded(None, |this| match *file.facts.expr(expr) {
            Expr::Router { decl, .. } => Some(this.reader.decl(file, decl)),
            Expr::FirstKnown(ref items) | Expr::Union(ref items) | Expr::Tuple(ref items) => {
                items.iter().find_map(|&item| this.origin(file, item, steps))
            }
            Expr::Unwrap { of, .. }
            | Expr::Applied { of, .. }
            | Expr::Element { of, index: 0 }
            | Expr::Keyword { value: of, .. } => this.origin(file, of, steps),
            // A method that the repository does not declare, or that is the router's, returns its object.
            Expr::Call { callee, .. } => match *file.facts.expr(callee) {
                Expr::Member { of, .. }
                    if let Some(router) = this
                        .origin(file, of, steps)
                        .filter(|decl| decl.kind() == DeclKind::Router) =>
                {
                    Some(router)
                }
                _ => this.origin(file, callee, steps),
            },
            Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) | Expr::Module(_) => {
                let lookup = match this.lookup(file, expr) {
                    Lookup::Value(Ty::Module(module)) => {
                        this.whole_module(module, true).or_else(|| this.found(&[module]))
                    }
                    lookup => lookup,
                };
                if let Lookup::Value(_) = lookup {
                    return this.exported_value(file, expr, steps);
                }
                let &decl = lookup.decls().first().filter(|decl| !decl.file.is_prelude())?;
                let value = this.reader.value(decl);
                this.origin(decl.file, value, steps)
                    .filter(|inner| inner.kind() == DeclKind::Router)
                    .or(Some(decl))
            }
            _ => None,
        })
    }

    /// `export default Router().get(...)` has no declaration but the export.
    fn exported_value(
        &mut self,
        file: &'a SourceFile,
        expr: ExprId,
        steps: u32,
    ) -> Option<DeclRef<'a>> {
        let (scope, name) = match *file.facts.expr(expr) {
            Expr::Name { name, .. } => (file.root(), name),
            Expr::Member { of, name, .. } if let Ty::Module(module) = self.type_of(file, of) => {
                (module, name)
            }
            _ => return None,
        };
        let alias = self
            .reader
            .children_named(scope, file.facts.name(name))
            .into_iter()
            .find(|decl| decl.kind() == DeclKind::Alias)?;
        self.origin(alias.file, alias.decl().value, steps)
    }

    /// What runs for a route or an event: what is named, what a wrapper is given, or what makes it.
    pub(in crate::link) fn handlers(&mut self, file: &'a SourceFile, expr: ExprId) -> Decls<'a> {
        let mut decls = self.guarded(Decls::new(), |this| match *file.facts.expr(expr) {
            Expr::Keyword { value: of, .. }
            | Expr::Router { of, .. }
            | Expr::ClassOf(of)
            | Expr::Applied { of, .. } => this.handlers(file, of),
            Expr::FirstKnown(ref items) if items.len() == 1 => this.handlers(file, items[0]),
            Expr::Call { callee, ref arguments } => {
                let mut wrapped = arguments.iter().map(|&argument| this.handlers(file, argument));
                let wrapped = wrapped.find(|decls| {
                    decls.first().is_some_and(|decl| decl.kind() == DeclKind::Function)
                });
                match (wrapped, this.handlers(file, callee), file.facts.expr(callee)) {
                    (Some(wrapped), ..) => wrapped,
                    (None, maker, &Expr::Member { of, name, .. })
                        if maker.is_empty() || file.facts.name(name) == "as_view" =>
                    {
                        this.handlers(file, of)
                    }
                    (None, maker, _) => maker,
                }
            }
            _ => match this.lookup(file, expr) {
                Lookup::Found(found) => found.decls.into(),
                Lookup::Value(Ty::Function(found)) => found.decls.into(),
                // Where fields and methods have separate names, a method that is passed on is no value.
                _ => this.lookup_as(file, expr, Space::Callee).decls().into(),
            },
        });
        decls.retain(|decl| decl.decl().is_symbol() && !decl.file.is_prelude());
        decls
    }
}
