//! Where `use` and `require` lead.

use std::borrow::Cow;

use crate::base::paths;
use crate::link::policy::ModuleRules;
use crate::link::{Reader, Resolution, SourceFile};

pub(super) struct Modules;

impl ModuleRules for Modules {
    /// A `use` starts at the root namespace, and a `require` at the file's folder or one above it.
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        if specifier.is_empty() {
            return Resolution::package("");
        }
        let found = paths::ancestors(&from.path)
            .find_map(|folder| reader.file(&paths::join(folder, specifier)));
        found.map_or_else(|| Resolution::External(specifier.into()), Resolution::file)
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        match (module, name) {
            ("Illuminate.Database.Eloquent", "Model") | ("Illuminate.Foundation.Auth", "User") => {
                Some("EloquentModel".into())
            }
            _ => None,
        }
    }
}
