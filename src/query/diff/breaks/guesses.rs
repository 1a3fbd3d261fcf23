//! Judges a member of a value whose type is not known, by a withdrawn or hidden one of its name.

use super::interfaces::ancestors;
use super::sites::Pair;
use super::withdrawn::Withdrawn;
use super::{Fault, Judge, Verdict};
use crate::base::error::Result;
use crate::base::words::words;
use crate::extract::singular;
use crate::facts::DeclFlags;
use crate::graph::{Edges, Graph, SymbolRef};
use crate::link::EdgeKind;
use crate::link::checks::{State, UseRole};
use crate::query::answers::Breakage;
use crate::query::diff::changes::Differences;

impl<'g> Judge<'_, 'g> {
    pub(super) fn guess(&self, pair: Pair<'_, '_, 'g>) -> Result<Option<Fault<'g>>> {
        let (site, language) = (pair.new, pair.owner.file.language);
        // Whoever wrote the line in this change knew of the rest of it.
        if !pair.is_same_line || !matches!(site.role, UseRole::Member | UseRole::Key) {
            return Ok(None);
        }
        // An extension of a dependency's type is told from that type's own members only by being there.
        if let Some(gone) = self
            .lost_target(pair)?
            .filter(|it| pair.is_same_owner && site.state == State::Foreign && !it.is_inner)
            && self.differences.successor(gone.symbol)?.is_none_or(|it| it.name() != site.name)
            && gone.symbol.has(DeclFlags::EXTENSION)
        {
            let (reason, doubt) = (gone.fate(self.differences)?, "a dependency may have it");
            return Ok(Some(pair.fault(
                Breakage::Missing,
                Some(gone.symbol),
                reason,
                Verdict::Suspected(doubt),
            )));
        }
        for &gone in self.withdrawals.named(site.name) {
            let Some(holder_name) = gone.holder_name() else { continue };
            let Some(holder) = self.differences.successor(gone.holder())? else { continue };
            let keeps_name =
                self.differences.successor(gone.symbol)?.is_some_and(|it| it.name() == site.name);
            if !gone.symbol.file.language.links_with(language)
                || (keeps_name && !gone.is_inner)
                || (gone.symbol.is_test_code() && !pair.owner.is_test_code())
                || self.doubts.was_override(gone)?
                || inherits(self.differences.new, holder, site.name)?
                || (!gone.is_inner && self.doubts.is_declared_anew(gone, site.name)?)
            {
                continue;
            }
            let was_meant = pair.is_same_owner
                && self.lost_target(pair)?.is_some_and(|it| it.symbol == gone.symbol);
            if was_meant
                || self.comes_from(pair, gone, holder)?
                || self.goes_by_name(pair, gone, holder_name)?
            {
                let (reason, doubt) =
                    (gone.fate(self.differences)?, "the type of the value is not known");
                return Ok(Some(pair.fault(
                    Breakage::Missing,
                    Some(gone.symbol),
                    reason,
                    Verdict::Suspected(doubt),
                )));
            }
        }
        Ok(None)
    }

    /// Whether the value is made from the holder, or is sent to it.
    fn comes_from(
        &self,
        pair: Pair<'_, '_, 'g>,
        gone: Withdrawn<'g>,
        holder: SymbolRef<'g>,
    ) -> Result<bool> {
        let is_holder =
            |path: &str, key: &str| (path, key) == (holder.path(), holder.key().as_str());
        if !gone.is_inner || holder.kind().is_callable() || holder.kind().is_type() {
            return Ok(false);
        }
        // A library may offer it under its own name, as in `db.query.users.findFirst()`.
        let is_passed = pair.new.chain.iter().skip(1).take(2).any(|&it| it == holder.name());
        if is_passed && !holder.has(DeclFlags::ENDPOINT)
            || pair.new.holders.iter().any(|it| is_holder(it.path, it.key))
        {
            return Ok(true);
        }
        let (graph, is_key) = (self.differences.new, pair.new.role == UseRole::Key);
        if !holder.has(DeclFlags::ENDPOINT) {
            return Ok(false);
        } else if pair.owner == holder {
            return Ok(!is_key && self.receiver_of(pair)?.is_some_and(|name| name == ["input"]));
        }
        let requests = graph.outgoing_where(pair.owner, |kind| kind == EdgeKind::Requests)?;
        Ok(is_key && requests.iter().any(|edge| edge.other == holder))
    }

    /// Whether the receiver is called like the holder, or nothing else has so particular a name.
    fn goes_by_name(
        &self,
        pair: Pair<'_, '_, 'g>,
        gone: Withdrawn<'g>,
        holder: &str,
    ) -> Result<bool> {
        let (name, language) = (pair.new.name, gone.symbol.file.language);
        let is_of_type = gone.holder().kind().is_type() || gone.holder().is_file();
        if pair.new.role != UseRole::Member || pair.new.state == State::Foreign || !is_of_type {
            return Ok(false);
        }
        let mut namesakes = self.differences.new.named(name)?;
        namesakes.retain(|it| it.may_be_guessed() && it.file.language.links_with(language));
        let receiver = self.receiver_of(pair)?.unwrap_or_default();
        let is_alike = |class: &str| {
            let own: Vec<_> = words(class).iter().map(|word| singular(word)).collect();
            !own.is_empty() && receiver.ends_with(&own)
        };
        if is_alike(holder) {
            return Ok(!namesakes.iter().any(|it| it.key().owner_name().is_some_and(is_alike)));
        }
        let is_particular = words(name).len() > 1
            || name.starts_with('_')
            || pair.owner.file.language.is_template();
        Ok(namesakes.is_empty()
            && is_particular
            && !self.doubts.is_key_elsewhere(pair.owner.file, name)?)
    }

    /// The words of the name that stands before the member, in the singular.
    fn receiver_of(&self, pair: Pair<'_, '_, 'g>) -> Result<Option<Vec<String>>> {
        let text = self.differences.texts.of(pair.owner.file)?;
        let before = text.start_of_line(pair.new.line, pair.new.column);
        let receiver = before.trim_end_matches(['.', '?', '!', '-', '>', '&']);
        let name = receiver.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next();
        let name = name.filter(|_| receiver.len() < before.len());
        Ok(name.map(|name| words(name).iter().map(|word| singular(word)).collect()))
    }
}

