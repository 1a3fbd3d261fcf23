//! The evidence that a folder holds other people's code. Its name alone is none, unless only a
//! package manager would choose it. What each tool leaves behind is in [`crate::lang::vendoring`].

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::paths;
use crate::base::role::VENDOR_FOLDERS;
use crate::git::{FileChange, Repository};
use crate::lang::vendoring::{
    DEPENDENCY_FOLDERS, MANIFEST_ENDINGS, MANIFESTS, OWN_MARKS, Origin, RECEIPTS,
};
use crate::syntax::decode;

pub const ATTRIBUTE: &str = "linguist-vendored";
const ATTRIBUTES_FILE: &str = ".gitattributes";

const LICENCES: &[&str] = &["license", "licence", "copying", "unlicense", "mit-license"];
const LICENCE_ENDINGS: &[&str] =
    &["", "txt", "md", "markdown", "rst", "mit", "bsd", "apache", "lesser", "lib"];

/// What the files of one tree say about vendored code. It follows from their paths and blobs one
/// by one, so the changed files are enough to keep it up to date.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// The paths of receipts, licences and manifests.
    markers: BTreeSet<String>,
    /// By the path of each `.gitattributes`, its lines that bear on [`ATTRIBUTE`].
    pub(in crate::snapshot) attributes: BTreeMap<String, String>,
    /// Some of it could not be read, as in a partial clone that is offline.
    pub(in crate::snapshot) is_partial: bool,
}

enum Marker {
    Receipt(Origin),
    Licence,
    Manifest,
}

impl Evidence {
    /// Whether a file at this path can be evidence.
    pub fn may_be_at(path: &str) -> bool {
        is_attributes_file(path) || marker(path).is_some()
    }

    pub fn after(&self, repository: &Repository, changes: &[FileChange]) -> Self {
        let (mut evidence, mut to_read) = (self.clone(), Vec::new());
        for FileChange { path, blob } in changes.iter().filter(|file| Self::may_be_at(&file.path)) {
            evidence.markers.remove(path);
            evidence.attributes.remove(path);
            match (*blob, marker(path)) {
                (None, _) => {}
                (Some(blob), None) => to_read.push((path, blob)),
                (Some(blob), Some((folder, Marker::Manifest))) if !is_vendor_folder(&folder) => {
                    to_read.push((path, blob))
                }
                (Some(_), Some(_)) => drop(evidence.markers.insert(path.clone())),
            }
        }
        if to_read.is_empty() {
            return evidence;
        }
        repository.fetch_missing(&to_read.iter().map(|file| file.1).collect::<Vec<_>>());
        let mut reader = repository.reader();
        for (path, blob) in to_read {
            let Ok(bytes) = reader.read(path, blob) else {
                evidence.is_partial = true;
                continue;
            };
            let text = decode(&bytes).unwrap_or_default();
            if is_attributes_file(path) {
                let lines = vendoring_lines(path, &text);
                evidence.attributes.extend(lines.map(|lines| (path.clone(), lines)));
            } else if is_foreign(path, &text) {
                evidence.markers.insert(path.clone());
            }
        }
        evidence
    }

    /// The outermost vendored folders. They need not exist.
    pub fn folders(&self) -> BTreeMap<String, Origin> {
        let (mut copied, mut installed, mut packages) = (Vec::new(), Vec::new(), Vec::new());
        for (folder, marker) in self.markers.iter().filter_map(|path| marker(path)) {
            match marker {
                Marker::Receipt(origin) => installed.push((folder, origin)),
                Marker::Manifest if is_vendor_folder(&folder) => packages.push(folder),
                Marker::Manifest | Marker::Licence => copied.push((folder, Origin::Copied)),
            }
        }
        // A package that is itself called `vendor` is the project's, with its licence and modules.
        copied.retain(|(folder, _)| {
            let nearest = paths::upwards(folder).find(|folder| is_vendor_folder(folder));
            !packages.iter().any(|package| Some(&**package) == nearest)
        });
        let folders: BTreeMap<_, _> = copied.into_iter().chain(installed).collect();
        let is_outermost =
            |folder: &str| paths::ancestors(folder).all(|outer| !folders.contains_key(outer));
        let outermost = folders.iter().filter(|(folder, _)| is_outermost(folder));
        outermost.map(|(folder, &origin)| (folder.clone(), origin)).collect()
    }

