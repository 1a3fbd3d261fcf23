//! Where a `uses` clause leads.

use crate::base::paths;
use crate::link::policy::ModuleRules;
use crate::link::{Key, Reader, Resolution, SourceFile};

fn unit_key(name: &str) -> Key {
    Key::provided("pascal unit", &name.to_ascii_lowercase())
}

fn unit_of(path: &str) -> &str {
    paths::file_name(path).rsplit_once('.').map_or(path, |(stem, _)| stem)
}

pub(super) struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        let units = reader
            .provider_paths(unit_key(specifier))
            .iter()
            .filter(|path| unit_of(path).eq_ignore_ascii_case(specifier));
        let found =
            paths::nearest(&from.path, units, |path| path).and_then(|path| reader.provider(path));
        found.map_or_else(|| Resolution::External(specifier.into()), Resolution::file)
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        add(unit_key(unit_of(&file.path)), 0);
    }
}
