//! Which package a specifier is of.

use super::dependencies::is_standard;
use crate::link::policy::PackageNames;

pub static PACKAGE_NAMES: PackageNames = PackageNames {
    of: |specifier| package_of(specifier).map(Into::into),
    is_standard,
    metadata_sites: |facts| {
        let sites = facts.sites.iter();
        sites.filter(|site| facts.name(site.name).starts_with("npm_package_")).collect()
    },
};

fn package_of(specifier: &str) -> Option<&str> {
    // A bundler's loaders stand before the module, and its query after it.
    let path = specifier.rsplit('!').next()?.split('?').next()?;
    let slash = path.match_indices('/').nth(usize::from(path.starts_with('@')));
    let name = slash.map_or(path, |(offset, _)| &path[..offset]);
    (!name.is_empty() && !name.starts_with('.')).then_some(name)
}
