//! Star imports: `export *`, `from x import *`, `use x::*` and their like.

use crate::facts::{DeclFlags, Detail, STAR, Space};
use crate::link::policy::TopLevel;
use crate::link::reads::reader::{Decls, drop_repeats};
use crate::link::trace::{Finding, Question};
use crate::link::{DeclRef, Limit, Linker, Lookup, Ty};

/// A module with more star imports than this is a barrel, whose many misses share one key.
const BARREL_SIZE: usize = 4;
const MAX_STAR_SOURCES: Limit = Limit::new(4_096, "modules behind star imports");

/// What one star import brings in.
#[derive(Clone, Copy)]
pub struct StarSource<'a> {
    importer: DeclRef<'a>,
    source: Ty<'a>,
    /// The nearest import on the way that leaves names out.
    filter: Option<DeclRef<'a>>,
    /// Every import on the way joins the parts of one library, which share all that they have.
    is_part: bool,
}

fn excludes(star: DeclRef, name: &str) -> bool {
    matches!(star.detail(), Some(Detail::Excluded(names)) if names.iter().any(|&own| star.file.facts.name(own) == name))
}

impl<'a> Linker<'a> {
    /// Looks in everything that the star imports of `scope` bring in.
    pub fn through_stars(&mut self, scope: DeclRef<'a>, name: &str, space: Space) -> Lookup<'a> {
        let sources = self.star_sources(scope);
        let mut result = Lookup::Missing;
        // A module that has the name hides what its own stars bring in.
        let (mut variants, mut hiding) = (Decls::new(), Decls::new());
        for &StarSource { importer, source, filter, is_part } in sources {
            let module = if let Ty::Module(module) = source { Some(module) } else { None };
            if filter.is_some_and(|star| excludes(star, name)) {
                continue;
            } else if hiding.contains(&importer) {
                hiding.extend(module);
                continue;
            }
            let lookup = match source {
                Ty::Module(module) => {
                    let mut decls = if sources.len() > BARREL_SIZE {
                        self.reader.probe(module, name)
                    } else {
                        self.reader.children_named(module, name)
                    };
                    decls.retain(|decl| {
                        decl.has(DeclFlags::EXPORTED)
                            || is_part
                            || self.semantics.modules.sees_private(importer, module)
                    });
                    if decls.is_empty() { continue } else { self.follow(&decls, space) }
                }
                Ty::External { path, .. } => match self.standard_member(path, name, space) {
                    Lookup::Missing => Lookup::EXTERNAL,
                    standard => standard,
                },
                _ => {
                    let name = self.text(name);
                    match self.member(importer.file, source, name, space) {
                        // A package answers for any name that could be a package inside it.
                        Lookup::Value(Ty::Package(_) | Ty::External { .. }) => Lookup::EXTERNAL,
                        Lookup::Found(found)
                            if found.decls[0].file.is_prelude()
                                && !found.decls[0].file.is_dependency()
                                && !importer.file.is_prelude() =>
                        {
                            Lookup::Missing
                        }
                        member => member,
                    }
                }
            };
            let is_definite = lookup.is_found()
                || matches!(lookup, Lookup::Value(Ty::External { path, .. }) if !path.is_empty());
            match lookup {
                // Under `#[cfg]`, each of several sibling globs may provide the name.
                Lookup::Found(found)
                    if matches!(self.semantics.top_level, TopLevel::ModuleTree)
                        && variants
                            .first()
                            .is_none_or(|first| first.file.path != scope.file.path) =>
                {
                    variants.extend_from_slice(found.decls);
                    hiding.extend(module);
                    if importer == scope
                        && module
                            .is_some_and(|it| self.semantics.modules.sees_private(importer, it))
                    {
                        break;
                    }
                }
                _ if is_definite && variants.is_empty() => return lookup,
                _ => result = result.or_doubt(lookup),
            }
        }
        drop_repeats(&mut variants);
        self.found(&variants).or_else(|| result)
    }

    /// Each source with the scope that imports it, nearest first. A later import comes first.
    fn star_sources(&mut self, scope: DeclRef<'a>) -> &'a [StarSource<'a>] {
        self.reader.begin_step(|| Question::Stars(scope));
        let sources = self.memoized(
            |this| &mut this.star_sources,
            scope,
            &[][..],
            |this| this.collect_star_sources(scope),
        );
        self.reader.end_step(|| Finding::Types(sources.iter().map(|star| star.source).collect()));
        sources
    }

    fn collect_star_sources(&mut self, scope: DeclRef<'a>) -> &'a [StarSource<'a>] {
        let mut sources: Vec<StarSource<'a>> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::from_iter([scope]);
        let (mut current, mut next) = (scope, 0);
        let mut way =
            StarSource { importer: scope, source: Ty::Unknown, filter: None, is_part: true };
        while self.reader.allows(MAX_STAR_SOURCES, sources.len() + 1) {
            let stars = if sources.len() > BARREL_SIZE {
                self.reader.probe(current, STAR)
            } else {
                self.reader.children_named(current, STAR)
            };
            let is_passed_on =
                way.is_part || self.semantics.modules.sees_private(way.importer, current);
            for star in
                stars.into_iter().filter(|star| is_passed_on || star.has(DeclFlags::EXPORTED))
            {
                let source = self.type_of(star.file, star.decl().value);
                let is_new = |source: &&Ty<'a>| !matches!(source, Ty::Module(module) if !seen.insert(*module));
                let filter = Some(star).filter(|star| star.detail().is_some()).or(way.filter);
                let is_part = way.is_part && star.has(DeclFlags::EMBEDDED);
                let new = source.alternatives().iter().filter(is_new);
                sources.extend(new.map(|&source| StarSource {
                    importer: current,
                    source,
                    filter,
                    is_part,
                }));
                // A later glob may start from a name that an earlier one brings in.
                if current == scope && matches!(self.semantics.top_level, TopLevel::ModuleTree) {
                    let so_far = self.slice(&sources);
                    self.star_sources.entry(scope).and_modify(|entry| entry.0 = so_far);
                }
            }
            if current == scope {
                sources.reverse();
            }
            let module = sources.iter().enumerate().skip(next).find_map(|(index, &found)| {
                match found.source {
                    Ty::Module(module) => Some((index + 1, found, module)),
                    _ => None,
                }
            });
            let Some(module) = module else { break };
            (next, way, current) = module;
        }
        self.slice(&sources)
    }
}
