//! From what a user typed to the symbols that it names.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::paths;
use crate::facts::DeclFlags;
use crate::graph::{File, Graph, SymbolRef};

const SUGGESTIONS: usize = 5;
/// More matches than this are listed, not answered one by one.
pub const MAX_ANSWERED: usize = 12;

impl Graph<'_> {
    /// Never empty, and never a substitute for what was asked.
    pub fn find(&self, spec: &str) -> Result<Vec<SymbolRef<'_>>> {
        let found = self.look_up(spec)?;
        if found.is_empty() { Err(self.not_found(spec)?) } else { Ok(found) }
    }

    /// Like [`Self::find`], for what may name nothing.
    pub fn look_up(&self, spec: &str) -> Result<Vec<SymbolRef<'_>>> {
        let mut found = self.find_in_file(spec)?;
        if found.is_empty() {
            found = self.find_by_name(spec)?;
        }
        if found.is_empty()
            && let Some(file) = self.file_named(spec, true)?
        {
            found.push(file.root());
        }
        Ok(found)
    }

    /// A path is from the root or, failing that, from the current folder. With `by_suffix`, its
    /// last parts will do if only one file ends so.
    pub fn file_named(&self, path: &str, by_suffix: bool) -> Result<Option<&File>> {
        for candidate in self.readings_of(path) {
            if let Some(file) = self.file(&candidate)? {
                return Ok(Some(file));
            }
        }
        let entries =
            if by_suffix && path.contains('.') { self.index.all_files()? } else { Vec::new() };
        let mut matches = entries
            .iter()
            .filter(|entry| entry.path.strip_suffix(path).is_some_and(|head| head.ends_with('/')));
        match (matches.next(), matches.next()) {
            (Some(only), None) => self.open(only),
            _ => Ok(None),
        }
    }

    /// The paths in the tree that a path on the command line can mean, most likely first.
    pub fn readings_of(&self, path: &str) -> Vec<String> {
        let repository = &self.catalog.repository;
        let absolute = repository
            .work_dir()
            .and_then(|root| std::path::Path::new(path).strip_prefix(root).ok()?.to_str());
        let (from_root, from_here) = (
            paths::join("", absolute.unwrap_or(path)),
            paths::join(repository.prefix().trim_end_matches('/'), path),
        );
        let mut readings = if path.starts_with('.') {
            vec![from_here, from_root]
        } else {
            vec![from_root, from_here]
        };
        readings.dedup();
        readings
    }

    /// `path`, `path:LINE`, `path#name`, `path#name@LINE` or an id. A path may itself hold `#`.
    fn find_in_file(&self, spec: &str) -> Result<Vec<SymbolRef<'_>>> {
        if let Some(file) = self.file_named(spec, false)? {
            return Ok(vec![file.root()]);
        }
        if let Some((path, line)) = split_line(spec, ':')
            && let Some(file) = self.file_named(path, true)?
        {
            let innermost = file.symbols().filter(|symbol| {
                symbol.outline().is_declared_on(line) && !symbol.has(DeclFlags::ASSIGNED)
            });
            return Ok(innermost
                .min_by_key(|symbol| (symbol.is_file(), symbol.outline().lines().count()))
                .into_iter()
                .collect());
        }
        for (offset, _) in spec.match_indices('#') {
            let (Some(file), name) = (self.file_named(&spec[..offset], true)?, &spec[offset + 1..])
            else {
                continue;
            };
            if let Some(symbol) = file.symbol(name) {
                return Ok(vec![symbol]);
            }
            let (name, line) =
                split_line(name, '@').map_or((name, None), |(name, line)| (name, Some(line)));
            let name = name.replace("::", ".");
            let mut found: Vec<_> = file
                .symbols()
                .filter(|symbol| {
                    is_named(*symbol, &name)
                        && line.is_none_or(|line| symbol.outline().is_declared_on(line))
                })
                .collect();
            if found.iter().any(|symbol| symbol.qualified_name() == name) {
                found.retain(|symbol| symbol.qualified_name() == name);
            }
            return Ok(found);
        }
        Ok(Vec::new())
    }

    fn find_by_name(&self, spec: &str) -> Result<Vec<SymbolRef<'_>>> {
        // The title of a test may hold dots.
        let mut found = self.named(spec)?;
        let dotted = spec.replace("::", ".").replace(['(', '*', ')'], "");
        if let Some((_, name)) = dotted.rsplit_once('.') {
            let namesakes = self.named(name)?;
            found.extend(namesakes.iter().filter(|&&symbol| is_named(symbol, &dotted)));
            if found.is_empty() {
                found.extend(
                    namesakes.into_iter().filter(|&symbol| is_named_with_module(symbol, &dotted)),
                );
            }
        } else if found.iter().any(|symbol| symbol.kind().is_type()) {
            // A Java constructor is named like its class, whose name means the class.
            found.retain(|symbol| !symbol.has(DeclFlags::CONSTRUCTOR));
        }
        Ok(found)
    }

    fn not_found(&self, spec: &str) -> Result<Error> {
        let wanted = last_name(spec).to_lowercase();
        let files = self.all_files()?;
        let is_path = spec.contains('/') && !spec.contains('#');
        let mut near: Vec<(usize, &str)> = Vec::new();
        for symbol in files
            .iter()
            .flat_map(|file| file.symbols())
            .filter(|symbol| symbol.is_file() == is_path)
        {
            let (shown, name, wanted) = if is_path {
                (symbol.path(), symbol.name(), paths::file_name(spec))
            } else {
                (symbol.qualified_name(), symbol.name(), wanted.as_str())
            };
            let allowed = (1 + wanted.len() / 4).min(wanted.len() / 2);
            let distance = if name.len().abs_diff(wanted.len()) <= allowed {
                strsim::osa_distance(&name.to_lowercase(), wanted)
            } else {
                usize::MAX
            };
            near.extend((distance <= allowed).then_some((distance, shown)));
        }
        near.sort_unstable();
        near.dedup();
        let names: Vec<_> = near.iter().take(SUGGESTIONS).map(|&(_, name)| name).collect();
        let hint = if names.is_empty() {
            "`revgraph search` finds a symbol by a part of its name, and `revgraph status` says which files are left out".into()
        } else {
            format!("the nearest names are {}", names.join(", "))
        };
        Ok(Error::new(
            ErrorKind::Symbol,
            format!("no symbol `{spec}` at {}", self.label.abbreviated()),
        )
        .with_hint(hint))
    }
}

