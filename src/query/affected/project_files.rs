//! What a changed manifest, lockfile, workflow or tool's settings file selects.

use std::collections::{BTreeMap, BTreeSet};

use super::program::Program;
use super::seeds::{Cause, Seeds};
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{Expr, Facts, Site, SiteRole};
use crate::graph::{File, Graph, SymbolRef};
use crate::lang::testing::packages::{
    Changed, Changes, Imports, PACKAGES, Packages, Paths, Place, Reach, Uses,
};
use crate::lang::testing::{Ecosystem, Tree, files, tools, workflows};
use crate::link::Key;

pub struct ProjectFiles<'p, 'g> {
    program: &'p Program<'g>,
    old: &'g Graph<'g>,
    new: &'g Graph<'g>,
    /// Without a range there is none, and files count as changed throughout.
    old_tree: Option<&'g dyn Tree>,
}

/// Code that uses a package.
struct User<'g> {
    file: &'g File,
    part: Part,
}

enum Part {
    Symbol(u32),
    File,
    Tests,
    Project,
}

impl<'p, 'g> ProjectFiles<'p, 'g> {
    pub fn new(before: &Program<'g>, program: &'p Program<'g>, can_compare: bool) -> Self {
        let old_tree = can_compare.then_some(before.tree);
        Self { program, old: before.graph(), new: program.graph(), old_tree }
    }

