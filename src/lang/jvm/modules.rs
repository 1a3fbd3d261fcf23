//! The packages, and how each of the languages sees those of the others.

use super::{application, java};
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::policy::{ModuleRules, StandIn};
use crate::link::{DeclRef, Decls, Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

/// What is imported from these may be declared in a prelude.
const PRELUDE_PACKAGES: &[&str] = &[
    "java.",
    "kotlin.",
    "scala.",
    "kotlinx.coroutines",
    "androidx.",
    "io.mockk",
    "org.mockito.kotlin",
    "org.springframework.data.",
];

const ROOT_PACKAGES: &[&str] =
    &["java", "javax", "kotlin", "kotlinx", "android", "com", "org", "net", "io"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Modules {
    Java,
    Kotlin,
    Scala,
}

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
        let mut names: Vec<_> =
            file.decls().filter(|&decl| is_top_level(decl)).map(DeclRef::name).collect();
        let facade = facade_name(file).filter(|_| *self == Self::Kotlin);
        names.extend(facade.as_deref());
        names.into_iter().for_each(|name| add(Key::provided(package, name), 0));
        application::provide(file, add);
    }

    fn sibling<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        let mut package = linker.reader.package(file);
        loop {
            let found = self.find(linker, file, package, name, space);
            // Scala's chained package clauses also open the packages around.
            match package.rsplit_once('.').filter(|_| *self == Self::Scala && found.is_missing()) {
                Some((outer, _)) => package = outer,
                None => return found,
            }
        }
    }

    /// What Java leaves unmarked is its package's, and so is what it protects.
    fn reaches<'a>(
        &self,
        reader: &mut Reader<'a>,
        scope: DeclRef<'a>,
        decl: DeclRef<'a>,
    ) -> Option<bool> {
        if !decl.file.follows(&java::SEMANTICS)
            || decl.has(DeclFlags::PRIVATE)
            || decl.parent().kind() == DeclKind::Interface
        {
            return None;
        }
        let is_near = reader.package(scope.file) == reader.package(decl.file);
        (is_near || !decl.has(DeclFlags::EXPORTED)).then_some(is_near)
    }

    /// What is no variable and no class starts a fully qualified name.
    fn ambient<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        if name == "_root_" {
            return Lookup::Value(Ty::Package(""));
        } else if name == application::NAME {
            return application::of(linker, file);
        }
        let is_own_root = || file.facts.name(file.facts.package).split('.').next() == Some(name);
        let may_be_package = space == Space::Type
            || ROOT_PACKAGES.contains(&name)
            || (*self == Self::Scala && space != Space::Callee)
            || (*self == Self::Kotlin && std::ptr::eq(file, linker.linked_file()) && is_own_root());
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
        let full_name =
            if package.is_empty() { name } else { linker.text(&[package, ".", name].concat()) };
        let is_inner = is_package_name(name) && !matches!(space, Space::Any | Space::Callee);
        if is_inner && (*self == Self::Java || space == Space::Type && *self == Self::Kotlin) {
            return Lookup::Value(Ty::Package(full_name));
        }
        let is_standard = PRELUDE_PACKAGES.iter().any(|root| package.starts_with(root));
        let space_in_prelude = if *self == Self::Kotlin { space } else { Space::Type };
        let standard = |linker: &mut Linker<'a>| {
            if is_standard {
                linker.scope_member(linker.prelude.root(), name, space_in_prelude)
            } else {
                Lookup::Missing
            }
        };
        // Scala can import a package by its name.
        let is_package =
            is_inner || (*self == Self::Scala && space == Space::Any && is_package_name(name));
        let own = self.find(linker, file, package, name, space).or_else(|| standard(linker));
        own.or_else(|| linker.dependency_member(package, name, space_in_prelude)).or_else(|| {
            match space {
                Space::Callee if *self == Self::Java => Lookup::Missing,
                _ if is_package => Lookup::Value(Ty::Package(full_name)),
                _ => Lookup::Value(Ty::external(full_name)),
            }
        })
    }

    /// Kotlin reads Java's getters as properties, and Java reads Kotlin's properties with getters.
    fn stand_in(&self, class: DeclRef, name: &str) -> Option<StandIn> {
        let is_java = class.file.follows(&java::SEMANTICS);
        let mut letters = name.chars();
        match self {
            _ if matches!(name, "Companion" | "INSTANCE" | "MODULE$") && !is_java => {
                Some(StandIn::Instance)
            }
            Self::Kotlin if is_java => Some(StandIn::Member(format!(
                "get{}{}",
                letters.next()?.to_uppercase(),
                letters.as_str()
            ))),
            Self::Java if !is_java => {
                letters = name.strip_prefix("get").or(name.strip_prefix("set"))?.chars();
                Some(StandIn::Member(format!(
                    "{}{}",
                    letters.next()?.to_lowercase(),
                    letters.as_str()
                )))
            }
            _ => None,
        }
    }
}

