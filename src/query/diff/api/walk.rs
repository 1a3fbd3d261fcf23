//! Goes down the public names of a library's two versions at once, and notes where they differ.
//!
//! It lists the names of each module on its way. It reads text, and the members of a type, only
//! where a changed file has a part in them.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashSet;

use super::entries::{self, address_of};
use super::expanded::Expanded;
use super::members::literal;
use super::names::{Export, Standing};
use super::notes::Notes;
use super::overloads::{self, Match};
use super::packages::{Packages, Release, may_change_names};
use super::place::{Both, Place, joined};
use super::rows::Finding;
use super::side::Side;
use crate::base::error::Result;
use crate::facts::{DeclFlags, DeclKind};
use crate::graph::SymbolRef;
use crate::lang::api::Imports;
use crate::lang::api::shape::{Fit, Shape};
use crate::link::{DeclRef, SourceFile, Sources};

use crate::query::diff::changes::Differences;

/// Types inside types, which may inherit themselves.
const MAX_NESTING: usize = 4;

pub fn findings<'d>(
    differences: &'d Differences,
    packages: &Packages<'d>,
    release: &Release,
) -> Result<Vec<Finding<'d>>> {
    if !(0..2).any(|side| packages.is_library(release, side)) {
        return Ok(Vec::new());
    }
    let (old, new, texts) = (differences.old, differences.new, &differences.texts);
    let store = &new.catalog.store;
    old.snapshot.with_sources(store, |before| {
        new.snapshot.with_sources(store, |after| {
            let arena = bumpalo::Bump::new();
            let before = Expanded::new(differences, packages, release, 0, before)?;
            let after = Expanded::new(differences, packages, release, 1, after)?;
            let side = |index, sources| Side::new(index, packages, release, sources, texts, &arena);
            Walk::new(differences, packages, &[side(0, &before)?, side(1, &after)?]).run()
        })?
    })?
}

struct Walk<'w, 'a, 'd> {
    differences: &'d Differences<'d>,
    packages: &'w Packages<'d>,
    sides: &'w [Side<'a>; 2],
    modules: VecDeque<(Place<'a>, Both<DeclRef<'a>>)>,
    /// What has a public name.
    named: [FxHashSet<DeclRef<'a>>; 2],
    /// The types to which a changed file adds.
    extended: FxHashSet<(&'a str, &'a str)>,
    notes: Notes<'w, 'a, 'd>,
}

