//! What a `package.json` says of where an import of its package leads. No file is looked at here.

use serde_json::Value;

use crate::base::paths;
use crate::facts::{Facts, SiteRole};

const OUTPUT_FOLDERS: &[&str] =
    &["dist", "build", "lib", "out", "esm", "cjs", "es", "types", "dev", "prod"];
/// What Node sets however a file is loaded.
const NODE_CONDITIONS: &[&str] = &["default", "node", "node-addons", "module-sync"];
/// These stand for other platforms and builds. A condition of a project's own leads to its sources.
const FOREIGN_CONDITIONS: &str = "import require module browser worker workerd worklet edge-light \
    deno bun electron react-native react-server production style";

/// How a file asks for a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loading {
    Require,
    Import,
    /// An import that a compiler may turn into a `require`, or both in one file.
    Either,
}

impl Loading {
    pub fn of(path: &str, facts: &Facts, specifier: &str) -> Self {
        let count = |role| {
            let sites = facts.sites.iter().filter(|site| site.role == role);
            sites.filter(|site| facts.name(site.name) == specifier).count()
        };
        match count(SiteRole::Require) {
            0 if path.ends_with(".mjs") || path.ends_with(".mts") => Self::Import,
            0 => Self::Either,
            required if required == count(SiteRole::Import) => Self::Require,
            _ => Self::Either,
        }
    }

    /// The fields that name a package's main file, the likeliest first.
    pub fn main_fields(self) -> [&'static str; 5] {
        match self {
            Self::Require => ["source", "main", "module", "types", "typings"],
            _ => ["source", "module", "main", "types", "typings"],
        }
    }

    fn condition(self) -> &'static str {
        if self == Self::Require { "require" } else { "import" }
    }
}

/// A path in `exports` or `imports`, or in the latter also a package.
pub struct Target<'v> {
    pub path: String,
    conditions: Vec<&'v str>,
}

impl Target<'_> {
    /// Whether Node would take it, or a tool that prefers sources, if no earlier one applied.
    pub fn is_usual(&self, loading: Loading, is_typed: bool) -> bool {
        self.conditions.iter().all(|&name| {
            NODE_CONDITIONS.contains(&name)
                || name == loading.condition()
                || name == "source"
                || (name == "types" && is_typed)
        })
    }

    /// Whether it is usual but for conditions that a project sets while it is developed.
    pub fn is_for_development(&self, loading: Loading) -> bool {
        let is_foreign = |name| FOREIGN_CONDITIONS.split(' ').any(|foreign| foreign == name);
        self.conditions.iter().all(|&name| name == loading.condition() || !is_foreign(name))
    }

    /// Whether any runner can take it. One may set any condition, but for how the file is loaded.
    pub fn may_run(&self, loading: Loading) -> bool {
        let excluded = match loading {
            Loading::Require => Some("import"),
            Loading::Import => Some("require"),
            Loading::Either => None,
        };
        self.conditions.iter().all(|&name| Some(name) != excluded && name != "types")
    }
}

/// The targets of `/a/b`, or of the empty subpath, in the order in which they are written.
pub fn exported<'v>(package: &'v Value, subpath: &str) -> Vec<Target<'v>> {
    let exports = &package["exports"];
    if exports.as_object().is_some_and(|map| map.keys().any(|key| key.starts_with('.'))) {
        listed(exports, &format!(".{subpath}"))
    } else if subpath.is_empty() {
        targets(exports, "", &[])
    } else {
        Vec::new()
    }
}

/// Those of an exact key, or else of the pattern with the longest head, and then the longest tail.
pub fn listed<'v>(table: &'v Value, key: &str) -> Vec<Target<'v>> {
    let best = || patterns(table, key).max_by_key(|found| (found.head, found.length));
    match table.get(key) {
        Some(target) => targets(target, "", &[]),
        None => best().map_or(Vec::new(), |found| targets(found.target, found.star, &[])),
    }
}

/// An entry whose key has a `*`.
pub struct Matched<'v, 's> {
    /// The lengths of what comes before the `*`, and of the whole key.
    pub head: usize,
    length: usize,
    pub target: &'v Value,
    pub star: &'s str,
}

pub fn patterns<'v, 's>(
    table: &'v Value,
    specifier: &'s str,
) -> impl DoubleEndedIterator<Item = Matched<'v, 's>> {
    table.as_object().into_iter().flatten().filter_map(move |(pattern, target)| {
        let (head, tail) = pattern.split_once('*')?;
        let star = specifier.strip_prefix(head)?.strip_suffix(tail)?;
        Some(Matched { head: head.len(), length: pattern.len(), target, star })
    })
}

fn targets<'v>(target: &'v Value, star: &str, conditions: &[&'v str]) -> Vec<Target<'v>> {
    match target {
        Value::String(path) => {
            vec![Target { path: path.replace('*', star), conditions: conditions.to_vec() }]
        }
        Value::Array(items) => {
            items.iter().flat_map(|item| targets(item, star, conditions)).collect()
        }
        Value::Object(branches) => (branches.iter())
            .flat_map(|(name, item)| targets(item, star, &[conditions, &[name.as_str()]].concat()))
            .collect(),
        _ => Vec::new(),
    }
}

/// Where the source of a built file may lie, without an extension and the likeliest first.
pub fn sources_of(folder: &str, target: &str) -> Vec<String> {
    let target = paths::join("", target);
    let mut rest = [".d.ts", ".d.mts", ".d.cts", ".mjs", ".cjs", ".js"]
        .iter()
        .find_map(|suffix| target.strip_suffix(suffix))
        .unwrap_or(&target);
    let mut sources = Vec::new();
    while let Some((_, inner)) =
        rest.split_once('/').filter(|(first, _)| OUTPUT_FOLDERS.contains(first))
    {
        rest = inner;
        sources.extend([paths::join(&paths::join(folder, "src"), rest), paths::join(folder, rest)]);
    }
    sources
}

/// `@scope/name/a/b` is `@scope/name` and `/a/b`.
pub fn split_package(specifier: &str) -> (&str, &str) {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(end.map_or(specifier.len(), |(offset, _)| offset))
}