    /// Seeds what the change affects, apart from the code that reads the file. Gives a manifest of
    /// each project that now runs otherwise, or `None` if more may be affected than is seeded.
    pub fn seed(&self, path: &'p str, seeds: &mut Seeds) -> Option<Vec<&'p str>> {
        // Below a folder of tests, a project may be their data.
        if files::is_fixture(path) || files::is_in_test_folder(paths::folder(path)) {
            return None;
        }
        let tree = self.program.tree;
        let manifest_in = |folder: &String| {
            let markers = PACKAGES.iter().flat_map(|packages| packages.ecosystem.markers);
            let mut places = markers.map(|marker| paths::join(folder, marker));
            let index = places.find_map(|place| tree.paths().binary_search(&place).ok());
            index.map_or(path, |index| tree.paths()[index].as_str())
        };
        let folders = self.program.reading.ok(self.seed_by_kind(path, seeds))??;
        Some(folders.iter().map(manifest_in).collect())
    }

    fn seed_by_kind(&self, path: &str, seeds: &mut Seeds) -> Result<Option<BTreeSet<String>>> {
        let tree = self.program.tree;
        if workflows::is_workflow(path) {
            let former = self.old_tree.and_then(|old| old.read(path));
            let counts = workflows::changes_tests(tree, path, former);
            if counts == Some(true) {
                seeds.add_project(self.program, "", None, path, "changes a job that runs tests");
            }
            return Ok(counts.map(|_| BTreeSet::new()));
        }
        if let Some(tool) = tools::configured_by(path, tree) {
            let cause = Cause::at(path, &format!("changed, and configures `{tool}`"));
            for packages in PACKAGES.iter().filter(|_| !tool.is_empty()) {
                if let Uses::Imports(imports) = &packages.uses {
                    let mut users = importers(self.new, packages, imports, tool)?;
                    // In the tool's own repository, its code names the file that it reads.
                    let conventions = packages.family().map(|it| self.program.conventions(it));
                    if conventions.and_then(|it| it.project_name("")).as_deref() != Some(tool) {
                        users.extend(loaders(self.new, packages, imports, tool)?);
                    }
                    // The product does not run a tool on the folder of another project.
                    let folder = paths::folder(path);
                    let is_concerned = |file: &File| {
                        folder.starts_with('.')
                            || paths::is_inside(&file.path, folder)
                            || file.is_test_code()
                    };
                    let own =
                        users.iter().filter(|it| it.file.path != path && is_concerned(it.file));
                    own.for_each(|user| self.add(user, &cause, seeds));
                }
            }
            return Ok(Some(BTreeSet::new()));
        }
        for packages in PACKAGES {
            if let Some(changes) = packages.compare(self.old_tree, tree, path) {
                return self.seed_changes(path, packages, &changes, seeds);
            }
        }
        Ok(None)
    }

    fn seed_changes(
        &self,
        path: &str,
        packages: &Packages,
        changes: &Changes,
        seeds: &mut Seeds,
    ) -> Result<Option<BTreeSet<String>>> {
        let mut affected =
            BTreeSet::from_iter(changes.has_new_servers.then(|| changes.folder.clone()));
        // The projects that run whole, each with the reason.
        let mut whole = BTreeMap::new();
        let mut found = Vec::new();
        for changed in &changes.direct {
            let (folder, what) = (&changed.folder, format!("changes `{}`", changed.name));
            if whole.contains_key(folder) {
                continue;
            }
            match self.users_of(packages, changed, &changes.borrowed)? {
                Some(users) => found.push((folder, what, users)),
                None => drop(
                    whole.insert(folder, format!("{what}, which the runner or the build may load")),
                ),
            }
        }
        if let (Uses::Imports(imports), Some(lock)) = (&packages.uses, &changes.lock) {
            for name in &changes.installed {
                let mut users = importers(self.new, packages, imports, name)?;
                users.extend(loaders(self.new, packages, imports, name)?);
                users.retain(|User { file, .. }| {
                    paths::is_inside(&file.path, &changes.folder)
                        && !lock.is_declared_for(&file.path, name)
                });
                found.push((&changes.folder, format!("changes `{name}`"), users));
            }
        }
        if changes.has_new_metadata {
            let users = self.metadata_readers(packages, changes)?;
            found.push((&changes.folder, "changes the version or the description".into(), users));
        }
        for (folder, what, users) in found {
            for user in users {
                let own = &user.file.path;
                let home = self.program.tree.nearest(own, packages.ecosystem.markers);
                let home = home.filter(|home| paths::is_within(home, folder)).unwrap_or(folder);
                affected.insert(home.to_owned());
                let is_of_build = paths::folder(own) == home
                    && (packages.ecosystem.is_project_file)(paths::file_name(own));
                if is_of_build || matches!(user.part, Part::Project) {
                    let what = format!("{what}, which {own} loads");
                    seeds.add_project(self.program, home, packages.family(), path, &what);
                }
                self.add(&user, &Cause::at(path, &what), seeds);
            }
        }
        let mut is_known = !changes.has_new_settings;
        for (folder, what) in whole {
            // A project without code of its own language packages that of another.
            let has_code = self.program.has_own_code(folder, packages.family());
            is_known &= has_code || *folder != changes.folder;
            if has_code {
                seeds.add_project(self.program, folder, packages.family(), path, &what);
            }
            affected.insert(folder.clone());
        }
        Ok(is_known.then_some(affected))
    }

    /// `None` if its whole project may use it.
    fn users_of(
        &self,
        packages: &Packages,
        changed: &Changed,
        borrowed: &[String],
    ) -> Result<Option<Vec<User<'g>>>> {
        let reach = packages.reach(changed);
        if reach == Reach::Project {
            return Ok(None);
        }
        let Changed { folder, name, .. } = changed;
        let is_inside = |user: &User| paths::is_inside(&user.file.path, folder);
        let imports = match &packages.uses {
            Uses::Imports(imports) => imports,
            Uses::Paths(spelling) => {
                let key = Key::package(&paths::join(folder, name));
                let linked = self.new.readers(key)?.into_iter();
                let mut users = Vec::from_iter(linked.map(|file| User { file, part: Part::File }));
                let is_own = |path: &str| {
                    self.program.tree.nearest(path, packages.ecosystem.markers) == Some(folder)
                };
                let mut is_used = !users.is_empty() || !self.old.readers(key)?.is_empty();
                let places = |source: &str| (spelling.of_package)(source, name);
                let spelled = self.users_by_tokens(spelling, folder, &is_own, &places)?;
                is_used |= spelled.iter().any(|user| !matches!(user.part, Part::Tests));
                users.extend(spelled);
                return Ok(is_used.then_some(users));
            }
        };
        let mut users = importers(self.new, packages, imports, name)?;
        if reach == Reach::Unknown
            && !users.iter().any(is_inside)
            && !importers(self.old, packages, imports, name)?.iter().any(is_inside)
        {
            return Ok(None);
        }
        users.extend(loaders(self.new, packages, imports, name)?);
        if packages.may_be_needed(changed) {
            let is_near = |path: &str| {
                borrowed.iter().chain([folder]).any(|folder| paths::is_inside(path, folder))
            };
            users.extend(indirect_users(self.new, packages, imports, name, &is_near)?);
        }
        let (own, others): (Vec<_>, Vec<_>) = users.into_iter().partition(is_inside);
        let is_borrowed =
            |user: &User| borrowed.iter().any(|other| paths::is_inside(&user.file.path, other));
        Ok((!others.iter().any(is_borrowed)).then_some(own))
    }