    /// The files that speak of a folder in only one of the two.
    pub fn differing_on<'e>(&'e self, other: &'e Self, folder: &str) -> Vec<&'e String> {
        let is_about = |path: &&String| marker(path).is_some_and(|(marked, _)| marked == folder);
        self.markers.symmetric_difference(&other.markers).filter(is_about).collect()
    }
}

/// The package manager's folder that holds the file.
pub fn dependency_folder(path: &str) -> Option<(&str, Origin)> {
    path.match_indices('/').find_map(|(end, _)| {
        let known = DEPENDENCY_FOLDERS.iter().find(|known| ends_with(&path[..end], known.0));
        known.map(|known| (&path[..end], known.1))
    })
}

/// The outermost folder around `path` that is named for vendored code.
pub fn vendor_folder(path: &str) -> Option<&str> {
    paths::ancestors(path).filter(|folder| is_vendor_folder(folder)).last()
}

/// In such a folder, a licence or a manifest shows that its own folder came from elsewhere.
fn is_vendor_folder(folder: &str) -> bool {
    VENDOR_FOLDERS.iter().any(|name| name.eq_ignore_ascii_case(paths::file_name(folder)))
}

fn is_attributes_file(path: &str) -> bool {
    ends_with(path, ATTRIBUTES_FILE) && dependency_folder(path).is_none()
}

fn ends_with(path: &str, segments: &str) -> bool {
    path.strip_suffix(segments).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// What a file is by its path, and the folder that it speaks of.
fn marker(path: &str) -> Option<(String, Marker)> {
    let (folder, name) = (paths::folder(path), paths::file_name(path));
    let (way, marker) = match RECEIPTS.iter().find(|receipt| ends_with(path, receipt.0)) {
        Some(&(_, way, origin)) => (way, Marker::Receipt(origin)),
        None if vendor_folder(path).is_none() => return None,
        None if is_licence(name) => (".", Marker::Licence),
        None if MANIFESTS.contains(&name) || MANIFEST_ENDINGS.iter().any(|e| name.ends_with(e)) => {
            (".", Marker::Manifest)
        }
        None => return None,
    };
    let marked = paths::join(folder, way);
    (!marked.is_empty() && dependency_folder(path).is_none()).then_some((marked, marker))
}

/// `LICENSE-MIT` and `COPYING.txt` are, `License.tsx` is not.
fn is_licence(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let names_one = |known: &&str| {
        stem.strip_prefix(known).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    LICENCES.iter().any(names_one) && LICENCE_ENDINGS.contains(&ending)
}

/// The project's own manifests have one of [`OWN_MARKS`], or spell the place where they stand.
fn is_foreign(path: &str, manifest: &str) -> bool {
    let dense: String = manifest.split_whitespace().collect();
    !dense.contains(paths::folder(path)) && !OWN_MARKS.iter().any(|mark| dense.contains(mark))
}

/// Without the other lines, an edit to one of those changes no graph.
fn vendoring_lines(path: &str, attributes: &str) -> Option<String> {
    let has_macro =
        attributes.lines().any(|line| line.starts_with("[attr]") && line.contains(ATTRIBUTE));
    let lines = attributes.lines().filter(|line| {
        (has_macro || line.contains(ATTRIBUTE)) && !(path == ATTRIBUTES_FILE && is_sweeping(line))
    });
    Some(lines.collect::<Vec<_>>().join("\n")).filter(|lines| !lines.is_empty())
}

/// `* linguist-vendored` and `*.js linguist-vendored` name no place. They are written to choose the
/// language that a host shows for the project.
fn is_sweeping(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let rest = words.next().unwrap_or_default().trim_start_matches(['*', '/']);
    let is_extension = line.trim_start().starts_with('*') && rest.rfind('.') == Some(0);
    (rest.is_empty() || (is_extension && !rest.contains('/')))
        && words.any(|word| word.strip_suffix("=true").unwrap_or(word) == ATTRIBUTE)
}
