//! The modules in which a macro may have declared a name that leads nowhere.

use crate::facts::{DeclKind, Expr, ExprId, STAR, Site, Usage};
use crate::link::edges::Writer;
use crate::link::policy::TopLevel;
use crate::link::{DeclRef, Lookup, MarkKind, SourceFile, Ty};

/// A name is looked for in this many modules.
const MAX_MODULES: usize = 64;

#[derive(Default)]
struct Search<'a> {
    seen: Vec<(DeclRef<'a>, &'a str)>,
    /// The modules on the way that neither declare nor import the name.
    lacking: Vec<DeclRef<'a>>,
}

impl<'a> Writer<'a> {
    pub(super) fn mark_generated(&mut self, site: &Site) {
        let file = self.file;
        if !matches!(file.semantics.top_level, TopLevel::ModuleTree) || site.usage == Usage::Member
        {
            return;
        }
        let named = match *file.facts.expr(site.expr) {
            Expr::Call { callee, .. } => callee,
            _ => site.expr,
        };
        let is_missing = match self.linker.lookup(file, named) {
            Lookup::Missing => true,
            Lookup::Unknown => false,
            // So seems a name that is not found in a module with macros or with foreign stars.
            Lookup::Value(Ty::External { .. }) if file.facts.root_of(named) == named => false,
            _ => return,
        };
        let mut search = Search::default();
        self.search_for(file, named, &mut search);
        for module in search.lacking {
            // An attribute may declare items too, without a trace in its module.
            if !std::ptr::eq(module.file, file)
                && module.is_in_graph()
                && (is_missing || self.linker.reader.is_open(module))
            {
                self.mark(MarkKind::Generated, site.into(), "", Some(module));
            }
        }
    }

    fn search_for(&mut self, file: &'a SourceFile, named: ExprId, search: &mut Search<'a>) {
        match *file.facts.expr(named) {
            Expr::Member { of, name, .. } => {
                self.search_in(file, of, file.facts.name(name), search)
            }
            Expr::Name { name, scope, .. } => {
                let mut scope = file.root().with_id(scope);
                self.search_scope(scope, file.facts.name(name), search);
                while !scope.kind().is_module() {
                    scope = scope.parent();
                    self.search_scope(scope, file.facts.name(name), search);
                }
            }
            Expr::Decl(id) if file.facts.decl(id).kind == DeclKind::Alias => {
                if let Expr::Member { of, name, .. } = *file.facts.expr(file.facts.decl(id).value) {
                    self.search_in(file, of, file.facts.name(name), search)
                }
            }
            _ => {}
        }
    }

    fn search_in(
        &mut self,
        file: &'a SourceFile,
        of: ExprId,
        name: &'a str,
        search: &mut Search<'a>,
    ) {
        for source in self.linker.type_of(file, of).alternatives() {
            if let Ty::Module(module) = *source {
                self.search_scope(module, name, search);
            }
        }
    }

    fn search_scope(&mut self, scope: DeclRef<'a>, name: &'a str, search: &mut Search<'a>) {
        if search.seen.len() >= MAX_MODULES || search.seen.contains(&(scope, name)) {
            return;
        }
        search.seen.push((scope, name));
        let declared = self.linker.reader.children_named(scope, name);
        for alias in declared.iter().filter(|decl| decl.kind() == DeclKind::Alias) {
            self.search_for(alias.file, alias.decl().value, search);
        }
        if declared.is_empty() {
            search.lacking.extend(scope.kind().is_module().then_some(scope));
            for star in self.linker.reader.children_named(scope, STAR) {
                self.search_in(star.file, star.decl().value, name, search);
            }
        }
    }
}
