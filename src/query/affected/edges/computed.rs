//! What code may find by a name that it computes: members, modules, subclasses and documentation.

use super::Edges;
use crate::base::paths;
use crate::facts::{DeclFlags, HOLE, fits_template};
use crate::lang::testing::files;
use crate::link::{Key, MarkKind};
use crate::query::affected::module::{Module, kept};
use crate::query::affected::network::Why;
use crate::query::affected::nodes::{Arrival, Aspect, ModuleId, Node, Timing};
use crate::query::affected::program::{Found, Program};

const KINDS: [MarkKind; 4] = [MarkKind::Computed, MarkKind::Load, MarkKind::Heirs, MarkKind::Doc];

/// One mark of those kinds.
pub struct Reach {
    edge: Arrival,
    module: ModuleId,
    family: usize,
    /// Empty if nothing is known of the name.
    pattern: String,
    target: Option<Node>,
}

impl Reach {
    fn fits(&self, name: &str) -> bool {
        self.pattern.is_empty() || fits_template(&self.pattern, name)
    }
}

impl<'g> Program<'g> {
    fn reaches(&self, kind: MarkKind, family: usize) -> impl Iterator<Item = &Reach> {
        let slot = &self.indexes.computed[KINDS.iter().position(|&it| it == kind).unwrap_or(0)];
        let all = kept(slot, || {
            let mut all = Vec::new();
            for module in self.readers([Key::marked(kind)]) {
                for mark in module.marks(kind) {
                    let target = mark.target.map(|end| self.end(module, end));
                    let pattern = module.name(mark.name);
                    let edge = Arrival::new(module.marker(mark), Why::MayUse).at(mark.line);
                    all.extend((!matches!(target, Some(None))).then(|| Reach {
                        edge,
                        module: module.id,
                        family: module.family,
                        pattern:
                            if pattern.trim_matches(HOLE).is_empty() { "" } else { pattern }.into(),
                        target: target.flatten().map(|(home, it)| home.node(it.index())),
                    }));
                }
            }
            all
        });
        all.iter().filter(move |reach| reach.family == family)
    }

    /// Whether some code lists the classes that derive from one of its bases.
    pub(in crate::query::affected) fn is_sought_as_heir(&self, found: Found<'_, 'g>) -> bool {
        let mut bases = self.reaches(MarkKind::Heirs, found.0.family).filter_map(|it| it.target);
        bases.any(|base| self.lineage(found).classes[1..].contains(&base))
    }

    /// The code that computes a name with constant parts which that one fits.
    pub(super) fn spellers_of(&self, family: usize, name: &str) -> Vec<Arrival> {
        let loose = self.reaches(MarkKind::Computed, family).filter(|it| it.target.is_none());
        loose.filter(|it| !it.pattern.is_empty() && it.fits(name)).map(|it| it.edge).collect()
    }
}

impl<'p, 'g> Edges<'p, 'g> {
    /// For a member of that class, or for what a file declares.
    pub(super) fn computed_names_of(&mut self, found: Found<'p, 'g>, class: Option<Found<'p, 'g>>) {
        let (program, (module, symbol)) = (self.program, found);
        let owner = class.map_or(module.root(), |(home, class)| home.node(class.index()));
        for reach in program.reaches(MarkKind::Computed, module.family) {
            let is_meant = || match (reach.target, class) {
                (Some(target), _) if target == owner => true,
                (Some(target), Some(class)) => {
                    program.lineage(class).classes.contains(&target)
                        || program.symbol_at(target).is_some_and(|heir| {
                            heir.1.kind().is_type()
                                && program.lineage(heir).classes.contains(&owner)
                        })
                }
                (Some(_), None) => false,
                (None, Some(_)) => !symbol.has(DeclFlags::PRIVATE),
                (None, None) => true,
            };
            if reach.fits(symbol.name()) && is_meant() {
                let timing = if reach.target.is_some() { Timing::Runs } else { Timing::Never };
                let is_loose = class.is_none() && reach.target.is_none();
                let gate = if is_loose { module.aspect(Aspect::Value) } else { owner };
                self.add(reach.edge.timed(timing).gated(gate));
            }
        }
    }