    fn metadata_readers(&self, packages: &Packages, changes: &Changes) -> Result<Vec<User<'g>>> {
        let imports = match &packages.uses {
            Uses::Imports(imports) => imports,
            Uses::Paths(spelling) => {
                return self.users_by_tokens(
                    spelling,
                    &changes.folder,
                    &|_| true,
                    &spelling.of_metadata,
                );
            }
        };
        let plain = |name: &str| name.to_lowercase().replace(['-', '_', '.'], "");
        let mut users = Vec::new();
        for file in files_of(self.new, packages, Key::package_metadata())? {
            let facts = self.new.facts(file)?;
            for site in (imports.names.metadata_sites)(&facts) {
                let start = site.column + facts.name(site.name).len() as u32 + 1;
                let argument = facts.sites.iter().find(|text| {
                    text.role == SiteRole::Text && (text.line, text.column) == (site.line, start)
                });
                let is_own = match argument.filter(|_| !changes.name.is_empty()) {
                    Some(text) => plain(facts.name(text.name)) == plain(&changes.name),
                    None => paths::is_inside(&file.path, &changes.folder),
                };
                users.extend(is_own.then(|| owner(file, &facts, site)));
            }
        }
        Ok(users)
    }

    /// Goes through the files of one project, for what no link shows.
    fn users_by_tokens(
        &self,
        spelling: &Paths,
        folder: &str,
        is_own: &dyn Fn(&str) -> bool,
        places: &dyn Fn(&str) -> Vec<Place>,
    ) -> Result<Vec<User<'g>>> {
        let (tree, mut users) = (self.program.tree, Vec::new());
        let below = tree.below(folder).iter();
        for path in below.filter(|it| files::extension(it) == spelling.extension && is_own(it)) {
            let places = tree.read(path).map(places).unwrap_or_default();
            if places.is_empty() {
                continue;
            }
            let Some(file) = self.new.file(path)? else { continue };
            for place in places {
                let parts = match place {
                    Place::Examples => vec![Part::Tests],
                    Place::Project => vec![Part::Project],
                    Place::Line(line) => parts_at(file, line),
                };
                users.extend(parts.into_iter().map(|part| User { file, part }));
            }
        }
        Ok(users)
    }

    fn add(&self, user: &User, cause: &Cause, seeds: &mut Seeds) {
        let Some(module) = self.program.module(&user.file.path) else { return };
        match user.part {
            Part::Symbol(index) => seeds.add(module.node(index), cause),
            Part::File | Part::Project => seeds.add_file(module, cause),
            Part::Tests => seeds.add_tests(module, cause),
        }
    }
}

/// The innermost symbol on a line with all that is in it, or else the file.
fn parts_at(file: &File, line: u32) -> Vec<Part> {
    let around = file.symbols().filter(|it| !it.is_file() && it.outline().lines().contains(&line));
    let Some(symbol) = around.last() else { return vec![Part::File] };
    let all = [symbol].into_iter().chain(symbol.descendants());
    all.map(|symbol| Part::Symbol(symbol.index())).collect()
}

