//! Which top-level package a module is of, and who asks what is installed.

use super::resolver::is_standard;
use crate::facts::{DeclKind, Expr, Facts, Site, SiteRole};
use crate::link::policy::PackageNames;

pub static PACKAGE_NAMES: PackageNames = PackageNames {
    of: |specifier| Some(top(specifier).to_lowercase()).filter(|it| !it.is_empty()).map(Into::into),
    is_standard: |specifier| is_standard(top(specifier)),
    metadata_sites,
};

const METADATA: &[&str] = &[
    "version",
    "metadata",
    "distribution",
    "distributions",
    "from_name",
    "get_distribution",
    "require",
];
/// Modules, and their functions that read a distribution's metadata.
const READERS: &[(&str, &[&str])] = &[
    ("importlib", METADATA),
    ("importlib_metadata", METADATA),
    ("pkg_resources", METADATA),
    ("click", &["version_option"]),
    ("rich_click", &["version_option"]),
    ("pbr", &["VersionInfo"]),
];

fn top(module: &str) -> &str {
    module.split(['.', ':']).next().unwrap_or(module)
}

fn metadata_sites(facts: &Facts) -> Vec<&Site> {
    let is_imported = |module| facts.specifiers.iter().any(|&it| top(facts.name(it)) == module);
    let readers = READERS.iter().filter(|reader| is_imported(reader.0));
    let mut names: Vec<_> = readers.flat_map(|reader| reader.1).copied().collect();
    if names.is_empty() {
        return Vec::new();
    }
    for alias in facts.decls.iter().filter(|it| it.kind == DeclKind::Alias && it.value.is_known()) {
        if let Expr::Member { name, .. } = *facts.expr(alias.value)
            && names.contains(&facts.name(name))
        {
            names.push(facts.name(alias.name));
        }
    }
    let calls = facts.sites.iter().filter(|site| site.role == SiteRole::Call);
    calls.filter(|site| names.contains(&facts.name(site.name))).collect()
}
