//! Whether a value comes from a package, which tells its clients from others with the same methods.

use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, is_of_package};
use crate::link::{DeclRef, Limit, Linker, Lookup, SourceFile, Ty};

const MAX_STEPS: Limit = Limit::new(16, "steps back to the package that a value comes from");

impl<'a> Linker<'a> {
    /// Whether it is made by one of the packages, has one of their types or derives from one. A name
    /// that nothing declares is a package of its own.
    pub(super) fn comes_from(&mut self, file: &'a SourceFile, id: ExprId, packages: &str) -> bool {
        self.traces_to(file, id, packages, 1)
    }

    fn traces_to(
        &mut self,
        file: &'a SourceFile,
        id: ExprId,
        packages: &str,
        steps: usize,
    ) -> bool {
        if !id.is_known() || !self.reader.allows(MAX_STEPS, steps) {
            return false;
        }
        let is_wanted = |path: &str| packages.split(' ').any(|it| is_of_package(path, it));
        let (facts, steps) = (&file.facts, steps + 1);
        self.guarded(false, |this| {
            let mut traces = |id| this.traces_to(file, id, packages, steps);
            match *facts.expr(id) {
                Expr::Module(index) => is_wanted(facts.name(facts.specifiers[index as usize])),
                // The first argument is what a wrapper or an injector is given.
                Expr::Call { callee, ref arguments } => {
                    traces(callee) || arguments.first().is_some_and(|&first| traces(first))
                }
                Expr::Union(ref items)
                | Expr::FirstKnown(ref items)
                | Expr::Builtin { arguments: ref items, .. } => {
                    items.iter().any(|&item| traces(item))
                }
                Expr::Instance { of, .. }
                | Expr::Applied { of, .. }
                | Expr::ClassOf(of)
                | Expr::Unwrap { of, .. }
                | Expr::Element { of, .. }
                | Expr::Router { of, .. }
                | Expr::Argument { call: of, .. }
                | Expr::ParameterOf { function: of, .. }
                | Expr::Keyword { value: of, .. } => traces(of),
                Expr::This(class) | Expr::Super(class) => {
                    let class = this.reader.decl(file, class);
                    this.decl_traces_to(class, packages, steps)
                }
                ref expr => match (this.lookup(file, id), expr) {
                    (Lookup::Found(found), _) if !found.decls[0].file.is_prelude() => {
                        this.decl_traces_to(found.decls[0], packages, steps)
                    }
                    (Lookup::Value(Ty::External { path, .. }), _) if is_wanted(path) => true,
                    // A module of the repository passes on what a dependency declares.
                    (Lookup::Found(_), &Expr::Member { of, name, .. })
                        if let Ty::Module(module) = this.type_of(file, of) =>
                    {
                        let imports = this.reader.children_named(module, facts.name(name));
                        imports.iter().any(|&import| this.decl_traces_to(import, packages, steps))
                    }
                    (Lookup::Value(_), _) if let Some(export) = this.definition(file, id) => {
                        this.decl_traces_to(export, packages, steps)
                    }
                    (_, &Expr::Member { of, name, .. }) => {
                        !file.semantics.frameworks.client_results.contains(&facts.name(name))
                            && this.traces_to(file, of, packages, steps)
                    }
                    (_, &Expr::Name { name, .. } | &Expr::Injected { name, .. }) => {
                        let name = facts.name(name);
                        let imports = this.reader.named(file, name);
                        match imports.iter().find(|decl| decl.kind() == DeclKind::Alias) {
                            Some(&import) => this.decl_traces_to(import, packages, steps),
                            None => is_wanted(name),
                        }
                    }
                    (_, &Expr::Decl(decl)) => {
                        let decl = this.reader.decl(file, decl);
                        this.decl_traces_to(decl, packages, steps)
                    }
                    _ => false,
                },
            }
        })
    }

    fn decl_traces_to(&mut self, decl: DeclRef<'a>, packages: &str, steps: usize) -> bool {
        let written = decl.decl().bases.iter().copied().chain([decl.decl().annotation]);
        let value = self.reader.value(decl);
        let given = match decl.file.facts.expr(value) {
            // A fixture gives what it yields.
            Expr::Builtin { arguments, .. } if decl.has(DeclFlags::FIXTURE) => arguments.first(),
            _ => None,
        };
        let mut sources = written.chain([given.copied().unwrap_or(value)]);
        sources.any(|source| self.traces_to(decl.file, source, packages, steps))
    }
}