fn files_of<'g>(graph: &'g Graph, packages: &Packages, key: Key) -> Result<Vec<&'g File>> {
    let mut files = graph.readers(key)?;
    files.retain(|file| Ecosystem::index_of(file.language) == packages.family());
    Ok(files)
}

/// The files that import the package.
fn importers<'g>(
    graph: &'g Graph,
    packages: &Packages,
    imports: &Imports,
    package: &str,
) -> Result<Vec<User<'g>>> {
    let mut users = Vec::new();
    for module in (imports.modules)(package) {
        let Some(name) = (imports.names.of)(&module) else { continue };
        let is_meant = |specifier: &str| match name == module {
            true => (imports.names.of)(specifier).is_some_and(|own| own == name),
            false => paths::is_within(specifier, &module),
        };
        for file in files_of(graph, packages, Key::package(&name))? {
            users.extend(importing(file, &graph.facts(file)?, is_meant));
        }
    }
    Ok(users)
}

/// The code that gives the package's name to a function, which may load or start it.
fn loaders<'g>(
    graph: &'g Graph,
    packages: &Packages,
    imports: &Imports,
    package: &str,
) -> Result<Vec<User<'g>>> {
    let mut users = Vec::new();
    for module in (imports.modules)(package) {
        for file in files_of(graph, packages, Key::package_in_text(&module))? {
            let facts = graph.facts(file)?;
            let named = imports.names.in_arguments(&facts).filter(|found| found.1 == module);
            users.extend(named.map(|(site, _)| match site.is_eager {
                true => User { file, part: Part::File },
                false => owner(file, &facts, site),
            }));
        }
    }
    Ok(users)
}

/// The files that import another package, which may in turn load this one.
fn indirect_users<'g>(
    graph: &'g Graph,
    packages: &Packages,
    imports: &Imports,
    package: &str,
    is_near: &dyn Fn(&str) -> bool,
) -> Result<Vec<User<'g>>> {
    let (mut users, mut by_name) = (Vec::new(), BTreeMap::new());
    for file in files_of(graph, packages, Key::any_package())? {
        if !is_near(&file.path) {
            continue;
        }
        let (facts, mut outside) = (graph.facts(file)?, Vec::new());
        for specifier in facts.specifiers.iter().map(|&name| facts.name(name)) {
            let Some(name) = (imports.names.of)(specifier) else { continue };
            if !by_name.contains_key(&*name) {
                let readers = graph.readers(Key::package(&name))?.into_iter();
                by_name.insert(name.to_string(), BTreeSet::from_iter(readers.map(|it| &it.path)));
            }
            if by_name[&*name].contains(&file.path) && imports.may_need(specifier, package) {
                outside.push(specifier);
            }
        }
        users.extend(importing(file, &facts, |specifier| outside.contains(&specifier)));
    }
    Ok(users)
}

/// The parts of a file that import one of those modules. An import in a function counts for that alone.
fn importing<'g>(file: &'g File, facts: &Facts, is_meant: impl Fn(&str) -> bool) -> Vec<User<'g>> {
    let mut users = Vec::new();
    let specifiers = (0..).zip(&facts.specifiers).filter(|it| is_meant(facts.name(*it.1)));
    for (index, _) in specifiers {
        let sites = Vec::from_iter(facts.sites.iter().filter(|site| {
            site.role == SiteRole::Import
                && matches!(*facts.expr(site.expr), Expr::Module(own) if own == index)
        }));
        if sites.is_empty() || sites.iter().any(|site| site.is_eager) {
            return vec![User { file, part: Part::File }];
        }
        users.extend(sites.into_iter().map(|site| owner(file, facts, site)));
    }
    users
}

fn owner<'g>(file: &'g File, facts: &Facts, site: &Site) -> User<'g> {
    let symbol = file.symbol(facts.key(facts.decl(site.owner)).as_str());
    let index = symbol.filter(|symbol| !symbol.is_file()).map(SymbolRef::index);
    User { file, part: index.map_or(Part::File, Part::Symbol) }
}
