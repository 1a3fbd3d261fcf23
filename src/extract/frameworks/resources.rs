//! What the resources around a route do to its path: they name their keys, and may be shallow.

use super::OpenNode;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{FrameworkRole, Match, Part, Role};

/// In a template, the name of the parameter that picks one item of a resource.
const KEY: char = '#';
const DEFAULT_KEY: &str = "id";
/// A template that starts so goes from an item back to its resource.
const UP: &str = "..";

impl<'a> Lowering<'a> {
    /// Puts in the key of the nearest resource. One without items has no key to leave or to add.
    pub(super) fn with_key(&self, found: &Match, template: &str) -> String {
        if !template.contains(KEY) && !template.starts_with(UP) {
            return template.to_owned();
        }
        let around = self.groups(found.node).rev().map(|group| &group.found);
        let resource = [found].into_iter().chain(around).find(|it| is_resource(it));
        if resource.is_some_and(|it| !has_items(it)) {
            let below = template.trim_start_matches(UP);
            return below.split_once(KEY).map_or(below, |it| it.1).to_owned();
        }
        let key = resource.and_then(|it| it.get(Part::Pattern));
        template.replace(KEY, key.map_or(DEFAULT_KEY, |node| self.literal(node)))
    }

    /// The groups that count in a route's path and name. An item of a shallow resource is known by
    /// its key alone, so the resources above that drop out.
    pub(super) fn groups_of_route(
        &self,
        found: &Match<'a>,
        action: Option<&str>,
    ) -> Vec<&OpenNode<'a>> {
        let groups: Vec<_> = self.groups(found.node).collect();
        let chain: Vec<_> = groups.iter().map(|group| &group.found).chain([found]).collect();
        let Some(shallow) = chain.iter().position(|it| it.get(Part::Condition).is_some()) else {
            return groups;
        };
        let is_below_item = |index: usize| match chain.get(index + 1) {
            Some(next) => next
                .rule
                .framework
                .template
                .is_none_or(|it| !it.starts_with(UP) || it.contains(KEY)),
            None => (found.rule.framework.routes.iter())
                .any(|route| Some(route.action) == action && route.template.contains(KEY)),
        };
        let item = (shallow..chain.len()).rfind(|&it| has_items(chain[it]) && is_below_item(it));
        let counts = |index: usize| Some(index) >= item || !is_resource(chain[index]);
        (0..groups.len()).filter(|&index| counts(index)).map(|index| groups[index]).collect()
    }
}

fn is_resource(found: &Match) -> bool {
    found.rule.role == Role::Framework(FrameworkRole::Resource)
}

fn has_items(found: &Match) -> bool {
    found.rule.framework.routes.iter().any(|route| route.template.contains(KEY))
}
