//! The names that a view or a helper has in sight: every helper, and what its controller lends it.

use super::{class_at, views};
use crate::base::paths;
use crate::extract::singular;
use crate::facts::{DeclFlags, DeclKind, Space};
use crate::link::{DeclRef, Key, Linker, Lookup, SourceFile, Ty};

/// What `queries/ruby/rails.scm` puts before a name that `helper_method` lists.
const EXPOSED: &str = "exposed-";

fn key(name: &str) -> Key {
    Key::provided("rails helper", name)
}

fn holds_helpers(file: &SourceFile) -> bool {
    paths::below(&file.path, "app/helpers").is_some()
}

fn is_helper(decl: DeclRef) -> bool {
    matches!(decl.kind(), DeclKind::Function | DeclKind::Variable)
        && decl.decl().is_symbol()
        && !decl.has(DeclFlags::STATIC | DeclFlags::ASSIGNED)
        && decl.parent().kind() == DeclKind::Class
}

pub fn provide(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    if holds_helpers(file) {
        file.decls().filter(|&decl| is_helper(decl)).for_each(|decl| add(key(decl.name()), 0));
    }
}

pub fn ambient<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    name: &'a str,
    space: Space,
) -> Lookup<'a> {
    let view = views::name_of(file);
    if view.is_none() && !holds_helpers(file) {
        return Lookup::Missing;
    }
    let view = view.unwrap_or_default();
    if let Some(component) = view.strip_prefix('/') {
        let class = class_at(linker, file, component)
            .or_else(|| class_at(linker, file, paths::folder(component)));
        return member(linker, file, class, name, space);
    }
    if name.starts_with(char::is_uppercase) {
        return Lookup::Missing;
    }
    let (folder, stem) = (paths::folder(&view), paths::file_name(&view));
    if stem.strip_prefix('_') == Some(name)
        && singular(folder) == name
        && space == Space::Value
        && let Some(shown) = class_at(linker, file, name)
    {
        return Lookup::Value(shown);
    }
    let controller = controller_of(linker, file, folder);
    if name.starts_with('@') {
        return variable(linker, file, controller, stem, name);
    }
    helper(linker, file, folder, name).or_else(|| {
        let mark = linker.text(&[EXPOSED, name].concat());
        let is_exposed = member(linker, file, controller, mark, Space::Value).is_found();
        member(linker, file, controller.filter(|_| is_exposed), name, space)
    })
}

/// The controller or the mailer whose views are in that folder, or else the base of all controllers.
fn controller_of<'a>(
    linker: &mut Linker<'a>,
    from: &'a SourceFile,
    folder: &str,
) -> Option<Ty<'a>> {
    let own = paths::upwards(folder).filter(|folder| !folder.is_empty()).map(|folder| {
        let is_mailer = folder.ends_with("mailer") || folder.ends_with("notifier");
        [folder, if is_mailer { "" } else { "_controller" }].concat()
    });
    own.chain(["application_controller".to_owned()]).find_map(|path| class_at(linker, from, &path))
}

/// An instance variable is worth what its action assigns, or else what any method does. A partial
/// may be rendered for another controller, so there it leads to no symbol.
fn variable<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    controller: Option<Ty<'a>>,
    action: &str,
    name: &'a str,
) -> Lookup<'a> {
    let in_action = linker.text(&[action, name].concat());
    let [assigned, declared] =
        [in_action, name].map(|name| member(linker, file, controller, name, Space::Value));
    let types = [assigned, declared].map(|lookup| linker.value_of(lookup, Space::Value));
    let is_narrower = matches!(types, [Ty::Instance(..), Ty::Union(_)]);
    match declared {
        _ if is_narrower => Lookup::Value(types[0]),
        Lookup::Found(_) if action.starts_with('_') => Lookup::Value(types[1]),
        _ => declared,
    }
}

/// Of namesakes, those of the same application count, and then those for the view's own folder.
fn helper<'a>(linker: &mut Linker<'a>, from: &SourceFile, folder: &str, name: &str) -> Lookup<'a> {
    let own = format!("/{folder}_helper.rb");
    let mut found = Vec::new();
    for file in linker.reader.providers(key(name)).into_iter().filter(|it| holds_helpers(it)) {
        let root = &file.path[..file.path.rfind("app/helpers/").unwrap_or(0)];
        let rank = (from.path.starts_with(&[root, "app/"].concat()), file.path.ends_with(&own));
        for decl in linker.reader.named(file, name) {
            if is_helper(decl) && linker.reader.parent(decl).has(DeclFlags::MIXIN) {
                found.push((rank, decl));
            }
        }
    }
    let best = found.iter().map(|entry| entry.0).max();
    let nearest = found.iter().filter(|entry| Some(entry.0) == best).map(|entry| entry.1);
    linker.found(&nearest.collect::<Vec<_>>()).inferred()
}

/// Missing unless the repository declares it.
fn member<'a>(
    linker: &mut Linker<'a>,
    from: &'a SourceFile,
    owner: Option<Ty<'a>>,
    name: &'a str,
    space: Space,
) -> Lookup<'a> {
    let found = owner.map(|owner| linker.member(from, owner, name, space));
    let is_ours = |found: &Lookup| found.decls().iter().any(|decl| !decl.file.is_prelude());
    found.filter(is_ours).unwrap_or(Lookup::Missing)
}