impl<'w, 'a, 'd> Walk<'w, 'a, 'd> {
    fn new(
        differences: &'d Differences<'d>,
        packages: &'w Packages<'d>,
        sides: &'w [Side<'a>; 2],
    ) -> Self {
        let mut extended = FxHashSet::default();
        for side in sides {
            for file in &side.changed {
                extended.extend(side.blocks_in(file).iter().map(|block| identity(block.0)));
            }
        }
        let (modules, named) = Default::default();
        let notes = Notes::new(packages, sides);
        Self { differences, packages, sides, modules, named, extended, notes }
    }

    fn run(mut self) -> Result<Vec<Finding<'d>>> {
        let [old, new] = self.sides.each_ref().map(|side| side.package);
        for (address, modules) in entries::entries(self.packages, self.sides)? {
            let own =
                old.name.as_deref().filter(|_| !old.entries.is_empty() || !new.entries.is_empty());
            let path = joined(own.unwrap_or_default(), "/", &address);
            let files = [old, new].map(|package| package.manifest.as_str()).to_vec();
            self.modules.push_back((Place { path, files, ..Place::default() }, modules));
        }
        let mut seen = FxHashSet::default();
        while let Some((mut place, modules)) = self.modules.pop_front() {
            if !seen.insert(modules.clone()) {
                continue;
            }
            let mut exports = Both::default();
            for side in self.sides {
                for &module in &modules[side.index] {
                    exports[side.index].extend(side.exports(module)?);
                    place.files.push(&module.file.path);
                }
                if seen.len() == 1 && !modules[side.index].is_empty() {
                    exports[side.index].extend(side.hoisted());
                }
            }
            self.compare_all(&place, exports)?;
        }
        self.compare_exposed()?;
        Ok(self.notes.settle(&self.named))
    }

    /// The changed types that have no public name, but that a public signature shows.
    fn compare_exposed(&mut self) -> Result<()> {
        let [old, new] = self.sides;
        if !matches!(old.api.imports, Imports::Marked) {
            return Ok(());
        }
        let changes = self.differences.changes.iter().filter(|it| may_change_names(it));
        let symbols = changes.flat_map(|change| change.old.into_iter().chain(change.new));
        let touched: FxHashSet<_> = symbols.flat_map(|it| it.qualified_name().split('.')).collect();
        let declared = old.changed.iter().flat_map(|file| file.decls());
        let mut types: Vec<_> =
            declared.filter(|it| it.kind().names_a_type() && it.is_in_graph()).collect();
        for file in &old.changed {
            types.extend(
                old.blocks_in(file)
                    .iter()
                    .map(|block| block.0)
                    .filter(|it| it.file.path != file.path),
            );
        }
        let mut seen = FxHashSet::default();
        types.retain(|it| {
            it.parent().kind().is_module() && touched.contains(it.name()) && seen.insert(*it)
        });
        for hidden in types {
            let same = |file: &'a SourceFile| {
                file.decls().find(|it| it.is_in_graph() && it.key() == hidden.key())
            };
            if let Some(successor) = new.sources.file(&hidden.file.path).and_then(same)
                && !self.named[0].contains(&hidden)
                && old.is_exposed(hidden, &self.named[0])?
            {
                self.compare(
                    &Place::default(),
                    [hidden, successor].map(|it| vec![Export::of(it)]),
                )?;
            }
        }
        Ok(())
    }

    fn compare_all(&mut self, place: &Place<'a>, exports: Both<Export<'a>>) -> Result<()> {
        // A module, a macro and a function may share a name.
        let mut groups = BTreeMap::<_, Both<Export>>::new();
        for (side, exports) in exports.into_iter().enumerate() {
            for export in exports {
                let kind = export.decl.kind();
                let is_macro = kind == DeclKind::Macro && self.sides[side].api.hoists_macros;
                let is_table = kind.is_module() || kind == DeclKind::Record;
                let group = groups.entry((export.name.clone(), is_table, is_macro)).or_default();
                if !group[side]
                    .iter()
                    .any(|it| it.decl == export.decl && it.standing <= export.standing)
                {
                    group[side].push(export);
                }
            }
        }
        // What has come to be taken from a dependency may be of any of those kinds.
        let foreign = |side: usize, name: &String| {
            let namesakes = groups.get(&(name.clone(), false, false));
            namesakes.is_some_and(|it| it[side].iter().any(|it| it.decl.kind() == DeclKind::Alias))
        };
        for ((name, is_module, is_macro), group) in &groups {
            let is_handed_over = (0..2).any(|side| group[side].is_empty() && foreign(side, name));
            match is_module {
                _ if (*is_module || *is_macro) && is_handed_over => {}
                true => self.enter(place, name, group.clone())?,
                false => self.compare(place, group.clone())?,
            }
        }
        Ok(())
    }

    fn enter(&mut self, place: &Place<'a>, name: &str, exports: Both<Export<'a>>) -> Result<()> {
        let mut inner = Place {
            path: place.path_of(name, self.sides[0].api),
            files: place.files.clone(),
            ..Place::default()
        };
        let exports = self.visible(exports)?;
        if !exports.iter().flatten().any(|export| export.standing == Standing::Offered) {
            return Ok(());
        }
        for side in self.sides {
            for export in &exports[side.index] {
                // A submodule that is an entry itself does not depend on being imported.
                let is_file = export.decl.kind() == DeclKind::File;
                if is_file
                    && address_of(self.packages, side, export.decl.file)?.as_ref()
                        == Some(&inner.path)
                {
                    return Ok(());
                }
                inner.files.extend(export.steps().map(|step| step.file.path.as_str()));
            }
        }
        self.modules.push_back((inner, exports.map(|it| it.iter().map(|it| it.decl).collect())));
        Ok(())
    }

    /// The declarations of one name.
    fn compare(&mut self, place: &Place<'a>, exports: Both<Export<'a>>) -> Result<()> {
        if !exports.iter().flatten().any(|export| export.standing == Standing::Offered) {
            return Ok(());
        }
        for (named, exports) in self.named.iter_mut().zip(&exports) {
            named.extend(exports.iter().map(|export| export.decl));
        }
        let [before, after] =
            exports.each_ref().map(|it| it.iter().map(|it| identity(it.decl)).collect::<Vec<_>>());
        if before == after && !self.is_touched(&exports) {
            return Ok(());
        }
        let [mut old, mut new] = self.visible(exports)?;
        old.retain(|export| export.standing == Standing::Offered);
        if old.is_empty() {
            new.retain(|export| export.standing == Standing::Offered);
        } else if old.iter().all(|export| export.decl.kind() != DeclKind::Alias) {
            let mut resolver = self.sides[1].resolver.borrow_mut();
            new.retain(|it| {
                it.decl.kind() != DeclKind::Alias || resolver.meaning(it.decl).is_some()
            });
        }
        let exports = self.through_variables([old, new]);
        match exports.each_ref().map(|it| it.first()) {
            [None, None] => return Ok(()),
            [Some(only), None] if !self.has_other_part(1, only.decl)? => {
                return self.notes.add(place, [Some(only), None], Fit::Breaking);
            }
            [None, Some(only)] if !self.has_other_part(0, only.decl)? => {
                return self.notes.add(place, [None, Some(only)], Fit::Wider);
            }
            // Nothing is known of what a dependency declares.
            _ if exports.iter().flatten().any(|it| !it.decl.is_in_graph()) => {
                return Ok(());
            }
            [Some(_), Some(_)] => self.compare_shapes(place, &exports)?,
            _ => {}
        }
        self.compare_members(place, &exports, before == after)
    }

    fn compare_shapes(&mut self, place: &Place<'a>, exports: &Both<Export<'a>>) -> Result<()> {
        let (mut declared, mut hashes) = (Both::<Export>::default(), Both::default());
        for side in self.sides {
            let own = &exports[side.index];
            for export in own.iter().filter(|it| own.len() == 1 || !it.decl.has(DeclFlags::SETTER))
            {
                let Some(symbol) = side.symbol(export.decl)? else { continue };
                let signatures = side.signatures(export.decl).into_iter();
                declared[side.index]
                    .extend(signatures.map(|decl| Export { decl, ..export.clone() }));
                hashes[side.index]
                    .push((!export.decl.kind().is_class()).then_some(symbol.signature_hash));
            }
        }
        if hashes[0] == hashes[1] && !hashes[0].contains(&None) {
            return Ok(());
        }
        let shapes = |side: usize| -> Result<Vec<Shape>> {
            declared[side].iter().map(|export| self.sides[side].shape(export.decl)).collect()
        };
        let has_overloads = declared.iter().flatten().any(|it| it.decl.has(DeclFlags::OVERLOAD));
        for Match { places, mut fit } in overloads::differences(&shapes(0)?, &shapes(1)?) {
            let pair = [0, 1].map(|side| places[side].map(|place| &declared[side][place]));
            if let ([Some(old), Some(new)], Fit::Breaking) = (pair, fit) {
                let [before, after] = self.sides;
                fit = before.expanded_shape(old.decl)?.fit(&after.expanded_shape(new.decl)?);
                if fit == Fit::Same {
                    continue;
                }
            }
            // A variant for another platform comes and goes without a name doing so.
            if has_overloads
                || pair.iter().all(Option::is_some)
                || pair.iter().flatten().any(|it| !it.decl.key().overload().is_empty())
            {
                self.notes.add(place, pair, fit)?;
            }
        }
        Ok(())
    }

    fn compare_members(
        &mut self,
        place: &Place<'a>,
        exports: &Both<Export<'a>>,
        is_same: bool,
    ) -> Result<()> {
        let has_members = |decl: &DeclRef| {
            decl.kind().names_a_type()
                || literal(*decl).is_some()
                || self.extended.contains(&identity(*decl))
        };
        let owners = exports
            .each_ref()
            .map(|it| it.iter().map(|it| it.decl).filter(has_members).collect::<Vec<_>>());
        let is_alias = |side: usize| {
            owners[side].iter().any(|&it| it.kind() == DeclKind::TypeAlias && literal(it).is_none())
        };
        let has_changed_kind =
            (0..2).any(|side| owners[side].is_empty() && !exports[side].is_empty());
        let Some(first) = exports.iter().flatten().next() else { return Ok(()) };
        if has_changed_kind
            || is_alias(0) != is_alias(1)
            || place.owners.len() >= MAX_NESTING
            || place.owners.contains(&owners)
        {
            return Ok(());
        }
        let mut inner = Place {
            path: place.path_of(&first.name, self.sides[0].api),
            name: place.name_of(first),
            ..place.clone()
        };
        let (mut named, mut implementations) = (Both::default(), Both::default());
        for side in self.sides {
            for &owner in &owners[side.index] {
                // Unless it has become another type, what unchanged files add to it is as it was.
                let users = if is_same { None } else { Some(side.users(owner)?) };
                let members = side.members(owner, users.as_ref().unwrap_or(&side.changed))?;
                named[side.index].extend(members.named);
                implementations[side.index].extend(members.implementations);
            }
            inner.files.extend(
                exports[side.index].iter().flat_map(Export::steps).map(|it| it.file.path.as_str()),
            );
        }
        inner.owners.push(owners);
        let implementations = self.visible(implementations)?;
        for side in self.sides {
            let [own, others] = [side.index, 1 - side.index].map(|index| &implementations[index]);
            for export in own.iter().filter(|own| !others.iter().any(|it| it.name == own.name)) {
                self.notes.add_implementation(&inner, side, export)?;
            }
        }
        self.compare_all(&inner, named)
    }

    /// Whether a changed file leads to them, declares them, or gives them members.
    fn is_touched(&self, exports: &Both<Export<'a>>) -> bool {
        let is_changed = |decl: DeclRef<'a>| {
            self.packages.changed.contains(&decl.file.path)
                || self.extended.contains(&identity(decl))
        };
        self.sides.iter().zip(exports).any(|(side, exports)| {
            exports.iter().any(|it| {
                it.steps().any(is_changed) || side.lineage(it.decl).into_iter().any(is_changed)
            })
        })
    }

    fn visible(&self, exports: Both<Export<'a>>) -> Result<Both<Export<'a>>> {
        let mut visible = Both::default();
        for (side, exports) in self.sides.iter().zip(exports) {
            'exports: for export in exports {
                for step in export.steps().filter(|step| step.kind() != DeclKind::File) {
                    if side.is_hidden(step)? {
                        continue 'exports;
                    }
                }
                visible[side.index].push(export);
            }
        }
        Ok(visible)
    }

    /// A variable that only names a function or a class stands for it, if the other version is one.
    fn through_variables(&self, mut exports: Both<Export<'a>>) -> Both<Export<'a>> {
        let is_variable = |export: &Export| export.decl.kind() == DeclKind::Variable;
        for side in self.sides {
            if exports[1 - side.index].iter().all(is_variable) {
                continue;
            }
            for export in exports[side.index].iter_mut().filter(|export| is_variable(export)) {
                let meant = side.resolver.borrow_mut().meaning(export.decl).unwrap_or_default();
                if let Some(&decl) =
                    meant.iter().find(|it| it.kind() == DeclKind::Function || it.kind().is_class())
                {
                    export.way.push(std::mem::replace(&mut export.decl, decl));
                }
            }
        }
        exports
    }

    /// Whether it is one part of a type that some other file declares on that side.
    fn has_other_part(&self, side: usize, part: DeclRef) -> Result<bool> {
        if !part.has(DeclFlags::PARTIAL | DeclFlags::MIXIN) {
            return Ok(false);
        }
        let namesakes = self.sides[side].graph.named(part.name())?;
        let is_part =
            |it: &SymbolRef| it.key() == part.key() && !self.packages.changed.contains(it.path());
        Ok(namesakes.iter().any(is_part))
    }
}

/// What is the same in both versions for a declaration that has stayed where it was.
fn identity(decl: DeclRef<'_>) -> (&str, &str) {
    (&decl.file.path, decl.key().as_str())
}
