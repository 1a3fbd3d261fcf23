//! Classes that handle requests: the views of Django and Flask, and the REST framework's view sets.

use crate::facts::FinalSlash;
use crate::link::{ClassRoute, DeclRef, Given, Linker, Routing};

pub const ROUTING: Routing = Routing {
    namespace_constant: Some(("app_name", ":")),
    relative_sign: Some("."),
    routes_of_class,
    handlers: HANDLERS,
    hooks: HOOKS,
};

const HANDLERS: &[(&str, &str)] = &[
    ("get", "GET"),
    ("post", "POST"),
    ("put", "PUT"),
    ("patch", "PATCH"),
    ("delete", "DELETE"),
    ("head", "HEAD"),
    ("options", "OPTIONS"),
    ("dispatch_request", ""),
];

const HOOKS: &[(&str, &str)] = &[
    ("dispatch", ""),
    ("setup", ""),
    ("initial", ""),
    ("test_func", ""),
    ("get_object", ""),
    ("get_queryset", ""),
    ("filter_queryset", ""),
    ("get_permissions", ""),
    ("get_serializer", ""),
    ("get_serializer_class", ""),
    ("get_serializer_context", ""),
    ("get_context_data", ""),
    ("get_template_names", ""),
    ("get_redirect_url", ""),
    ("render_to_response", ""),
    ("get_form", ""),
    ("get_form_class", ""),
    ("get_form_kwargs", ""),
    ("get_initial", ""),
    ("form_valid", "POST"),
    ("form_invalid", "POST"),
    ("get_success_url", "POST"),
    ("perform_create", "create"),
    ("perform_update", "update"),
    ("perform_update", "partial_update"),
    ("perform_destroy", "destroy"),
];

/// An action that a router knows, with its HTTP method and the ends of the names of the bases
/// that supply it, besides a view set for a whole model.
const STANDARD_ACTIONS: [(&str, &str, Target, &[&str]); 6] = [
    ("list", "GET", Target::All, &["ListModelMixin", "ModelViewSet", "ListAPIView"]),
    ("create", "POST", Target::All, &["CreateModelMixin", "CreateAPIView"]),
    ("retrieve", "GET", Target::Item, &["RetrieveModelMixin", "ModelViewSet", "RetrieveAPIView"]),
    ("update", "PUT", Target::Item, &["UpdateModelMixin", "UpdateAPIView"]),
    ("partial_update", "PATCH", Target::Item, &["UpdateModelMixin", "UpdateAPIView"]),
    ("destroy", "DELETE", Target::Item, &["DestroyModelMixin", "DestroyAPIView"]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    All,
    Item,
}

fn routes_of_class<'a>(
    linker: &mut Linker<'a>,
    class: DeclRef<'a>,
    given: &Given,
) -> Vec<ClassRoute<'a>> {
    let bases = linker.foreign_bases(class);
    if bases.iter().any(|base| base.ends_with("ViewSet") || *base == "ViewSetMixin") {
        return routes_of_view_set(linker, class, &bases, given);
    }
    let declared = HANDLERS.iter().filter(|(action, method)| {
        !method.is_empty() && !linker.own_methods(class, action).is_empty()
    });
    let route = |&(action, method): &(&'a str, &'a str)| ClassRoute {
        method,
        path: String::new(),
        alias: given.alias.clone(),
        action,
    };
    declared.map(route).collect()
}

fn routes_of_view_set<'a>(
    linker: &mut Linker<'a>,
    class: DeclRef<'a>,
    bases: &[&str],
    given: &Given,
) -> Vec<ClassRoute<'a>> {
    let key = ["lookup_url_kwarg", "lookup_field"].into_iter().find_map(|name| {
        let field = *linker.own_members(class, name).first()?;
        linker.text_of(field)
    });
    let item = format!("/{{{}}}", key.as_deref().unwrap_or("pk"));
    let basename = given.alias.clone().or_else(|| model_name(linker, class));
    let slash = if given.final_slash == FinalSlash::Kept { "/" } else { "" };
    let route = |method, target, path: &str, name: &str, action| ClassRoute {
        method,
        path: [if target == Target::Item { &item } else { "" }, path, slash].concat(),
        alias: basename.as_ref().map(|basename| format!("{basename}-{name}")),
        action,
    };
    let has_all = bases.iter().any(|it| it.ends_with("ModelViewSet") && !it.contains("ReadOnly"));
    let mut routes = Vec::new();
    for (action, method, target, suppliers) in STANDARD_ACTIONS {
        let is_supplied = bases.iter().any(|base| suppliers.iter().any(|it| base.ends_with(it)));
        if has_all || is_supplied || !linker.own_methods(class, action).is_empty() {
            let name = if target == Target::Item { "detail" } else { "list" };
            routes.push(route(method, target, "", name, action));
        }
    }
    for action in linker.marked_actions(class) {
        let path = format!("/{}", action.path.as_deref().unwrap_or(action.name));
        let name = action.alias.unwrap_or_else(|| action.name.replace('_', "-"));
        let target = if action.is_of_item { Target::Item } else { Target::All };
        routes
            .extend(action.methods.iter().map(|&it| route(it, target, &path, &name, action.name)));
    }
    routes
}

/// That of the class which its `queryset` starts from.
fn model_name<'a>(linker: &mut Linker<'a>, class: DeclRef<'a>) -> Option<String> {
    let queryset = *linker.own_members(class, "queryset").first()?;
    let names = linker.names_in_value(queryset);
    Some(names.into_iter().find(|name| name.starts_with(char::is_uppercase))?.to_lowercase())
}
