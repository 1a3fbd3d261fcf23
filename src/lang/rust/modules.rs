//! Where a path starts, and which macros are in scope.

use std::borrow::Cow;

use super::{manifest, module_tree};
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::policy::ModuleRules;
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

/// Crates that give a handler its state and its input in these wrappers.
const EXTRACTING_CRATES: &[&str] = &["actix_web", "axum", "rocket", "tauri"];
const EXTRACTORS: &[&str] = &["State", "Data", "ReqData", "Extension", "Json", "Form", "Query"];

/// Crates whose types go by the names in the prelude.
const PRELUDE_CRATES: &[&str] = &[
    "std",
    "core",
    "alloc",
    "anyhow",
    "eyre",
    "parking_lot",
    "once_cell",
    "indexmap",
    "rustc_hash",
    "hashbrown",
    "smallvec",
    "futures",
    "futures_core",
    "tokio",
    "crossbeam_channel",
    "serde_json",
];

/// Modules may declare each other in a ring.
const MAX_NESTING: usize = 128;

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        match specifier {
            "" => Resolution::package("crates"),
            "crate" => Resolution::file(module_tree::crate_root(reader, from)),
            "super" => module_tree::parent(reader, from).map_or(
                Resolution::External("super".into()),
                |parent| Resolution::Module { path: parent.file.path.clone(), decl: parent.id },
            ),
            _ => module_tree::child(reader, from, specifier)
                .map_or(Resolution::Missing, Resolution::file),
        }
    }

    fn folder_entry(&self) -> Option<&'static str> {
        Some("mod")
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        module_tree::provide(file, add);
        for decl in file
            .decls()
            .filter(|decl| decl.kind() == DeclKind::Macro && decl.parent().kind().is_module())
        {
            add(macro_key(decl.name()), 0);
        }
    }

    fn ambient<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        match space {
            Space::Macro => find_macro(linker, file, name, false),
            Space::Type | Space::Any if !name.starts_with(char::is_uppercase) => {
                extern_crate(linker, file, name).or_else(|| {
                    // In the 2015 edition a `use` path starts at the crate's root.
                    if !manifest::is_2015(&mut linker.reader, &file.path) {
                        return Lookup::Missing;
                    }
                    let root = module_tree::crate_root(&mut linker.reader, file);
                    linker.scope_member(root.root(), name, space)
                })
            }
            _ => Lookup::Missing,
        }
    }

    fn implicit_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        module: DeclRef<'a>,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        match name {
            "super" if module.kind() == DeclKind::Module => {
                Lookup::Value(Ty::Module(linker.reader.parent(module)))
            }
            "super" => module_tree::parent(&mut linker.reader, module.file)
                .map_or(Lookup::Unknown, |parent| Lookup::Value(Ty::Module(parent))),
            _ if matches!(space, Space::Type | Space::Any)
                && let Some(child) =
                    module_tree::generated_child(&mut linker.reader, module, name) =>
            {
                Lookup::Value(Ty::Module(child.root()))
            }
            // An exported macro lives at the root of its crate, wherever it is written.
            _ if matches!(space, Space::Macro | Space::Any) && module.kind() == DeclKind::File => {
                find_macro(linker, module.file, name, true)
            }
            _ => Lookup::Missing,
        }
    }

    fn package_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        _crates: &'a str,
        name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        extern_crate(linker, file, name).or_else(|| Lookup::Value(Ty::external(name)))
    }

    /// A module sees the private items of the modules around it.
    fn sees_private(&self, importer: DeclRef, module: DeclRef) -> bool {
        if !std::ptr::eq(importer.file, module.file) {
            return module.kind() == DeclKind::File
                && paths::is_inside(
                    &importer.file.path,
                    module_tree::children_folder(&module.file.path),
                );
        }
        let outer = |scope: &DeclRef| (scope.kind() != DeclKind::File).then(|| scope.parent().id);
        std::iter::successors(Some(importer), |scope| {
            outer(scope).map(|id| DeclRef { id, ..importer })
        })
        .any(|scope| scope.id == module.id)
    }

    fn reaches<'a>(
        &self,
        reader: &mut Reader<'a>,
        scope: DeclRef<'a>,
        decl: DeclRef<'a>,
    ) -> Option<bool> {
        let holder = decl.parent();
        let is_as_open_as_holder = holder.kind() == DeclKind::Interface
            || holder.has(DeclFlags::VARIANT)
            || (holder.kind() == DeclKind::Impl && !holder.decl().bases.is_empty());
        if is_as_open_as_holder || decl.kind() == DeclKind::Macro {
            return Some(true);
        } else if decl.has(DeclFlags::EXPORTED) && !decl.has(DeclFlags::FOR_PARENT) {
            let mut root = |file| &module_tree::crate_root(reader, file).path;
            return Some(!decl.has(DeclFlags::PRIVATE) || root(scope.file) == root(decl.file));
        }
        let mut outer = |it: &DeclRef<'a>| match it.kind() {
            DeclKind::File => module_tree::parent(reader, it.file),
            _ => Some(it.parent()),
        };
        let around = std::iter::successors(Some(holder), &mut outer).take(MAX_NESTING);
        let steps = usize::from(decl.has(DeclFlags::FOR_PARENT));
        let home = around.filter(|it| it.kind().is_module()).nth(steps)?;
        let outwards = std::iter::successors(Some(scope), outer);
        Some(
            outwards.take(MAX_NESTING).any(|outer| outer == home) || self.sees_private(scope, home),
        )
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        let is_module = !module.rsplit('.').next()?.starts_with(char::is_uppercase);
        let krate = module.split('.').next().filter(|_| is_module)?;
        if EXTRACTING_CRATES.contains(&krate) && EXTRACTORS.contains(&name) {
            return Some("__Extracted".into());
        }
        PRELUDE_CRATES.contains(&krate).then_some(name.into())
    }
}

