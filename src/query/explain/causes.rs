//! Follows the failed steps of a site down to the first thing that was not known.

use super::Explainer;
use super::answers::{Cause, CauseKind};
use super::wording::{expression, limit};
use crate::base::error::Result;
use crate::facts::{DeclKind, Expr, SiteRole};
use crate::link::trace::{ExprRef, Finding, Note, Question, Step, StepId, TracedSite};
use crate::link::{Limit, Lookup, Resolution, Ty};

impl<'a> Explainer<'_, 'a> {
    /// Starts with `site`. Each further step is the part of the one before that made it fail.
    pub(super) fn failures_below(&self, site: StepId) -> Vec<StepId> {
        let blamed = |&id: &StepId| {
            let step = self.trace.step(id);
            let failed = step.parts.iter().copied().filter(|&part| {
                let part = self.trace.step(part);
                match step.finding {
                    // The name was found, so only the choice among its overloads can have failed.
                    Finding::Lookup(Lookup::Found(_)) => {
                        matches!(part.finding, Finding::Ambiguous(_))
                    }
                    Finding::Ambiguous(_) => false,
                    _ => has_failed(&part.finding) || limit_met(part).is_some(),
                }
            });
            failed.min_by_key(|&part| is_aside(step, self.trace.step(part)))
        };
        std::iter::successors(Some(site), blamed).collect()
    }

    pub(super) fn cause(&self, site: &TracedSite, name: &str, chain: &[StepId]) -> Result<Cause> {
        let steps: Vec<_> = chain.iter().map(|&id| self.trace.step(id)).collect();
        // The site itself also hears of the limits that earlier sites have met.
        let own = &steps[usize::from(steps.len() > 1)..];
        if let Some(cap) = own.iter().rev().find_map(|step| limit_met(step)) {
            let text = format!("the look-up stopped at the limit of {}", limit(cap));
            return Ok(Cause::new(CauseKind::Limit, text));
        }
        let last = steps[steps.len() - 1];
        let mut cause = match last.question {
            Question::Site => self.of_site(site.site.role, name, last)?,
            _ => self.of_step(last)?,
        };
        match self.defect_behind(last)? {
            Some(defect) if defect.kind == CauseKind::NotIndexed => cause = defect,
            Some(doubt) => cause.text = format!("{} ({})", cause.text, doubt.text),
            None => {}
        }
        let holder =
            steps.iter().rev().skip(1).find(|step| {
                matches!(step.question, Question::Declared(_) | Question::Ancestors(_))
            });
        if let Some(holder) = holder {
            cause.text = format!("{}; the {} depends on that", cause.text, self.question(holder)?);
        }
        Ok(cause)
    }

    /// A file in which the step looked, and which the graph lacks in whole or in part.
    fn defect_behind(&self, step: &Step<'a>) -> Result<Option<Cause>> {
        let mut paths = step.notes.iter().filter_map(|note| match note {
            Note::Tried(path) => Some(path),
            Note::LookedIn(scope) => Some(&scope.file.path),
            _ => None,
        });
        paths.find_map(|path| self.files.defect(path).transpose()).transpose()
    }

    /// No step has failed, and yet the site has no edge.
    fn of_site(&self, role: SiteRole, name: &str, site: &Step<'a>) -> Result<Cause> {
        let found = match site.finding {
            Finding::Lookup(Lookup::Several(lookups)) => {
                lookups.iter().flat_map(|lookup| lookup.decls()).copied().collect()
            }
            Finding::Lookup(lookup) => lookup.decls().to_vec(),
            _ => Vec::new(),
        };
        let own: Vec<_> = found.iter().filter(|decl| !decl.file.is_prelude()).collect();
        let (kind, text) = match (role, &site.finding) {
            (SiteRole::Text, _) => (CauseKind::NoMatch, "a string makes no edge".into()),
            (SiteRole::Method, _) => {
                (CauseKind::NoMatch, format!("`{name}` overrides no method of the repository"))
            }
            (SiteRole::Handler, _) => (CauseKind::NoMatch, "the handler is no symbol".into()),
            (SiteRole::Emit, _) => (CauseKind::NoMatch, "the event has no listener".into()),
            (SiteRole::Import | SiteRole::ImportedName, _) => {
                let text = "an edge of an import goes to another file, and from the name of that";
                (CauseKind::NoSymbol, text.into())
            }
            _ if !found.is_empty() && own.is_empty() => {
                (CauseKind::Standard, format!("`{name}` is the standard library's"))
            }
            _ if own
                .iter()
                .any(|decl| decl.decl().is_symbol() && decl.kind() == DeclKind::Function) =>
            {
                let text = "which is taken to go to one from outside the repository";
                (
                    CauseKind::Overload,
                    format!("no `{name}` here has a body and fits the call, {text}"),
                )
            }
            (_, finding) if has_failed(finding) => (CauseKind::Untyped, untyped(name)),
            _ => (CauseKind::NoSymbol, format!("`{name}` is {}", self.finding(&site.finding)?)),
        };
        Ok(Cause::new(kind, text))
    }

    /// The step has failed, and none of its parts is to blame.
    fn of_step(&self, step: &Step<'a>) -> Result<Cause> {
        let question = self.question(step)?;
        let (kind, text) = match (step.question, &step.finding) {
            _ if step.notes.contains(&Note::Cycle) => {
                (CauseKind::Untyped, format!("the {question} depends on itself"))
            }
            (_, Finding::Import(Resolution::Missing)) => {
                (CauseKind::Import, format!("the {question} leads to no file"))
            }
            (_, Finding::Import(_)) => {
                (CauseKind::Import, format!("the {question} leads outside the repository"))
            }
            (_, Finding::Ambiguous(decls)) => {
                let text = format!("the arguments do not tell {} overloads apart", decls.len());
                (CauseKind::Overload, text)
            }
            (Question::Lookup(expr, _), _) => return self.of_lookup(expr, step),
            (Question::Type(expr), _) if matches!(expr.expr(), Expr::Builtin { .. }) => {
                (CauseKind::Standard, format!("`{}` is the standard library's", expression(expr)))
            }
            (Question::Declared(_), _) => {
                (CauseKind::Untyped, format!("the {question} is neither written nor inferred"))
            }
            (_, finding) => {
                (CauseKind::Untyped, format!("the {question} is {}", self.finding(finding)?))
            }
        };
        Ok(Cause::new(kind, text))
    }

    fn of_lookup(&self, expr: ExprRef<'a>, step: &Step<'a>) -> Result<Cause> {
        let name = expr.name().unwrap_or_default();
        let (kind, text) = match (expr.expr(), self.owner(step)) {
            _ if step.notes.contains(&Note::Builtin) => {
                (CauseKind::Standard, format!("`{name}` is built in"))
            }
            (Expr::Name { .. }, _) => {
                let text = format!("nothing in sight in {} declares `{name}`", expr.file().path);
                match step.finding {
                    Finding::Lookup(Lookup::Value(_)) => {
                        (CauseKind::Name, format!("{text}, so it is taken to come from outside"))
                    }
                    _ => (CauseKind::Name, text),
                }
            }
            (_, None) => (CauseKind::Untyped, untyped(&format!("?.{name}"))),
            (_, Some(owner @ (Ty::Instance(class, _) | Ty::Class(&Ty::Instance(class, _)))))
                if class.file.is_prelude() =>
            {
                let owner = self.ty(owner)?;
                (CauseKind::Standard, format!("the prelude gives no type for `{name}` of {owner}"))
            }
            (_, Some(owner)) => {
                (CauseKind::Member, format!("no `{name}` is found in {}", self.ty(owner)?))
            }
        };
        Ok(Cause::new(kind, text))
    }
}

