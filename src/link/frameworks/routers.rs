//! The prefixes above a route: those of its router, and of the mounts of that in any file.

use smallvec::SmallVec;

use super::applications::application_of;
use super::routes::route_paths;
use crate::facts::{
    DEFAULT_EXPORT, DeclKind, Detail, Expr, ExprId, MOUNT, Mount, Placement, RouterPrefix,
    join_prefix,
};
use crate::link::{DeclRef, Decls, Key, Limit, Linker, SourceFile, Ty};

const MAX_NESTING: Limit = Limit::new(8, "routers and mounts above a route");
const MAX_PATHS: Limit = Limit::new(16, "paths of a route");
/// What is mounted is followed through this many names in its own file.
const MAX_CLUE_DEPTH: u32 = 8;
/// Routers are called so in every language. See also [`super::Frameworks::router_names`].
const ROUTER_NAMES: &[&str] = &["router", "app", DEFAULT_EXPORT];

/// A mount is found by the names on the way to what it mounts. One of them is that of the file,
/// the folder or the symbol which holds that.
pub fn provide_mounts(file: &SourceFile, add: &mut dyn FnMut(Key)) {
    for (_, detail) in &file.facts.details {
        if let Detail::Mount(mount) = detail {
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
    /// Never empty.
    pub(super) fn prefixes_of(&mut self, route: DeclRef<'a>, placement: &Placement) -> Vec<String> {
        self.prefixes_above(route, placement, None, MAX_NESTING.most as u32)
    }

    /// The prefixes of the first holder of a route, a router or a mount that has any.
    fn prefixes_above(
        &mut self,
        placed: DeclRef<'a>,
        placement: &Placement,
        mounted: Option<DeclRef<'a>>,
        depth: u32,
    ) -> Vec<String> {
        let Some(depth) = depth.checked_sub(1) else {
            self.reader.cut_short(MAX_NESTING);
            return vec![String::new()];
        };
        if let Some((kinds, _)) = application_of(placed.file, placement.router) {
            return vec![self.application_prefix(placed, kinds)];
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
        vec![self.folder_prefix(&placed.file.path)]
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
    ) -> Vec<String> {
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
        let mut prefixes = Vec::new();
        // A class gives its prefix to the routes in its base, but not to those of other heirs.
        let is_of_heir = |mount: &Mount| mount.router_prefix == RouterPrefix::Inherited;
        let is_inherited = is_around && mounts.iter().any(|(_, mount)| is_of_heir(mount));
        mounts.retain(|&(decl, mount)| decl != placed && is_of_heir(mount) == is_inherited);
        for (decl, mount) in mounts {
            let given = self.prefix_texts(decl.file, mount.prefix);
            let is_replaced = mount.router_prefix == RouterPrefix::Replaced && given != none;
            let own = if is_replaced { &none } else { &own };
            let above = self.guarded(Vec::new(), |this| {
                this.prefixes_above(decl, &mount.placement, Some(holder), depth)
            });
            prefixes.extend(nested(&nested(&above, &given), own));
        }
        if let Some(router) = router.filter(|_| prefixes.is_empty()) {
            let above = self.prefixes_above(holder, &router.placement, None, depth);
            prefixes.extend(nested(&above, &own));
        }
        prefixes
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
            Detail::Mount(mount) if self.origin(decl.file, mount.mounted) == Some(holder) => {
                Some((decl, mount))
            }
            _ => None,
        };
        candidates.into_iter().filter_map(of_holder).collect()
    }
}

/// Each of the inner prefixes below each of the outer ones.
fn nested(outer: &[String], inner: &[String]) -> Vec<String> {
    outer.iter().flat_map(|outer| inner.iter().map(|inner| join_prefix(outer, inner))).collect()
}