/// `total`, when a user has typed `Cart.total`, `Cart::total` or `cart.ts#total`.
pub fn last_name(spec: &str) -> &str {
    spec.rsplit(['#', '.', ':']).next().unwrap_or(spec)
}

/// Whether `name` is its qualified name or the last parts of that.
fn is_named(symbol: SymbolRef, name: &str) -> bool {
    !symbol.is_file()
        && symbol
            .qualified_name()
            .strip_suffix(name)
            .is_some_and(|head| head.is_empty() || head.ends_with('.'))
}

/// `package.module.name`, where each part before the qualified name is a part of the path.
fn is_named_with_module(symbol: SymbolRef, name: &str) -> bool {
    let mut parts = symbol.path().split(['/', '.']).map(|part| part.replace('-', "_"));
    let module = name.strip_suffix(symbol.qualified_name()).and_then(|head| head.strip_suffix('.'));
    module.is_some_and(|module| {
        module
            .split('.')
            .filter(|&part| Some(part) != symbol.file.language.behaviour.root_module)
            .all(|wanted| parts.any(|part| part == wanted))
    })
}

fn split_line(text: &str, separator: char) -> Option<(&str, u32)> {
    let (head, line) = text.rsplit_once(separator)?;
    Some((head, line.parse().ok()?))
}
