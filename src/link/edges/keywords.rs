//! The edges from the keywords of a call to the fields that they name.

use super::Writer;
use crate::facts::{DeclFlags, DeclKind, Expr, ParameterFlags, Site, Space};
use crate::link::policy::intrinsic;
use crate::link::types::Found;
use crate::link::types::calls::Arguments;
use crate::link::{DeclRef, EdgeKind, Lookup, Outcome, Ty};

impl<'a> Writer<'a> {
    pub(super) fn keyword_fields(&mut self, site: &Site, callee: Found<'a>, given: Arguments<'a>) {
        let facts = &self.file.facts;
        let keywords = given.exprs.iter().filter_map(|&argument| match *facts.expr(argument) {
            Expr::Keyword { name, .. } => Some(name),
            _ => None,
        });
        if keywords.clone().next().is_none() {
            return;
        }
        let Some((owner, takers)) = self.owner_of_keywords(callee) else { return };
        for name in keywords {
            let keyword = facts.name(name);
            let is_parameter = |taker: &DeclRef| {
                let mut parameters = taker.decl().parameters.iter();
                parameters.any(|parameter| taker.file.facts.name(parameter.name) == keyword)
            };
            if !takers.iter().any(is_parameter) {
                self.field_path(&Site { name, ..*site }, owner, keyword);
            }
        }
    }

    /// The type whose fields the keywords name, unless one of the functions has such a parameter.
    fn owner_of_keywords(&mut self, callee: Found<'a>) -> Option<(Ty<'a>, &'a [DeclRef<'a>])> {
        let first = callee.decls[0];
        if first.kind().is_class() && !first.file.is_prelude() {
            let constructors = self.linker.constructors(first, &[]).decls();
            return Some((Ty::Instance(first, &[]), constructors));
        }
        let rest = first.decl().parameters.last().filter(|rest| {
            first.file.is_prelude()
                && rest.flags.contains(ParameterFlags::KEYWORD_REST)
                && first.file.facts.name(rest.name) == intrinsic::FIELDS
        })?;
        let owner = self.linker.type_of(first.file, rest.annotation);
        Some((self.linker.substitute(owner, callee.bindings), callee.decls))
    }

    fn field_path(&mut self, site: &Site, mut owner: Ty<'a>, keyword: &'a str) {
        for name in keyword.split(intrinsic::FIELD_SEPARATOR) {
            let lookup @ Lookup::Found(found) =
                self.linker.member(self.file, owner, name, Space::Value)
            else {
                return;
            };
            for field in self.linker.definitions(found.decls) {
                let is_declared = field.kind() == DeclKind::Variable
                    && field.decl().is_symbol()
                    && !field.has(DeclFlags::ASSIGNED)
                    && !field.file.is_prelude();
                if is_declared {
                    self.edge(site, EdgeKind::References, Outcome::Inferred, field);
                }
            }
            if name.len() < keyword.len() {
                owner = self.linker.value_of(lookup, Space::Value);
            }
        }
    }
}
