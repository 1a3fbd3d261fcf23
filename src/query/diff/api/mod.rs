//! The changes that code outside the repository could notice.
//!
//! [`packages`] finds the packages that a change touches. For a library, a [`walk`] goes down the
//! public names of both versions at once, from its [`entries`], and asks each [`side`] what a module
//! or a type has, with its macros [`expanded`]. Any package has its [`routes`]. What both find is
//! folded into [`rows`].

pub mod answers;
mod entries;
mod expanded;
mod exposure;
mod files;
mod members;
mod names;
mod notes;
mod overloads;
mod packages;
mod place;
mod routes;
mod rows;
mod side;
mod visibility;
mod walk;

use std::collections::BTreeMap;

use super::changes::Differences;
use super::{ApiChange, Bump, ChangeKind, Version};
use crate::base::error::Result;
use packages::Packages;
pub use visibility::is_public;

/// What asks for more comes first.
pub fn changes(differences: &Differences) -> Result<Vec<ApiChange>> {
    let packages = Packages::new(differences)?;
    let mut findings = routes::findings(differences, &packages)?;
    for release in &packages.releases()? {
        findings.extend(walk::findings(differences, &packages, release)?);
    }
    packages.check()?;
    let mut rows = rows::fold(differences, findings)?;
    rows.sort_by_key(|row| (std::cmp::Reverse(row.bump), row.kinds == [ChangeKind::Added]));
    Ok(rows)
}

/// One for each package whose product the change touches.
pub fn versions(differences: &Differences, rows: &[ApiChange]) -> Result<Vec<Version>> {
    let packages = Packages::new(differences)?;
    let mut bumps = BTreeMap::<&str, Bump>::new();
    for row in rows {
        let bump = bumps.entry(&row.package).or_insert(row.bump);
        *bump = row.bump.max(*bump);
    }
    let mut versions = BTreeMap::new();
    for (home, is_there) in packages.homes()? {
        let path = rows::shown(&home.folder);
        if let Some(bump) = bumps.get(path.as_str()).copied().or(is_there.then_some(Bump::Patch)) {
            let package = home.name.unwrap_or_else(|| path.clone());
            versions.entry(path.clone()).or_insert(Version { package, path, bump });
        }
    }
    // A prefix in one package may change the routes of another.
    for (path, bump) in bumps {
        let version = Version { package: path.into(), path: path.into(), bump };
        versions.entry(path.into()).or_insert(version);
    }
    packages.check()?;
    Ok(versions.into_values().collect())
}
