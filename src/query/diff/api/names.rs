//! The names that a module gives its users, through re-exports and stars.

use rustc_hash::FxHashSet;

use super::side::Side;
use crate::base::error::Result;
use crate::facts::{DEFAULT_EXPORT, DeclFlags, DeclKind, Detail, Expr, STAR, WHOLE_MODULE};
use crate::lang::api::Imports;
use crate::link::DeclRef;

/// One declaration under one name.
#[derive(Clone)]
pub struct Export<'a> {
    pub name: String,
    /// The last alias, if that leads out of the repository.
    pub decl: DeclRef<'a>,
    /// The aliases that lead to it, the outermost first.
    pub way: Vec<DeclRef<'a>>,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Users are meant to name it.
    Offered,
    /// They are not, but code that does still works.
    Reachable,
}

impl<'a> Export<'a> {
    pub fn of(decl: DeclRef<'a>) -> Self {
        Self { name: decl.name().to_owned(), decl, way: Vec::new(), standing: Standing::Offered }
    }

    /// Its way, and then itself.
    pub fn steps(&self) -> impl Iterator<Item = DeclRef<'a>> {
        self.way.iter().copied().chain([self.decl])
    }
}

pub fn children(parent: DeclRef<'_>) -> impl Iterator<Item = DeclRef<'_>> {
    let unnamed =
        DeclFlags::OVERLOAD | DeclFlags::SHADOWED | DeclFlags::TEST | DeclFlags::NAMESPACE;
    let is_named = move |decl: &DeclRef| {
        use DeclKind::*;
        !matches!(decl.kind(), Impl | Test | Route | Router | Mount | Listener)
            && !matches!(decl.name(), "" | "_")
            && !decl.has(unnamed | DeclFlags::ENDPOINT)
    };
    let following = parent.file.decls().skip(parent.id.index() + 1);
    following.filter(move |decl| decl.is_child_of(parent)).filter(is_named)
}

impl<'a> Side<'a> {
    pub fn exports(&self, module: DeclRef<'a>) -> Result<Vec<Export<'a>>> {
        self.gather(module, &mut FxHashSet::default())
    }

    /// The exported macros of the changed files, where those belong to the package's root.
    pub fn hoisted(&self) -> impl Iterator<Item = Export<'a>> {
        let decls = self.changed.iter().flat_map(|file| file.decls());
        decls.filter(|&decl| self.is_hoisted(decl) && decl.has(DeclFlags::EXPORTED)).map(Export::of)
    }

    fn is_hoisted(&self, decl: DeclRef) -> bool {
        self.api.hoists_macros && self.package.has_manifest() && decl.kind() == DeclKind::Macro
    }

    fn gather(
        &self,
        module: DeclRef<'a>,
        seen: &mut FxHashSet<DeclRef<'a>>,
    ) -> Result<Vec<Export<'a>>> {
        let (mut exports, mut stars) = (Vec::new(), Vec::new());
        if !seen.insert(module) {
            return Ok(exports);
        }
        let listed = match (&self.api.imports, self.file(module)?) {
            (Imports::Listed(read), Some(file)) => read(self.code(file)?.source),
            _ => None,
        };
        // The keys of a literal that stands for a module are all exported.
        let is_open = module.kind() == DeclKind::Record;
        for decl in
            children(module).filter(|&it| !it.has(DeclFlags::PRIVATE) && !self.is_hoisted(it))
        {
            let is_exported = match &listed {
                Some(names) if decl.name() != STAR => names.iter().any(|name| name == decl.name()),
                _ => decl.has(DeclFlags::EXPORTED) || is_open || (self.api.is_special)(decl.name()),
            };
            match decl.kind() {
                _ if !is_exported => {}
                DeclKind::Alias if matches!(self.api.imports, Imports::Private) => {}
                DeclKind::Alias if matches!(decl.name(), STAR | WHOLE_MODULE) => stars.push(decl),
                DeclKind::Alias if listed.is_some() => {
                    exports.extend(self.follow(decl, Standing::Offered))
                }
                DeclKind::Alias => exports.extend(self.follow(decl, self.standing(decl)?)),
                DeclKind::Variable if is_open && !decl.decl().is_symbol() => {
                    exports.extend(self.follow(decl, Standing::Offered));
                }
                kind if decl.decl().is_symbol() || kind == DeclKind::Generic => {
                    exports.push(Export::of(decl))
                }
                _ => {}
            }
        }
        // A variable that stands in for an import which may fail is no more public than that.
        let imported = exports.iter().filter(|it| it.standing == Standing::Reachable);
        let imported: FxHashSet<_> = imported.map(|export| export.name.clone()).collect();
        for export in exports
            .iter_mut()
            .filter(|it| it.way.is_empty() && it.decl.kind() == DeclKind::Variable)
        {
            if imported.contains(&export.name) {
                export.standing = Standing::Reachable;
            }
        }
        let own: FxHashSet<_> = exports.iter().map(|export| export.name.clone()).collect();
        for star in stars {
            let standing = if listed.is_some() { Standing::Offered } else { self.standing(star)? };
            let is_excluded = |name: &str| {
                let facts = &star.file.facts;
                let is_in = |names: &[_]| names.iter().any(|&it| facts.name(it) == name);
                own.contains(name)
                    || (name == DEFAULT_EXPORT && star.name() == STAR)
                    || listed.as_ref().is_some_and(|names| !names.iter().any(|it| it == name))
                    || matches!(facts.detail(star.id), Some(Detail::Excluded(names)) if is_in(names))
            };
            let sources = self.resolver.borrow_mut().meaning(star).unwrap_or_default();
            for source in sources {
                let is_table = source.kind().is_module() || source.kind() == DeclKind::Record;
                let passed = match is_table || star.name() == STAR {
                    true => self.gather(source, seen)?,
                    false => vec![Export { name: DEFAULT_EXPORT.into(), ..Export::of(source) }],
                };
                for mut export in passed.into_iter().filter(|export| !is_excluded(&export.name)) {
                    export.way.insert(0, star);
                    export.standing =
                        if listed.is_some() { standing } else { standing.max(export.standing) };
                    exports.push(export);
                }
            }
        }
        Ok(exports)
    }

    fn follow(&self, alias: DeclRef<'a>, standing: Standing) -> Vec<Export<'a>> {
        let export = |decl| Export { decl, way: vec![alias], standing, ..Export::of(alias) };
        match self.resolver.borrow_mut().meaning(alias) {
            Some(decls) if !decls.is_empty() => decls.into_iter().map(export).collect(),
            _ => vec![export(alias)],
        }
    }

    /// That of an alias in a module which does not list its names.
    fn standing(&self, alias: DeclRef<'a>) -> Result<Standing> {
        let facts = &alias.file.facts;
        let is_star = alias.name() == STAR;
        let is_plain = alias.has(DeclFlags::PLAIN_IMPORT)
            || (is_star && matches!(self.api.imports, Imports::Listed(_)));
        let source = match *facts.expr(alias.decl().value) {
            Expr::Member { of, .. } => facts.expr(of),
            ref whole if is_star => whole,
            _ => &Expr::Unknown,
        };
        let is_passed_on = match (source, self.file(alias)?) {
            (&Expr::Module(index), Some(file)) => file
                .language
                .behaviour
                .passes_on(&file.path, facts.name(facts.specifiers[index as usize])),
            _ => false,
        };
        Ok(if !is_plain || is_passed_on { Standing::Offered } else { Standing::Reachable })
    }
}
