//! Java. A class is found by its package declaration, wherever its file is; of several with one
//! full name, the one nearest in the tree is taken, which is the one in the user's own module.

use std::sync::LazyLock;

use super::{Language, load_prelude, paths};
use crate::extract::{Conventions, Syntax};
use crate::facts::{DeclKind, Space};
use crate::link::{
    DeclRef, Key, Linker, Lookup, ModuleRules, Primitive, Reader, Resolution, Semantics,
    SourceFile, Ty,
};

pub static JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    syntax: &SYNTAX,
    semantics: &SEMANTICS,
    may_be_minified: false,
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_java::LANGUAGE.into(),
    &[include_str!("../../../queries/java/code.scm")],
    include_str!("../../../queries/java/types.scm"),
    Conventions {
        calls_skip_locals: true,
        overloads: true,
        keeps_arguments: true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> =
    LazyLock::new(|| load_prelude(&JAVA, include_str!("../../../queries/java/prelude.java")));

static SEMANTICS: Semantics = Semantics {
    root_type: Some("Object"),
    sequence_type: "__Array",
    builtins: include_str!("../../../queries/java/builtins.txt"),
    primitives: &[
        Primitive { name: "boolean", boxed: "Boolean", widens_to: &[] },
        Primitive {
            name: "char",
            boxed: "Character",
            widens_to: &["int", "long", "float", "double"],
        },
        Primitive {
            name: "byte",
            boxed: "Byte",
            widens_to: &["short", "int", "long", "float", "double"],
        },
        Primitive { name: "short", boxed: "Short", widens_to: &["int", "long", "float", "double"] },
        Primitive { name: "int", boxed: "Integer", widens_to: &["long", "float", "double"] },
        Primitive { name: "long", boxed: "Long", widens_to: &["float", "double"] },
        Primitive { name: "float", boxed: "Float", widens_to: &["double"] },
        Primitive { name: "double", boxed: "Double", widens_to: &[] },
    ],
    members_are_in_scope: true,
    has_separate_namespaces: true,
    has_overloads: true,
    has_functional_interfaces: true,
    imports_by_name: true,
    ..Semantics::new(&Modules, || &PRELUDE)
};

struct Modules;

impl ModuleRules for Modules {
    /// Every import starts at the root package.
    fn resolve<'a>(
        &self,
        _reader: &mut Reader<'a>,
        _from: &'a SourceFile,
        _specifier: &str,
    ) -> Resolution {
        Resolution::package("")
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        let package = file.facts.name(file.facts.package);
        file.decls()
            .filter(|&decl| is_top_level(decl))
            .for_each(|decl| add(Key::provided(package, decl.name()), 0));
    }

    fn sibling<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        let package = linker.reader.package(file);
        if space == Space::Callee {
            Lookup::Missing
        } else {
            find_class(linker, file, package, name)
        }
    }

    /// What is no variable and no class starts a fully qualified name.
    fn ambient<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        let may_be_package =
            space == Space::Type || matches!(name, "java" | "javax" | "com" | "org" | "net" | "io");
        if may_be_package && is_package_name(name) {
            Lookup::Value(Ty::Package(name))
        } else {
            Lookup::Missing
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
        if space == Space::Callee {
            return Lookup::Missing;
        }
        let full_name = |linker: &Linker<'a>| {
            if package.is_empty() { name } else { linker.text(&[package, ".", name].concat()) }
        };
        if is_package_name(name) && space != Space::Any {
            return Lookup::Value(Ty::Package(full_name(linker)));
        }
        let standard = |linker: &mut Linker<'a>| {
            if is_standard(package) {
                linker.scope_member(PRELUDE.root(), name, Space::Type)
            } else {
                Lookup::Missing
            }
        };
        find_class(linker, file, package, name)
            .or_else(|| standard(linker))
            .or_else(|| Lookup::Value(Ty::external(full_name(linker))))
    }
}

fn is_standard(package: &str) -> bool {
    package.starts_with("java.")
}

fn is_package_name(name: &str) -> bool {
    name.starts_with(char::is_lowercase)
}

fn is_top_level(decl: DeclRef) -> bool {
    decl.kind().is_class() && decl.parent().kind() == DeclKind::File
}

fn find_class<'a>(
    linker: &mut Linker<'a>,
    from: &'a SourceFile,
    package: &str,
    name: &str,
) -> Lookup<'a> {
    let mut classes = Vec::new();
    for provider in linker.reader.providers(Key::provided(package, name)) {
        if linker.reader.package(provider) == package {
            classes.extend(
                linker.reader.named(provider, name).into_iter().find(|&decl| is_top_level(decl)),
            );
        }
    }
    linker.found(paths::nearest(&from.path, classes, |class| &class.file.path).as_slice())
}
