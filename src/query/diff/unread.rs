//! The files that keep a change from being judged, and those that were only read in part.

use rustc_hash::FxHashSet;

use super::breaks::stem;
use super::changes::Differences;
use super::imports::Import;
use super::texts::words;
use super::{ChangeKind, Problem};
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{Decl, DeclFlags, DeclId, DeclKind, STAR, SymbolKind};
use crate::lang::{Language, is_folder_entry};
use crate::query::lookup::inventory::problem;
use crate::snapshot::{FileEntry, Skip};
use crate::syntax::decode;

#[derive(Default)]
pub struct Unread {
    /// They may hide anything, so no gate can pass.
    pub unanalysed: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

pub fn unread(differences: &Differences, added: &[Import]) -> Result<Unread> {
    let (old, new, mut found) = (differences.old, differences.new, Unread::default());
    for entry in &differences.unanalysed {
        let sides = [new.index.file(&entry.path)?, old.index.file(&entry.path)?];
        let (Some(mut problem), [after, before]) = (problem(entry), &sides) else { continue };
        let is_output = sides.iter().flatten().all(|side| side.skip().is_some_and(Skip::is_output));
        let is_as_before = before.as_ref().zip(after.as_ref()).is_some_and(|(before, after)| {
            before.is_skipped() && after.is_skipped() && before.blob() == after.blob()
        });
        if after.as_ref() != Some(entry) {
            problem.reason = format!("before the change, {}", problem.reason);
        }
        if entry.language().is_none() || is_output {
            found.warnings.push(problem);
        } else if !is_as_before {
            found.unanalysed.push(problem);
        }
    }
    let unreadable = new.unreadable.iter().cloned();
    found.unanalysed.extend(unreadable.map(|(path, reason)| Problem { path, line: None, reason }));

    let skipped = new.snapshot.skipped(&new.catalog.store)?;
    let exports = if skipped.is_empty() { Vec::new() } else { withdrawn_exports(differences)? };
    let mut withdrawn = withdrawn_names(differences);
    withdrawn.extend(exports.iter().map(|(name, language)| (name.as_str(), *language)));
    for entry in skipped {
        let is_listed = found.unanalysed.iter().any(|problem| problem.path == entry.path);
        if !is_listed && !entry.skip().is_some_and(Skip::is_output) {
            found.unanalysed.extend(as_bystander(differences, &entry, &withdrawn, added));
        }
    }

    let files = differences.pairing.files.iter();
    let edited = files
        .filter_map(|&(old, new)| new.filter(|new| old.is_none_or(|old| old.blob != new.blob)));
    found.warnings.extend(edited.filter(|file| file.outline.syntax_error.is_some()).map(|file| {
        let reason = "syntax error; the code around it was read".into();
        Problem { path: file.path.clone(), line: file.outline.syntax_error, reason }
    }));
    Ok(found)
}

/// The names whose uses the change may have broken, each with the language that declared it.
fn withdrawn_names<'a>(differences: &'a Differences) -> Vec<(&'a str, &'static Language)> {
    let mut names = Vec::new();
    for change in &differences.changes {
        let Some(old) = change.old else { continue };
        let harms = |kind: &ChangeKind| match kind {
            ChangeKind::Body => false,
            ChangeKind::Signature => !old.is_file(),
            _ => true,
        };
        let is_local = old.kind() == SymbolKind::Test || old.parent().kind().is_callable();
        if change.kinds.iter().any(harms) && !is_local {
            let name = match old.has(DeclFlags::CONSTRUCTOR) {
                _ if old.is_file() => module_name(old.path()),
                true => old.parent().name(),
                false => old.name(),
            };
            names.push((name, old.file.language));
        }
    }
    names
}

/// Likewise the names that a changed file took from another and no longer has.
fn withdrawn_exports(differences: &Differences) -> Result<Vec<(String, &'static Language)>> {
    let mut names = Vec::new();
    for change in differences.changes.iter().filter(|change| change.symbol().is_file()) {
        let Some((old, new)) = change.old.zip(change.new) else { continue };
        let (before, after) = (differences.old.facts(old.file)?, differences.new.facts(new.file)?);
        let is_exported =
            |decl: &&Decl| decl.parent == DeclId::FILE && decl.flags.contains(DeclFlags::EXPORTED);
        let kept: FxHashSet<_> =
            after.decls.iter().filter(is_exported).map(|it| after.name(it.name)).collect();
        let aliases =
            before.decls.iter().filter(is_exported).filter(|it| it.kind == DeclKind::Alias);
        let is_meant = |alias: &&Decl| {
            !alias.flags.contains(DeclFlags::PLAIN_IMPORT) || is_folder_entry(stem(old.path()))
        };
        let lost = aliases.filter(is_meant).map(|alias| before.name(alias.name));
        let lost = lost.filter(|name| *name != STAR && !kept.contains(name));
        names.extend(lost.map(|name| (name.to_owned(), old.file.language)));
    }
    Ok(names)
}

/// An unchanged file whose uses are unknown matters if its text has a name that was withdrawn, or
/// that of a file which has begun to import it and so may close a cycle.
fn as_bystander(
    differences: &Differences,
    entry: &FileEntry,
    withdrawn: &[(&str, &Language)],
    added: &[Import],
) -> Option<Problem> {
    let language = entry.language()?;
    let importers = added.iter().filter(|import| import.to == entry.path);
    let names = withdrawn.iter().filter(|name| name.1.links_with(language)).map(|name| name.0);
    let mut names = names.chain(importers.map(|import| module_name(&import.from.path))).peekable();
    names.peek()?;
    let is_elsewhere = entry.skip() == Some(&Skip::LfsPointer);
    let (repository, blob) = (&differences.new.catalog.repository, entry.blob()?);
    repository.fetch_missing(&[blob]);
    let name = match repository.reader().read(&entry.path, blob).ok().filter(|_| !is_elsewhere) {
        None => names.next()?,
        Some(bytes) => {
            // What is not text may be so for a few stray bytes, or for the padding of its letters.
            let stripped = || String::from_utf8_lossy(&bytes).replace('\0', "").into();
            let text = decode(&bytes).unwrap_or_else(stripped);
            let written: FxHashSet<_> = words(&text).collect();
            names.find(|name| words(name).all(|word| written.contains(word)))?
        }
    };
    let reason = format!("may use `{name}`, which changed; {}", entry.skip()?);
    Some(Problem { path: entry.path.clone(), line: None, reason })
}

fn module_name(path: &str) -> &str {
    let folder = paths::file_name(paths::folder(path));
    if is_folder_entry(stem(path)) && !folder.is_empty() { folder } else { stem(path) }
}
