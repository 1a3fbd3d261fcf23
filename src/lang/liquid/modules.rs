//! Where a tag that names a template leads.

use crate::base::paths;
use crate::link::policy::ModuleRules;
use crate::link::{Reader, Resolution, SourceFile};

pub(super) struct Modules;

impl ModuleRules for Modules {
    /// The query puts the theme's folder before the name. Site generators have `_includes` instead.
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        let stem = specifier.trim_end_matches(".liquid");
        let name = stem.split_once('/').map_or(stem, |(_, name)| name);
        let places = [
            format!("{stem}.liquid"),
            format!("_includes/{name}.liquid"),
            format!("_layouts/{name}.liquid"),
        ];
        let mut candidates = paths::ancestors(&from.path)
            .flat_map(|folder| places.iter().map(move |place| paths::join(folder, place)));
        let is_other_file = name.contains('.');
        match candidates.find_map(|path| reader.file(&path)) {
            Some(file) => Resolution::file(file),
            None if is_other_file => Resolution::External(specifier.into()),
            None => Resolution::Missing,
        }
    }
}
