//! The routes that Next.js, Nuxt and SvelteKit give a file by where it stands.

use super::conventions::is_component;
use crate::base::paths;
use crate::facts::{ANY_METHOD, DEFAULT_EXPORT, DeclFlags, DeclKind, Expr};
use crate::link::{DeclRef, Reader, RouteByPath, SourceFile};

const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// What the project files around a file say.
#[derive(Clone, Copy)]
struct Project<'p> {
    folder: &'p str,
    /// `None` if they list no dependencies.
    has_next: Option<bool>,
    has_nuxt: bool,
}

/// The routes that the file has in some project.
pub fn possible(file: &SourceFile) -> Vec<RouteByPath<'_>> {
    let folders = paths::ancestors(&file.path)
        .filter(|folder| matches!(paths::file_name(folder), "app" | "pages" | "routes" | "server"));
    let project = |it| Project { folder: paths::folder(it), has_next: Some(true), has_nuxt: true };
    folders.flat_map(|folder| routes_in(file, project(folder))).collect()
}

/// Those that it has in its own.
pub fn confirm<'a>(reader: &mut Reader<'a>, file: &'a SourceFile) -> Vec<RouteByPath<'a>> {
    let packages: Vec<_> = paths::ancestors(&file.path)
        .filter_map(|folder| Some((folder, reader.manifest(&paths::join(folder, "package.json"))?)))
        .collect();
    let lists: Vec<_> = packages.iter().filter_map(|it| it.1["routers"].as_array()).collect();
    let has = |name: &str| lists.iter().any(|list| list.iter().any(|it| it == name));
    let project = Project {
        folder: packages.first().map_or("", |package| package.0),
        has_next: (!lists.is_empty()).then(|| has("next")),
        has_nuxt: has("nuxt"),
    };
    routes_in(file, project)
}

fn routes_in<'a>(file: &'a SourceFile, project: Project) -> Vec<RouteByPath<'a>> {
    let path = paths::relative(&file.path, project.folder);
    let without_extension = |rest: &'a str| Some(rest.rsplit_once('.')?.0);
    let stem = without_extension(paths::file_name(path)).unwrap_or_default();
    let in_app = || at_top(path, "app").or(paths::below(path, "app")).map(paths::folder);
    let in_routes = || paths::below(path, "routes").map(paths::folder).map(grouped_path);
    let (found, wanted, method): (_, &[&str], _) = match stem {
        "+server" => (in_routes(), METHODS, "GET"),
        "+page" if is_component(path) => return whole_file(file, "GET", in_routes()),
        _ if is_component(path) => return Vec::new(),
        "+page" | "+page.server" => (in_routes(), &["load", "actions"], "GET"),
        "route" if in_app().is_some() => (in_app().and_then(app_path), METHODS, "GET"),
        "page" if in_app().is_some() && project.has_next != Some(false) => {
            (in_app().and_then(app_path), &[DEFAULT_EXPORT], "GET")
        }
        _ if let Some(rest) = at_top(path, "server").filter(|_| project.has_nuxt) => {
            let rest = without_extension(rest).unwrap_or_default();
            let (rest, method) = match rest.rsplit_once('.') {
                Some((start, word))
                    if let Some(method) =
                        METHODS.iter().find(|it| it.eq_ignore_ascii_case(word)) =>
                {
                    (start, *method)
                }
                _ => (rest, ANY_METHOD),
            };
            let rest = rest.strip_prefix("routes/").or(Some(rest).filter(|it| is_api(it)));
            (rest.map(file_path), &[DEFAULT_EXPORT], method)
        }
        _ if let Some(rest) = paths::below(path, "pages").filter(|rest| is_api(rest)) => {
            (without_extension(rest).map(file_path), &[DEFAULT_EXPORT], ANY_METHOD)
        }
        "_app" | "_document" | "_error" => return Vec::new(),
        _ => {
            let rest = at_top(path, "pages").filter(|_| project.has_next == Some(true));
            (rest.and_then(without_extension).map(file_path), &[DEFAULT_EXPORT], "GET")
        }
    };
    let Some(path) = found else { return Vec::new() };
    let is_export = |decl: &DeclRef| {
        decl.parent().kind() == DeclKind::File
            && decl.has(DeclFlags::EXPORTED)
            && wanted.contains(&decl.name())
    };
    let route = |export: DeclRef<'a>| {
        let method = match export.name() {
            "actions" => "POST",
            name => METHODS.iter().copied().find(|&method| method == name).unwrap_or(method),
        };
        Some(RouteByPath { method, path: path.clone(), handler: symbol_of(export)? })
    };
    file.decls().filter(is_export).filter_map(route).collect()
}

