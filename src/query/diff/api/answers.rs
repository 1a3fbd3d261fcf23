//! The public API in the answer of `diff`.

use std::fmt;

use serde::Serialize;

use crate::query::Symbol;
use crate::query::answers::ChangeKind;

/// A change to a public name.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ApiChange {
    /// As its users see it: a symbol that is no longer exported is removed.
    pub kinds: Vec<ChangeKind>,
    /// The qualified name that its users know.
    pub name: String,
    /// The folder of its package, as in [`Version::path`].
    pub package: String,
    /// In full, each path under which users see the change, such as `shop.cart.Cart.total`.
    pub paths: Vec<String>,
    /// The old symbol if it was removed, or else the new one. For a re-export, the file.
    pub symbol: Symbol,
    /// The release that this alone asks for.
    pub bump: Bump,
    /// How it was declared, on one line, unless it was added.
    pub old_signature: Option<String>,
    /// How it is declared, unless it was removed.
    pub new_signature: Option<String>,
}

/// The release that a package's public API asks for.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Version {
    /// Its name, or else its folder.
    pub package: String,
    /// Its folder. The root is `.`.
    pub path: String,
    /// The largest that any of its changes asks for.
    pub bump: Bump,
}

/// The part of a version that goes up, by semantic versioning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Bump {
    /// Its users see no difference in what is declared.
    Patch,
    /// There is more, and what they wrote still fits.
    Minor,
    /// What they wrote may no longer fit.
    Major,
}

impl fmt::Display for Bump {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
