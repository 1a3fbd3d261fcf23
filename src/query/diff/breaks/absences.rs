//! Judges a site whose name is not where it is looked for.

use super::doubts::stem;
use super::run_time::Supply;
use super::sites::Pair;
use super::withdrawn::Withdrawn;
use super::{Fault, Judge, Verdict};
use crate::base::error::Result;
use crate::facts::DeclFlags;
use crate::graph::SymbolRef;
use crate::link::checks::{State, Supplier, UseRole};
use crate::query::answers::{Breakage, ChangeKind};

impl<'g> Judge<'_, 'g> {
    pub(super) fn absence(&self, pair: Pair<'_, '_, 'g>) -> Result<Option<Fault<'g>>> {
        if pair.old.is_some_and(|old| matches!(old.state, State::Missing | State::Open(_))) {
            return Ok(None);
        } else if pair.new.role == UseRole::Override {
            return self.lost_override(pair);
        }
        let gone = match self.lost_target(pair)? {
            None if pair.was(State::Found) || pair.was(State::Elsewhere) => {
                return self.out_of_reach(pair);
            }
            None => self.namesake(pair)?,
            gone => gone,
        };
        let Some(gone) = gone else { return Ok(None) };
        if self.doubts.has_become_a_namespace(gone)? {
            return Ok(None);
        }
        let verdict = match pair.new.state {
            State::Open(supplier) => self.if_open(pair, gone, supplier)?,
            _ => self.if_missing(pair, gone)?,
        };
        let reason = gone.fate(self.differences)?;
        Ok(verdict.map(|verdict| pair.fault(kind_of(pair), Some(gone.symbol), reason, verdict)))
    }

    pub(super) fn if_missing(
        &self,
        pair: Pair<'_, '_, 'g>,
        gone: Withdrawn<'g>,
    ) -> Result<Option<Verdict>> {
        if self.is_sound_anyway(pair, gone.symbol, Some(gone))? {
            return Ok(None);
        }
        let is_member = gone.holder_name().is_some();
        let is_late = gone.symbol.file.language.behaviour.binds_members_late();
        let holder = self.differences.successor(gone.holder())?;
        let is_redecorated =
            holder.is_some_and(|it| it.kind().is_type() && self.has_new_header(it));
        let is_moved = pair.new.role != UseRole::Module
            && self
                .differences
                .successor(gone.symbol)?
                .is_some_and(|it| it.name() == pair.new.name);
        let is_aliased = is_late
            && is_member
            && !gone.is_inner
            && self.doubts.is_declared_anew(gone, pair.new.name)?;
        Ok(match self.doubts.supply_at_run_time(gone, pair.new.name)? {
            Supply::Likely => None,
            Supply::Possible => Some(Verdict::Suspected("new code may make it when it runs")),
            Supply::None
                if is_member && (is_redecorated || gone.symbol.has(DeclFlags::CONSTRUCTOR)) =>
            {
                Some(Verdict::Suspected("the type may now get it in another way"))
            }
            Supply::None if is_aliased && pair.is_same_line => {
                Some(Verdict::Suspected("new code may make it when it runs"))
            }
            Supply::None if is_member && is_late && gone.is_inner && !pair.new.is_checked => {
                Some(Verdict::Suspected("the object may get it elsewhere"))
            }
            Supply::None if is_moved && self.includes_headers(pair.owner.file)? => {
                Some(Verdict::Suspected("the build may provide it"))
            }
            Supply::None if self.doubts.is_named_past_an_error(gone.symbol)? => {
                Some(Verdict::Suspected("the file that declared it is parsed only in part"))
            }
            Supply::None => Some(Verdict::Broken),
        })
    }

    fn if_open(
        &self,
        pair: Pair<'_, '_, 'g>,
        gone: Withdrawn<'g>,
        supplier: Supplier,
    ) -> Result<Option<Verdict>> {
        let (differences, name) = (self.differences, pair.new.name);
        if self.is_sound_anyway(pair, gone.symbol, Some(gone))? {
            return Ok(None);
        } else if !gone.is_inner
            && pair.was(State::Found)
            && differences.leaves_no_heir(gone.symbol)?
        {
            return Ok(Some(Verdict::Broken));
        }
        // Whoever gives a type another base, or a file another import, expects something of it.
        let scope = match gone.holder_name() {
            Some(_) => differences.successor(gone.holder())?.filter(|it| it.kind().is_type()),
            None => Some(pair.owner.file.root()),
        };
        let has_new_source = match scope {
            Some(file) if file.is_file() => {
                self.doubts.has_new_imports(pair.old_file, file.file)?
                    || self.doubts.may_have_new_dependencies()?
            }
            Some(class) => self.has_new_header(class),
            None => differences.successor(gone.holder())?.is_none(),
        };
        let is_inherited = supplier == Supplier::Base
            && (pair.new.role == UseRole::SuperMember || self.doubts.was_override(gone)?);
        let is_supplied = has_new_source
            || is_inherited
            || self.doubts.is_declared_anew(gone, name)?
            || self.doubts.supply_at_run_time(gone, name)? == Supply::Likely;
        let doubt = match pair.new.role {
            UseRole::Handler | UseRole::Text | UseRole::Key if supplier == Supplier::Other => "",
            UseRole::Member if supplier == Supplier::Other => "the object may get it elsewhere",
            _ => doubt_of(supplier),
        };
        Ok((!is_supplied).then_some(Verdict::Suspected(doubt)))
    }

    pub(super) fn is_sound_anyway(
        &self,
        pair: Pair<'_, '_, 'g>,
        target: SymbolRef<'g>,
        gone: Option<Withdrawn<'g>>,
    ) -> Result<bool> {
        let (doubts, site, file) = (self.doubts, pair.new, pair.owner.file);
        let is_member = matches!(site.role, UseRole::Member | UseRole::SuperMember);
        let was_ambient =
            match pair.old_file.filter(|_| site.role == UseRole::Name && pair.old.is_some()) {
                Some(old_file) => doubts.was_ambient(target, old_file, site.name)?,
                None => false,
            };
        Ok(was_ambient
            || (!is_member && doubts.was_fallback(target)?)
            || (is_member && doubts.is_still_assigned(target)?)
            || (is_member && doubts.is_assigned(pair.owner, site.name)?)
            || (is_member && doubts.may_have_foreign_trait(target, pair.old_file, file)?)
            || !doubts.is_lost(target, is_member && gone.is_none_or(|it| !it.is_inner))?)
    }

    /// What the change took away under the name that a new site uses.
    pub(super) fn namesake(&self, pair: Pair<'_, '_, 'g>) -> Result<Option<Withdrawn<'g>>> {
        let (site, language) = (pair.new, pair.owner.file.language);
        if site.role == UseRole::Module {
            return Ok(self.withdrawn_module(site.name));
        }
        let mut holders = Vec::new();
        for &place in &site.holders {
            let holder = self.new_symbol(place)?;
            holders.extend(holder.map_or(Ok(None), |it| self.differences.predecessor(it))?);
        }
        let is_top_level =
            matches!(site.role, UseRole::Name | UseRole::ModuleMember | UseRole::ImportedName);
        let fits = |gone: &&Withdrawn<'g>| match gone.holder_name() {
            _ if !gone.symbol.file.language.links_with(language) => false,
            _ if gone.symbol.is_file() && !gone.is_inner => {
                is_top_level && site.role != UseRole::Name
            }
            None if gone.is_inner => holders.contains(&gone.symbol),
            None => is_top_level && site.state == State::Missing,
            Some(name) if gone.holder().is_file() => holders.iter().any(|it| it.name() == name),
            Some(_) => holders.contains(&gone.holder()),
        };
        Ok(self.withdrawals.named(site.name).iter().find(fits).copied())
    }

    /// The file whose path ends as the specifier does, after whatever that starts from.
    fn withdrawn_module(&self, specifier: &str) -> Option<Withdrawn<'g>> {
        let specifier = specifier.rsplit(':').next().unwrap_or_default();
        let separator = if specifier.contains('/') { '/' } else { '.' };
        let is_start = |part: &&str| part.is_empty() || part.starts_with(['.', '@', '~', '#', '$']);
        let parts: Vec<_> = specifier.split(separator).skip_while(is_start).map(stem).collect();
        let fits = |gone: &&Withdrawn| {
            let own = gone.symbol.path().rsplit('/').map(stem);
            gone.symbol.is_file()
                && !gone.is_inner
                && parts.iter().rev().zip(own).all(|(a, b)| *a == b)
        };
        self.withdrawals.named(parts.last()?).iter().find(fits).copied()
    }

    /// The linker takes an import that leads nowhere for a dependency's, and so all that it brings in.
    pub(super) fn lost_import(
        &self,
        pair: Pair<'_, '_, 'g>,
        dead: &[SymbolRef<'g>],
    ) -> Result<Option<Fault<'g>>> {
        if pair.new.state == State::Found || !pair.was(State::Found) {
            return Ok(None);
        }
        let Some(gone) = self.lost_target(pair)? else { return Ok(None) };
        let target = gone.symbol;
        let is_dead = match pair.new.role {
            UseRole::Module | UseRole::ImportedName if pair.new.state != State::Missing => {
                let is_whole_gone = pair.old.iter().flat_map(|old| &old.targets).all(|place| {
                    pair.new.role != UseRole::Module || self.new.file(place.path).is_none()
                });
                pair.is_same_line
                    && is_whole_gone
                    && (pair.new.role == UseRole::Module || self.is_from_same_source(pair)?)
                    && !self.doubts.may_have_new_dependencies()?
                    && self.doubts.is_lost(target, false)?
            }
            UseRole::Module | UseRole::ImportedName | UseRole::Key | UseRole::Override => false,
            _ => {
                dead.contains(&target)
                    || (target.parent().is_file() && dead.contains(&target.parent()))
            }
        };
        let reason = gone.fate(self.differences)?;
        Ok(is_dead.then(|| pair.fault(kind_of(pair), Some(target), reason, Verdict::Broken)))
    }

    /// A module that is still there may now pass the name on from a dependency.
    fn is_from_same_source(&self, pair: Pair<'_, '_, 'g>) -> Result<bool> {
        let language = pair.owner.file.language;
        Ok(language.imports_by_full_name()
            || !language.behaviour.binds_members_late() && pair.new.holders.is_empty())
    }

    fn lost_override(&self, pair: Pair<'_, '_, 'g>) -> Result<Option<Fault<'g>>> {
        let Some(target) = self.first_target(pair)?.filter(|_| pair.is_same_line) else {
            return Ok(None);
        };
        let is_marked =
            pair.owner.has(DeclFlags::OVERRIDING) || pair.owner.key().implements_trait();
        let Some(base) = self.differences.successor(target.parent())? else { return Ok(None) };
        if self.has_new_header(base) || self.has_new_header(pair.owner.parent()) {
            return Ok(None);
        }
        let (gone, heir) = (self.lost_target(pair)?, self.differences.successor(target)?);
        let verdict = match pair.new.state {
            State::Missing
                if is_marked && !pair.owner.file.language.behaviour.binds_members_late() =>
            {
                Verdict::Broken
            }
            State::Open(supplier) if is_marked && !target.has(DeclFlags::OVERRIDING) => {
                Verdict::Suspected(doubt_of(supplier))
            }
            State::Missing if is_marked => Verdict::Suspected(""),
            // It is no error, but nothing calls it any more.
            _ if heir.is_some_and(|it| it.name() != target.name()) => Verdict::Suspected(""),
            _ => return Ok(None),
        };
        let fate = match (gone, heir) {
            (Some(gone), _) => gone.fate(self.differences)?,
            (None, Some(heir))
                if self.differences.kinds_of(heir).contains(&ChangeKind::Signature) =>
            {
                "given other parameters".to_owned()
            }
            _ => return Ok(None),
        };
        let reason = format!("overrides nothing, as {} was {fate}", target.qualified_name());
        Ok(Some(pair.fault(Breakage::Implementation, Some(target), reason, verdict)))
    }

    /// Whether a type has other bases or decorators than it had.
    pub(super) fn has_new_header(&self, class: SymbolRef<'g>) -> bool {
        !class.is_file() && self.differences.kinds_of(class).contains(&ChangeKind::Signature)
    }
}

pub(super) fn kind_of(pair: Pair) -> Breakage {
    match pair.new.role {
        UseRole::Module | UseRole::ImportedName => Breakage::Import,
        UseRole::Handler => Breakage::Route,
        _ => Breakage::Missing,
    }
}

pub(super) fn doubt_of(supplier: Supplier) -> &'static str {
    match supplier {
        Supplier::Base => "a base from a dependency may have it",
        Supplier::Decorator => "a decorator may add it",
        Supplier::Other => "a macro, a star import or a catch-all may supply it",
    }
}
