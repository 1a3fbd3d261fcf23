//! The prefixes above a route: those of its router, and of the mounts of that in any file.

use smallvec::SmallVec;

use super::applications::application_of;
use super::routes::route_paths;
use super::texts::Folded;
use crate::facts::{
    DEFAULT_EXPORT, DeclKind, Detail, Expr, ExprId, HOLE, MOUNT, Mount, Placement, Route,
    RouterPrefix, join_prefix,
};
use crate::link::{DeclRef, Decls, Key, Limit, Linker, SourceFile, Ty};

const MAX_NESTING: Limit = Limit::new(8, "routers and mounts above a route");
const MAX_PATHS: Limit = Limit::new(16, "paths of a route");
/// What is mounted is followed through this many names in its own file.
const MAX_CLUE_DEPTH: u32 = 8;
/// Routers are called so in every language. See also [`super::Frameworks::router_names`].
const ROUTER_NAMES: &[&str] = &["router", "app", DEFAULT_EXPORT];
/// The clue to the mounts by which a class gives its instances a prefix.
const OF_INSTANCES: &str = "<instances>";

/// What goes before the path of a route, and before its name.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Prefix {
    pub path: String,
    pub namespace: String,
}

/// A mount is found by the names on the way to what it mounts. One of them is that of the file,
/// the folder or the symbol which holds that.
pub fn provide_mounts(file: &SourceFile, add: &mut dyn FnMut(Key)) {
    for (_, detail) in &file.facts.details {
        if let Detail::Mount(mount) = detail {
            if mount.router_prefix == RouterPrefix::OfInstances {
                add(Key::provided(MOUNT, OF_INSTANCES));
                continue;
            }
            clues(file, mount.mounted, MAX_CLUE_DEPTH, &mut |clue| add(Key::provided(MOUNT, clue)));
        }
    }
}

fn clues(file: &SourceFile, expr: ExprId, depth: u32, add: &mut dyn FnMut(&str)) {
    let Some(depth) = depth.checked_sub(1) else { return };
    let (facts, frameworks) = (&file.facts, &file.semantics.frameworks);
    let expr = facts.expr(expr);
    if let Expr::Name { name, .. } | Expr::Member { name, .. } = *expr {
        let name = facts.name(name);
        if !ROUTER_NAMES.contains(&name) && !frameworks.router_names.contains(&name) {
            add(name);
        }
    }
    match *expr {
        Expr::Name { name, .. } => {
            let aliases =
                file.named(facts.name(name)).filter(|decl| decl.kind() == DeclKind::Alias);
            aliases.for_each(|alias| clues(file, alias.decl().value, depth, add));
        }
        Expr::Text { template, .. } => add(facts.name(template)),
        // A module may be called like a router, as in `app.router`.
        Expr::Member { of, .. } if let Expr::Name { name, .. } = *facts.expr(of) => {
            add(facts.name(name));
            clues(file, of, depth, add);
        }
        Expr::Decl(id) => clues(file, facts.decl(id).value, depth, add),
        Expr::Member { of, .. }
        | Expr::Call { callee: of, .. }
        | Expr::Unwrap { of, .. }
        | Expr::Instance { of, .. } => clues(file, of, depth, add),
        Expr::FirstKnown(ref items) => items.iter().for_each(|&item| clues(file, item, depth, add)),
        Expr::Module(index) => {
            let specifier = facts.name(facts.specifiers[index as usize]);
            let words = specifier.rsplit('/').next().unwrap_or_default().split('.');
            let tells =
                |word: &&str| !word.is_empty() && !frameworks.import_extensions.contains(word);
            words.filter(tells).for_each(add);
        }
        _ => {}
    }
}

impl<'a> Linker<'a> {
    /// Sorted, and never empty.
    pub(super) fn prefixes_of_route(&mut self, decl: DeclRef<'a>, route: &Route) -> Vec<Prefix> {
        match &route.placement {
            Some(placement) => self.prefixes_above(decl, placement, None, MAX_NESTING.most as u32),
            None => vec![Prefix::default()],
        }
    }

