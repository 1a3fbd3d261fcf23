//! The words of a `frameworks.scm`: what a node can mean to a framework, and how a rule says
//! where that framework differs from others.

use super::generation::Generation;
use crate::facts::{Effect, FinalSlash, RouterPrefix};

/// What a node means to a framework, beside its role as code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameworkRole {
    /// Requests for its `@path` on the router `@object` go to its `@value`, its `@action`, or else
    /// what it decorates. Its methods are its `@method`s, or the one in its `@name`. An `@alias`
    /// is the name by which code asks for its URL.
    Route,
    /// The method that it decorates adds a route to those of its class, with its `@method`s, its
    /// `@path` and its `@alias`. With a `@condition`, that is about one item.
    Action,
    /// The routes of a REST resource, less those that `@only` and `@except` rule out. Here and on a
    /// group, a `@source` takes the place of the `@path` in URLs, and a `@label` names the controller.
    /// A `@pattern` names the key of its items, which is `#` in templates. A `@condition` makes it
    /// shallow, with those inside it.
    Resource,
    /// The routes in its `@body` get its `@path`, its `@object`, its `@module` and its `@controller`,
    /// and its `@method`s if they name none.
    Group,
    /// It makes a router with the prefix `@path`, which is a part of the router `@object`.
    /// With an `@except`, the paths that it makes for a class end in no slash.
    Router,
    /// It puts its `@value`, its `@module` or what it decorates below `@path` of the router `@object`.
    /// With `@type`s, it puts each of those classes there.
    Mount,
    /// Its `@value`, or what it is or decorates, runs on the `@event` of the emitter `@object`.
    Listener,
    /// At its `@name` it sends the `@event` of the emitter `@object`, or the object `@value`.
    Emit,
    /// At its `@name` it has each `@object`, or else `this`, run later or elsewhere: the member that
    /// its `@action` or `runs` names, or with neither the object itself.
    HandOver,
    /// It reaches whatever serves its address on a `channel`. The address is what its `@path`s are
    /// worth and its `@label`s say, or else the name of its `@value` or of what it is or decorates.
    /// With a `@type`, it is the name of the class of that value or of its items.
    /// A request has its `@method`, or the one in its `@name`; with `@arguments` any method. A
    /// `@callee` may be a wrapper, and the text of the `@object` is then a base address.
    Send,
    /// Its `@value`, or what it is or decorates, serves such an address.
    Serve,
    /// The members of its `@value` implement the service of a contract that its `@type` names.
    Implementation,
    /// What it is or decorates has further `members`, as [`super::generation`] tells. The rules
    /// after it are tried as well.
    Generate,
    /// Such an address is the name of a symbol, to which it has an `edge`. With `edge "imports"` it
    /// may name a module, or those that fit its constant parts. Here and on a channel, each string
    /// in an `@item` counts as a `@path` by itself, and belongs to the variable `@pattern`.
    Named,
}