    /// Code that loads by a computed name may load what is in its part of the project. With
    /// `is_whole` the edges are those that use all of a module, and else those that only load it.
    pub(super) fn loaders_of(&mut self, plugin: &'p Module<'g>, is_whole: bool) {
        let (program, path) = (self.program, plugin.path());
        let mut loaders = program.reaches(MarkKind::Load, plugin.family).peekable();
        if loaders.peek().is_none()
            || program.tests(plugin).is_some()
            || paths::file_name(path).starts_with("__main__.")
        {
            return;
        }
        let rules = plugin.ecosystem;
        for reach in loaders {
            let Some(loader) = program.module_by_id(reach.module) else { continue };
            // Members are then asked for by name, unless a module can be one nameless value.
            let names_members = rules.class_bodies_run && !plugin.goes_by_words();
            let is_meant = || match reach.target.and_then(Node::module) {
                Some(package) => paths::is_inside(path, paths::folder(program.path_of(package))),
                None if !reach.pattern.is_empty() => fits_path(&reach.pattern, path),
                None => paths::is_inside(path, self.home_of(loader, names_members)),
            };
            let is_meant = is_whole != names_members && is_meant();
            if is_meant {
                self.add(reach.edge);
            }
        }
    }

    /// A test may load anything in its project. Other code is made for its own folder, and may
    /// load what is in its top folder.
    fn home_of(&self, loader: &'p Module<'g>, is_wide: bool) -> &'g str {
        let (program, path) = (self.program, loader.path());
        let project = || program.tree.nearest(path, loader.ecosystem.markers).unwrap_or("");
        // A base class of tests may be what starts the application.
        let is_test = program.tests(loader).is_some()
            || (loader.ecosystem.has_injection && files::is_in_test_folder(path));
        match (is_test, is_wide) {
            (true, _) => project(),
            (false, false) => paths::folder(path),
            (false, true) => {
                let project = project();
                paths::ancestors(path).take_while(|&it| it != project).last().unwrap_or(project)
            }
        }
    }

    pub(super) fn heir_seekers(&mut self, found @ (module, _): Found<'p, 'g>) {
        for reach in self.program.reaches(MarkKind::Heirs, module.family) {
            let bases = &self.program.lineage(found).classes[1..];
            if reach.target.map_or(!bases.is_empty(), |target| bases.contains(&target)) {
                self.add(reach.edge.gated(module.root()));
            }
        }
    }

    pub(super) fn lead_to_doc(&mut self, found @ (module, symbol): Found<'p, 'g>) {
        let (program, node) = (self.program, module.node(symbol.index()));
        for reach in program.reaches(MarkKind::Doc, module.family) {
            match reach.target {
                Some(target) if target == node => self.add(reach.edge),
                None if !symbol.is_file() => self.add(reach.edge.gated(node)),
                _ => {}
            }
        }
        // A library makes its help, its schemas and its messages from it.
        let class = symbol.enclosing().find(|outer| outer.kind().is_type());
        let is_decorated = (module.marks(MarkKind::Decorator).iter())
            .filter(|mark| module.own_end(mark.from) == Some(symbol))
            .any(|mark| !(module.ecosystem.is_standard)(module.name(mark.name)));
        let is_managed = class == Some(symbol) && program.lineage(found).is_foreign;
        if (is_decorated || is_managed) && !symbol.is_test_code() {
            self.add(Arrival::new(node, Why::MayUse));
        }
    }
}

/// Whether the name of a module or a class, with holes, can mean that file.
fn fits_path(pattern: &str, path: &str) -> bool {
    let dotted = |text: &str| text.replace(['/', '\\'], ".");
    let pattern = dotted(pattern.trim_start_matches(['.', '/']));
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let pattern = format!("{HOLE}{pattern}");
    [path, stem].iter().any(|name| fits_template(&pattern, &dotted(name)))
}
