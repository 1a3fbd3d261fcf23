//! The handlers and the names that Rails gives to routes.

use crate::extract::{SpelledHandler, SpelledRoute, pascal_case, singular};

/// The actions that add no word to the name of a resource.
const PLAIN_ACTIONS: &[&str] = &["index", "create", "show", "update", "destroy"];

/// The `controller_suffix` of a single resource, whose controller has its name in the plural.
const PLURAL: &str = " in plural";

/// `Admin.UsersController.show` for `admin/users#show`, or for the path `admin/users/show`.
pub fn handler_path(handler: &SpelledHandler) -> Option<String> {
    let action = handler.action;
    let resource =
        handler.resource.as_deref().map(|it| it.strip_suffix(PLURAL).map_or(it.to_owned(), plural));
    let of_resource = || Some((resource.as_deref()?, action));
    let of_path = || action.trim_start_matches('/').rsplit_once('/');
    // With nothing else to go by, the namespace is the controller.
    let of_namespace = || handler.modules.last().map(|_| ("", action));
    let named = action.split_once('#').or_else(of_path).or_else(of_resource);
    let (controller, action) = named.or_else(of_namespace)?;
    let outer = handler.modules.iter().filter(|_| !controller.starts_with('/'));
    let folders = outer.chain([&controller]).flat_map(|path| path.split('/'));
    let modules: Vec<_> = folders.filter(|it| !it.is_empty()).map(pascal_case).collect();
    let action = action.trim_start_matches('/').replace('-', "_");
    Some(format!("{}Controller.{action}", modules.join(".")))
}

fn plural(word: &str) -> String {
    let stem = word.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    match stem {
        _ if singular(word) != word => word.to_owned(),
        Some(stem) => [stem, "ies"].concat(),
        None if word.ends_with(['s', 'x']) || word.ends_with("ch") || word.ends_with("sh") => {
            [word, "es"].concat()
        }
        None => [word, "s"].concat(),
    }
}

/// What stands before `_path` in the name of its helper.
pub fn route_name(nodes: &[SpelledRoute], action: Option<&str>) -> Option<String> {
    let (mut outer, mut resource, mut on) = (Vec::new(), None::<Resource>, "");
    for (index, node) in nodes.iter().enumerate() {
        let own = if node.alias.is_empty() { node.path } else { node.alias };
        match node.word {
            "member" | "collection" => on = node.word,
            "scope" if node.alias.is_empty() => {}
            "namespace" | "scope" if !on.is_empty() => outer.push(own.to_owned()),
            "resources" | "resource" | "namespace" | "scope" => {
                outer.extend(resource.take().map(|resource| resource.member));
                on = "";
                match node.word {
                    "resources" => resource = Some(Resource::plural(own)),
                    "resource" => resource = Some(Resource::single(own)),
                    _ => outer.push(own.to_owned()),
                }
            }
            _ if index + 1 == nodes.len() && !node.place.is_empty() => on = node.place,
            _ => {}
        }
    }
    let route = nodes.last()?;
    let own = match action {
        Some(action) => {
            on = if matches!(action, "index" | "create") { "collection" } else { "member" };
            action
        }
        None if !route.alias.is_empty() => route.alias,
        None if route.word == "root" => "root",
        None => Some(route.path).filter(|path| path.chars().all(is_plain))?,
    };
    let is_single = resource.as_ref().is_some_and(|resource| resource.is_single);
    let is_on_resource = !on.is_empty() || is_single;
    let is_implied = is_on_resource && (action.is_some() || route.alias.is_empty());
    let own = if is_implied && PLAIN_ACTIONS.contains(&own) { "" } else { own };
    let (own, outer) = (own.trim_matches('/'), outer.join("_"));
    let words = match &resource {
        Some(resource) if on == "collection" => [own, &outer, &resource.collection],
        Some(resource) if is_on_resource => [own, &outer, &resource.member],
        Some(resource) => [&outer, &resource.member, own],
        None => [&outer, own, ""],
    };
    let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join("_").replace(['/', '-'], "_"))
}

fn is_plain(letter: char) -> bool {
    letter.is_alphanumeric() || "_-/".contains(letter)
}

struct Resource {
    member: String,
    collection: String,
    is_single: bool,
}

impl Resource {
    fn plural(name: &str) -> Self {
        let member = singular(name);
        let collection = [name, if member == name { "_index" } else { "" }].concat();
        Self { member, collection, is_single: false }
    }

    fn single(name: &str) -> Self {
        Self { member: name.to_owned(), collection: name.to_owned(), is_single: true }
    }
}
