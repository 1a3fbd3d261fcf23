//! The sources of one revision, with the macros written out in the files that a change bears on.
//!
//! What is stored of a file depends on its blob alone, and a macro may be defined in another.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::entries::is_product;
use super::packages::{Packages, Release};
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{DeclFlags, Outline, SymbolKind};
use crate::graph::{File, SymbolRef};
use crate::lang::api::Api;
use crate::link::{Key, SourceFile, Sources};
use crate::query::diff::changes::Differences;

pub struct Expanded<'s> {
    stored: &'s dyn Sources,
    files: FxHashMap<String, Expansion>,
}

pub struct Expansion {
    pub source: String,
    pub outline: Outline,
    file: SourceFile,
}

impl<'s> Expanded<'s> {
    pub fn new(
        differences: &Differences,
        packages: &Packages,
        release: &Release,
        side: usize,
        stored: &'s dyn Sources,
    ) -> Result<Self> {
        let mut expanded = Self { stored, files: FxHashMap::default() };
        let Some(expand) = release.api.expand else { return Ok(expanded) };
        let (graph, texts) = (packages.revisions[side].graph, &differences.texts);
        let folder = &release.packages[side].folder;
        // A file that could not be parsed may not know that it calls any.
        let may_call = |file: &&File| {
            speaks(release.api, file)
                && (file.outline.syntax_error.is_some()
                    || stored
                        .file(&file.path)
                        .is_some_and(|it| it.decls().any(|it| it.has(DeclFlags::OPEN))))
        };
        for path in
            packages.changed.iter().filter(|it| paths::is_inside(it, folder) && is_product(it))
        {
            let Some(file) = graph.file(path)?.filter(may_call) else { continue };
            let definition = |name: &str| {
                let shared = |other: &str| {
                    path.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
                };
                let mut macros = graph.named(name)?;
                macros.retain(|it| is_macro(*it) && speaks(release.api, it.file));
                let nearest = macros.into_iter().max_by_key(|it| shared(it.path()));
                nearest.map(|it| texts.of_symbol(it).map(str::to_owned)).transpose()
            };
            let written = &texts.of(file)?.source;
            let source = expand(written, &definition)?;
            if source != *written
                && let Ok((facts, outline)) = file.language.syntax.extract(&source)
            {
                let file = file.language.source_file(path.clone(), Arc::new(facts));
                expanded.files.insert(path.clone(), Expansion { source, outline, file });
            }
        }
        Ok(expanded)
    }

    pub fn of(&self, path: &str) -> Option<&Expansion> {
        self.files.get(path)
    }
}

impl Sources for Expanded<'_> {
    fn file(&self, path: &str) -> Option<&SourceFile> {
        self.of(path).map(|expansion| &expansion.file).or_else(|| self.stored.file(path))
    }

    fn manifest(&self, path: &str) -> Option<&Value> {
        self.stored.manifest(path)
    }

    fn providers(&self, key: Key) -> &[String] {
        self.stored.providers(key)
    }
}

/// The files that call a changed macro, and so may declare something else with the same text.
pub fn callers(differences: &Differences) -> Result<BTreeSet<String>> {
    let mut callers = BTreeSet::new();
    for change in &differences.changes {
        for (graph, symbol) in [(differences.old, change.old), (differences.new, change.new)] {
            let Some(symbol) = symbol.filter(|symbol| is_macro(*symbol)) else { continue };
            for key in [Key::name(symbol.path(), symbol.name()), Key::symbol(symbol.name())] {
                callers.extend(graph.index.readers(key)?.iter().map(|entry| entry.path.clone()));
            }
        }
    }
    Ok(callers)
}

/// Whether it is one that can be written out.
pub fn is_macro(symbol: SymbolRef) -> bool {
    symbol.kind() == SymbolKind::Macro
        && !symbol.is_test_code()
        && Api::of(symbol.file.language).expand.is_some()
}

fn speaks(api: &Api, file: &File) -> bool {
    std::ptr::eq(Api::of(file.language), api)
}