fn whole_file<'a>(
    file: &'a SourceFile,
    method: &'static str,
    path: Option<String>,
) -> Vec<RouteByPath<'a>> {
    Vec::from_iter(path.map(|path| RouteByPath { method, path, handler: file.root() }))
}

/// The symbol that an export is, or else its file.
fn symbol_of(export: DeclRef<'_>) -> Option<DeclRef<'_>> {
    let file = export.file;
    let symbol = match *file.facts.expr(export.decl().value) {
        _ if export.decl().is_symbol() => Some(export),
        Expr::Decl(id) => file.decls().nth(id.index()),
        Expr::Name { name, .. } => {
            file.decls().find(|decl| decl.decl().name == name && decl.decl().is_symbol())
        }
        _ => None,
    };
    symbol.filter(|decl| decl.decl().is_symbol()).or(Some(file.root()))
}

fn is_api(rest: &str) -> bool {
    rest.starts_with("api/")
}

/// What follows a folder at the top of a project, of its sources, or of one of its applications.
fn at_top<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let own = path.strip_prefix("apps/").and_then(|rest| Some(rest.split_once('/')?.1));
    let own = own.unwrap_or(path);
    own.strip_prefix("src/").unwrap_or(own).strip_prefix(folder)?.strip_prefix('/')
}

/// Where each file is a route, `index` is that of its folder.
fn file_path(rest: &str) -> String {
    let is_index = paths::file_name(rest) == "index";
    format!("/{}", if is_index { paths::folder(rest) } else { rest })
}

/// A folder in parentheses groups routes without being a part of their paths.
fn grouped_path(folder: &str) -> String {
    format!("/{}", Vec::from_iter(folder.split('/').filter(|it| !is_group(it))).join("/"))
}

fn is_group(segment: &str) -> bool {
    segment.starts_with('(') && segment.ends_with(')')
}

/// The path of a folder of Next's app router. A private folder has none, and a slot adds nothing.
/// A segment that intercepts another stands for that, as a relative path would lead to it.
fn app_path(folder: &str) -> Option<String> {
    let mut segments = Vec::new();
    for mut segment in folder.split('/').filter(|it| !it.starts_with('@') && !is_group(it)) {
        if segment.starts_with('_') {
            return None;
        } else if let Some(rest) = segment.strip_prefix("(...)") {
            segments.clear();
            segment = rest;
        }
        while let Some(rest) = segment.strip_prefix("(..)") {
            segments.pop();
            segment = rest;
        }
        segments.push(segment.trim_start_matches("(.)").replace("%5F", "_"));
    }
    Some(format!("/{}", segments.join("/")))
}

#[cfg(test)]
mod tests {
    use super::app_path;

    #[test]
    fn an_intercepting_segment_stands_for_the_route_that_it_intercepts() {
        assert_eq!(app_path("feed/@modal/(.)photo/[id]").unwrap(), "/feed/photo/[id]");
        assert_eq!(app_path("(shop)/feed/@modal/(..)photo").unwrap(), "/photo");
        assert_eq!(app_path("a/b/c/(..)(..)photo").unwrap(), "/a/photo");
        assert_eq!(app_path("a/b/(...)photo").unwrap(), "/photo");
        assert_eq!(app_path("a/_parts"), None);
    }
}