    /// The prefixes of the first holder of a route, a router or a mount that has any.
    fn prefixes_above(
        &mut self,
        placed: DeclRef<'a>,
        placement: &Placement,
        mounted: Option<DeclRef<'a>>,
        depth: u32,
    ) -> Vec<Prefix> {
        let Some(depth) = depth.checked_sub(1) else {
            self.reader.cut_short(MAX_NESTING);
            return vec![Prefix::default()];
        };
        if let Some((kinds, _)) = application_of(placed.file, placement.router) {
            return vec![Prefix {
                path: self.application_prefix(placed, kinds),
                ..Prefix::default()
            }];
        }
        for holder in self.holders(placed.file, placement, mounted) {
            let is_around =
                std::ptr::eq(holder.file, placed.file) && placement.symbols.contains(&holder.id);
            let mut prefixes = self.prefixes_inside(holder, placed, is_around, depth);
            prefixes.sort_unstable();
            prefixes.dedup();
            if !self.reader.allows(MAX_PATHS, prefixes.len()) {
                prefixes.truncate(MAX_PATHS.most);
            }
            if !prefixes.is_empty() {
                return prefixes;
            }
        }
        vec![Prefix { path: self.folder_prefix(&placed.file.path), ..Prefix::default() }]
    }

    /// The router, then each symbol around with its bases. A mount that decorates what it has
    /// `mounted` is not held by that.
    fn holders(
        &mut self,
        file: &'a SourceFile,
        placement: &Placement,
        mounted: Option<DeclRef<'a>>,
    ) -> Decls<'a> {
        let mut holders = Decls::from_iter(self.origin(file, placement.router));
        for (index, &id) in placement.symbols.iter().enumerate() {
            let symbol = self.reader.decl(file, id);
            if index == 0 && Some(symbol) == mounted {
                continue;
            }
            holders.push(symbol);
            let lineage = if symbol.kind().is_class() { self.lineage(symbol) } else { &[] };
            holders.extend(lineage.iter().filter_map(|base| match base.ty {
                Ty::Instance(base, _) if base != symbol && !base.file.is_prelude() => Some(base),
                _ => None,
            }));
        }
        holders
    }

    /// The prefixes that a router or a symbol gives to what is `placed` in it.
    fn prefixes_inside(
        &mut self,
        holder: DeclRef<'a>,
        placed: DeclRef<'a>,
        is_around: bool,
        depth: u32,
    ) -> Vec<Prefix> {
        let router = match holder.detail() {
            Some(Detail::Router(router)) => Some(router),
            _ => None,
        };
        let none = vec![String::new()];
        let (setters, mut mounts): (Vec<_>, Vec<_>) = (self.mounts_of(holder).into_iter())
            .partition(|(_, mount)| mount.router_prefix == RouterPrefix::Set);
        let set = setters.last().map(|(decl, mount)| (decl.file, mount.prefix));
        let own = set.or(router.map(|router| (holder.file, router.prefix)));
        let own = own.map_or_else(|| none.clone(), |(file, text)| self.prefix_texts(file, text));
        let own = self.with_class_prefixes(holder, own);
        let own_names = self.own_namespaces(holder);
        let mut prefixes = Vec::new();
        // A class gives its prefix to the routes in its base, but not to those of other heirs.
        let is_of_heir = |mount: &Mount| mount.router_prefix == RouterPrefix::Inherited;
        let is_inherited = is_around && mounts.iter().any(|(_, mount)| is_of_heir(mount));
        mounts.retain(|&(decl, mount)| decl != placed && is_of_heir(mount) == is_inherited);
        for (decl, mount) in mounts {
            let given = self.prefix_texts(decl.file, mount.prefix);
            let is_replaced = mount.router_prefix == RouterPrefix::Replaced && given != none;
            let own = if is_replaced { &none } else { &own };
            // A module's own namespace is a second name for the one that it is mounted under.
            let mut names = self.namespaces(decl.file, mount.namespace);
            names.extend(own_names.iter().cloned());
            let above = self.guarded(Vec::new(), |this| {
                this.prefixes_above(decl, &mount.placement, Some(holder), depth)
            });
            prefixes.extend(nested(&nested(&above, &given, &names), own, &[]));
        }
        if prefixes.is_empty() && (router.is_some() || own != none || !own_names.is_empty()) {
            let above = match router {
                Some(router) => self.prefixes_above(holder, &router.placement, None, depth),
                None => vec![Prefix::default()],
            };
            prefixes.extend(nested(&above, &own, &own_names));
        }
        prefixes
    }

    fn own_namespaces(&mut self, holder: DeclRef<'a>) -> Vec<String> {
        match (holder.detail(), holder.file.semantics.frameworks.routing.namespace_constant) {
            (Some(Detail::Router(router)), _) => self.namespaces(holder.file, router.namespace),
            (_, Some((name, sign))) if holder.kind() == DeclKind::File => {
                let constants = self.reader.children_named(holder, name).into_iter();
                constants.filter_map(|it| Some(self.text_of(it)? + sign)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn namespaces(&mut self, file: &'a SourceFile, text: ExprId) -> Vec<String> {
        let texts = if text.is_present() { self.texts(file, text) } else { Vec::new() };
        texts.iter().filter_map(Folded::known).map(str::to_owned).collect()
    }

    /// What the class of a router and each of its bases make of the prefix that it is given.
    fn with_class_prefixes(&mut self, holder: DeclRef<'a>, mut own: Vec<String>) -> Vec<String> {
        if self.reader.provider_paths(Key::provided(MOUNT, OF_INSTANCES)).is_empty() {
            return own;
        }
        let call = match holder.detail() {
            Some(Detail::Router(router)) => router.call,
            _ if holder.kind() == DeclKind::Variable => self.reader.value(holder),
            _ => return own,
        };
        let Ty::Instance(class, _) = self.type_of(holder.file, call) else { return own };
        for class in self.own_classes(class) {
            let is_own = |decl: DeclRef<'a>| match decl.detail()? {
                Detail::Mount(mount) if mount.router_prefix == RouterPrefix::OfInstances => {
                    mount.placement.symbols.contains(&class.id).then_some(mount.prefix)
                }
                _ => None,
            };
            if let Some(prefix) = self.reader.named(class.file, MOUNT).into_iter().find_map(is_own)
            {
                own =
                    own.iter().map(|given| self.around_given(class.file, prefix, given)).collect();
            }
        }
        own
    }

    /// The part of the text that is unknown or empty is the parameter that takes the given prefix.
    fn around_given(&mut self, file: &'a SourceFile, text: ExprId, mut given: &str) -> String {
        let Expr::Text { template, ref holes } = *file.facts.expr(text) else {
            return given.into();
        };
        let mut pieces = file.facts.name(template).split(HOLE);
        // A parameter that is only passed on may have a default.
        if !given.is_empty() && holes.len() == 1 && pieces.clone().all(str::is_empty) {
            return given.into();
        }
        let mut prefix = pieces.next().unwrap_or_default().to_owned();
        for (&hole, piece) in holes.iter().zip(pieces) {
            match self.texts(file, hole).first().and_then(Folded::known) {
                None | Some("") => prefix += std::mem::take(&mut given),
                Some(constant) => prefix += constant,
            }
            prefix += piece;
        }
        prefix
    }

    /// A prefix of which nothing is known counts as none.
    pub(super) fn prefix_texts(&mut self, file: &'a SourceFile, prefix: ExprId) -> Vec<String> {
        match &self.texts(file, prefix)[..] {
            [only] if only.is_wholly_unknown() => vec![String::new()],
            texts => route_paths(texts),
        }
    }

    fn mounts_of(&mut self, holder: DeclRef<'a>) -> Vec<(DeclRef<'a>, &'a Mount)> {
        let mut segments = holder.file.path.rsplit('/');
        let stem = segments.next().unwrap_or_default().split('.').next();
        let named = match holder.detail() {
            Some(Detail::Router(router)) => {
                router.placement.symbols.first().map(|&id| self.reader.decl(holder.file, id))
            }
            _ => Some(holder),
        };
        let mut files: SmallVec<[&SourceFile; 4]> = [holder.file][..].into();
        for clue in [stem, segments.next(), named.map(DeclRef::name)].into_iter().flatten() {
            files.extend(self.reader.providers(Key::provided(MOUNT, clue)));
        }
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        let candidates: Decls =
            files.into_iter().flat_map(|file| self.reader.named(file, MOUNT)).collect();
        let of_holder = |decl: DeclRef<'a>| match decl.detail()? {
            Detail::Mount(mount)
                if mount.router_prefix != RouterPrefix::OfInstances
                    && self.origin(decl.file, mount.mounted) == Some(holder) =>
            {
                Some((decl, mount))
            }
            _ => None,
        };
        candidates.into_iter().filter_map(of_holder).collect()
    }
}

/// Each of the inner paths below each of the outer prefixes, under any of the namespaces.
fn nested(outer: &[Prefix], paths: &[String], namespaces: &[String]) -> Vec<Prefix> {
    let none = [String::new()];
    let namespaces = if namespaces.is_empty() { &none } else { namespaces };
    let mut prefixes = Vec::new();
    for (outer, path) in outer.iter().flat_map(|it| paths.iter().map(move |path| (it, path))) {
        prefixes.extend(namespaces.iter().map(|namespace| Prefix {
            path: join_prefix(&outer.path, path),
            namespace: [&*outer.namespace, namespace].concat(),
        }));
    }
    prefixes
}
