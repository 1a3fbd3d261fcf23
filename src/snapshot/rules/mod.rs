//! Which files of a tree a graph takes in.
//!
//! [`Rules`] are what a tree says about that, as a snapshot stores it. A [`Filter`] applies them.

pub mod architecture;
pub mod isolated;
pub mod settings;
pub mod suites;
pub mod variants;
pub mod vendoring;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{FileKind, Settings};
use crate::base::paths;
use crate::git::{Attributes, BlobId};
use crate::lang::vendoring::{INNER_FOLDERS, MINIFIED_ENDINGS, Origin};
use settings::DEFAULT_MAX_FILE_SIZE;
use vendoring::{ATTRIBUTE, Evidence, dependency_folder, vendor_folder};

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// The `.revgraph.toml`.
    pub settings: Option<BlobId>,
    /// By the path of each `.gitattributes`, its lines about vendored code.
    pub attributes: BTreeMap<String, String>,
    /// The folders that evidence shows to be vendored.
    pub vendored: BTreeMap<String, Origin>,
    pub extent: Extent,
}

/// How much of what the rules leave out is taken in all the same.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    /// None of it, as in the graph of a revision.
    #[default]
    Indexed,
    /// All but the packages that are [`Origin::Isolated`].
    WithoutIsolated,
    Everything,
}

impl Rules {
    pub(super) fn new(settings: Option<BlobId>, evidence: &Evidence) -> Self {
        let (attributes, vendored) = (evidence.attributes.clone(), evidence.folders());
        Self { settings, attributes, vendored, extent: Extent::Indexed }
    }
}

/// Why a file is left out on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exclusion<'p> {
    Settings,
    /// It is in this folder of dependencies.
    Dependencies(&'p str),
    /// An attribute says that it is vendored.
    Marked,
    Minified,
}

impl fmt::Display for Exclusion<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Settings => formatter.write_str("excluded by .revgraph.toml"),
            Self::Dependencies(folder) => write!(formatter, "dependencies in {folder}/"),
            Self::Marked => formatter.write_str("marked `linguist-vendored`"),
            Self::Minified => formatter.write_str("minified"),
        }
    }
}

#[derive(Default)]
pub struct Filter {
    pub settings: Settings,
    attributes: Attributes,
    vendored: BTreeMap<String, Origin>,
    extent: Extent,
}

impl Filter {
    pub fn new(settings: Settings, rules: &Rules) -> Self {
        let attributes = Attributes::new(rules.attributes.iter());
        Self { settings, attributes, vendored: rules.vendored.clone(), extent: rules.extent }
    }

    /// What the file is, if the graph takes it in.
    pub fn indexed_kind(&self, path: &str) -> Option<FileKind> {
        self.settings.kind_of(path).filter(|_| match self.extent {
            Extent::Indexed => self.exclusion_of(path).is_none(),
            Extent::WithoutIsolated => !self.is_isolated(path),
            Extent::Everything => true,
        })
    }

    pub(super) fn takes_minified(&self, path: &str) -> bool {
        self.extent != Extent::Indexed || self.settings.is_included(path)
    }

    pub(super) fn max_file_size(&self) -> u64 {
        match self.extent {
            Extent::Indexed => self.settings.max_file_size,
            _ => self.settings.max_file_size.max(DEFAULT_MAX_FILE_SIZE),
        }
    }

    /// Whatever the extent.
    pub fn exclusion_of<'p>(&self, path: &'p str) -> Option<Exclusion<'p>> {
        if self.settings.is_included(path) {
            None
        } else if self.settings.is_excluded(path) {
            Some(Exclusion::Settings)
        } else if MINIFIED_ENDINGS.iter().any(|ending| path.ends_with(ending)) {
            Some(Exclusion::Minified)
        } else if let Some((folder, _)) = self.vendored_folder(path) {
            Some(Exclusion::Dependencies(folder))
        } else {
            (self.attributes.flag(path, ATTRIBUTE) == Some(true)).then_some(Exclusion::Marked)
        }
    }

    /// That of the vendored folder around the file. The attribute alone gives none, as it is also
    /// set on a project's own code.
    pub fn origin_of(&self, path: &str) -> Option<Origin> {
        self.vendored_folder(path).map(|folder| folder.1)
    }

    /// The name of the file or folder that holds this one in a package manager's folder.
    pub fn installed_package<'p>(&self, path: &'p str) -> Option<&'p str> {
        let (folder, _) = self.vendored_folder(path).filter(|folder| folder.1 != Origin::Copied)?;
        let inside = &path[folder.len() + 1..];
        let inside =
            INNER_FOLDERS.iter().try_fold(inside, |rest, inner| rest.rsplit(inner).next())?;
        inside.split('/').next()
    }

    pub fn is_isolated(&self, path: &str) -> bool {
        self.origin_of(path) == Some(Origin::Isolated)
    }

    fn vendored_folder<'p>(&self, path: &'p str) -> Option<(&'p str, Origin)> {
        let on_evidence = || {
            let (folder, &origin) = paths::ancestors(path)
                .find_map(|folder| Some((folder, self.vendored.get(folder)?)))?;
            let is_denied = self.attributes.flag(path, ATTRIBUTE) == Some(false);
            (!is_denied).then(|| (vendor_folder(folder).unwrap_or(folder), origin))
        };
        dependency_folder(path).or_else(on_evidence).filter(|_| !self.settings.is_included(path))
    }
}
