//! Gives a route the name that its language makes of it and of the groups around it.

use super::OpenNode;
use crate::extract::lowering::Lowering;
use crate::extract::rules::Part;
use crate::facts::{DeclId, Detail, HOLE};

/// The parts of a route, a resource or a group as they are written. Those that it lacks are empty.
pub struct SpelledRoute<'a> {
    /// Its `@name`, such as the method that declares it.
    pub word: &'a str,
    pub path: &'a str,
    pub alias: &'a str,
    /// Its `@item`: the part of a resource that it is on.
    pub place: &'a str,
}

/// From the groups around a route, the route itself, and its action if a resource has made it.
pub type RouteNaming = fn(&[SpelledRoute], action: Option<&str>) -> Option<String>;

impl<'a> Lowering<'a> {
    pub(super) fn name_route(&mut self, open: &OpenNode<'a>, id: DeclId, action: Option<&str>) {
        let Some(naming) = self.conventions.route_name else { return };
        let spell = |open: &OpenNode| {
            let [word, path, alias, place] = [Part::Name, Part::Path, Part::Alias, Part::Item]
                .map(|part| self.literal_of(&open.found, part));
            SpelledRoute { word, path, alias, place }
        };
        let groups = self.groups_of_route(&open.found, action);
        let nodes: Vec<_> = groups.into_iter().chain([open]).map(spell).collect();
        let Some(name) = naming(&nodes, action) else { return };
        let alias = self.text_expr(name.replace(HOLE, ""));
        if let Some(Detail::Route(route)) = self.details.get_mut(&id) {
            route.alias = alias;
        }
    }
}
