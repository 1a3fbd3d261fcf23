//! The words of a `frameworks.scm`: what a node can mean to a framework, and how a rule says
//! where that framework differs from others.

use crate::facts::{FinalSlash, RouterPrefix};

/// What a node means to a framework, beside its role as code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameworkRole {
    /// Requests for its `@path` on the router `@object` go to its `@value`, its `@action`, or else
    /// what it decorates. Its methods are its `@method`s, or the one in its `@name`.
    Route,
    /// The routes of a REST resource, less those that `@only` and `@except` rule out.
    Resource,
    /// The routes in its `@body` get its `@path`, its `@object`, its `@module` and its `@controller`.
    Group,
    /// It makes a router with the prefix `@path`, which is a part of the router `@object`.
    Router,
    /// It puts its `@value`, its `@module` or what it decorates below `@path` of the router `@object`.
    Mount,
    /// Its `@value`, or what it is or decorates, runs on the `@event` of the emitter `@object`.
    Listener,
    /// At its `@name` it sends the `@event` of the emitter `@object`, or the object `@value`.
    Emit,
}

/// The properties of a rule with a [`FrameworkRole`]. `#set!` takes each by the name of its field.
#[derive(Default)]
pub struct FrameworkProperties {
    /// Spells the path, with `*` for the text of `@path` and `?` for its singular.
    pub template: Option<&'static str>,
    /// The method of a route that names none.
    pub method: &'static str,
    /// The path takes no prefix. The value is a sign that it may start with to say so.
    pub absolute: Option<&'static str>,
    /// Set by `keeps_slash`.
    pub final_slash: FinalSlash,
    /// Set by `replaces_prefix`, on a mount.
    pub router_prefix: RouterPrefix,
    /// The rule counts only inside a group.
    pub grouped: bool,
    /// The `@path` of a group is also its `@module`.
    pub names_module: bool,
    /// A resource's routes, each written as `METHOD template action;`.
    pub routes: Vec<ResourceRoute>,
    /// What follows the `@path` of a resource in the name of its controller.
    pub controller_suffix: &'static str,
    /// A method of a class that turns it into a handler, so that the class is the handler.
    pub adapter: &'static str,
    /// A word in a path that stands for the name of the route's class.
    pub class_placeholder: Option<Placeholder>,
    /// The same for the name of its method.
    pub method_placeholder: Option<Placeholder>,
}

pub struct ResourceRoute {
    pub method: &'static str,
    pub template: &'static str,
    pub action: &'static str,
}

/// Written as the word, a space, and the suffix that the name loses.
#[derive(Clone, Copy)]
pub struct Placeholder {
    pub word: &'static str,
    pub suffix: &'static str,
}

impl FrameworkProperties {
    pub fn set(&mut self, key: &str, value: &'static str) -> Result<(), String> {
        let placeholder = || {
            let (word, suffix) = value.split_once(' ').unwrap_or((value, ""));
            Some(Placeholder { word, suffix })
        };
        match key {
            "template" => self.template = Some(value),
            "method" => self.method = value,
            "absolute" => self.absolute = Some(value),
            "keeps_slash" => self.final_slash = FinalSlash::Kept,
            "replaces_prefix" => self.router_prefix = RouterPrefix::Replaced,
            "grouped" => self.grouped = true,
            "names_module" => self.names_module = true,
            "routes" => {
                self.routes = value.split(';').map(resource_route).collect::<Result<_, _>>()?
            }
            "controller_suffix" => self.controller_suffix = value,
            "adapter" => self.adapter = value,
            "class_placeholder" => self.class_placeholder = placeholder(),
            "method_placeholder" => self.method_placeholder = placeholder(),
            _ => return Err(format!("unknown property {key} on a framework's pattern")),
        }
        Ok(())
    }
}

fn resource_route(entry: &'static str) -> Result<ResourceRoute, String> {
    match entry.split_whitespace().collect::<Vec<_>>()[..] {
        [method, template, action] => Ok(ResourceRoute { method, template, action }),
        _ => Err(format!("expected `METHOD template action`, not `{}`", entry.trim())),
    }
}

#[cfg(test)]
mod tests {
    use super::FrameworkProperties;

    #[test]
    fn a_property_that_would_do_nothing_is_an_error() {
        let mut properties = FrameworkProperties::default();
        assert!(properties.set("constant", "").unwrap_err().contains("unknown property constant"));
        let error = properties.set("routes", "GET * index; POST create").unwrap_err();
        assert!(error.contains("`POST create`"), "{error}");
    }
}