fn limit_met(step: &Step) -> Option<Limit> {
    step.notes.iter().find_map(Note::limit)
}

fn untyped(spelling: &str) -> String {
    format!(
        "`{spelling}` starts from a parameter with no written type, or from an expression that no pattern gives a value"
    )
}

/// Whether a part that failed may well have had no say in the outcome of its step.
fn is_aside(step: &Step, part: &Step) -> bool {
    match (step.question, part.question) {
        (Question::Type(whole), Question::Type(part)) => match whole.expr() {
            Expr::Call { callee, .. } => whole.with_id(*callee) != part,
            _ => false,
        },
        _ => false,
    }
}

fn has_failed(finding: &Finding) -> bool {
    match finding {
        Finding::Lookup(lookup) => leads_nowhere(*lookup),
        Finding::Type(ty) => is_opaque(*ty),
        Finding::Types(types) => types.iter().any(|&ty| is_opaque(ty)),
        Finding::Import(resolution) => {
            matches!(resolution, Resolution::Missing | Resolution::External(_))
        }
        Finding::Ambiguous(_) => true,
        Finding::None | Finding::Chosen(_) | Finding::Names(_) => false,
    }
}

fn leads_nowhere(lookup: Lookup) -> bool {
    match lookup {
        Lookup::Found(_) => false,
        Lookup::Several(lookups) => lookups.iter().any(|&lookup| leads_nowhere(lookup)),
        Lookup::Value(ty) => is_opaque(ty),
        Lookup::Unknown | Lookup::Missing => true,
    }
}

/// Whether nothing of the repository can be found through it.
fn is_opaque(ty: Ty) -> bool {
    match ty {
        Ty::Unknown | Ty::Nothing | Ty::External { .. } => true,
        Ty::Union(items) => {
            items.contains(&Ty::Unknown) || items.iter().all(|&item| is_opaque(item))
        }
        _ => false,
    }
}
