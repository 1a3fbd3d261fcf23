//! Finds the references that a change has certainly broken.
//!
//! The linker marks every site that it cannot resolve, and many of those are sound: a global, a
//! narrowed type, a generated module. So a failing site counts only where the change explains it:
//! it resolved before, or it names something that the change took away. [`super::doubts`] then
//! rules out what may be supplied from outside the graph.

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Differences;
use super::doubts::{Doubts, stem};
use super::pairing::text_of;
use super::{Breakage, Broken, ChangeKind, Symbol};
use crate::base::error::Result;
use crate::facts::{DeclFlags, Site, SiteRole};
use crate::graph::{Edges, File, Graph, SymbolRef};
use crate::link::{EdgeKind, Link, Outcome};
use crate::query::affected::with_left_out;

/// A broken site of the new graph.
#[derive(Clone, Copy)]
pub struct Fault<'g> {
    pub owner: SymbolRef<'g>,
    pub line: u32,
    pub column: u32,
    pub name: &'g str,
    pub kind: Breakage,
    /// What it meant, in the old graph.
    pub target: Option<SymbolRef<'g>>,
}

/// Sorted by place.
pub fn faults<'g>(differences: &Differences<'g>) -> Result<Vec<Fault<'g>>> {
    let mut finder = Finder {
        differences,
        doubts: Doubts::new(differences),
        gone: FxHashMap::default(),
        reshaped: FxHashSet::default(),
        faults: Vec::new(),
    };
    for change in &differences.changes {
        let has = |kinds: &[ChangeKind]| kinds.iter().any(|kind| change.kinds.contains(kind));
        let Some(old) = change.old else { continue };
        if has(&[ChangeKind::Removed, ChangeKind::Renamed, ChangeKind::Moved]) {
            let name = if old.is_file() { stem(old.path()) } else { old.name() };
            finder.gone.entry(name).or_default().push(old);
        }
        if has(&[ChangeKind::Removed, ChangeKind::Renamed, ChangeKind::Signature]) {
            finder.reshaped.insert(old.name());
        }
    }
    let constructors =
        differences.changes.iter().filter(|change| change.kinds != [ChangeKind::Body]);
    let constructors = constructors
        .map(|change| change.symbol())
        .filter(|symbol| symbol.has(DeclFlags::CONSTRUCTOR));
    finder.reshaped.extend(constructors.map(|constructor| constructor.parent().name()));

    for &(old, new) in &differences.pairing.files {
        if let Some(new) = new {
            finder.check_links(old, new)?;
            old.map_or(Ok(()), |old| finder.check_lost_imports(old, new))?;
        }
    }
    for &removed in &differences.pairing.removed {
        if differences.leaves_no_heir(removed)? {
            finder.check_orphaned_calls(removed)?;
        }
    }
    let mut faults = finder.faults;
    faults.sort_by_key(Fault::place);
    faults.dedup_by_key(|fault| fault.place());
    without_uses_of_left_out(differences.new, faults)
}

/// A site also fails if what it means is there, but in a file that the graph leaves out.
fn without_uses_of_left_out<'g>(
    graph: &'g Graph,
    faults: Vec<Fault<'g>>,
) -> Result<Vec<Fault<'g>>> {
    if faults.is_empty() {
        return Ok(faults);
    }
    let Some(wide) = with_left_out(graph)? else { return Ok(faults) };
    let mut kept = Vec::new();
    for fault in faults {
        let is_sound = match (fault.links_in(graph)?, fault.links_in(&wide)?) {
            (Some(own), Some(wider)) => {
                let fails = |links: &[&Link]| links.iter().any(|link| breakage(link).is_some());
                // An imported name that resolves has no link, and nor has a call that leads nowhere.
                !fails(&wider)
                    && (fails(&own) || wider.iter().any(|link| link.outcome.is_resolved()))
            }
            _ => false,
        };
        kept.extend((!is_sound).then_some(fault));
    }
    Ok(kept)
}

