//! The ways in which something that has left the graph may still be there when the code runs.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::broken::is_import;
use super::changes::Differences;
use super::texts::words;
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::SymbolKind;
use crate::git::{BlobId, IGNORE_FILE, IgnoreRules};
use crate::graph::{Edges, File, Graph, SymbolRef};
use crate::lang::testing::ECOSYSTEMS;
use crate::link::{EdgeKind, Link};

const SUBMODULES_FILE: &str = ".gitmodules";
/// Code is not ported to, or generated from, files with these endings.
const INERT_EXTENSIONS: [&str; 12] =
    ["md", "mdx", "rst", "adoc", "png", "jpg", "gif", "svg", "snap", "css", "scss", "html"];

pub struct Doubts<'c, 'g> {
    differences: &'c Differences<'g>,
    other_changes: OnceCell<Vec<String>>,
}

impl<'c, 'g> Doubts<'c, 'g> {
    pub fn new(differences: &'c Differences<'g>) -> Self {
        Self { differences, other_changes: OnceCell::new() }
    }

    /// Whether nothing that the graph cannot see is likely to stand in for this old symbol.
    pub fn is_lost(&self, target: SymbolRef<'g>, as_member: bool) -> Result<bool> {
        if as_member && self.is_left_to_subclasses(target)? {
            return Ok(false);
        }
        let Some(file) = self.differences.new.file(target.path())? else {
            return Ok(!self.may_exist(target.path())?);
        };
        let may_be_misparsed = match (target.file.outline.syntax_error, file.outline.syntax_error) {
            (_, None) => false,
            (None, _) => {
                words(&self.differences.texts.of(file)?.source).any(|word| word == target.name())
            }
            _ => self.differences.is_written_in(target, file)?,
        };
        Ok(!may_be_misparsed)
    }

    /// Whether the change touches a file that could make a dependency or a generator provide a module.
    pub fn may_have_new_dependencies(&self) -> Result<bool> {
        let configures = |path: &String| {
            let name = paths::file_name(path);
            name == SUBMODULES_FILE
                || ECOSYSTEMS.iter().any(|ecosystem| (ecosystem.is_project_file)(name))
        };
        Ok(self.other_changes()?.iter().any(configures))
    }

    /// Whether `file` used `name` from another file without importing it, in a language where that
    /// takes an ambient declaration. Such a declaration describes what the platform provides.
    pub fn was_ambient(&self, target: SymbolRef, file: &File, name: &str) -> Result<bool> {
        if !file.language.behaviour.must_import_names() || target.path() == file.path {
            return Ok(false);
        }
        let facts = self.differences.old.facts(file)?;
        Ok(facts.decls.iter().all(|decl| facts.name(decl.name) != name))
    }

    /// Whether the method was a trait's, and the file now imports something from a dependency,
    /// which may be another trait with that method.
    pub fn may_have_foreign_trait(
        &self,
        target: SymbolRef,
        old: Option<&'g File>,
        new: &'g File,
    ) -> Result<bool> {
        let is_of_trait =
            target.parent().kind() == SymbolKind::Interface || target.key().implements_trait();
        if !new.language.imports_bring_methods() || !is_of_trait {
            return Ok(false);
        }
        let before = old.map(|old| foreign_imports(self.differences.old, old)).transpose()?;
        Ok(!foreign_imports(self.differences.new, new)?.is_subset(&before.unwrap_or_default()))
    }

    /// Whether one of these sites assigns to the member, in a language where that creates it.
    pub fn is_assigned(&self, file: &File, sites: &[&Link], name: &str) -> Result<bool> {
        if !file.language.behaviour.binds_members_late() {
            return Ok(false);
        }
        let text = self.differences.texts.of(file)?;
        Ok(sites.iter().any(|site| {
            let rest = text
                .rest_of_line(site.line, site.column)
                .strip_prefix(name)
                .unwrap_or_default()
                .trim_start();
            rest.starts_with('=') && !rest.starts_with("==")
        }))
    }

    /// A file that has left the graph may be generated now, or ported to a language that is not
    /// indexed.
    fn may_exist(&self, path: &str) -> Result<bool> {
        let is_port = |other: &String| {
            stem(other) == stem(path)
                && other
                    .rsplit_once('.')
                    .is_some_and(|(_, ending)| !INERT_EXTENSIONS.contains(&ending))
        };
        if self.other_changes()?.iter().any(is_port) {
            return Ok(true);
        }
        let mut rules = IgnoreRules::default();
        for folder in paths::ancestors(path).collect::<Vec<_>>().into_iter().rev() {
            if let Some(text) = self.read(&paths::join(folder, IGNORE_FILE))? {
                rules.add(folder, &text);
            }
        }
        Ok(rules.ignores(path))
    }

    /// Without a compiler, a base class can call what only its subclasses declare.
    fn is_left_to_subclasses(&self, member: SymbolRef<'g>) -> Result<bool> {
        let is_dynamic =
            member.file.language.behaviour.binds_members_late() && member.parent().kind().is_type();
        let owner = self.differences.successor(member.parent())?.filter(|_| is_dynamic);
        let (mut classes, mut next) = (Vec::from_iter(owner), 0);
        while let Some(&class) = classes.get(next) {
            for edge in self.differences.new.incoming(class)? {
                if edge.kind == EdgeKind::Extends && !classes.contains(&edge.other) {
                    classes.push(edge.other);
                }
            }
            next += 1;
        }
        let declares_it =
            |class: &SymbolRef| class.children().any(|own| own.name() == member.name());
        Ok(classes.iter().skip(1).any(declares_it))
    }

    /// The files that are no indexed source, and that the change adds or edits.
    fn other_changes(&self) -> Result<&[String]> {
        if let Some(known) = self.other_changes.get() {
            return Ok(known);
        }
        let Differences { old, new, .. } = self.differences;
        let changes = new.catalog.changes(Some(&old.state), &new.state)?.into_iter();
        let mut others = Vec::new();
        for change in changes.filter(|change| change.blob.is_some()) {
            others.extend(new.file(&change.path)?.is_none().then_some(change.path));
        }
        others.extend_from_slice(&new.capture.dirty.other);
        Ok(self.other_changes.get_or_init(|| others))
    }

    /// A file of the new side that is not indexed.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let Graph { state, catalog, capture, .. } = self.differences.new;
        let repository = &catalog.repository;
        if capture.label.is_working_tree() {
            return capture.copies.read(repository, path);
        }
        let blob: Option<BlobId> = match state.overlay.iter().find(|change| change.path == path) {
            Some(edited) => edited.blob,
            None => repository.blob_at(state.tree, path)?,
        };
        repository.fetch_missing(blob.as_slice());
        blob.map(|blob| repository.reader().read(path, blob)).transpose()
    }
}

/// The names on the lines that import nothing from the repository.
fn foreign_imports<'g>(graph: &'g Graph, file: &'g File) -> Result<FxHashSet<String>> {
    let links = graph.links(file)?.links.edges.iter();
    let own: FxHashSet<_> =
        links.filter(|link| link.kind == EdgeKind::Imports).map(|link| link.line).collect();
    let facts = graph.facts(file)?;
    let foreign = facts.sites.iter().filter(|site| is_import(site) && !own.contains(&site.line));
    Ok(foreign.map(|site| facts.name(site.name).to_owned()).collect())
}

/// A file's name up to its first dot.
pub fn stem(path: &str) -> &str {
    paths::file_name(path).split('.').next().unwrap_or_default()
}
