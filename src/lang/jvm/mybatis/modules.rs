//! The classes that a mapper names, in full or by an alias.

use super::super::modules::Modules as Packages;
use crate::extract::pascal_case;
use crate::facts::Space;
use crate::link::policy::ModuleRules;
use crate::link::{Linker, Lookup, Reader, Resolution, SourceFile, Ty};

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        Packages::Java.resolve(reader, from, specifier)
    }

    /// The patterns read a full name as a type, and an alias as a value.
    fn ambient<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        match space {
            Space::Type => self.package_member(linker, file, "", name, space),
            _ => aliased(linker, file, name).or_else(|| Lookup::EXTERNAL),
        }
    }

    fn package_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        package: &'a str,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        Packages::Java.package_member(linker, file, package, name, space)
    }
}

/// An alias is the short name of a class, which the mapper's interface nearly always has in sight.
fn aliased<'a>(linker: &mut Linker<'a>, file: &'a SourceFile, alias: &str) -> Lookup<'a> {
    let namespace = file.decls().find_map(|decl| decl.decl().bases.first().copied());
    let Some(Ty::Instance(interface, _)) = namespace.map(|it| linker.type_of(file, it)) else {
        return Lookup::Missing;
    };
    let name = linker.text(&pascal_case(alias));
    match linker.lookup_name(interface, name, Space::Type) {
        found @ Lookup::Found(_) => found.inferred(),
        _ => Lookup::Missing,
    }
}
