//! What declarations stand for, asked one at a time by whoever walks a package's public names.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::{DeclRef, Linker, Lookup, SourceFile, Sources, Ty};
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, Space};

pub struct Resolver<'a> {
    sources: &'a dyn Sources,
    arena: &'a Bump,
    /// As in a link, what is inferred for one file is not shared with another.
    linkers: FxHashMap<&'a str, Linker<'a>>,
}

#[derive(Default)]
pub struct Ancestors<'a> {
    /// In the order in which members are searched. Some may be of a prelude.
    pub declared: Vec<DeclRef<'a>>,
    pub foreign: Vec<&'a str>,
    /// Whether the members of some are unknown.
    pub is_open: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(sources: &'a dyn Sources, arena: &'a Bump) -> Self {
        Self { sources, arena, linkers: FxHashMap::default() }
    }

    /// The declarations and modules of the repository that an alias, or a variable which only names
    /// something, leads to. `None` if it should lead to one and does not.
    pub fn meaning(&mut self, alias: DeclRef<'a>) -> Option<Vec<DeclRef<'a>>> {
        let (linker, value) = (self.linker(alias.file), alias.decl().value);
        let lookup = match (alias.kind(), alias.file.facts.expr(value)) {
            (DeclKind::Alias, _) => linker.follow(&[alias], Space::Any),
            (_, Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) | Expr::Module(_)) => {
                linker.lookup(alias.file, value)
            }
            _ => Lookup::Unknown,
        };
        let mut decls = match lookup {
            Lookup::Missing => return None,
            Lookup::Value(ty) => (ty.alternatives().iter())
                .filter_map(|ty| if let Ty::Module(module) = *ty { Some(module) } else { None })
                .collect(),
            _ => lookup.decls().to_vec(),
        };
        decls.retain(|decl| !decl.file.is_prelude() && !decl.has(DeclFlags::OVERLOAD));
        Some(decls)
    }

    pub fn ancestors(&mut self, class: DeclRef<'a>) -> Ancestors<'a> {
        let mut ancestors = Ancestors::default();
        for ancestor in self.linker(class.file).lineage(class) {
            match ancestor.ty {
                Ty::Instance(base, _) => ancestors.declared.push(base),
                other => {
                    ancestors.is_open = true;
                    ancestors.foreign.extend(Some(other.name()).filter(|it| !it.is_empty()));
                }
            }
        }
        ancestors
    }

    /// The declarations of the repository that an expression in `file` names, from left to right.
    pub fn named_in(&mut self, file: &'a SourceFile, expr: ExprId) -> Vec<DeclRef<'a>> {
        let (mut named, mut open) = (Vec::new(), vec![expr]);
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(id) = open.pop() {
            match file.facts.expr(id) {
                _ if !seen.insert(id) => {}
                Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) => {
                    let decls = self.linker(file).lookup(file, id).decls().iter();
                    named.extend(decls.filter(|decl| decl.is_in_graph()));
                }
                other => {
                    let first = open.len();
                    other.clone().for_each_part(|part| open.push(*part));
                    open[first..].reverse();
                }
            }
        }
        named
    }

    fn linker(&mut self, file: &'a SourceFile) -> &mut Linker<'a> {
        let new = || Linker::new(self.sources, file, self.arena);
        let linker = self.linkers.entry(&file.path).or_insert_with(new);
        linker.start_site();
        linker
    }
}