impl Modules {
    #[cfg(any(feature = "kotlin", feature = "scala"))]
    pub(super) fn sees_extension<'a>(
        self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> bool {
        let (home, own) = (linker.reader.package(decl.file), linker.reader.package(file));
        let mut imports = linker.reader.named(file, decl.name());
        imports.extend(linker.reader.named(file, decl.parent().name()));
        imports.extend(linker.reader.named(file, crate::facts::STAR));
        imports.retain(|import| import.kind() == DeclKind::Alias);
        home == own
            || (self == Self::Scala
                && own.strip_prefix(home).is_some_and(|rest| rest.starts_with('.')))
            || imports.into_iter().any(|import| {
                let source = match *file.facts.expr(import.decl().value) {
                    crate::facts::Expr::Member { of, .. }
                        if import.name() != crate::facts::STAR =>
                    {
                        of
                    }
                    _ => import.decl().value,
                };
                match linker.type_of(file, source) {
                    Ty::Package(package) => package == home,
                    Ty::Class(&Ty::Instance(holder, _)) | Ty::Instance(holder, _) => {
                        std::ptr::eq(holder.file, decl.file)
                    }
                    Ty::External { path, .. } => path.ends_with(".Companion"),
                    _ => false,
                }
            })
    }

    fn find<'a>(
        self,
        linker: &mut Linker<'a>,
        from: &'a SourceFile,
        package: &str,
        name: &str,
        space: Space,
    ) -> Lookup<'a> {
        if self == Self::Java && space == Space::Callee {
            return Lookup::Missing;
        }
        let mut decls = Decls::new();
        for provider in linker.reader.providers(Key::provided(package, name)) {
            if linker.reader.package(provider) != package {
                continue;
            } else if self == Self::Java && facade_name(provider).as_deref() == Some(name) {
                return Lookup::Value(Ty::Module(provider.root()));
            }
            let is_private = |decl: DeclRef| {
                decl.has(DeclFlags::PRIVATE)
                    && provider.path.ends_with(".kt")
                    && !std::ptr::eq(provider, from)
            };
            let is_plain = |decl: DeclRef| space == Space::Any || !decl.has(DeclFlags::EXTENSION);
            let named = linker.reader.named(provider, name).into_iter();
            decls.extend(
                named.filter(|&decl| is_top_level(decl) && !is_private(decl) && is_plain(decl)),
            );
        }
        // Functions add up across files, unless they are copies for several platforms.
        let all = decls.clone();
        let is_copy =
            |one: DeclRef, other: DeclRef| one.kind() == other.kind() && one.key() == other.key();
        decls.retain(|&mut decl| {
            let copies = all.iter().filter(|&&other| is_copy(decl, other));
            paths::nearest(&from.path, copies, |copy| &copy.file.path) == Some(&decl)
        });
        if self == Self::Java {
            decls.retain(|decl| decl.kind().names_a_type());
            decls.truncate(1);
            return linker.found(&decls);
        }
        linker.follow(&decls, space)
    }
}

/// The class in which Java finds the top-level functions of a Kotlin file.
fn facade_name(file: &SourceFile) -> Option<String> {
    Some(crate::extract::pascal_case(paths::file_name(&file.path).strip_suffix(".kt")?) + "Kt")
}

fn is_package_name(name: &str) -> bool {
    name.starts_with(char::is_lowercase)
}

fn is_top_level(decl: DeclRef) -> bool {
    decl.parent().kind() == DeclKind::File
        && decl.decl().is_symbol()
        && !matches!(decl.kind(), DeclKind::File | DeclKind::Test | DeclKind::Route)
}
