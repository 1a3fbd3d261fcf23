//! Judges a site whose target is still there, but no longer found from where the site stands.

use super::absences::{doubt_of, kind_of};
use super::run_time::Supply;
use super::sites::Pair;
use super::withdrawn::Withdrawn;
use super::{Fault, Judge, Verdict};
use crate::base::error::Result;
use crate::facts::DeclFlags;
use crate::graph::{File, SymbolRef};
use crate::link::EdgeKind;
use crate::link::checks::{State, Supplier, UseRole};

impl<'g> Judge<'_, 'g> {
    /// What the site meant is still there, or was never the repository's.
    pub(super) fn out_of_reach(&self, pair: Pair<'_, '_, 'g>) -> Result<Option<Fault<'g>>> {
        let target = self.first_target(pair)?;
        // A mixin may leave a method to whichever classes include it.
        let is_pasted = |it: SymbolRef| it.parent().has(DeclFlags::MIXIN | DeclFlags::EMBEDDED);
        let was_of_host = is_pasted(pair.owner)
            && target.is_some_and(|it| it.kind().is_callable() && !is_pasted(it));
        if pair.new.state != State::Missing || was_of_host {
            return Ok(None);
        }
        let is_own_import = |it: &Withdrawn| {
            it.is_inner && pair.old_file.is_some_and(|file| it.symbol == file.root())
        };
        let was_imported = self.withdrawals.named(pair.new.name).iter().any(is_own_import);
        let behaviour = pair.owner.file.language.behaviour;
        let (reason, verdict) = match (pair.new.role, target) {
            (UseRole::Name, _) if was_imported => {
                let is_certain = behaviour.has_no_ambient_names()
                    && (target.is_some()
                        || !self.doubts.has_new_imports(pair.old_file, pair.owner.file)?);
                let doubt = Verdict::Suspected("the build may provide it");
                if !is_certain && self.doubts.may_have_new_dependencies()? {
                    return Ok(None);
                }
                ("is no longer imported", if is_certain { Verdict::Broken } else { doubt })
            }
            (UseRole::ImportedName | UseRole::ModuleMember, None) => {
                let Some(gone) = self.namesake(pair)?.filter(|it| it.is_inner) else {
                    return Ok(None);
                };
                let reason = gone.fate(self.differences)?;
                let verdict = self.if_missing(pair, gone)?;
                return Ok(
                    verdict.map(|it| pair.fault(kind_of(pair), Some(gone.symbol), reason, it))
                );
            }
            (_, None) => return Ok(None),
            (UseRole::Module | UseRole::ImportedName, _) => {
                ("can no longer be imported from there", Verdict::Broken)
            }
            (UseRole::Name, Some(target))
                if takes_names_from_build(pair.owner.file) && self.is_untouched(target)? =>
            {
                // What comes through another header may still be declared ahead there.
                let is_edited = pair.old_file.is_none_or(|it| it.blob != pair.owner.file.blob);
                if !is_edited && self.includes_headers(pair.owner.file)? {
                    return Ok(None);
                }
                (
                    "can no longer be reached from here",
                    Verdict::Suspected("the build may provide it"),
                )
            }
            (UseRole::Name | UseRole::ModuleMember | UseRole::Text, _) => {
                ("can no longer be reached from here", Verdict::Broken)
            }
            // A generated part may name the base.
            (UseRole::SuperMember, _) if pair.owner.parent().has(DeclFlags::PARTIAL) => {
                return Ok(None);
            }
            (UseRole::SuperMember, _) => (
                "is not in the bases that its type has now",
                Verdict::Suspected(doubt_of(Supplier::Base)),
            ),
            // An edit can change a receiver's type in a way that only the compiler follows.
            _ if !pair.is_same_owner => return Ok(None),
            _ if behaviour.binds_members_late() => (
                "is not in the type that the value has now",
                Verdict::Suspected("that type is inferred"),
            ),
            _ => ("is not in the type that the value has now", Verdict::Broken),
        };
        if let Some(symbol) = target {
            let home = Withdrawn { symbol, is_inner: false };
            let is_made = !was_imported
                && self.doubts.supply_at_run_time(home, pair.new.name)? == Supply::Likely;
            if is_made || self.is_sound_anyway(pair, symbol, None)? {
                return Ok(None);
            }
        }
        Ok(Some(pair.fault(kind_of(pair), target, reason.to_owned(), verdict)))
    }

    fn is_untouched(&self, old: SymbolRef<'g>) -> Result<bool> {
        Ok(self.differences.successor(old)?.is_some_and(|new| new.file.blob == old.file.blob))
    }

    /// Then what the file sees depends on the paths that its build searches.
    pub(super) fn includes_headers(&self, file: &'g File) -> Result<bool> {
        let graph = self.differences.new;
        Ok(takes_names_from_build(file)
            && graph.links(file)?.links.edges.iter().any(|it| it.kind == EdgeKind::Imports))
    }
}

/// A build can open a namespace, or include a header, in every file.
fn takes_names_from_build(file: &File) -> bool {
    file.language.imports_by_full_name() && !file.language.behaviour.binds_members_late()
}
