//! What code does with the results of its calls, by the patterns of a language's `results.scm`.
//!
//! Only the callers of a function whose result has changed are asked, so this is not stored.

use rustc_hash::FxHashMap;

use super::Syntax;
use super::rules::{Match, Options, Part, ResultRole, Role, Rules, Table};
use crate::syntax::{NodeId, SourceTree};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ResultUse {
    pub wanted: Wanted,
    pub fate: Fate,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Wanted {
    #[default]
    Value,
    Promise,
    Either,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Fate {
    /// As one value.
    #[default]
    Used,
    Dropped,
    Forwarded,
    Returned,
    Taken(usize),
}

impl Syntax {
    /// By the line and the column of the name that each call has. A language without such patterns
    /// has none.
    pub fn result_uses(&self, source: &str) -> FxHashMap<(u32, u32), ResultUse> {
        let (rules, mut uses) = (self.rules(), FxHashMap::<_, ResultUse>::default());
        let has_patterns = rules.rules.iter().any(|rule| matches!(rule.role, Role::Result(_)));
        let Some(tree) = has_patterns.then(|| self.parse(source).ok()).flatten() else {
            return uses;
        };
        for node in (0..tree.len()).map(NodeId::new) {
            if let Some(place) = place_of_call(rules, &tree, node) {
                uses.entry(place).or_default();
            }
            let Some(found) = rules.find(Table::Results, &tree, node) else { continue };
            for place in found.all(Part::Item).filter_map(|call| place_of_call(rules, &tree, call))
            {
                uses.entry(place).or_default().add(&found, &tree);
            }
        }
        uses
    }
}

impl ResultUse {
    fn add(&mut self, found: &Match, tree: &SourceTree) {
        let Role::Result(role) = found.rule.role else { return };
        match role {
            ResultRole::Awaited => self.wanted = Wanted::Promise,
            ResultRole::Dropped => self.fate = Fate::Dropped,
            ResultRole::Forwarded => self.fate = Fate::Forwarded,
            ResultRole::Returned => self.fate = Fate::Returned,
            ResultRole::Taken => {
                let listed = found.all(Part::Pattern).flat_map(|list| tree.children(list));
                let listed = listed.filter(|&node| tree.is_named(node) || tree.text(node) == "_");
                let places = listed.chain(found.all(Part::Name));
                self.fate = Fate::Taken(places.filter(|&node| !tree.is_comment(node)).count());
            }
        }
        if found.has(Options::EITHER) {
            self.wanted = Wanted::Either;
        }
    }
}

fn place_of_call(rules: &Rules, tree: &SourceTree, node: NodeId) -> Option<(u32, u32)> {
    let call = rules.find(Table::Code, tree, node);
    let call = call.filter(|it| it.rule.role == Role::Call && !it.has(Options::PROPS))?;
    let callee = call.get(Part::Name).or(call.get(Part::Callee))?;
    let last =
        std::iter::successors(Some(callee), |&node| tree.named_children(node).last()).last()?;
    Some(tree.position(tree.range(last).start))
}