impl<'g> Fault<'g> {
    pub fn place(&self) -> (&'g str, u32, u32) {
        (self.owner.path(), self.line, self.column)
    }

    /// The links of its site, or `None` if that graph has not linked its file.
    fn links_in<'a>(&self, graph: &'a Graph) -> Result<Option<Vec<&'a Link>>> {
        let file = graph.file(self.owner.path())?.filter(|file| file.links_hash.is_some());
        let Some(file) = file else { return Ok(None) };
        let mut links = links_named(graph, file, self.name)?;
        links.retain(|link| (link.line, link.column) == (self.line, self.column));
        Ok(Some(links))
    }

    pub fn describe(&self, differences: &Differences<'g>) -> Result<Broken> {
        let successor =
            self.target.map(|target| differences.successor(target)).transpose()?.flatten();
        let reason = match (self.kind, self.target, successor) {
            (Breakage::Arguments, ..) => "no longer takes these arguments".into(),
            (_, Some(old), None) if old.is_file() => format!("{} was deleted", old.path()),
            (_, Some(old), None) => format!("removed from {}", old.path()),
            (_, Some(old), Some(new)) if !old.is_file() && old.name() != new.name() => {
                format!("renamed to {}", new.qualified_name())
            }
            (_, Some(old), Some(new)) if old.path() != new.path() => {
                format!("moved to {}", new.path())
            }
            (_, Some(old), Some(new)) if old.qualified_name() != new.qualified_name() => {
                format!("is now {}", new.qualified_name())
            }
            (Breakage::Import, ..) => "can no longer be imported from there".into(),
            _ => "can no longer be reached from here".into(),
        };
        Ok(Broken {
            symbol: self.owner.into(),
            path: self.owner.path().to_owned(),
            line: self.line,
            column: self.column,
            name: self.name.to_owned(),
            kind: self.kind,
            reason,
            target: self.target.map(Symbol::from),
        })
    }

    /// Whether the same symbol had such a site in the old graph of `comparison`.
    pub fn failed_before(&self, differences: &Differences<'g>) -> Result<bool> {
        let Some(owner) = differences.predecessor(self.owner)? else { return Ok(false) };
        let graph = differences.old;
        let (mut links, mut has_failed) = (0, false);
        for link in links_named(graph, owner.file, self.name)? {
            if graph.symbol_at(owner.file, link.from)? == Some(owner) {
                links += 1;
                has_failed |= breakage(link).is_some() || link.outcome.is_guess();
            }
        }
        // A use of what a dead import brought in has no link at all.
        let is_unlinked =
            links == 0 && self.kind == Breakage::Missing && text_of(owner) == text_of(self.owner);
        Ok(has_failed || is_unlinked)
    }
}

fn breakage(link: &Link) -> Option<Breakage> {
    match link.outcome {
        Outcome::Missing if link.kind == EdgeKind::Imports => Some(Breakage::Import),
        Outcome::Missing | Outcome::MissingMember => Some(Breakage::Missing),
        Outcome::Misfit { .. } => Some(Breakage::Arguments),
        _ => None,
    }
}

fn links_named<'g>(graph: &'g Graph, file: &'g File, name: &str) -> Result<Vec<&'g Link>> {
    let links = &graph.links(file)?.links;
    let Some(name) = links.names.find(name) else { return Ok(Vec::new()) };
    Ok(links
        .edges
        .iter()
        .filter(|link| link.name == name && link.outcome != Outcome::Text)
        .collect())
}

pub fn is_import(site: &Site) -> bool {
    matches!(site.role, SiteRole::Import | SiteRole::ImportedName)
}

struct Finder<'c, 'g> {
    differences: &'c Differences<'g>,
    doubts: Doubts<'c, 'g>,
    /// By name, the old symbols that are no longer where they were. A file goes by its stem.
    gone: FxHashMap<&'g str, Vec<SymbolRef<'g>>>,
    /// The names of the functions and classes that may take other arguments now.
    reshaped: FxHashSet<&'g str>,
    faults: Vec<Fault<'g>>,
}

