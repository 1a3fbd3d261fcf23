//! The ways in which something that has left the graph may still be there when the code runs.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::withdrawn::Withdrawn;
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, Site, SiteRole, SymbolKind};
use crate::git::{BlobId, IGNORE_FILE, IgnoreRules};
use crate::graph::{File, Graph, SymbolRef};
use crate::lang::testing::ECOSYSTEMS;
use crate::link::EdgeKind;
use crate::query::diff::changes::Differences;
use crate::query::diff::texts::words;

const SUBMODULES_FILE: &str = ".gitmodules";
/// Code is not ported to, or generated from, files with these endings.
const INERT_EXTENSIONS: [&str; 12] =
    ["md", "mdx", "rst", "adoc", "png", "jpg", "gif", "svg", "snap", "css", "scss", "html"];

pub struct Doubts<'c, 'g> {
    pub(super) differences: &'c Differences<'g>,
    other_changes: OnceLock<Vec<String>>,
}

impl<'c, 'g> Doubts<'c, 'g> {
    pub fn new(differences: &'c Differences<'g>) -> Self {
        Self { differences, other_changes: OnceLock::new() }
    }

    /// Whether nothing that the graph cannot see is likely to stand in for this old symbol.
    pub fn is_lost(&self, target: SymbolRef<'g>, as_member: bool) -> Result<bool> {
        if as_member && self.is_left_to_subclasses(target)? {
            return Ok(false);
        }
        let file = match self.differences.new.file(target.path())? {
            Some(file) => file,
            None if self.may_exist(target.path())? => return Ok(false),
            None => match self.home(target)? {
                Some(moved) if self.differences.successor(target)?.is_none() => moved,
                _ => return Ok(true),
            },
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

    /// Whether its file still has the name after a syntax error, where a declaration can go unread.
    pub fn is_named_past_an_error(&self, target: SymbolRef<'g>) -> Result<bool> {
        let Some(home) = self.home(target)? else { return Ok(false) };
        let Some(error) = home.outline.syntax_error else { return Ok(false) };
        let lines = self.differences.texts.of(home)?.source.lines();
        let mut later = lines.skip(error.saturating_sub(1) as usize).flat_map(words);
        Ok(self.differences.successor(target)?.is_none() && later.any(|it| it == target.name()))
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
        if !file.language.behaviour.must_import_names()
            || target.path() == file.path
            || target.kind() == SymbolKind::Field
            || target.kind() == SymbolKind::Method
        {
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

    /// Whether a macro was defined only in case the platform lacks it.
    pub fn was_fallback(&self, target: SymbolRef) -> Result<bool> {
        if !target.file.language.imports_by_full_name() || !target.parent().is_file() {
            return Ok(false);
        }
        let lines = self.differences.texts.of(target.file)?.source.lines();
        let mut conditions = lines.filter(|line| line.trim_start().starts_with('#')).map(words);
        Ok(conditions.any(|mut words| {
            words.next().is_some_and(|it| it.starts_with("if"))
                && words.any(|it| it == target.name())
        }))
    }

    /// Whether a method only stood in for one of a base that the graph lacks.
    pub fn was_override(&self, gone: Withdrawn<'g>) -> Result<bool> {
        let text = self.differences.texts.of_symbol(gone.symbol)?;
        let (mut after_base, mut all) = (false, words(text));
        let calls_base = all.any(|word| {
            let follows =
                std::mem::replace(&mut after_base, matches!(word, "super" | "base" | "parent"));
            follows && word == gone.symbol.name()
        });
        Ok(!gone.is_inner && (gone.symbol.has(DeclFlags::OVERRIDING) || calls_base))
    }

    /// Only the first branch of a condition inside a declaration is read.
    pub fn has_conditional_signature(&self, function: SymbolRef) -> Result<bool> {
        let text = self.differences.texts.of_symbol(function)?;
        let mut header = text.lines().take_while(|line| !line.contains('{'));
        Ok(function.kind().is_callable() && header.any(|line| line.trim_start().starts_with("#if")))
    }

    /// Whether the file imports something that it did not.
    pub fn has_new_imports(&self, old: Option<&File>, new: &File) -> Result<bool> {
        let Some(old) = old.filter(|old| old.blob != new.blob) else { return Ok(old.is_none()) };
        let before: FxHashSet<_> = self.differences.old.facts(old)?.imported_paths().collect();
        Ok(self.differences.new.facts(new)?.imported_paths().any(|path| !before.contains(&path)))
    }

    /// Whether the change writes the name in its old file where a declaration can stand, as in the
    /// arguments of a macro or of a decorator.
    pub fn is_declared_anew(&self, gone: Withdrawn<'g>, name: &str) -> Result<bool> {
        let Some(home) = self.home(gone.symbol)? else {
            return Ok(false);
        };
        let heir = self.differences.successor(gone.symbol)?.filter(|_| !gone.is_inner);
        self.is_newly_written(home, name, heir)
    }

    /// A namespace is no symbol, and may take the place of a type.
    pub fn has_become_a_namespace(&self, gone: Withdrawn<'g>) -> Result<bool> {
        let is_type = gone.symbol.kind().is_type() && !gone.is_inner;
        let Some(home) = self.home(gone.symbol)?.filter(|_| is_type) else {
            return Ok(false);
        };
        let facts = self.differences.new.facts(home)?;
        let mut modules = facts.decls.iter().filter(|it| it.kind.is_module());
        Ok(modules.any(|it| words(facts.name(it.name)).last() == Some(gone.symbol.name())))
    }

    /// Like [`Self::is_declared_anew`], for a key that a type has gained.
    pub fn is_given_outside(&self, key: Withdrawn<'g>, name: &str) -> Result<bool> {
        self.is_newly_written(key.symbol.file, name, Some(key.symbol))
    }

    /// Whether a new line of any edited file gives a value to that name, as a prototype may to a parameter.
    pub fn is_given_a_default(&self, name: &str) -> Result<bool> {
        let gives = |line: &str| {
            line.match_indices(name)
                .any(|it| line[it.0 + name.len()..].trim_start().starts_with('='))
        };
        for (_, file) in self
            .differences
            .pairing
            .files
            .iter()
            .filter(|(old, new)| old.map(|it| it.blob) != new.map(|it| it.blob))
        {
            let Some(file) = file.filter(|_| !name.is_empty()) else { continue };
            for (number, _) in (1..)
                .zip(self.differences.texts.of(file)?.source.lines())
                .filter(|it| gives(it.1) && it.1.contains('('))
            {
                if !self.differences.had_line(file.root(), number, None)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// What the file of an old symbol has become.
    fn home(&self, old: SymbolRef<'g>) -> Result<Option<&'g File>> {
        Ok(self.differences.successor(old.file.root())?.map(|root| root.file))
    }

    /// On a new line of the file that lies in no function, nor in `except`.
    fn is_newly_written(
        &self,
        file: &'g File,
        name: &str,
        except: Option<SymbolRef<'g>>,
    ) -> Result<bool> {
        let text = self.differences.texts.of(file)?;
        let is_apart =
            |it: &SymbolRef| it.kind().is_callable() || Some(*it) == except || it.name() == name;
        for line in (1..).zip(text.source.lines()).filter(|line| words(line.1).any(|it| it == name))
        {
            let is_comment = line.1.trim_start().starts_with(['/', '*'])
                || line.1.trim_start().starts_with("# ");
            let is_inside =
                file.symbols().filter(is_apart).any(|it| it.outline().lines().contains(&line.0));
            if !is_inside && !is_comment && !self.differences.had_line(file.root(), line.0, None)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the file has the name as a string or as the key of a literal, so that data may have it.
    pub fn is_key_elsewhere(&self, file: &File, name: &str) -> Result<bool> {
        let facts = self.differences.new.facts(file)?;
        let mut keys = facts.literals.iter().flat_map(|literal| &literal.keys).map(|key| key.name);
        let mut fields =
            facts.decls.iter().filter(|it| it.kind == DeclKind::Variable).map(|it| it.name);
        Ok(facts.names.find(name).is_some_and(|name| {
            keys.any(|key| key == name)
                || fields.any(|field| field == name)
                || facts.sites.iter().any(|site| site.role == SiteRole::Text && site.name == name)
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
        for recipe in self.other_changes()?.iter().filter(|it| it.ends_with("CMakeLists.txt")) {
            let text = self.read(recipe)?.unwrap_or_default();
            if String::from_utf8_lossy(&text).contains(&format!("BINARY_DIR}}/{path}")) {
                return Ok(true);
            }
        }
        let mut rules = IgnoreRules::default();
        for folder in paths::ancestors(path).collect::<Vec<_>>().into_iter().rev() {
            if let Some(text) = self.read(&paths::join(folder, IGNORE_FILE))? {
                rules.add(folder, &text);
            }
        }
        Ok(rules.ignores(path))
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

fn is_import(site: &Site) -> bool {
    matches!(site.role, SiteRole::Import | SiteRole::ImportedName)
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
