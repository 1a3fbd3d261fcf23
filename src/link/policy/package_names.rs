//! How code names the packages outside the repository.

use std::borrow::Cow;

use crate::facts::{Facts, Site, SiteRole};

/// The linker notes a key for each of these uses, so that the users of a package can be found.
pub struct PackageNames {
    /// The part of a specifier that all modules of its package share.
    pub of: fn(specifier: &str) -> Option<Cow<'_, str>>,
    /// Whether the specifier is one of the platform, which needs no package.
    pub is_standard: fn(specifier: &str) -> bool,
    /// Where a file asks for the version, or the like, that a manifest gives.
    pub metadata_sites: fn(&Facts) -> Vec<&Site>,
}

impl PackageNames {
    /// The strings that a call is given first, each with the package that it would load or start.
    pub fn in_arguments<'f>(
        &self,
        facts: &'f Facts,
    ) -> impl Iterator<Item = (&'f Site, Cow<'f, str>)> + use<'f> {
        let of = self.of;
        let pairs = facts.sites.windows(2);
        pairs
            .filter(|pair| pair[0].role == SiteRole::Call && pair[1].role == SiteRole::Text)
            .filter_map(move |pair| Some((&pair[1], of(facts.name(pair[1].name))?)))
    }
}