/// The properties of a rule with a [`FrameworkRole`]. `#set!` takes each by the name of its field.
#[derive(Default)]
pub struct FrameworkProperties {
    /// Spells the path, with `*` for the text of `@path` and `?` for its singular. In an address
    /// or a string, `$1` is the first piece and `$?` a text that is not known; in an address, `$0` is
    /// the name of the subject and `$class` that of the class around it. It may list several
    /// names of symbols with `|` between them. For an event, it is the name.
    pub template: Option<&'static str>,
    /// The method of a route that names none.
    pub method: &'static str,
    /// The path takes no prefix. The value is a sign that it may start with to say so.
    pub absolute: Option<&'static str>,
    /// Set by `keeps_slash`.
    pub final_slash: FinalSlash,
    /// Set by `replaces_prefix`, `sets_prefix`, `inherits` or `of_instances`, on a mount.
    pub router_prefix: RouterPrefix,
    /// The name of the router that a mount without an `@object` is on.
    pub router: &'static str,
    /// A mount with an `@object` gives its prefix to the others in its application that list this
    /// word, but for those at an `@except`. With `loaded folder`, to the files below its `@only`.
    pub application: &'static str,
    /// A handler that is written in place becomes a symbol.
    pub declares_handler: bool,
    /// The `@alias` of a router or a mount and this sign go before the names of its routes.
    pub separator: &'static str,
    /// A route without an `@alias` goes by the name of its handler.
    pub named_after_handler: bool,
    /// If the handler is a class, the routes that its language finds for that take this one's place,
    /// or one for each `@method` and the action in the `@only` beside it.
    pub by_class: bool,
    /// The rule counts only inside a group. A sender's `@path` then goes below those of its groups.
    pub grouped: bool,
    /// The `@path` of a group is also its `@module`.
    pub names_module: bool,
    /// A resource's routes, each written as `METHOD template action;`.
    pub routes: Vec<ResourceRoute>,
    /// What follows the `@path` of a resource in the name of its controller.
    pub controller_suffix: &'static str,
    /// A method of a class that turns it into a handler, so that the class is the handler.
    pub adapter: &'static str,
    /// The members of what is handed over, with spaces between them, of which the first runs.
    pub runs: &'static str,
    /// A word in a path that stands for the name of the route's class.
    pub class_placeholder: Option<Placeholder>,
    /// The same for the name of its method.
    pub method_placeholder: Option<Placeholder>,
    /// What it sends on or serves. A string with one stands for what serves its text there.
    pub channel: &'static str,
    /// Set by `edge`.
    pub effect: Effect,
    /// The sender is the declaration that the node is or decorates.
    pub of_declaration: bool,
    /// The rule counts only after the file has imported one of these packages.
    pub imports: Vec<&'static str>,
    /// It sends, serves or is a route only if its `@object` comes from one of these packages.
    pub from: &'static str,
    /// Each `@label` of its address counts in small letters.
    pub lower_case: bool,
    /// It counts once for each `@value` with the parts before that, or failing those for each `@path`.
    pub each: bool,
    /// Or else it is a route if its handler takes a type of one of these packages.
    pub takes: &'static str,
    /// The rules after it are tried on the node as well.
    pub also: bool,
    /// Set by `members`, `marks` and `when`.
    pub generation: Generation,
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
            "inherits" => self.router_prefix = RouterPrefix::Inherited,
            "router" => self.router = value,
            "sets_prefix" => self.router_prefix = RouterPrefix::Set,
            "application" => self.application = value,
            "declares_handler" => self.declares_handler = true,
            "of_instances" => self.router_prefix = RouterPrefix::OfInstances,
            "separator" => self.separator = value,
            "named_after_handler" => self.named_after_handler = true,
            "by_class" => self.by_class = true,
            "grouped" => self.grouped = true,
            "names_module" => self.names_module = true,
            "routes" => {
                self.routes = value.split(';').map(resource_route).collect::<Result<_, _>>()?
            }
            "controller_suffix" => self.controller_suffix = value,
            "adapter" => self.adapter = value,
            "runs" => self.runs = value,
            "class_placeholder" => self.class_placeholder = placeholder(),
            "method_placeholder" => self.method_placeholder = placeholder(),
            "channel" => self.channel = value,
            "edge" => self.effect = effect_named(value)?,
            "of_declaration" => self.of_declaration = true,
            "imports" => self.imports.extend(value.split_whitespace()),
            "from" => self.from = value,
            "members" | "marks" | "when" => self.generation.set(key, value)?,
            "lower_case" => self.lower_case = true,
            "each" => self.each = true,
            "takes" => self.takes = value,
            "also" => self.also = true,
            _ => return Err(format!("unknown property {key} on a framework's pattern")),
        }
        Ok(())
    }
}

fn effect_named(word: &str) -> Result<Effect, String> {
    Ok(match word {
        "requests" => Effect::Requests,
        "calls" => Effect::Calls,
        "references" => Effect::References,
        "imports" => Effect::Imports,
        "handles" => Effect::Handles,
        _ => return Err(format!("a channel makes no edge `{word}`")),
    })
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
