//! Whether [isolated](crate::lang::vendoring::Origin::Isolated) packages may import the project's own code. They
//! nearly never do, and a search of their text, made once, spares parsing them.

use std::collections::BTreeSet;

use rayon::prelude::*;
use regex::bytes::Regex;
use serde_json::Value;

use crate::base::error::Result;
use crate::base::paths;
use crate::git::{BlobId, BlobReader};
use crate::lang::ManifestFormat;
use crate::lang::vendoring::UNQUOTED_NAMES;
use crate::snapshot::catalog::row_key;
use crate::snapshot::{Catalog, Content, FileKind, Filter, IndexReader, Snapshot};

impl Catalog {
    /// `files` are all those of the snapshot's tree.
    pub fn isolated_may_import_own(
        &self,
        snapshot: &Snapshot,
        filter: &Filter,
        files: &[(&str, BlobId)],
    ) -> Result<bool> {
        let is_code = |file: &&(&str, BlobId)| {
            matches!(
                filter.settings.kind_of(file.0),
                Some(FileKind::Source(_) | FileKind::Manifest(_))
            )
        };
        let (isolated, own): (Vec<_>, Vec<_>) =
            files.iter().filter(is_code).copied().partition(|file| filter.is_isolated(file.0));
        if isolated.is_empty() {
            return Ok(false);
        }
        let names = self.package_names(snapshot)?;
        let row =
            row_key("isolated", &postcard::to_stdvec(&(&names, &isolated)).unwrap_or_default());
        let places = match self.store.row::<BTreeSet<String>>(&row) {
            Some(known) => known,
            None => {
                let Some(places) = self.places_named(&isolated, &names) else {
                    return Ok(true);
                };
                let places = places.into_iter().filter(|place| !filter.is_isolated(place));
                let places = places.collect();
                self.store.set_row(&row, &places);
                places
            }
        };
        Ok(places.iter().any(|place| {
            let next = own.get(own.partition_point(|file| file.0 < place.as_str()));
            next.is_some_and(|file| file.0.starts_with(place))
        }))
    }

    /// The names under which the project's own packages are imported.
    fn package_names(&self, snapshot: &Snapshot) -> Result<BTreeSet<String>> {
        let entries = IndexReader::new(snapshot, &self.store).all_files()?;
        let names = entries.iter().filter_map(|entry| {
            let Content::Manifest(json) = &entry.content else { return None };
            let manifest: Value = serde_json::from_str(json).ok()?;
            ManifestFormat::for_path(&entry.path)?.package_name(&manifest).map(str::to_owned)
        });
        Ok(names.filter(|name| !name.is_empty()).collect())
    }

    /// Where the quoted paths in these files lead, without their extensions. One that starts with
    /// one of the names leads to the root. `None` if the search could not be finished.
    fn places_named(
        &self,
        files: &[(&str, BlobId)],
        names: &BTreeSet<String>,
    ) -> Option<BTreeSet<String>> {
        let spellings = |name: String| {
            let unquoted = UNQUOTED_NAMES.iter().map(|(before, after)| {
                format!("|{}{name}{}", regex::escape(before), regex::escape(after))
            });
            format!(r#"|["'`]{name}["'`/]{}"#, unquoted.collect::<String>())
        };
        // A manifest may write `-` where code writes `_`.
        let patterns = names.iter().map(|name| regex::escape(name).replace('_', "[-_]"));
        let named: String = patterns.map(spellings).collect();
        let quoted = Regex::new(&format!(r#"["'`]((?:\./)?\.\.[-\w@./]*){named}"#)).ok()?;
        self.repository.fetch_missing(&files.iter().map(|file| file.1).collect::<Vec<_>>());
        let search = |reader: &mut BlobReader, &(path, blob): &(&str, BlobId)| {
            let bytes = reader.read(path, blob).ok()?;
            let places = quoted.captures_iter(&bytes).map(|found| {
                let Some(relative) = found.get(1) else { return String::new() };
                let relative = String::from_utf8_lossy(relative.as_bytes());
                let place = paths::join(paths::folder(path), &relative);
                let extension = paths::file_name(&place).rfind('.').filter(|&dot| dot > 0);
                let cut = extension.map_or(0, |dot| paths::file_name(&place).len() - dot);
                place[..place.len() - cut].to_owned()
            });
            Some(places.collect::<Vec<_>>())
        };
        let found: Option<Vec<_>> =
            files.par_iter().map_init(|| self.repository.reader(), search).collect();
        Some(found?.into_iter().flatten().collect())
    }
}
