//! The edges from the keywords of a call to the fields that they name.

use super::Writer;
use crate::facts::{DeclFlags, DeclKind, ParameterFlags, Site, Space};
use crate::link::policy::intrinsic;
use crate::link::{DeclRef, EdgeKind, Lookup, Outcome, Ty};

impl<'a> Writer<'a> {
    pub(super) fn keyword(&mut self, site: &Site) {
        let keyword = self.file.facts.name(site.name);
        let has_parameter = |function: &DeclRef| {
            let mut parameters = function.decl().parameters.iter();
            parameters.any(|parameter| function.file.facts.name(parameter.name) == keyword)
        };
        for &callee in self.linker.type_of(self.file, site.expr).alternatives() {
            if let Some((owner, functions)) = self.owner_of_keywords(callee)
                && !functions.iter().any(has_parameter)
            {
                self.field_path(site, owner, keyword);
            }
        }
    }

    /// The type whose fields the keywords name, unless one of the functions has such a parameter.
    fn owner_of_keywords(&mut self, callee: Ty<'a>) -> Option<(Ty<'a>, &'a [DeclRef<'a>])> {
        match callee {
            Ty::Class(&instance @ (Ty::Instance(class, _) | Ty::Generic(class)))
                if class.kind().is_class() =>
            {
                Some((instance, self.linker.constructors(class, &[]).decls()))
            }
            Ty::Function(found) => {
                let function = found.decls[0];
                let rest = function.decl().parameters.last().filter(|rest| {
                    rest.flags.contains(ParameterFlags::KEYWORD_REST)
                        && function.file.is_prelude()
                        && function.file.facts.name(rest.name) == intrinsic::FIELDS
                })?;
                let owner = self.linker.type_of(function.file, rest.annotation);
                Some((self.linker.substitute(owner, found.bindings), found.decls))
            }
            _ => None,
        }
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
                    && field.is_in_graph()
                    && !field.has(DeclFlags::ASSIGNED);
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
