//! What a name leads to, also where that is an exported expression with no name of its own.

use crate::facts::{DEFAULT_EXPORT, DeclKind, Expr, ExprId, WHOLE_MODULE};
use crate::link::{DeclRef, Decls, Limit, Linker, Lookup, SourceFile, Ty};

const MAX_ALIASES: Limit = Limit::new(8, "imports and exports on the way to an expression");

impl<'a> Linker<'a> {
    /// The repository's declaration, or the export whose value is the expression. A module stands
    /// for what it exports as a whole or by default.
    pub(super) fn definition(
        &mut self,
        mut file: &'a SourceFile,
        mut expr: ExprId,
    ) -> Option<DeclRef<'a>> {
        for _ in 0..MAX_ALIASES.most {
            let lookup = self.lookup(file, expr);
            let aliases = match (lookup, file.facts.expr(expr)) {
                (Lookup::Found(found), _) => {
                    return Some(found.decls[0]).filter(|decl| !decl.file.is_prelude());
                }
                (Lookup::Value(Ty::Module(module)), _) => {
                    let mut whole = self.reader.children_named(module, WHOLE_MODULE);
                    whole.extend(self.reader.children_named(module, DEFAULT_EXPORT));
                    whole
                }
                (_, &Expr::Decl(id)) => [self.reader.decl(file, id)][..].into(),
                (_, &Expr::Name { name, .. }) => {
                    self.reader.children_named(file.root(), file.facts.name(name))
                }
                (_, &Expr::Member { of, name, .. }) => {
                    let Ty::Module(module) = self.type_of(file, of) else { return None };
                    let mut named = self.reader.children_named(module, file.facts.name(name));
                    if file.facts.name(name) == DEFAULT_EXPORT {
                        named.extend(self.reader.children_named(module, WHOLE_MODULE));
                    }
                    named
                }
                _ => return None,
            };
            let &alias = aliases.first()?;
            (file, expr) = (alias.file, alias.decl().value);
            let leads_on = matches!(
                file.facts.expr(expr),
                Expr::Name { .. } | Expr::Member { .. } | Expr::Module(_) | Expr::Decl(_)
            );
            if alias.kind() != DeclKind::Alias || !leads_on {
                return Some(alias);
            }
        }
        self.reader.cut_short(MAX_ALIASES);
        None
    }

    /// The symbols that whoever loads a module on demand gets: its default export, or what that wraps.
    pub(super) fn loaded(&mut self, file: &'a SourceFile, module: ExprId) -> Decls<'a> {
        if let Lookup::Value(Ty::Module(module)) = self.lookup(file, module)
            && module.file.semantics.modules.is_component(module.file)
        {
            return [module][..].into();
        }
        match self.definition(file, module) {
            Some(symbol) if symbol.decl().is_symbol() => [symbol][..].into(),
            Some(export) => self.handlers(export.file, export.decl().value, ""),
            None => Decls::new(),
        }
    }
}
