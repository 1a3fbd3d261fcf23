//! How ASP.NET finds a Razor file: as a view, as a component, or as the page of a route.

use super::names::{class_of, imports_of};
use super::{CLASS, is_component, is_razor, stem};
use crate::base::paths;
use crate::facts::{ANY_METHOD, DeclFlags, DeclKind, HOLE, Space};
use crate::lang::csharp::modules::{FAMILY, project_of};
use crate::link::{
    Customs, DeclRef, Frameworks, Key, Linker, Meant, Reader, RouteByPath, SourceFile, Ty,
};

pub const FRAMEWORKS: Frameworks =
    Frameworks { routes_by_path, customs: Some(&AspNet), ..Frameworks::NONE };

const HANDLER_PREFIXES: &[&str] = &["OnGet", "OnPost", "OnPut", "OnPatch", "OnDelete"];

pub fn key(name: &str) -> Key {
    Key::provided("razor file", &stem(name).to_ascii_lowercase())
}

struct AspNet;

impl Customs for AspNet {
    fn meaning<'a>(
        &self,
        linker: &mut Linker<'a>,
        sender: DeclRef<'a>,
        channel: &str,
        written: &str,
    ) -> Option<Vec<Meant<'a>>> {
        let (file, reader) = (sender.file, &mut linker.reader);
        let roots = |files: Vec<&'a SourceFile>| files.into_iter().map(SourceFile::root).collect();
        let symbols: Vec<_> = match channel {
            "razor view" if written.contains(HOLE) => {
                roots(computed_views(reader, sender, written))
            }
            "razor view" => roots(Vec::from_iter(view(reader, sender, written))),
            "razor component" => {
                roots(components(reader, file, written.rsplit('.').next().unwrap_or(written)))
            }
            "razor imports" => roots(imports_of(reader, file)),
            "razor start" => roots(view_starts(reader, file)),
            "page handlers" => page_handlers(linker, file),
            "controller action" => actions(linker, file, written),
            _ => return None,
        };
        Some(symbols.into_iter().map(Meant::Symbol).collect())
    }
}

fn named<'a>(reader: &mut Reader<'a>, name: &str) -> Vec<&'a SourceFile> {
    let mut files = reader.providers(key(name)).into_vec();
    files.retain(|file| is_razor(&file.path) && stem(&file.path).eq_ignore_ascii_case(stem(name)));
    files
}

/// The nearest of that name.
pub(super) fn components<'a>(
    reader: &mut Reader<'a>,
    from: &SourceFile,
    name: &str,
) -> Vec<&'a SourceFile> {
    let mut files = named(reader, name);
    files.retain(|file| is_component(&file.path) && stem(&file.path) == name);
    let closeness = |file: &SourceFile| paths::closeness(&from.path, &file.path);
    let best = files.iter().map(|file| closeness(file)).max();
    files.retain(|file| Some(closeness(file)) == best);
    files
}

/// The ends of the folders in which a view is looked for, in their order.
fn folders(sender: DeclRef) -> Vec<String> {
    let (path, class) = (&sender.file.path, sender.key().owner());
    let class = class.rsplit('.').next().unwrap_or(class);
    let own = match class.strip_suffix("Controller") {
        _ if is_razor(path) => {
            paths::ancestors(path).filter(|it| !it.is_empty()).map(str::to_owned).collect()
        }
        Some(controller) => vec![format!("Views/{controller}"), paths::folder(path).to_owned()],
        None => {
            let component = class.trim_end_matches("ViewComponent");
            vec![format!("Components/{component}"), paths::folder(path).to_owned()]
        }
    };
    [own, vec!["Shared".to_owned()]].concat()
}

fn is_at(path: &str, end: &str) -> bool {
    let (path, end) = (path.to_ascii_lowercase(), end.to_ascii_lowercase());
    path.strip_suffix(&end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

fn view<'a>(reader: &mut Reader<'a>, sender: DeclRef, written: &str) -> Option<&'a SourceFile> {
    let from = &sender.file.path;
    let written = match written {
        "Invoke" | "InvokeAsync" => "Default",
        _ => written.strip_suffix("Async").unwrap_or(written),
    };
    let name = [written.trim_end_matches(".cshtml"), ".cshtml"].concat();
    let places = match name.trim_start_matches('~').strip_prefix('/') {
        Some(whole) => vec![whole.to_owned()],
        None => folders(sender).iter().map(|folder| paths::join(folder, &name)).collect(),
    };
    let files = named(reader, &name);
    let project = project_of(reader, from).map_or("", paths::folder);
    // A library can lend its views, but those of the project itself come first.
    [project, ""].into_iter().find_map(|folder| {
        places.iter().find_map(|place| {
            let fits =
                |it: &&SourceFile| paths::is_inside(&it.path, folder) && is_at(&it.path, place);
            let is_foreign_area =
                |it: &SourceFile| it.path.contains("Areas/") != from.contains("Areas/");
            files.iter().copied().filter(fits).min_by_key(|it| {
                (is_foreign_area(it), std::cmp::Reverse(paths::closeness(from, &it.path)))
            })
        })
    })
}