fn extern_crate<'a>(linker: &mut Linker<'a>, file: &'a SourceFile, name: &'a str) -> Lookup<'a> {
    if matches!(name, "std" | "core" | "alloc") {
        return Lookup::Value(Ty::external("std"));
    }
    match manifest::dependency(&mut linker.reader, &file.path, name) {
        Some(Some(library)) => Lookup::Value(Ty::Module(library.root())),
        Some(None) => {
            // Each package has its own version of a crate, under a name of its own choosing.
            let folder = manifest::package_folder(&mut linker.reader, &file.path).unwrap_or("");
            linker.reader.note_package(&paths::join(folder, name));
            Lookup::Value(Ty::external(name))
        }
        None => Lookup::Missing,
    }
}

fn macro_key(name: &str) -> Key {
    Key::provided("rust macro", name)
}

/// `macro_rules!` is in scope by its place in the text, which `#[macro_use]` carries through the
/// crate. The nearest definitions in the package stand in for that.
fn find_macro<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    name: &'a str,
    must_be_exported: bool,
) -> Lookup<'a> {
    let mut providers = linker.reader.providers(macro_key(name));
    if providers.is_empty() {
        return Lookup::Missing;
    }
    let package = manifest::package_folder(&mut linker.reader, &file.path);
    providers
        .retain(|provider| manifest::package_folder(&mut linker.reader, &provider.path) == package);
    // Each file directly in `tests` or `examples` is a crate of its own.
    let is_crate =
        |path: &str| matches!(paths::file_name(paths::folder(path)), "examples" | "benches");
    providers.retain(|provider| std::ptr::eq(*provider, file) || !is_crate(&provider.path));
    let Some(provider) = paths::nearest(&file.path, providers, |provider| &provider.path) else {
        return Lookup::Missing;
    };
    let is_near = paths::closeness(&file.path, &provider.path)
        > package.map_or(0, |folder| paths::closeness(folder, &file.path));
    let mut macros = linker.reader.named(provider, name);
    macros.retain(|decl| {
        decl.kind() == DeclKind::Macro
            && decl.parent().kind().is_module()
            && (decl.has(DeclFlags::EXPORTED) || (is_near && !must_be_exported))
    });
    linker.found(&macros).inferred()
}