impl<'g> Finder<'_, 'g> {
    fn check_links(&mut self, old: Option<&'g File>, new: &'g File) -> Result<()> {
        let graph = self.differences.new;
        let links = &graph.links(new)?.links;
        let mut failing = FxHashMap::<_, Vec<&Link>>::default();
        for link in links.edges.iter().filter(|link| breakage(link).is_some()) {
            failing.entry((link.from, link.name, breakage(link))).or_default().push(link);
        }
        for ((from, name, kind), sites) in failing {
            let (Some(owner), Some(kind)) = (graph.symbol_at(new, from)?, kind) else { continue };
            let name = links.names.get(name);
            let fault = Fault { owner, line: 0, column: 0, name, kind, target: None };
            if let Some(fault) = self.judge(fault, &sites, old, new)? {
                let at = |link: &&Link| Fault { line: link.line, column: link.column, ..fault };
                // The edges of an `impl` start at a type that another file may declare.
                let owner = if owner.path() == new.path { owner } else { new.root() };
                self.faults.extend(sites.iter().map(at).map(|fault| Fault { owner, ..fault }));
            }
        }
        Ok(())
    }

    /// The fault with its target, if the change is why these sites of one name in one symbol fail.
    fn judge(
        &self,
        fault: Fault<'g>,
        sites: &[&Link],
        old_file: Option<&'g File>,
        new_file: &'g File,
    ) -> Result<Option<Fault<'g>>> {
        let (differences, old_graph) = (self.differences, self.differences.old);
        let predecessor = differences.predecessor(fault.owner)?;
        let is_untouched = predecessor.is_some_and(|old| text_of(old) == text_of(fault.owner));
        let old_file = predecessor.map(|owner| owner.file).or(old_file);
        let (mut failed_here, mut failed_in_file, mut targets) = (0, false, Vec::new());
        if let Some(file) = old_file {
            for link in links_named(old_graph, file, fault.name)? {
                let is_here = old_graph.symbol_at(file, link.from)? == predecessor;
                if breakage(link) == Some(fault.kind) {
                    failed_here += usize::from(is_here);
                    failed_in_file = true;
                } else if link.outcome.is_guess() {
                    // It came from a module that hid what it lacks.
                    failed_in_file |= fault.kind == Breakage::Import;
                } else if is_here && link.outcome.is_resolved() {
                    targets.extend(old_graph.symbol_at(file, link.to)?);
                }
            }
        }
        if sites.len() <= failed_here {
            return Ok(None);
        }
        let is_member = sites[0].outcome == Outcome::MissingMember;
        let is_gone = |symbol: &SymbolRef<'g>| {
            self.gone.get(symbol.name()).is_some_and(|gone| gone.contains(symbol))
        };
        let target = targets.iter().copied().find(is_gone).or(targets.first().copied());
        let target = match (fault.kind, target) {
            (Breakage::Arguments, _) => {
                let callee = differences.new.symbol_at(new_file, sites[0].to)?;
                // A test calls what a fixture returns, under the fixture's name.
                if callee.is_some_and(|callee| callee.has(DeclFlags::FIXTURE)) {
                    return Ok(None);
                }
                // A test may pass the wrong arguments on purpose, so a call's own edit is no evidence.
                let is_reshaped =
                    callee.is_some_and(|callee| self.reshaped.contains(callee.name()));
                let is_explained = is_reshaped || (is_untouched && target.is_some());
                return Ok(is_explained.then_some(Fault { target, ..fault }));
            }
            // An edit can change a receiver's type in a way that only the compiler follows.
            (_, Some(target))
                if is_member
                    && !is_untouched
                    && !is_gone(&target)
                    && target.parent().kind().is_type() =>
            {
                return Ok(None);
            }
            (_, Some(target)) => Some(target),
            _ if failed_in_file => return Ok(None),
            (Breakage::Import, None) if self.imported(old_file, fault.name)? => {
                self.namesake(fault, new_file, false).or(self.used_as(old_file, fault.name)?)
            }
            (_, None) => match self.namesake(fault, new_file, is_member) {
                None => return Ok(None),
                found => found,
            },
        };
        let Some(old) = target else { return Ok(Some(fault)) };
        let is_bare_use = fault.kind == Breakage::Missing && !is_member && !targets.is_empty();
        let is_ambient = match old_file.filter(|_| is_bare_use) {
            Some(file) => self.doubts.was_ambient(old, file, fault.name)?,
            None => false,
        };
        let is_supplied = is_member
            && (self.doubts.is_assigned(new_file, sites, fault.name)?
                || self.doubts.may_have_foreign_trait(old, old_file, new_file)?);
        let is_certain = !is_ambient && !is_supplied && self.doubts.is_lost(old, is_member)?;
        Ok(is_certain.then_some(Fault { target, ..fault }))
    }

    /// The calls of a removed function, in untouched code, that now lead nowhere.
    fn check_orphaned_calls(&mut self, removed: SymbolRef<'g>) -> Result<()> {
        let (differences, name) = (self.differences, removed.name());
        let mut callers = FxHashMap::<SymbolRef, usize>::default();
        for edge in differences.old.incoming(removed)? {
            *callers.entry(edge.other).or_default() += usize::from(edge.kind == EdgeKind::Calls);
        }
        for (caller, count) in callers {
            let owner = differences.successor(caller)?;
            let Some(owner) = owner.filter(|&owner| text_of(owner) == text_of(caller)) else {
                continue;
            };
            if self.doubts.may_have_foreign_trait(removed, Some(caller.file), owner.file)? {
                continue;
            }
            let (facts, links) = (
                differences.new.facts(owner.file)?,
                links_named(differences.new, owner.file, name)?,
            );
            let is_dangling = |site: &&Site| {
                let is_here = |link: &&Link| (link.line, link.column) == (site.line, site.column);
                site.role == SiteRole::Call
                    && facts.name(site.name) == name
                    && facts.key(facts.decl(site.owner)) == owner.key()
                    && !links.iter().copied().filter(is_here).any(|link| link.outcome.is_resolved())
            };
            let sites: Vec<_> = facts.sites.iter().filter(is_dangling).collect();
            // With other calls of that name, it is not known which are the broken ones.
            let (kind, target) = (Breakage::Missing, Some(removed));
            self.faults.extend(sites.iter().filter(|_| sites.len() == count).map(|site| Fault {
                owner,
                line: site.line,
                column: site.column,
                name,
                kind,
                target,
            }));
        }
        Ok(())
    }

    /// What the change took away under the name that a site uses.
    fn namesake(&self, fault: Fault<'g>, file: &File, is_member: bool) -> Option<SymbolRef<'g>> {
        let last_part =
            fault.name.rsplit(['/', ':']).next().unwrap_or_default().trim_start_matches('.');
        let names = [last_part, stem(last_part), last_part.rsplit('.').next().unwrap_or_default()];
        let fits = |old: &SymbolRef<'g>| {
            let successor = self.differences.pairing.successor(*old);
            let is_in_scope = old.parent().is_file() || file.language.names_members_bare();
            old.file.language.links_with(file.language)
                && match fault.kind {
                    Breakage::Import => is_in_scope,
                    _ if is_member => {
                        // What went with its type cannot be what another type lacks.
                        self.differences.pairing.successor(old.parent()).is_some()
                            && !old.is_file()
                            && successor.is_none_or(|new| new.name() != old.name())
                    }
                    _ => !old.is_file() && is_in_scope,
                }
        };
        names.iter().filter_map(|name| self.gone.get(name)).flatten().copied().find(fits)
    }

    /// An imported name that resolves has no link of its own.
    fn imported(&self, old: Option<&File>, name: &str) -> Result<bool> {
        let Some(old) = old else { return Ok(false) };
        let facts = self.differences.old.facts(old)?;
        Ok(facts.sites.iter().any(|site| is_import(site) && facts.name(site.name) == name))
    }

    fn used_as(&self, old: Option<&'g File>, name: &str) -> Result<Option<SymbolRef<'g>>> {
        let (Some(old), graph) = (old, self.differences.old) else { return Ok(None) };
        let link =
            links_named(graph, old, name)?.into_iter().find(|link| link.outcome.is_resolved());
        link.map_or(Ok(None), |link| graph.symbol_at(old, link.to))
    }

    /// The linker takes an import that leads nowhere for a dependency's, and gives neither it nor
    /// the uses of what it brings in a link. Those are found among the sites of the new text.
    fn check_lost_imports(&mut self, old: &'g File, new: &'g File) -> Result<()> {
        let (differences, old_graph) = (self.differences, self.differences.old);
        let old_links = old_graph.links(old)?;
        let mut lost = Vec::new();
        for link in &old_links.links.edges {
            if link.kind == EdgeKind::Imports && link.outcome.is_resolved() {
                let name = old_links.links.names.get(link.name);
                let path = old_links.place(link.to, &old.path).0;
                let is_there = |symbol: &&SymbolRef| symbol.path() == path;
                let gone =
                    [name, stem(path)].into_iter().filter_map(|name| self.gone.get(name)).flatten();
                let mut gone =
                    gone.filter(is_there).filter(|gone| gone.is_file() || gone.name() == name);
                lost.extend(gone.next().map(|&target| (link, name, target)));
            }
        }
        if lost.is_empty() {
            return Ok(());
        }
        let facts = differences.new.facts(new)?;
        let new_links = differences.new.links(new)?.links.edges.iter();
        let linked: FxHashMap<_, _> =
            new_links.map(|link| ((link.line, link.column), link.outcome)).collect();
        let unresolved = |name: &'g str| {
            let (facts, linked) = (&facts, &linked);
            facts.sites.iter().filter(move |site| {
                facts.name(site.name) == name
                    && !matches!(site.role, SiteRole::Text | SiteRole::Method | SiteRole::Keyword)
                    && !linked
                        .get(&(site.line, site.column))
                        .is_some_and(|outcome| outcome.is_resolved())
            })
        };
        let fault_at = |site: &Site, owner, name, kind, target| Fault {
            owner,
            line: site.line,
            column: site.column,
            name,
            kind,
            target: Some(target),
        };

        let mut dead = Vec::new();
        for (link, name, target) in lost {
            for site in unresolved(name).filter(|site| is_import(site)) {
                let is_missing = linked.contains_key(&(site.line, site.column));
                let is_same_import = differences.texts.of(old)?.line(link.line)
                    == differences.texts.of(new)?.line(site.line);
                if (is_missing || (is_same_import && !self.doubts.may_have_new_dependencies()?))
                    && self.doubts.is_lost(target, false)?
                {
                    self.faults.push(fault_at(site, new.root(), name, Breakage::Import, target));
                    dead.push(target);
                }
            }
        }
        for link in old_links.links.edges.iter().filter(|link| link.outcome.is_resolved()) {
            let path = old_links.place(link.to, &old.path).0;
            if link.kind == EdgeKind::Imports || !dead.iter().any(|dead| dead.path() == path) {
                continue;
            }
            let (Some(owner), Some(target)) =
                (old_graph.symbol_at(old, link.from)?, old_graph.symbol_at(old, link.to)?)
            else {
                continue;
            };
            let is_imported = dead.contains(&target)
                || (target.parent().is_file() && dead.contains(&target.parent()));
            let Some(owner) = differences.successor(owner)?.filter(|_| is_imported) else {
                continue;
            };
            let name = old_links.links.names.get(link.name);
            let is_own =
                |site: &&Site| !is_import(site) && facts.key(facts.decl(site.owner)) == owner.key();
            for site in unresolved(name).filter(is_own) {
                self.faults.push(fault_at(site, owner, name, Breakage::Missing, target));
            }
        }
        Ok(())
    }
}
