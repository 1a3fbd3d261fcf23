//! `[[rule]]`: which code must not use which.

use std::ops::Range;

use globset::GlobSet;
use serde::Deserialize;
use toml::Spanned;

use super::settings::glob_set;

const PACKAGE: &str = "package:";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenRule {
    from: Spanned<Globs>,
    deny: Spanned<Globs>,
    allow: Option<Spanned<Globs>>,
    except: Option<Spanned<Globs>>,
    reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a glob, or a list of globs")]
enum Globs {
    One(String),
    Many(Vec<String>),
}

pub struct ArchitectureRule {
    from: GlobSet,
    except: GlobSet,
    pub deny: Targets,
    pub allow: Targets,
    /// As it is written, or else what is denied.
    pub reason: String,
    /// Its `from`, to name it by.
    pub title: String,
}

#[derive(Default)]
pub struct Targets {
    pub paths: GlobSet,
    /// The names of packages, with their submodules below them as in a path.
    packages: GlobSet,
}

type Checked<T> = Result<T, (Range<usize>, String)>;

impl WrittenRule {
    /// The error has the place of the value at fault.
    pub fn checked(&self) -> Checked<ArchitectureRule> {
        for (key, globs) in [("from", &self.from), ("deny", &self.deny)] {
            if globs.get_ref().all().is_empty() {
                return Err((globs.span(), format!("a rule with an empty `{key}` denies nothing")));
            }
        }
        let sources = |globs: &Spanned<Globs>| match Targets::new(globs)? {
            Targets { paths, packages } if packages.is_empty() => Ok(paths),
            _ => Err((globs.span(), format!("`{PACKAGE}` can only stand in `deny` and `allow`"))),
        };
        let [title, denied] =
            [&self.from, &self.deny].map(|globs| globs.get_ref().all().join(", "));
        Ok(ArchitectureRule {
            from: sources(&self.from)?,
            except: self.except.as_ref().map(sources).transpose()?.unwrap_or_default(),
            deny: Targets::new(&self.deny)?,
            allow: self.allow.as_ref().map(Targets::new).transpose()?.unwrap_or_default(),
            reason: self.reason.clone().unwrap_or(format!("{title} must not use {denied}")),
            title,
        })
    }
}

impl Globs {
    fn all(&self) -> &[String] {
        match self {
            Self::One(glob) => std::slice::from_ref(glob),
            Self::Many(globs) => globs,
        }
    }
}

impl ArchitectureRule {
    pub fn applies_to(&self, path: &str) -> bool {
        self.from.is_match(path) && !self.except.is_match(path)
    }
}

impl Targets {
    fn new(globs: &Spanned<Globs>) -> Checked<Self> {
        let (mut paths, mut packages) = (Vec::new(), Vec::new());
        for glob in globs.get_ref().all() {
            match glob.strip_prefix(PACKAGE).map(str::trim) {
                Some("") => {
                    return Err((globs.span(), format!("`{PACKAGE}` needs a name after it")));
                }
                Some(name) => packages.push(format!("/{}", as_path(name))),
                None => paths.push(glob.clone()),
            }
        }
        let set = |all: &[String]| glob_set(all).map_err(|error| (globs.span(), error.to_string()));
        Ok(Self { paths: set(&paths)?, packages: set(&packages)? })
    }

    pub fn has_packages(&self) -> bool {
        !self.packages.is_empty()
    }

    /// Whether an import of that path is one of a listed package, or of something in it.
    pub fn has_package(&self, imported: &str) -> bool {
        !imported.starts_with(['.', '/']) && self.packages.is_match(as_path(imported))
    }
}

/// One spelling for the separators of all languages, and for a name that code writes with `_`.
fn as_path(name: &str) -> String {
    let name = name.strip_prefix("node:").unwrap_or(name).replace("::", "/");
    name.replace(['.', '\\'], "/").replace('-', "_").to_lowercase()
}
