//! Judges a site whose name is found, but that does not fit what it names.

use super::sites::Pair;
use super::withdrawn::Withdrawn;
use super::{Fault, Judge, Verdict};
use crate::base::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Edges, SymbolRef};
use crate::link::EdgeKind;
use crate::link::checks::{Certainty, Flaw, FlawKind};
use crate::query::answers::{Breakage, ChangeKind};
use crate::query::diff::texts::words;

/// A longer list of what a site lacks is cut.
const MAX_SUBJECTS: usize = 3;

impl<'g> Judge<'_, 'g> {
    pub(super) fn flaw(&self, pair: Pair<'_, '_, 'g>) -> Result<Option<Fault<'g>>> {
        let mut new = Vec::new();
        for flaw in &pair.new.flaws {
            let Some(cause) = self.new_symbol(flaw.cause)? else { continue };
            new.extend(self.verdict_on(pair, flaw, cause)?.map(|verdict| (verdict, flaw, cause)));
        }
        let Some(&(verdict, flaw, cause)) = new.iter().min_by_key(|it| it.0) else {
            return Ok(None);
        };
        let mut subjects: Vec<_> = new.iter().map(|it| it.1.subject).take(MAX_SUBJECTS).collect();
        subjects.extend((new.len() > MAX_SUBJECTS).then_some("more"));
        let subject = subjects.join(", ");
        let reason = match (flaw.kind, flaw.subject) {
            (FlawKind::LacksArgument, "") => "now needs another argument".into(),
            (FlawKind::LacksArgument | FlawKind::LacksKey, _) => format!("now needs {subject}"),
            (FlawKind::ExtraArgument, "") => "now takes fewer arguments".into(),
            (FlawKind::ExtraArgument, _) => format!("no longer takes {subject}"),
            (FlawKind::Arguments, _) => "no longer takes these arguments".into(),
            (FlawKind::Hidden, _) => "is no longer visible from here".into(),
            (FlawKind::LacksMember, _) => format!("asks for {subject}, which this type lacks"),
        };
        let target = self.differences.predecessor(cause)?;
        let target = target
            .map_or_else(|| self.differences.predecessor(cause.parent()), |it| Ok(Some(it)))?;
        Ok(Some(pair.fault(kind_of(flaw), target, reason, verdict)))
    }

    fn verdict_on(
        &self,
        pair: Pair<'_, '_, 'g>,
        flaw: &Flaw,
        cause: SymbolRef<'g>,
    ) -> Result<Option<Verdict>> {
        let former = pair
            .old
            .into_iter()
            .flat_map(|old| &old.flaws)
            .filter(|it| kind_of(it) == kind_of(flaw));
        let is_of_members = matches!(flaw.kind, FlawKind::LacksMember | FlawKind::LacksKey);
        // Where the check is not sure, an old flaw shows that it misreads the site.
        let is_same = |old: &Flaw| {
            !is_of_members || flaw.certainty != Certainty::Certain || old.subject == flaw.subject
        };
        if former.clone().any(is_same) {
            return Ok(None);
        }
        let kinds = self.differences.kinds_of(cause);
        let is_reshaped = self.is_reshaped(cause, flaw)?;
        // A test may pass the wrong arguments on purpose, so a site's own edit is no evidence.
        let is_explained = match flaw.kind {
            FlawKind::LacksMember => is_reshaped || pair.old.is_some(),
            FlawKind::Hidden => is_reshaped || pair.is_same_line,
            FlawKind::LacksKey => {
                is_reshaped && (pair.old.is_some() || flaw.cause.inner.is_empty())
            }
            _ => is_reshaped || (pair.is_same_owner && pair.old.is_some()),
        };
        let is_compared =
            pair.old.is_some() || (kinds.contains(&ChangeKind::Renamed) && !is_of_members);
        if !is_explained || !(flaw.certainty == Certainty::Certain || is_compared) {
            return Ok(None);
        }
        let is_certain = match flaw.certainty {
            Certainty::IfNew => pair.old.is_some() && pair.is_same_line,
            certainty => certainty == Certainty::Certain,
        };
        let (owner, graph) = (pair.owner, self.differences.new);
        let (behaviour, text) =
            (owner.file.language.behaviour, self.differences.texts.of(owner.file)?);
        let is_redecorated =
            |class: SymbolRef<'g>| class.has(DeclFlags::DECORATED) && self.has_new_header(class);
        let has =
            |kind| graph.incoming_where(owner, |own| own == kind).map(|edges| !edges.is_empty());
        let whole = Withdrawn { symbol: cause, is_inner: false };
        let doubt = match flaw.kind {
            // A name in a string gets past the check of who may use it.
            FlawKind::Hidden
                if text.rest_of_line(pair.new.line, pair.new.column).starts_with(['"', '\'']) =>
            {
                return Ok(None);
            }
            FlawKind::Hidden
                if behaviour.binds_members_late()
                    && self.doubts.is_given_outside(whole, pair.new.name)? =>
            {
                "other code may open it again"
            }
            FlawKind::Hidden if is_certain && !is_redecorated(cause.parent()) => {
                return Ok(Some(Verdict::Broken));
            }
            FlawKind::Hidden => "a friend or a decorator may let it pass",
            FlawKind::LacksMember => {
                let mut header = words(text.line(owner.outline().line));
                let is_unchecked = flaw.certainty != Certainty::Certain;
                // Without a compiler, a class is only wrong once it has an instance.
                let may_be_abstract = is_unchecked
                    && (header.any(|word| behaviour.definers.contains(&word))
                        || behaviour.binds_members_late() && !has(EdgeKind::Calls)?);
                let is_redecorated = owner.children().chain([owner]).any(|it| {
                    it.has(DeclFlags::DECORATED)
                        && !it.kind().is_callable()
                        && !self.differences.kinds_of(it).iter().all(|it| *it == ChangeKind::Body)
                });
                match () {
                    () if is_certain && !may_be_abstract && !is_redecorated => {
                        return Ok(Some(Verdict::Broken));
                    }
                    () if is_unchecked && has(EdgeKind::Extends)? => return Ok(None),
                    () => "it may inherit, generate or delegate that",
                }
            }
            FlawKind::LacksKey
                if self.doubts.is_given_outside(whole, flaw.subject)? && is_certain =>
            {
                "it may be given a default"
            }
            _ if self.doubts.has_conditional_signature(cause)? => {
                "a condition of the build decides what it takes"
            }
            _ if is_certain => return Ok(Some(Verdict::Broken)),
            FlawKind::LacksKey => "only a part of the type may be asked for",
            FlawKind::LacksArgument
                if self.doubts.is_given_a_default(flaw.subject)?
                    && !behaviour.binds_members_late() =>
            {
                return Ok(None);
            }
            _ => "it may take more than is written",
        };
        Ok(Some(Verdict::Suspected(doubt)))
    }

    /// Whether the change has made the declaration ask for something else.
    fn is_reshaped(&self, cause: SymbolRef<'g>, flaw: &Flaw) -> Result<bool> {
        let differences = self.differences;
        Ok(match differences.kinds_of(cause) {
            [ChangeKind::Added]
                if kind_of(flaw) == Breakage::Arguments && flaw.kind != FlawKind::LacksKey =>
            {
                // A function that is renamed and rewritten at once is not paired with what it was.
                let is_replaced =
                    |it: &SymbolRef| it.kind().is_callable() && it.path() == cause.path();
                differences.pairing.removed.iter().any(is_replaced)
                    || (cause.has(DeclFlags::CONSTRUCTOR)
                        && differences.predecessor(cause.parent())?.is_some())
            }
            [ChangeKind::Added] => {
                !cause.parent().is_file() && differences.predecessor(cause.parent())?.is_some()
            }
            [] | [ChangeKind::Body] if cause.kind().is_type() => {
                let is_part = |it: SymbolRef| {
                    it.kind() == SymbolKind::Field || it.has(DeclFlags::CONSTRUCTOR)
                };
                let old = differences.predecessor(cause)?;
                let has_lost = |it: &SymbolRef| Some(it.parent()) == old && is_part(*it);
                cause.kind() == SymbolKind::Type && !differences.kinds_of(cause).is_empty()
                    || cause
                        .children()
                        .any(|it| is_part(it) && !differences.kinds_of(it).is_empty())
                    || differences.pairing.removed.iter().any(has_lost)
            }
            [ChangeKind::Body] => flaw.kind == FlawKind::LacksKey && !flaw.cause.inner.is_empty(),
            kinds => {
                kinds.iter().any(|kind| matches!(kind, ChangeKind::Signature | ChangeKind::Renamed))
            }
        })
    }
}

fn kind_of(flaw: &Flaw) -> Breakage {
    match flaw.kind {
        FlawKind::Hidden => Breakage::Access,
        FlawKind::LacksMember => Breakage::Implementation,
        _ => Breakage::Arguments,
    }
}
