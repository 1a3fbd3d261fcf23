//! Where `require` leads, and the globals.

use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::policy::ModuleRules;
use crate::link::{DeclRef, Decls, Key, Linker, Lookup, Reader, Resolution, SourceFile};

const SOURCE_FOLDERS: &[&str] = &["lua", "src", "lib", "lualib"];
const GLOBALS: &str = "lua global";

fn module_key(stem: &str) -> Key {
    Key::provided("lua module", paths::file_name(stem))
}

fn stem_of(path: &str) -> &str {
    let stem = path.trim_end_matches(".lua");
    stem.strip_suffix("/init").unwrap_or(stem)
}

fn is_global(decl: DeclRef) -> bool {
    decl.parent().kind() == DeclKind::File
        && decl.decl().is_symbol()
        && decl.has(DeclFlags::EXPORTED)
}

pub(super) struct Modules;

impl ModuleRules for Modules {
    /// The search path is taken to be the usual source folders, and those above the file.
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        let wanted = specifier.replace('.', "/");
        let wanted = stem_of(&wanted);
        let is_on_path = |path: &&String| {
            let root = stem_of(path)
                .strip_suffix(wanted)
                .filter(|root| root.is_empty() || root.ends_with('/'));
            let is_searched =
                |root: &str| SOURCE_FOLDERS.contains(&paths::file_name(root.trim_end_matches('/')));
            **path != from.path
                && root.is_some_and(|root| is_searched(root) || from.path.starts_with(root))
        };
        let found = paths::nearest(
            &from.path,
            reader.provider_paths(module_key(wanted)).iter().filter(is_on_path),
            |path| path,
        );
        found
            .and_then(|path| reader.provider(path))
            .map_or_else(|| Resolution::External(specifier.into()), Resolution::file)
    }

    fn folder_entry(&self) -> Option<&'static str> {
        Some("init")
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        add(module_key(stem_of(&file.path)), 0);
        file.decls()
            .skip(1)
            .filter(|&decl| is_global(decl))
            .for_each(|decl| add(Key::provided(GLOBALS, decl.name()), 0));
    }

    fn ambient<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        let providers = linker.reader.providers(Key::provided(GLOBALS, name));
        let nearest = paths::nearest(&file.path, providers, |provider| &provider.path);
        let named = nearest.map(|provider| linker.reader.named(provider, name)).unwrap_or_default();
        linker.follow(&named.into_iter().filter(|&decl| is_global(decl)).collect::<Decls>(), space)
    }
}
