//! What Nuxt imports unasked, by where a file stands, and what the linker is told of frameworks.

use super::{loaders, routes, trpc};
use crate::base::paths;
use crate::extract::pascal_case;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::{DeclRef, Decls, Frameworks, Key, Linker, Lookup, SourceFile, Stubs, Ty};

const AUTO_IMPORT: &str = "auto import";

pub fn is_component(path: &str) -> bool {
    path.ends_with(".vue") || path.ends_with(".svelte")
}

/// `MediaCard` for `components/media/Card.vue`, and for `components/media/MediaCard.vue` too.
fn component_name(path: &str) -> Option<String> {
    let inside = paths::below(path, "components").filter(|_| path.ends_with(".vue"))?;
    // Nuxt scans this folder by itself, so it is no part of a name.
    let inside = inside.strip_prefix("global/").unwrap_or(inside);
    let words =
        inside.split('.').next()?.split('/').filter(|&word| word != "index").map(pascal_case);
    Some(words.fold(
        String::new(),
        |name, word| if word.starts_with(&name) { word } else { name + &word },
    ))
}

fn is_auto_imported(decl: DeclRef) -> bool {
    let folder = paths::file_name(paths::folder(&decl.file.path));
    matches!(folder, "composables" | "utils" | "stores")
        && decl.parent().kind() == DeclKind::File
        && decl.has(DeclFlags::EXPORTED)
        && decl.decl().is_symbol()
}

pub fn provide_auto_imports(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    let component = component_name(&file.path);
    let exports = file.decls().skip(1).filter(|&decl| is_auto_imported(decl)).map(DeclRef::name);
    exports.chain(component.as_deref()).for_each(|name| add(Key::provided(AUTO_IMPORT, name), 0));
}

pub fn auto_import<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    name: &'a str,
    space: Space,
) -> Lookup<'a> {
    let package = paths::ancestors(&file.path).find_map(|folder| {
        Some((folder, linker.reader.manifest(&paths::join(folder, "package.json"))?))
    });
    let Some((root, _)) = package.filter(|(_, package)| package["auto_imports"] == true) else {
        return Lookup::Missing;
    };
    let name = name
        .strip_prefix("Lazy")
        .filter(|rest| rest.starts_with(char::is_uppercase))
        .unwrap_or(name);
    let mut providers = linker.reader.providers(Key::provided(AUTO_IMPORT, name));
    providers.retain(|provider| paths::is_inside(&provider.path, root));
    match paths::nearest(&file.path, providers, |provider| &provider.path) {
        Some(provider) if component_name(&provider.path).as_deref() == Some(name) => {
            Lookup::Value(Ty::Module(provider.root()))
        }
        Some(provider) => {
            let decls: Decls = linker
                .reader
                .named(provider, name)
                .into_iter()
                .filter(|&decl| is_auto_imported(decl))
                .collect();
            linker.follow(&decls, space).inferred()
        }
        None => Lookup::Missing,
    }
}

static STUBS: Stubs = Stubs::new(include_str!("../../../queries/typescript/stubs.txt"));

pub const FRAMEWORKS: Frameworks = Frameworks {
    routes_by_path: routes::possible,
    confirmed_routes: Some(routes::confirm),
    proxies: Some(&trpc::CLIENTS),
    customs: Some(&loaders::Loaders),
    import_extensions: &["js", "ts", "mjs"],
    stubs: Some(&STUBS),
    ..Frameworks::NONE
};
