//! The symbols that a value of unknown type comes from, such as the schema that a library has made
//! its type of.

use rustc_hash::FxHashSet;

use super::Place;
use crate::facts::{DeclFlags, DeclId, DeclKind, Expr, ExprId};
use crate::link::{DeclRef, Linker, SourceFile};

const MAX_EXPRS: usize = 400;
/// A value is followed through this many declarations.
const MAX_DEPTH: u32 = 4;

/// The names in a file that are no symbols: imports, generated members, the fields of literals and
/// of inline types, and the keys that a constant hands to a call.
pub fn inner_names(file: &SourceFile) -> impl Iterator<Item = Place<'_>> {
    let is_inner = |decl: &DeclRef| {
        !decl.decl().is_symbol()
            && !decl.name().is_empty()
            && (decl.kind().is_class()
                || matches!(decl.kind(), DeclKind::Function | DeclKind::Variable | DeclKind::Alias))
            && !decl.has(DeclFlags::OVERLOAD)
    };
    let literals = file.facts.literals.iter().filter(|it| it.is_eager && it.owner != DeclId::FILE);
    let keys = literals.flat_map(move |literal| {
        let holder = Place::of(file.root().with_id(literal.owner));
        literal.keys.iter().map(move |key| Place { inner: file.facts.name(key.name), ..holder })
    });
    file.decls().filter(is_inner).map(Place::of).chain(keys)
}

impl<'a> Linker<'a> {
    /// `None` if one of them has something of that name.
    pub(super) fn origins(&mut self, value: ExprId, name: &str) -> Option<Vec<Place<'a>>> {
        let (mut origins, mut seen) = (Vec::new(), FxHashSet::default());
        let mut waiting = std::collections::VecDeque::from([(self.file, value, 0)]);
        while let Some((file, id, depth)) = waiting.pop_front().filter(|_| seen.len() < MAX_EXPRS) {
            let expr = file.facts.expr(id);
            if !id.is_known() || !seen.insert((std::ptr::from_ref(file), id)) {
                continue;
            }
            let is_named = matches!(expr, Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_));
            let decls = if is_named { self.lookup(file, id).decls() } else { &[] };
            let own: Vec<_> =
                decls.iter().filter(|it| !it.file.is_prelude() && !it.kind().is_module()).collect();
            if own.is_empty() {
                expr.clone().for_each_part(|part| waiting.push_back((file, *part, depth)));
            }
            for &decl in own.into_iter().filter(|_| depth < MAX_DEPTH) {
                let own = decl.decl();
                let parts = own.bases.iter().chain([&own.annotation, &own.value]);
                waiting.extend(parts.map(|&part| (decl.file, part, depth + 1)));
                if decl.file.named(name).any(|member| member.is_child_of(decl)) {
                    return None;
                } else if own.is_symbol() {
                    let place = Place::of(decl);
                    if inner_names(decl.file).any(|it| it.inner == name && it.key == place.key) {
                        return None;
                    }
                    origins.push(place);
                }
            }
        }
        Some(origins)
    }
}
