//! The packages that a change touches, each with its old and its new description.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::is_published;
use super::expanded;
use super::files::Revision;
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{DeclFlags, SymbolKind};
use crate::lang::api::{APIS, Api, Files, Package};
use crate::query::diff::ChangeKind;
use crate::query::diff::changes::{Differences, SymbolChange};

/// Of two things here, the old one comes first.
pub struct Packages<'d> {
    differences: &'d Differences<'d>,
    pub revisions: [Revision<'d>; 2],
    /// The source files whose text or macros differ, and the project files that lead imports
    /// elsewhere.
    pub changed: BTreeSet<String>,

    known: RefCell<FxHashMap<Start, Option<Package>>>,
}

/// A side, an ecosystem and a folder.
type Start = (usize, *const Api, String);

/// One package in two revisions.
pub struct Release {
    pub api: &'static Api,
    /// Where one revision has no such project, the other's description stands for it.
    pub packages: [Package; 2],
}

impl<'d> Packages<'d> {
    pub fn new(differences: &'d Differences<'d>) -> Result<Self> {
        let (old, new) = (differences.old, differences.new);
        let (before, after) = old.snapshot.differences(&new.snapshot, &new.catalog.store)?;
        let blobs: FxHashMap<_, _> =
            before.iter().map(|entry| (&entry.path, entry.blob())).collect();
        let same = after
            .iter()
            .filter(|it| it.blob().is_some() && blobs.get(&it.path) == Some(&it.blob()));
        let same: FxHashSet<_> = same.map(|entry| &entry.path).collect();
        let changed = before.iter().chain(&after).map(|entry| &entry.path);
        let changed = changed.filter(|path| !same.contains(path)).cloned();
        Ok(Self {
            differences,
            revisions: [old, new].map(Revision::new),
            changed: changed.chain(expanded::callers(differences)?).collect(),
            known: RefCell::default(),
        })
    }

    pub fn check(&self) -> Result<()> {
        self.revisions.iter().try_for_each(Revision::check)
    }

    /// The nearest one of that ecosystem, or else all its code that is in none.
    pub fn around(&self, side: usize, api: &'static Api, path: &str) -> Package {
        paths::ancestors(path).find_map(|folder| self.at(side, api, folder)).unwrap_or_default()
    }

    /// Whether a file is in no project of its own ecosystem, and only serves that of another.
    pub fn is_accessory(&self, side: usize, api: &'static Api, path: &str) -> bool {
        let has_project = |api| self.around(side, api, path).has_manifest();
        !api.manifests.is_empty() && !has_project(api) && APIS.iter().copied().any(has_project)
    }

    /// Code that is in no project may be anyone's to use.
    pub fn is_library(&self, release: &Release, side: usize) -> bool {
        let package = &release.packages[side];
        let is_described = package.has_manifest() && self.revisions[side].has(&package.manifest);
        let side = if is_described { side } else { 1 - side };
        !package.has_manifest()
            || (release.api.is_library)(&self.revisions[side], &release.packages[side])
    }

    fn at(&self, side: usize, api: &'static Api, folder: &str) -> Option<Package> {
        let find = || api.package_at(&self.revisions[side], folder);
        let key = (side, std::ptr::from_ref(api), folder.to_owned());
        self.known.borrow_mut().entry(key).or_insert_with(find).clone()
    }

    /// The package that answers for a file: its own, or else the nearest of any ecosystem.
    pub fn home(&self, side: usize, api: &'static Api, path: &str) -> Package {
        let any = |folder| APIS.iter().find_map(|api| self.at(side, api, folder));
        Some(self.around(side, api, path))
            .filter(Package::has_manifest)
            .or_else(|| paths::ancestors(path).find_map(any))
            .unwrap_or_default()
    }

