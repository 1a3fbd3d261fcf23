//! Lists the steps of a site that a reader needs, each once.

use rustc_hash::FxHashSet;

use super::Explainer;
use super::answers::ExplainedStep;
use super::wording::limit;
use crate::base::error::Result;
use crate::facts::Expr;
use crate::link::trace::{Finding, Note, Question, Step, StepId};

/// Besides the decisive ones.
const MAX_STEPS: usize = 200;

impl Explainer<'_, '_> {
    /// `chain` leads from the site to its cause.
    pub(super) fn steps_below(&self, site: StepId, chain: &[StepId]) -> Result<Vec<ExplainedStep>> {
        let (mut listed, mut seen) = (Vec::new(), FxHashSet::default());
        // Each with its depth, and its place in the chain if it was reached along that.
        let mut waiting = vec![(site, 0, (!chain.is_empty()).then_some(0))];
        while let Some((id, mut depth, place)) = waiting.pop() {
            let (step, decisive) = (self.trace.step(id), place.is_some());
            if !decisive && (chain.contains(&id) || !seen.insert(id) || listed.len() >= MAX_STEPS) {
                continue;
            }
            if id != site && (says_something(step) || chain.last() == Some(&id)) {
                listed.push(ExplainedStep {
                    depth,
                    question: self.question(step)?,
                    finding: self.finding(&step.finding)?,
                    notes: self.notes(step),
                    decisive,
                });
                depth += 1;
            }
            let next = place.map(|place| place + 1).filter(|&next| next < chain.len());
            let mut next = next.map(|next| (next, chain[next]));
            let is_open = has_telling_parts(step);
            let parts = step.parts.iter().filter_map(|&part| {
                let place = next.take_if(|next| next.1 == part).map(|next| next.0);
                (is_open || place.is_some()).then_some((part, depth, place))
            });
            waiting.extend(parts.collect::<Vec<_>>().into_iter().rev());
        }
        Ok(listed)
    }

    pub(super) fn limits_below(&self, site: StepId) -> Vec<String> {
        let (mut limits, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), vec![site]);
        while let Some(step) = waiting.pop().map(|id| self.trace.step(id)) {
            waiting.extend(step.parts.iter().filter(|&&part| seen.insert(part)));
            limits.extend(step.notes.iter().filter_map(Note::limit).map(limit));
        }
        limits.sort_unstable();
        limits.dedup();
        limits
    }
}

/// The type of a name is told by the steps that it rests on, and that of a literal is plain.
fn says_something(step: &Step) -> bool {
    match (step.question, &step.finding) {
        (Question::Type(expr), _) => matches!(
            expr.expr(),
            Expr::Call { .. }
                | Expr::Element { .. }
                | Expr::Unwrap { .. }
                | Expr::Payload { .. }
                | Expr::Argument { .. }
                | Expr::ParameterOf { .. }
                | Expr::Injected { .. }
        ),
        (_, Finding::Types(types)) => !types.is_empty(),
        _ => true,
    }
}

/// How each base or star import was found matters only if it was not, and the prelude is given.
fn has_telling_parts(step: &Step) -> bool {
    match step.question {
        Question::Ancestors(_) | Question::Stars(_) => false,
        Question::Declared(decl) => !decl.file.is_prelude(),
        Question::Type(expr) | Question::Lookup(expr, _) => !expr.file().is_prelude(),
        _ => true,
    }
}
