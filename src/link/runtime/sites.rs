//! The marks and the keys that follow from a site, given the links that it has made.

use super::Spot;
use crate::base::paths;
use crate::facts::{
    DEFAULT_EXPORT, DeclFlags, DeclId, DeclKind, Expr, ExprId, Mentions, STAR, Site, SiteRole,
    Space, Usage, WHOLE_MODULE, identifier_words,
};
use crate::link::edges::Writer;
use crate::link::{DeclRef, Key, Lookup, MarkKind, Outcome, Ty};

impl<'a> Writer<'a> {
    /// Its links are those from `first` on.
    pub(in crate::link) fn mark_site(&mut self, site: &Site, first: usize) {
        let facts = &*self.file.facts;
        let (name, mentions, spot) = (facts.name(site.name), facts.runtime.mentions, site.into());
        let made = &self.links.edges[first..];
        let is_linked = made.iter().any(|link| link.outcome.is_resolved());
        let outcome = made.iter().map(|link| link.outcome).find(|outcome| !outcome.is_resolved());
        // A guess has a key of its own, which is that of the whole name.
        let is_word = || identifier_words(name).next() == Some(name);
        if outcome.is_some_and(|outcome| {
            outcome != Outcome::Text
                && (!outcome.is_guess() || mentions == Mentions::Words || !is_word())
        }) {
            self.linker.reader.note(Key::mention(name));
        }
        let is_bare = !is_linked && outcome.is_none();
        match site.role {
            SiteRole::Operator | SiteRole::Store => return,
            SiteRole::Text => {
                Key::texts(name).for_each(|key| self.linker.reader.note(key));
                self.list_as_path(name);
            }
            SiteRole::Import if !is_linked => {
                Key::loose_imports(name).for_each(|key| self.linker.reader.note(key));
                self.mark(MarkKind::Import, spot, name, None);
            }
            SiteRole::Extends | SiteRole::Implements if !is_linked => {
                self.mark(MarkKind::ForeignBase, spot, name, None)
            }
            SiteRole::Reference if matches!(facts.expr(site.expr), Expr::Injected { .. }) => {
                let found = self.linker.lookup(self.file, site.expr).decls().first().copied();
                self.mark(MarkKind::Request, spot, name, found.filter(|decl| decl.is_in_graph()))
            }
            SiteRole::Call
                if is_bare && mentions == Mentions::Methods && self.is_method_call(site) =>
            {
                self.mark(MarkKind::Method, spot, name, None)
            }
            SiteRole::Reference if is_linked && site.usage != Usage::Extended => {
                self.mark_handed_path(site)
            }
            SiteRole::Reference if is_bare && mentions == Mentions::Methods => {
                self.mark_namespace(site)
            }
            _ => {}
        }
        if !is_linked && mentions == Mentions::Methods {
            self.mark_lack(site, outcome);
        }
        if !is_linked && matches!(site.role, SiteRole::Call | SiteRole::Reference) {
            self.mark_generated(site);
        }
        let is_use =
            !matches!(site.role, SiteRole::Import | SiteRole::ImportedName | SiteRole::Method);
        if mentions == Mentions::Words && is_bare && is_use {
            self.mark(MarkKind::Word, spot, name, None);
        }
    }

