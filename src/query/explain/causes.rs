//! Says why the last of a chain of failed steps has failed.

use super::Explainer;
use super::answers::{Cause, CauseKind};
use super::blame::{Failure, limit_met};
use super::wording::{expression, limit, member_name};
use crate::base::error::Result;
use crate::facts::{DeclKind, Expr, HOLE, Site, SiteRole};
use crate::link::trace::{ExprRef, Finding, Note, Question, Step, StepId, TracedSite};
use crate::link::{Lookup, Resolution, Ty};

impl<'a> Explainer<'_, 'a> {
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
            Question::Site => self.of_site(&site.site, name, last)?,
            _ => self.of_step(last)?,
        };
        match self.defect_behind(last)? {
            Some(defect) if defect.kind == CauseKind::NotIndexed => cause = defect,
            Some(doubt) => cause.text = format!("{} ({})", cause.text, doubt.text),
            None => {
                let doubt = self.left_out_namesake(last)?.map(|doubt| format!(" ({})", doubt.text));
                cause.text.extend(doubt);
            }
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

    /// A file that is left out, and is named like what the step did not find. Where names are
    /// found through an index, the step has tried no path.
    fn left_out_namesake(&self, step: &Step<'a>) -> Result<Option<Cause>> {
        let name = match (step.question, &step.finding) {
            (Question::Lookup(expr, _), _) => expr.name(),
            (Question::Import(root, index), Finding::Import(Resolution::Missing)) => {
                root.file.facts.name(root.file.facts.specifiers[index]).rsplit(['/', '.']).next()
            }
            _ => None,
        };
        let path = name.and_then(|name| self.files.left_out_named(name, self.file.language));
        path.map_or(Ok(None), |path| self.files.defect(path))
    }

    /// What the site sends or serves, since that is what the other side has to match.
    fn of_channel(&self, site: &Site) -> Result<String> {
        let links = &self.files.graph.links(self.file)?.links;
        let text = |name| links.names.get(name).replace(HOLE, "*");
        Ok(match links.channels.sent_at(site) {
            Some(sent) => {
                let address = [text(sent.method), text(sent.address)].join(" ");
                format!(
                    "nothing serves `{}` on the channel `{}`",
                    address.trim(),
                    text(sent.channel)
                )
            }
            None => "it serves a channel, or its object is not from the framework's package".into(),
        })
    }

    /// No step has failed, and yet the site has no edge.
    fn of_site(&self, at: &Site, name: &str, site: &Step<'a>) -> Result<Cause> {
        let found = match site.finding {
            Finding::Lookup(Lookup::Several(lookups)) => {
                lookups.iter().flat_map(|lookup| lookup.decls()).copied().collect()
            }
            Finding::Lookup(lookup) => lookup.decls().to_vec(),
            _ => Vec::new(),
        };
        let own: Vec<_> = found.iter().filter(|decl| !decl.file.is_prelude()).collect();
        let (kind, text) = match (at.role, &site.finding) {
            (SiteRole::Text, _) => (CauseKind::NoMatch, "a string makes no edge".into()),
            (SiteRole::Method, _) => (
                CauseKind::NoMatch,
                format!("no written base of its type declares `{name}` in the repository"),
            ),
            (SiteRole::Handler, _) => (CauseKind::NoMatch, "the handler is no symbol".into()),
            (SiteRole::Emit, _) => (CauseKind::NoMatch, "the event has no listener".into()),
            (SiteRole::Channel, _) => (CauseKind::NoMatch, self.of_channel(at)?),
            (SiteRole::Import | SiteRole::ImportedName, _) => {
                let text =
                    "it is found, but the edge of an import is that of its module, to another file";
                (CauseKind::NoSymbol, text.into())
            }
            _ if own.is_empty() && found.iter().any(|decl| decl.file.is_dependency()) => {
                (CauseKind::External, format!("`{name}` is a dependency's"))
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
            (_, finding) if Failure::of(finding).is_some() => {
                return Ok(untyped(&format!("`{name}`")));
            }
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
                (CauseKind::External, format!("the {question} leads outside the repository"))
            }
            (_, Finding::Ambiguous(decls)) => {
                let text = format!("the arguments do not tell {} overloads apart", decls.len());
                (CauseKind::Overload, text)
            }
            (Question::Lookup(expr, _), _) => return self.of_lookup(expr, step),
            (Question::Type(expr), _) if matches!(expr.expr(), Expr::Builtin { .. }) => {
                (CauseKind::Standard, format!("`{}` is the standard library's", expression(expr)))
            }
            (Question::Type(expr), _) if expr.expr() == &Expr::Unknown => {
                return Ok(untyped("a value"));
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
        let is_external = matches!(Failure::of(&step.finding), Some(Failure::External(_)));
        let (kind, text) = match (expr.expr(), self.owner(step)) {
            _ if step.notes.contains(&Note::Builtin) => {
                (CauseKind::Standard, format!("`{name}` is built in"))
            }
            (Expr::Name { .. }, _) => {
                let text = format!("nothing in sight in {} declares `{name}`", expr.file().path);
                match is_external {
                    true => (
                        CauseKind::External,
                        format!("{text}, so it is taken to come from outside"),
                    ),
                    false => (CauseKind::Name, text),
                }
            }
            (_, None) => return Ok(untyped(&format!("what `{name}` is taken from"))),
            (_, Some(Ty::Package(package))) if is_external => {
                let path = [package, ".", name].concat();
                let path = path.trim_start_matches('.');
                (CauseKind::External, format!("no file of the repository declares `{path}`"))
            }
            (_, Some(owner @ (Ty::Instance(class, _) | Ty::Class(&Ty::Instance(class, _)))))
                if class.file.is_prelude() =>
            {
                let owner = self.ty(owner)?;
                (
                    CauseKind::Standard,
                    format!("the prelude does not declare {} of {owner}", member_name(name)),
                )
            }
            (_, Some(owner)) => (
                CauseKind::Member,
                format!("no {} is found in {}", member_name(name), self.ty(owner)?),
            ),
        };
        Ok(Cause::new(kind, text))
    }
}

fn untyped(subject: &str) -> Cause {
    let what = "a parameter with no written type, a local that depends on itself, or an expression that no pattern gives a value";
    Cause::new(CauseKind::Untyped, format!("{subject} is {what}"))
}
