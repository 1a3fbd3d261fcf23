//! Where an import leads, and the types that a file sees through its imports.

use std::collections::VecDeque;

use crate::base::paths;
use crate::facts::{Space, UNNAMED_IMPORT};
use crate::link::policy::ModuleRules;
use crate::link::{Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

/// What the patterns call an import that its own importers see too.
const PUBLIC_IMPORT: &str = "<public import>";

fn name_key(path: &str) -> Key {
    Key::provided("proto file", paths::file_name(path))
}

pub(super) struct Modules;

impl ModuleRules for Modules {
    /// The compiler's roots are set on its command line. One above the importer is the likeliest.
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        let namesakes = reader.provider_paths(name_key(specifier));
        let mut above = paths::ancestors(&from.path).map(|root| paths::join(root, specifier));
        let is_other = |path: &&String| **path != from.path;
        let ending = format!("/{specifier}");
        let path = above
            .find_map(|wanted| namesakes.iter().filter(is_other).find(|path| **path == wanted))
            .or_else(|| {
                let anywhere = namesakes.iter().filter(|it| is_other(it) && it.ends_with(&ending));
                paths::nearest(&from.path, anywhere, |path| path)
            });
        match path.and_then(|path| reader.file(path)) {
            Some(file) => Resolution::file(file),
            None => Resolution::External(specifier.into()),
        }
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        add(name_key(&file.path), 0);
    }

    fn sibling<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        self.package_member(linker, file, "", name, space)
    }

    /// `package` is as it is written, which may leave out what it shares with that of the file.
    fn package_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        package: &'a str,
        name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        let own = linker.reader.package(file);
        let (mut modules, mut sees_all) = (vec![file.root()], true);
        let mut imports = linker.reader.children_named(file.root(), UNNAMED_IMPORT);
        imports.extend(linker.reader.children_named(file.root(), PUBLIC_IMPORT));
        let mut imports = VecDeque::from_iter(imports);
        while let Some(import) = imports.pop_front() {
            match linker.type_of(import.file, import.decl().value) {
                Ty::Module(module) if modules.contains(&module) => {}
                Ty::Module(module) => {
                    modules.push(module);
                    imports.extend(linker.reader.children_named(module, PUBLIC_IMPORT));
                }
                Ty::External { path, .. } if path.starts_with("google/") && package.is_empty() => {}
                _ => sees_all = false,
            }
        }
        for module in modules {
            let outer = linker.reader.package(module.file).strip_suffix(package);
            let outer = outer.map(|outer| outer.trim_end_matches('.'));
            if outer.is_some_and(|outer| own.starts_with(outer)) {
                let found = linker.scope_member(module, name, Space::Type);
                if found.is_found() {
                    return found;
                }
            }
        }
        if name.starts_with(char::is_lowercase) {
            let inner = [package, name].join(".");
            return Lookup::Value(Ty::Package(linker.text(inner.trim_start_matches('.'))));
        }
        if sees_all { Lookup::Missing } else { Lookup::EXTERNAL }
    }
}