pub fn inherits<'g>(graph: &'g Graph, class: SymbolRef<'g>, name: &str) -> Result<bool> {
    Ok(ancestors(graph, class)?.iter().any(|base| base.children().any(|it| it.name() == name)))
}

/// The guesses, from other files, at a member that is no longer public and has no namesake.
pub fn of_hidden_members<'g>(differences: &Differences<'g>) -> Result<Vec<Fault<'g>>> {
    let (graph, mut faults) = (differences.new, Vec::new());
    let is_hidden = |it: SymbolRef| it.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED);
    for (old, new) in differences.changes.iter().filter_map(|it| it.old.zip(it.new)) {
        let is_narrowed = is_hidden(new) && !is_hidden(old) && old.name() == new.name();
        if !is_narrowed
            || words(new.name()).len() < 2
            || !graph.named(new.name())?.into_iter().all(is_hidden)
        {
            continue;
        }
        for edge in graph
            .guesses_at(new)?
            .into_iter()
            .filter(|it| it.path != new.path() && it.name == new.name())
        {
            let text = differences.texts.of(edge.other.file)?.lines(edge.line, edge.line);
            if differences.had_line(edge.other, edge.line, None)? {
                faults.push(Fault {
                    owner: edge.other,
                    line: edge.line,
                    column: text.find(edge.name).unwrap_or(0) as u32 + 1,
                    name: edge.name.to_owned(),
                    kind: Breakage::Access,
                    target: Some(old),
                    reason: "is no longer visible from here".to_owned(),
                    verdict: Verdict::Suspected("the type of the value is not known"),
                });
            }
        }
    }
    Ok(faults)
}