    /// The changed files of the product on one side, each with its ecosystem.
    fn touched(&self, side: usize) -> Result<Vec<(&'static Api, &str)>> {
        let (graph, mut touched) = (self.revisions[side].graph, Vec::new());
        for path in &self.changed {
            let Some(entry) = graph.index.file(path)? else { continue };
            let described = || APIS.iter().copied().find(|api| api.is_manifest(path));
            if let Some(api) = entry.language().map(Api::of).or_else(described)
                && is_published(graph, path)?
            {
                touched.push((api, path.as_str()));
            }
        }
        Ok(touched)
    }

    pub fn is_asked_about(&self, path: &str) -> bool {
        self.differences.scope.as_ref().is_none_or(|scope| scope.contains(path))
    }

    /// Those that answer for a changed file, each with whether the new revision has it.
    pub fn homes(&self) -> Result<Vec<(Package, bool)>> {
        let mut homes = Vec::new();
        for side in [1, 0] {
            for (api, path) in
                self.touched(side)?.into_iter().filter(|it| self.is_asked_about(it.1))
            {
                let home = self.home(side, api, path);
                let is_there = side == 1 || self.home(1, api, path).folder == home.folder;
                homes.push((home, is_there));
            }
        }
        Ok(homes)
    }

    /// Those whose public names the change may have a bearing on.
    pub fn releases(&self) -> Result<Vec<Release>> {
        let changes = self.differences.changes.iter().filter(|change| may_change_names(change));
        let symbols = changes.flat_map(|change| change.old.into_iter().chain(change.new));
        let telling: FxHashSet<_> = symbols.map(|symbol| symbol.path()).collect();
        let (touched, mut releases) = ([self.touched(0)?, self.touched(1)?], Vec::<Release>::new());
        for side in [0, 1] {
            for &(api, path) in &touched[side] {
                if !(telling.contains(path) || api.is_manifest(path) && self.is_asked_about(path)) {
                    continue;
                }
                let package = self.around(side, api, path);
                let is_known = |package: &Package, side: usize| {
                    releases
                        .iter()
                        .any(|it| std::ptr::eq(it.api, api) && it.packages[side] == *package)
                };
                if is_known(&package, side) {
                    continue;
                }
                let other = self.counterpart(1 - side, api, &package, &touched[1 - side]);
                // What has only now been given a project file was the same package before.
                let own = if package.has_manifest() { package } else { other.clone() };
                if !is_known(&own, side) && !is_known(&other, 1 - side) {
                    let packages = if side == 0 { [own, other] } else { [other, own] };
                    releases.push(Release { api, packages });
                }
            }
        }
        Ok(releases)
    }

    /// What a package is on that side. It may have moved or been renamed, but not both.
    fn counterpart(
        &self,
        side: usize,
        api: &'static Api,
        package: &Package,
        touched: &[(&Api, &str)],
    ) -> Package {
        let in_place = self.at(side, api, &package.folder);
        let nearby = touched
            .iter()
            .filter(|it| std::ptr::eq(it.0, api))
            .map(|it| self.around(side, api, it.1));
        let mut candidates = in_place.clone().into_iter().chain(nearby);
        let namesake =
            package.name.as_ref().and_then(|_| candidates.find(|it| it.name == package.name));
        namesake.or(in_place).unwrap_or_else(|| package.clone())
    }
}

/// Not if it is in the code of a function or a value, or in a private function.
pub fn may_change_names(change: &SymbolChange) -> bool {
    change.old.into_iter().chain(change.new).any(|symbol| {
        let has_declaring_body =
            symbol.is_scope() || symbol.has(DeclFlags::VARIANT) || expanded::is_macro(symbol);
        let is_local = symbol.kind() == SymbolKind::Test
            || symbol.enclosing().skip(1).any(|outer| outer.kind().is_callable());
        (has_declaring_body || change.kinds != [ChangeKind::Body])
            && !(is_local || symbol.kind().is_callable() && symbol.has(DeclFlags::PRIVATE))
    })
}