/// A name that is known only as far as its end, as in `$"{theme}/_Header"`.
fn computed_views<'a>(
    reader: &mut Reader<'a>,
    sender: DeclRef,
    written: &str,
) -> Vec<&'a SourceFile> {
    let mut files = named(reader, paths::file_name(written));
    let project = project_of(reader, &sender.file.path).map_or("", paths::folder);
    files.retain(|file| !is_component(&file.path) && paths::is_inside(&file.path, project));
    files
}

/// They run before each view that is no partial one.
fn view_starts<'a>(reader: &mut Reader<'a>, file: &SourceFile) -> Vec<&'a SourceFile> {
    let is_whole = !is_component(&file.path) && !stem(&file.path).starts_with('_');
    let folders = paths::ancestors(&file.path).filter(|_| is_whole);
    folders.filter_map(|folder| reader.file(&paths::join(folder, "_ViewStart.cshtml"))).collect()
}

fn page_handlers<'a>(linker: &mut Linker<'a>, file: &'a SourceFile) -> Vec<DeclRef<'a>> {
    let class = page_templates(file).next().and_then(|_| class_of(&mut linker.reader, file));
    let Some(class) = class else { return Vec::new() };
    let model = linker.member(file, Ty::Instance(class, &[]), "Model", Space::Value);
    let Ty::Instance(model, _) = linker.value_of(model, Space::Value) else { return Vec::new() };
    let mut members = linker.reader.members(model.file, model.name());
    members.retain(|it| HANDLER_PREFIXES.iter().any(|prefix| it.name().starts_with(prefix)));
    members
}

/// For `Orders/Show`, or for `Show` in a view of that controller.
fn actions<'a>(linker: &mut Linker<'a>, file: &'a SourceFile, written: &str) -> Vec<DeclRef<'a>> {
    let own = paths::file_name(paths::folder(&file.path));
    let (controller, action) = written.split_once('/').unwrap_or((own, written));
    let name = [controller, "Controller"].concat();
    let files = linker.reader.providers(Key::provided(FAMILY, &name));
    let holder = paths::nearest(&file.path, files, |other| &other.path);
    let class = holder.and_then(|holder| {
        linker.reader.named(holder, &name).into_iter().find(|decl| decl.kind().is_class())
    });
    let Some(class) = class else { return Vec::new() };
    let mut found = Vec::new();
    for suffix in ["", "Async"] {
        let name = linker.text(&[action, suffix].concat());
        found.extend(linker.member(file, Ty::Instance(class, &[]), name, Space::Callee).decls());
    }
    found
}

/// What follows each `@page`, which `razor.scm` makes a hidden constant of that name.
fn page_templates(file: &SourceFile) -> impl Iterator<Item = &str> {
    let decls = is_razor(&file.path).then(|| file.decls()).into_iter().flatten();
    let pages = decls.filter(|decl| {
        decl.kind() == DeclKind::Variable
            && decl.has(DeclFlags::CONSTANT)
            && !decl.decl().is_symbol()
            && decl.parent().name() == CLASS
    });
    pages.map(|decl| if decl.name() == "page" { "" } else { decl.name() })
}

fn routes_by_path(file: &SourceFile) -> Vec<RouteByPath<'_>> {
    let method = if is_component(&file.path) { "GET" } else { ANY_METHOD };
    let paths = page_templates(file).flat_map(|template| page_paths(&file.path, template));
    paths.map(|path| RouteByPath { method, path, handler: file.root() }).collect()
}

/// A template without a slash before it goes below the path of the file.
fn page_paths(path: &str, template: &str) -> Vec<String> {
    let template = template.trim_start_matches('~');
    if template.starts_with('/') || is_component(path) {
        return vec![template.to_owned()];
    }
    let segments: Vec<_> = paths::folder(path).split('/').collect();
    let Some(root) = segments.iter().position(|&it| it == "Pages") else { return Vec::new() };
    let area = match segments[..root] {
        [.., "Areas", area] => area,
        _ => "",
    };
    let folder = [area, "/", &segments[root + 1..].join("/")].concat();
    let names = [stem(path)].into_iter().chain((stem(path) == "Index").then_some(""));
    names.map(|name| paths::join("", &format!("{folder}/{name}/{template}"))).collect()
}
