//! Describes each difference that a walk meets, and says which release it asks for.

use rustc_hash::FxHashSet;

use super::names::{Export, children};
use super::overloads;
use super::packages::Packages;
use super::place::Place;
use super::rows::Finding;
use super::side::Side;
use crate::base::error::Result;
use crate::facts::{DeclFlags, DeclKind};
use crate::graph::SymbolRef;
use crate::lang::api::shape::{EXHAUSTIVE, Fit, SEALED, Shape};
use crate::link::DeclRef;
use crate::query::diff::Bump;

/// The old declaration of a name and the new one. One may be absent.
type Pair<'e, 'a> = [Option<&'e Export<'a>>; 2];

pub struct Notes<'w, 'a, 'd> {
    packages: &'w Packages<'d>,
    sides: &'w [Side<'a>; 2],
    /// Each with the declarations that users must be able to name for it to hurt them.
    findings: Vec<(Finding<'d>, Vec<DeclRef<'a>>)>,
}

impl<'w, 'a, 'd> Notes<'w, 'a, 'd> {
    pub fn new(packages: &'w Packages<'d>, sides: &'w [Side<'a>; 2]) -> Self {
        Self { packages, sides, findings: Vec::new() }
    }

    pub fn add(&mut self, place: &Place<'a>, pair: Pair<'_, 'a>, fit: Fit) -> Result<()> {
        let Some(mut finding) = self.finding(place, pair, fit)? else { return Ok(()) };
        let mut shapes = [None, None];
        for side in self.sides {
            let Some(export) = pair[side.index] else { continue };
            finding.symbols[side.index] = self.symbol(side, export.decl)?;
            shapes[side.index] = Some(side.shape(export.decl)?);
        }
        if shapes.iter().any(Option::is_none) && shapes.iter().flatten().any(|it| it.is_override) {
            return Ok(());
        }
        finding.signatures = [0, 1].map(|side| {
            let shown = shapes[side].as_ref().map(|shape| shape.shown(shapes[1 - side].as_ref()));
            shown.filter(|text| !text.is_empty())
        });
        let mut needed = Vec::new();
        if let (Some(owners), Some(first)) = (place.owners.last(), pair[0].or(pair[1])) {
            let is_own = |owner: &DeclRef| first.decl.key().owner_name() == Some(owner.name());
            finding.is_inherited = !owners.iter().flatten().any(is_own);
            if let [None, Some(shape)] = &shapes
                && self.burdens(&owners[0], first.decl, shape)?
            {
                finding.bump = Bump::Major;
                // Nobody else can implement a trait whose base they cannot name.
                let is_trait = |it: &&DeclRef| {
                    it.kind() == DeclKind::Interface && !self.sides[0].inherits(**it)
                };
                needed.extend(
                    owners[0].iter().filter(is_trait).flat_map(|&it| self.sides[0].named_by(it)),
                );
            }
        }
        self.findings.push((finding, needed));
        Ok(())
    }

    /// For an implementation of a trait that only one side has. Its symbol is the type.
    pub fn add_implementation(
        &mut self,
        place: &Place<'a>,
        side: &Side<'a>,
        export: &Export<'a>,
    ) -> Result<()> {
        let pair = [0, 1].map(|index| Some(export).filter(|_| index == side.index));
        let fit = [Fit::Breaking, Fit::Wider][side.index];
        let owner = place.owners.last().and_then(|owners| owners[side.index].first());
        let Some((mut finding, &owner)) = self.finding(place, pair, fit)?.zip(owner) else {
            return Ok(());
        };
        finding.name.clone_from(&export.name);
        finding.path.clone_from(&place.path);
        finding.symbols[side.index] = self.symbol(side, owner)?;
        finding.signatures[side.index] = Some(export.name.clone());
        finding.is_implementation = true;
        let is_block = export.decl.kind() == DeclKind::Impl;
        self.findings
            .push((finding, if is_block { side.named_by(export.decl) } else { Vec::new() }));
        Ok(())
    }

    /// Once it is known what has a public name.
    pub fn settle(self, named: &[FxHashSet<DeclRef<'a>>; 2]) -> Vec<Finding<'d>> {
        let settle = |(finding, needed): (Finding<'d>, Vec<DeclRef>)| match needed
            .iter()
            .all(|decl| named.iter().any(|named| named.contains(decl)))
        {
            true => Some(finding),
            false if finding.is_implementation => None,
            false => Some(Finding { bump: Bump::Minor, ..finding }),
        };
        self.findings.into_iter().filter_map(settle).collect()
    }

    /// Without symbols and signatures. `None` if no file that was asked about has a part in it.
    fn finding(
        &self,
        place: &Place<'a>,
        pair: Pair<'_, 'a>,
        fit: Fit,
    ) -> Result<Option<Finding<'d>>> {
        let side = &self.sides[usize::from(pair[0].is_none())];
        let Some(export) = pair[side.index] else { return Ok(None) };
        let steps =
            pair.into_iter().flatten().flat_map(Export::steps).map(|it| it.file.path.as_str());
        let mut files = place.files.iter().copied().chain(steps);
        let first = export.way.first().unwrap_or(&export.decl);
        let holder = self.packages.revisions[side.index].graph.file(&first.file.path)?;
        let Some(holder) = holder.filter(|_| files.any(|path| self.packages.is_asked_about(path)))
        else {
            return Ok(None);
        };
        Ok(Some(Finding {
            name: place.name_of(export),
            path: place.path_of(&export.name, side.api),
            package: match self.sides[1].package {
                package if package.has_manifest() => package.folder.clone(),
                _ => self.packages.home(side.index, side.api, &holder.path).folder,
            },
            sides: pair.map(|export| export.is_some()),
            symbols: [None, None],
            holder: holder.root(),
            signatures: [None, None],
            bump: if fit == Fit::Breaking { Bump::Major } else { Bump::Minor },
            is_reexport: !export.way.is_empty(),
            is_inherited: false,
            is_implementation: false,
        }))
    }

    /// Whether the users of a type have to implement, call, set or match its new member.
    fn burdens(&self, old: &[DeclRef<'a>], member: DeclRef, shape: &Shape) -> Result<bool> {
        let Some(&old) = old.first() else { return Ok(false) };
        let is_field = member.kind() == DeclKind::Variable && !member.has(DeclFlags::STATIC);
        let needs_arguments =
            shape.parameters.iter().flatten().any(|it| !it.is_optional && !it.is_rest);
        let was_made_of_nothing = old.decl().bases.is_empty()
            && !old.has(DeclFlags::DECORATED)
            && old.decl().parameters.is_empty()
            && !children(old).any(|it| it.has(DeclFlags::CONSTRUCTOR));
        Ok((shape.is_required && !self.sides[0].shape(old)?.demands.contains(SEALED))
            || (member.has(DeclFlags::CONSTRUCTOR) && needs_arguments && was_made_of_nothing)
            || ((is_field || member.has(DeclFlags::VARIANT))
                && self.sides[0].shape(old)?.offers.contains(EXHAUSTIVE)))
    }

    /// One that outlives the walk.
    fn symbol(&self, side: &Side, decl: DeclRef) -> Result<Option<SymbolRef<'d>>> {
        let decl = overloads::implementation(decl);
        let file = self.packages.revisions[side.index].graph.file(&decl.file.path)?;
        Ok(file.filter(|_| decl.is_in_graph()).and_then(|file| file.symbol(decl.key().as_str())))
    }
}