    /// A class that is named as a type gets no instance from that.
    pub(in crate::link) fn usage_of(&self, site: &Site) -> Usage {
        match self.file.facts.expr(site.expr) {
            Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. }
                if site.role == SiteRole::Reference
                    && self.file.facts.runtime.mentions == Mentions::Methods =>
            {
                Usage::Type
            }
            _ => site.usage,
        }
    }

    /// Whether the call is made on a value, rather than on an imported module.
    fn is_method_call(&self, site: &Site) -> bool {
        let facts = &*self.file.facts;
        let Expr::Call { callee, .. } = *facts.expr(site.expr) else { return false };
        let Expr::Member { of: object, .. } = *facts.expr(callee) else { return false };
        let root = facts.root_of(object);
        match *facts.expr(root) {
            Expr::Module(_) | Expr::Builtin { .. } => root != object,
            Expr::Decl(decl) => facts.decl(decl).kind != DeclKind::Alias,
            Expr::Name { name, .. } => {
                let mut specifiers = facts.specifiers.iter().map(|&id| facts.name(id));
                !specifiers.any(|specifier| specifier.rsplit('/').next() == Some(facts.name(name)))
            }
            _ => true,
        }
    }

    /// A module may make up the names that it lacks.
    fn mark_lack(&mut self, site: &Site, outcome: Option<Outcome>) {
        let facts = &*self.file.facts;
        let named = match *facts.expr(site.expr) {
            Expr::Call { callee, .. } => callee,
            _ => site.expr,
        };
        if let Expr::Member { of, .. } = *facts.expr(named)
            && (outcome.is_some() || site.role == SiteRole::ImportedName)
            && let Ty::Module(module) = self.linker.type_of(self.file, of)
            && !module.file.is_prelude()
            && matches!(self.linker.lookup(self.file, named), Lookup::Missing | Lookup::Unknown)
        {
            self.mark(MarkKind::Lacks, site.into(), "", Some(module.file.root()));
        }
    }

    /// A module that is passed around, rather than asked for one member.
    fn mark_namespace(&mut self, site: &Site) {
        let facts = &*self.file.facts;
        let after = (site.line, site.column + facts.name(site.name).len() as u32 + 1);
        let next = facts.sites.binary_search_by_key(&after, |it| (it.line, it.column));
        let has_member = next.is_ok_and(|index| match *facts.expr(facts.sites[index].expr) {
            Expr::Call { callee, .. } => matches!(facts.expr(callee), Expr::Member { .. }),
            ref named => matches!(named, Expr::Member { .. }),
        });
        if has_member || matches!(site.usage, Usage::Type | Usage::Inspected) {
            return;
        }
        let module = match self.linker.lookup(self.file, site.expr) {
            Lookup::Value(Ty::Module(module)) => Some(module),
            // The default export may be an object that lists the others.
            _ if self.is_default_import(site.expr) => {
                match self.linker.type_of(self.file, site.expr) {
                    Ty::Instance(object, _) if object.kind() == DeclKind::Record => {
                        Some(object.file.root())
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        if let Some(module) = module.filter(|module| !module.file.is_prelude()) {
            let kind =
                if site.usage == Usage::Stored { MarkKind::Stored } else { MarkKind::Namespace };
            self.mark(kind, site.into(), "", Some(module.file.root()));
        }
    }

    fn is_default_import(&self, expr: ExprId) -> bool {
        let facts = &*self.file.facts;
        let Expr::Name { name, .. } = *facts.expr(expr) else { return false };
        self.file.named(facts.name(name)).any(|alias| {
            alias.kind() == DeclKind::Alias
                && match *facts.expr(alias.decl().value) {
                    Expr::Member { name, .. } => facts.name(name) == DEFAULT_EXPORT,
                    Expr::Module(_) => true,
                    _ => false,
                }
        })
    }

    /// Whether a file that stands for one value may stand for any that it has loaded.
    fn is_chosen_at_run_time(&self, whole: DeclRef) -> bool {
        use Expr::{Call, Decl, Member, Module, Name};
        let value = self.file.facts.expr(whole.decl().value);
        !matches!(value, Module(_) | Name { .. } | Member { .. } | Decl(_) | Call { .. })
            || self.file.named(WHOLE_MODULE).count() > 1
    }

    /// Whoever may use anything in the file may use what it hands on from others.
    pub(super) fn mark_exports(&mut self) {
        let (file, spot) = (self.file, Spot { owner: DeclId::FILE, is_eager: false, line: 0 });
        let facts = &*file.facts;
        let is_erased = |site: &&Site| {
            site.role == SiteRole::ImportedName && !site.is_eager && site.owner == DeclId::FILE
        };
        let erased: Vec<_> = facts.sites.iter().filter(is_erased).map(|site| site.expr).collect();
        for alias in file.decls().filter(|decl| decl.kind() == DeclKind::Alias) {
            let value = alias.decl().value;
            if facts.runtime.mentions == Mentions::Words {
                // What brings in all of a type may bring its conversions, which no word names.
                if let (STAR, Expr::Member { name, .. }) = (alias.name(), facts.expr(value)) {
                    self.mark(MarkKind::Word, spot, facts.name(*name), None);
                }
            }
            if alias.name() == WHOLE_MODULE && self.is_chosen_at_run_time(alias) {
                for site in facts.sites.iter().filter(|site| site.role == SiteRole::Import) {
                    if let Ty::Module(module) = self.linker.type_of(file, site.expr) {
                        self.mark(MarkKind::Namespace, spot, "", Some(module.file.root()));
                    }
                }
            }
            if !alias.has(DeclFlags::EXPORTED)
                || erased.contains(&value)
                || !self.linker.start_site()
            {
                continue;
            }
            let targets = match self.linker.lookup(file, value) {
                Lookup::Value(Ty::Module(module)) => vec![module.file.root()],
                Lookup::Value(_) => match self.linker.type_of(file, facts.root_of(value)) {
                    Ty::Module(module) => vec![module.file.root()],
                    _ => Vec::new(),
                },
                lookup => lookup.decls().to_vec(),
            };
            // A module that is imported for the file's own use is seldom taken from it, unless
            // the file stands for the folder that holds that.
            let is_for_own_use = |it: &DeclRef| {
                let stem = paths::file_name(&file.path).split('.').next();
                let is_entry = stem == file.semantics.modules.folder_entry();
                alias.has(DeclFlags::PLAIN_IMPORT)
                    && it.kind() == DeclKind::File
                    && !(is_entry && paths::is_inside(&it.file.path, paths::folder(&file.path)))
            };
            let is_other = |it: &DeclRef| !std::ptr::eq(it.file, file) && !is_for_own_use(it);
            for target in targets.into_iter().filter(is_other) {
                let target = if target.is_in_graph() { target } else { target.file.root() };
                if !target.file.is_prelude() {
                    self.mark(MarkKind::Reexport, spot, "", Some(target));
                }
            }
        }
    }
}
