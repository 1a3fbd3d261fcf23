//! Which module an import is of. Only `go.mod` says where its path ends, so the host stands for it.

use crate::link::policy::PackageNames;

pub static PACKAGE_NAMES: PackageNames = PackageNames {
    of: |specifier| host_of(specifier).map(Into::into),
    is_standard: |specifier| host_of(specifier).is_none(),
    metadata_sites: |_| Vec::new(),
};

fn host_of(specifier: &str) -> Option<&str> {
    specifier.split('/').next().filter(|host| host.contains('.'))
}
