//! What new imports do to the structure: dependencies between packages, and cycles.
//!
//! Nothing is read unless the change adds an import, and then only what that import can reach.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Differences;
use super::{Cycle, Dependency};
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{Decl, DeclFlags, DeclKind, Expr, Site, SiteRole, Space};
use crate::graph::{Components, File, Graph, shortest_way};
use crate::lang::testing::ECOSYSTEMS;
use crate::link::EdgeKind;
use crate::snapshot::FileEntry;

pub struct Import<'g> {
    pub from: &'g File,
    pub to: &'g str,
    line: u32,
    /// It runs when the file is loaded.
    is_eager: bool,
}

fn imports_of<'g>(graph: &'g Graph, from: &'g File) -> Result<impl Iterator<Item = Import<'g>>> {
    let links = graph.links(from)?;
    let imports = links
        .links
        .edges
        .iter()
        .filter(|link| link.kind == EdgeKind::Imports && link.outcome.is_resolved());
    Ok(imports.map(move |link| Import {
        from,
        to: links.place(link.to, &from.path).0,
        line: link.line,
        is_eager: link.is_eager,
    }))
}

/// The path that a file of the new graph had.
fn old_path<'g>(differences: &Differences<'g>, path: &'g str) -> Result<&'g str> {
    let old =
        differences.new.file(path)?.and_then(|file| differences.pairing.predecessor(file.root()));
    Ok(old.map_or(path, |old| old.path()))
}

/// The imports of the new graph that the old one lacks, or that it only ran on demand.
pub fn added<'g>(differences: &Differences<'g>) -> Result<Vec<Import<'g>>> {
    let mut added = Vec::new();
    for &(old, new) in &differences.pairing.files {
        let Some(new) = new else { continue };
        let mut known = FxHashSet::default();
        if let Some(old) = old {
            known.extend(
                imports_of(differences.old, old)?.map(|import| (import.to, import.is_eager)),
            );
        }
        for import in imports_of(differences.new, new)? {
            let is_known =
                |path| known.contains(&(path, true)) || known.contains(&(path, import.is_eager));
            if !is_known(import.to) && !is_known(old_path(differences, import.to)?) {
                added.push(import);
            }
        }
    }
    added.sort_by_key(|import| (&import.from.path, import.line));
    Ok(added)
}

/// One row for each package that imports another for the first time. Tests do not count.
pub fn dependencies(differences: &Differences, added: &[Import]) -> Result<Vec<Dependency>> {
    let crosses = |import: &&Import| {
        paths::folder(&import.from.path) != paths::folder(import.to) && !import.from.is_test_code()
    };
    let mut rows = Vec::new();
    if !added.iter().any(|import| crosses(&import)) {
        return Ok(rows);
    }
    let (old_entries, new_entries) =
        (differences.old.index.all_files()?, differences.new.index.all_files()?);
    let packages = Packages::new(&new_entries);
    let mut seen = BTreeSet::new();
    for import in added.iter().filter(crosses) {
        let package_of = |path| packages.of(path, import.from);
        let (from, to) = (package_of(&import.from.path), package_of(import.to));
        if from == to || !seen.insert((from, to)) {
            continue;
        }
        let mut is_known = false;
        for entry in old_entries.iter().filter(|entry| package_of(&entry.path) == from) {
            let file = differences.old.open(entry)?.filter(|file| !file.is_test_code());
            if let Some(file) = file
                && imports_of(differences.old, file)?.any(|import| package_of(import.to) == to)
            {
                is_known = true;
                break;
            }
        }
        if !is_known {
            let [from, to] =
                [from, to].map(|folder| if folder.is_empty() { "." } else { folder }.to_owned());
            rows.push(Dependency { from, to, path: import.from.path.clone(), line: import.line });
        }
    }
    Ok(rows)
}

/// The folders that have a project file.
struct Packages<'e>(FxHashSet<&'e str>);

impl<'e> Packages<'e> {
    fn new(entries: &'e [FileEntry]) -> Self {
        let is_marker = |entry: &&FileEntry| {
            ECOSYSTEMS
                .iter()
                .any(|ecosystem| ecosystem.markers.contains(&paths::file_name(&entry.path)))
        };
        Self(entries.iter().filter(is_marker).map(|entry| paths::folder(&entry.path)).collect())
    }

    /// The project or the folder of `path`, whichever the importer's language takes for a package.
    fn of<'p>(&self, path: &'p str, importer: &File) -> &'p str {
        if importer.language.behaviour.packages_are_projects() {
            paths::ancestors(path).find(|folder| self.0.contains(folder)).unwrap_or_default()
        } else {
            paths::folder(path)
        }
    }
}

