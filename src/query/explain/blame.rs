//! Follows the failed steps of a site down to the first thing that was not known.

use crate::facts::Expr;
use crate::link::trace::{Finding, Note, Question, Step, StepId, Trace};
use crate::link::{Limit, Lookup, Resolution, Ty};

/// Starts with `site`. Each further step is the part of the one before that made it fail.
pub fn failures_below(trace: &Trace, site: StepId) -> Vec<StepId> {
    let blamed = |&id: &StepId| {
        let step = trace.step(id);
        let parts = step.parts.iter().filter_map(|&id| Some((share_of(trace.step(id), step)?, id)));
        parts.min_by_key(|&(share, _)| share).map(|(_, part)| part)
    };
    std::iter::successors(Some(site), blamed).collect()
}

pub fn limit_met(step: &Step) -> Option<Limit> {
    step.notes.iter().find_map(Note::limit)
}

/// How a finding leads to nothing of the repository.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure<'a> {
    Missing,
    Unknown,
    /// By its path, if it has one.
    External(&'a str),
}

impl<'a> Failure<'a> {
    pub fn of(finding: &Finding<'a>) -> Option<Self> {
        match *finding {
            Finding::Lookup(lookup) => Self::of_lookup(lookup),
            Finding::Type(ty) => Self::of_type(ty),
            Finding::Types(ref types) => types.iter().find_map(|&ty| Self::of_type(ty)),
            Finding::Import(Resolution::Missing) => Some(Self::Missing),
            Finding::Import(Resolution::External(path)) => Some(Self::External(path)),
            Finding::Ambiguous(_) => Some(Self::Unknown),
            Finding::None | Finding::Import(_) | Finding::Chosen(_) | Finding::Names(_) => None,
        }
    }

    fn of_lookup(lookup: Lookup<'a>) -> Option<Self> {
        match lookup {
            Lookup::Found(_) => None,
            Lookup::Several(lookups) => lookups.iter().find_map(|&lookup| Self::of_lookup(lookup)),
            Lookup::Value(ty) => Self::of_type(ty),
            Lookup::Unknown => Some(Self::Unknown),
            Lookup::Missing => Some(Self::Missing),
        }
    }

    fn of_type(ty: Ty<'a>) -> Option<Self> {
        match ty {
            Ty::Unknown | Ty::Nothing => Some(Self::Unknown),
            Ty::External { path, .. } => Some(Self::External(path)),
            Ty::Union(items) if items.contains(&Ty::Unknown) => Some(Self::Unknown),
            Ty::Union(items) => {
                let failures = items.iter().map(|&item| Self::of_type(item));
                failures.reduce(|first, next| next.and(first)).flatten()
            }
            _ => None,
        }
    }
}

/// Why a part may have made its step fail, from the surest. A step tries many things that have no
/// say in its outcome, such as each import of a file, or the arguments of a call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Share {
    /// It is what the step takes a member of, or calls.
    Subject,
    CutShort,
    /// The step passes its failure on.
    SameFailure,
    /// It lists the places to look in, and one of them cannot be seen into.
    ClosedPlace,
    Input,
    Argument,
}

fn share_of(part: &Step, step: &Step) -> Option<Share> {
    let (own, failure) = (Failure::of(&step.finding), Failure::of(&part.finding));
    match step.finding {
        // The name was found, so only the choice among its overloads can have failed.
        Finding::Lookup(Lookup::Found(_)) => {
            return matches!(part.finding, Finding::Ambiguous(_)).then_some(Share::Input);
        }
        Finding::Ambiguous(_) => return None,
        _ if failure.is_none() => return limit_met(part).map(|_| Share::CutShort),
        _ => {}
    }
    if let (Question::Lookup(whole, _) | Question::Type(whole), Question::Type(inner)) =
        (step.question, part.question)
    {
        match *whole.expr() {
            Expr::Member { of, .. } | Expr::Call { callee: of, .. }
                if whole.with_id(of) == inner =>
            {
                return Some(Share::Subject);
            }
            Expr::Call { .. } => return Some(Share::Argument),
            _ => {}
        }
    }
    let is_list = matches!(part.finding, Finding::Types(_));
    match (step.question, own) {
        _ if failure == own && !is_list => Some(Share::SameFailure),
        (Question::Lookup(..), Some(Failure::Missing)) => None,
        // A name that is merely taken to come from outside has no other path than itself.
        (Question::Lookup(expr, _), Some(Failure::External(path))) => {
            let is_doubt = path.is_empty() || Some(path) == expr.name();
            (is_list && is_doubt && !step.notes.contains(&Note::Builtin))
                .then_some(Share::ClosedPlace)
        }
        _ if is_list => Some(Share::ClosedPlace),
        _ => Some(Share::Input),
    }
}