/// The shortest cycle through each new import that ties together files which were not tied before.
pub fn cycles<'g>(differences: &Differences<'g>, added: &[Import<'g>]) -> Result<Vec<Cycle>> {
    let (mut old, mut new) = (Ties::new(differences.old, true), Ties::new(differences.new, true));
    let mut linked = Ties::new(differences.new, false);
    let mut reported = FxHashSet::default();
    let mut cycles = Vec::new();
    let matters =
        |import: &&Import| import.is_eager && import.from.language.behaviour.import_cycles_matter();
    for import in added.iter().filter(matters) {
        let (from, to) = (import.from.path.as_str(), import.to);
        if (reported.contains(from) && reported.contains(to))
            || !linked.are_tied(from, to)?
            || inert_lines(differences.new, import.from)?.contains(&import.line)
            || !new.are_tied(from, to)?
            || old.are_tied(old_path(differences, from)?, old_path(differences, to)?)?
        {
            continue;
        }
        let files = new.shortest_cycle(from, to);
        // A new file on a cycle has a new import at each end, and one row says it all.
        if files.iter().any(|&file| !reported.contains(file)) {
            reported.extend(files.iter().copied());
            let files = files.into_iter().map(str::to_owned).collect();
            cycles.push(Cycle { files, path: from.to_owned(), line: import.line });
        }
    }
    Ok(cycles)
}

/// The lines of the imports that load nothing: those of the parts of one library, and, where the
/// compiler drops them, those whose names are only used as types.
fn inert_lines(graph: &Graph, file: &File) -> Result<FxHashSet<u32>> {
    let (facts, mut lines) = (graph.facts(file)?, FxHashSet::default());
    let is_type = |site: &Site| match *facts.expr(facts.root_of(site.expr)) {
        Expr::Name { space, .. } => space == Space::Type,
        _ => false,
    };
    let uses = facts.sites.iter().filter(|it| {
        !matches!(it.role, SiteRole::Import | SiteRole::ImportedName | SiteRole::Text)
    });
    let (types, values): (Vec<&Site>, Vec<_>) = uses.partition(|site| is_type(site));
    let [types, mut values] =
        [types, values].map(|sites| FxHashSet::from_iter(sites.iter().map(|it| it.name)));
    let aliases = || facts.decls.iter().filter(|decl| decl.kind == DeclKind::Alias);
    values.extend(aliases().filter(|it| it.flags.contains(DeclFlags::EXPORTED)).map(|it| it.name));
    let is_erased = |alias: &&Decl| {
        file.language.behaviour.drops_imports_of_types()
            && (alias.flags.contains(DeclFlags::TYPE_LEVEL)
                || types.contains(&alias.name) && !values.contains(&alias.name))
    };
    for site in facts.sites.iter().filter(|site| site.role == SiteRole::Import) {
        let mut own = aliases().filter(|alias| facts.root_of(alias.value) == site.expr).peekable();
        if own.peek().is_some()
            && own.all(|it| it.flags.contains(DeclFlags::EMBEDDED) || is_erased(&it))
        {
            lines.insert(site.line);
        }
    }
    Ok(lines)
}

/// The eager imports among the files that have been asked about, and among all that those reach.
struct Imports<'g> {
    graph: &'g Graph<'g>,
    /// Whether those that load nothing are left out, which takes each file's facts.
    is_exact: bool,
    numbers: FxHashMap<&'g str, u32>,
    /// By its number, the path of a file and what it imports.
    files: Vec<(&'g str, Vec<u32>)>,
}

/// Which files of a graph import each other, directly or not.
struct Ties<'g> {
    imports: Imports<'g>,
    components: Components,
}

impl<'g> Imports<'g> {
    fn number(&mut self, path: &'g str) -> u32 {
        *self.numbers.entry(path).or_insert_with(|| {
            self.files.push((path, Vec::new()));
            self.files.len() as u32 - 1
        })
    }

    fn read(&mut self, number: u32) -> Result<Vec<u32>> {
        let Some(file) = self.graph.file(self.files[number as usize].0)? else {
            return Ok(Vec::new());
        };
        let inert =
            if self.is_exact { inert_lines(self.graph, file)? } else { FxHashSet::default() };
        let eager =
            imports_of(self.graph, file)?.filter(|it| it.is_eager && !inert.contains(&it.line));
        let imported: Vec<_> = eager.map(|import| self.number(import.to)).collect();
        self.files[number as usize].1.clone_from(&imported);
        Ok(imported)
    }
}

impl<'g> Ties<'g> {
    fn new(graph: &'g Graph<'g>, is_exact: bool) -> Self {
        let imports = Imports { graph, is_exact, numbers: FxHashMap::default(), files: Vec::new() };
        Self { imports, components: Components::default() }
    }

    fn are_tied(&mut self, one: &'g str, other: &'g str) -> Result<bool> {
        let [one, other] = [one, other].map(|path| self.imports.number(path));
        self.components.search([other], |file| self.imports.read(file).map(Vec::into_iter))?;
        Ok(self.components.of(one) == self.components.of(other))
    }

    /// `from`, `to`, and the files on the way back. The two must be tied.
    fn shortest_cycle(&self, from: &'g str, to: &'g str) -> Vec<&'g str> {
        let Imports { numbers, files, .. } = &self.imports;
        let imported = |file: u32| files[file as usize].1.iter().copied();
        let mut back = shortest_way(numbers[to], numbers[from], imported).unwrap_or_default();
        back.pop();
        [from].into_iter().chain(back.into_iter().map(|file| files[file as usize].0)).collect()
    }
}
