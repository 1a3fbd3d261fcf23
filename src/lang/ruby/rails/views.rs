//! The names of views, and which of them a `render`, an action or a class means.

use crate::base::paths;
use crate::base::words::words;
use crate::extract::singular;
use crate::facts::{DeclFlags, DeclKind, Effect, Expr, ExprId, HOLE, Space};
use crate::link::{DeclRef, Implied, Key, Linker, Meant, SourceFile, Ty};

/// Served by each template under its name. The patterns send on the channels that [`meaning`] reads.
const VIEW_CHANNEL: &str = "ruby view";
const COMPONENT_CHANNEL: &str = "view of component";
const ACTION_CHANNEL: &str = "view of action";
const LAYOUT_CHANNEL: &str = "layout of class";
/// Where a view is looked for after the sender's own folder.
const SHARED_FOLDER: &str = "application";
/// Ends a cycle among the bases of a controller.
const MAX_FOLDERS: usize = 8;

fn is_template(file: &SourceFile) -> bool {
    [".erb", ".builder", ".jbuilder"].iter().any(|extension| file.path.ends_with(extension))
}

/// `users/_form` for `app/views/users/_form.html+phone.erb`. That of a component starts with `/`.
pub(super) fn name_of(file: &SourceFile) -> Option<String> {
    let path = Some(&file.path).filter(|_| is_template(file))?;
    let (sign, rest) = match paths::below(path, "views") {
        Some(rest) => ("", rest),
        None => ("/", paths::below(path, "components")?),
    };
    let stem = paths::file_name(rest).split('.').next().unwrap_or_default();
    Some([sign, &paths::join(paths::folder(rest), stem)].concat())
}

pub(super) fn served_by_path(file: &SourceFile) -> Vec<(&'static str, String)> {
    Vec::from_iter(name_of(file).map(|name| (VIEW_CHANNEL, name)))
}

pub fn provide(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    if let Some(name) = name_of(file) {
        add(key(&name), 0);
        // A partial is also found by what it shows.
        let (folder, stem) = (paths::folder(&name), paths::file_name(&name));
        if stem.strip_prefix('_') == Some(&singular(folder)) {
            add(key(&format!(":{}", paths::join(paths::folder(folder), &stem[1..]))), 0);
        }
    }
}

fn key(name: &str) -> Key {
    Key::provided(VIEW_CHANNEL, name)
}

/// The folder of the views that belong to a controller or a mailer.
fn folder_of_class(file: &SourceFile) -> Option<&str> {
    match file.path.strip_suffix("_controller.rb") {
        Some(stem) => paths::below(stem, "controllers"),
        None => paths::below(file.path.strip_suffix(".rb")?, "mailers"),
    }
}

fn rendered<'a>(channel: &'static str, address: &'a str) -> Implied<'a> {
    Implied { channel, address, method: "", effect: Effect::Calls }
}

/// An action renders the view of its name.
pub(super) fn of_action(method: DeclRef) -> Option<Implied> {
    folder_of_class(method.file).map(|_| rendered(ACTION_CHANNEL, method.name()))
}

/// An action needs no method: then its view handles the route.
pub(super) fn of_route<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    handler: ExprId,
) -> Option<Implied<'a>> {
    let Expr::Handler { of, .. } = *file.facts.expr(handler) else { return None };
    let Expr::Member { of, name, .. } = *file.facts.expr(of) else { return None };
    let (controller, action) = (linker.type_of(file, of), file.facts.name(name));
    let Ty::Instance(class, _) = controller else { return None };
    let address = linker.text(&paths::join(folder_of_class(class.file)?, action));
    let has_method = linker.member(file, controller, action, Space::Callee).is_found();
    (!has_method).then_some(Implied { effect: Effect::Handles, ..rendered("view", address) })
}

/// The folders of the sender's class and of its bases, or that of a view.
fn own_folders<'a>(linker: &mut Linker<'a>, sender: DeclRef<'a>) -> Vec<String> {
    let mut folders = Vec::from_iter(name_of(sender.file).map(|it| paths::folder(&it).to_owned()));
    let mut class = Some(if sender.kind().is_class() { sender } else { sender.parent() });
    while let Some(own) = class.filter(|_| folders.len() < MAX_FOLDERS)
        && let Some(folder) = folder_of_class(own.file)
    {
        folders.push(folder.to_owned());
        class = own.decl().bases.iter().find_map(|&base| match linker.type_of(own.file, base) {
            Ty::Instance(base, _) if !base.has(DeclFlags::MIXIN) => Some(base),
            _ => None,
        });
    }
    folders
}

/// A controller has the layout of its name, and a component the template beside it.
pub(super) fn of_class(class: DeclRef) -> Option<Implied> {
    let path = class.file.path.strip_suffix(".rb")?;
    let is_main =
        class.kind() == DeclKind::Class && paths::file_name(path) == words(class.name()).join("_");
    match folder_of_class(class.file) {
        _ if !is_main => None,
        Some(folder) => Some(rendered(LAYOUT_CHANNEL, folder)),
        None => paths::below(path, "components").map(|stem| rendered(COMPONENT_CHANNEL, stem)),
    }
}

pub(super) fn meaning<'a>(
    linker: &mut Linker<'a>,
    sender: DeclRef<'a>,
    channel: &str,
    written: &str,
) -> Option<Vec<Meant<'a>>> {
    let is_action = folder_of_class(sender.file).is_some();
    let candidates: Vec<String> = match channel {
        ACTION_CHANNEL => {
            own_folders(linker, sender).iter().map(|folder| paths::join(folder, written)).collect()
        }
        LAYOUT_CHANNEL => vec![format!("layouts/{written}")],
        COMPONENT_CHANNEL => {
            vec![format!("/{written}"), format!("/{written}/{}", paths::file_name(written))]
        }
        "view" => places(linker, sender, written, ""),
        "partial" => places(linker, sender, written, "_"),
        "view or partial" => places(linker, sender, written, if is_action { "" } else { "_" }),
        "layout" if is_action => {
            vec![format!("layouts/{}", written.trim_start_matches("layouts/"))]
        }
        "layout" => places(linker, sender, written, "_"),
        "partial of class" => partial_of(linker, written),
        _ => return None,
    };
    let mut is_served = |name: &String| {
        let files = linker.reader.providers(key(name));
        name.contains(HOLE) || files.iter().any(|file| name_of(file).as_ref() == Some(name))
    };
    // What is asked for by name is asked for even if it is not there, so that a report misses it.
    let is_written = ![ACTION_CHANNEL, LAYOUT_CHANNEL, COMPONENT_CHANNEL].contains(&channel);
    let found = candidates
        .iter()
        .find(|name| is_served(name))
        .or(candidates.first().filter(|_| is_written));
    Some(Vec::from_iter(found.map(|name| Meant::Address(VIEW_CHANNEL, name.clone()))))
}

/// The names that `render` tries in turn. `sign` is what a partial has before its own.
fn places<'a>(
    linker: &mut Linker<'a>,
    sender: DeclRef<'a>,
    written: &str,
    sign: &str,
) -> Vec<String> {
    if written.chars().all(|letter| letter == HOLE) {
        return vec![written.to_owned()];
    }
    let stem = paths::file_name(written).split('.').next().unwrap_or_default();
    let in_folder = |folder: &str| paths::join("", &format!("{folder}/{sign}{stem}"));
    if written.contains('/') {
        return vec![in_folder(paths::folder(written))];
    }
    let own = own_folders(linker, sender);
    own.iter().map(String::as_str).chain([SHARED_FOLDER, ""]).map(in_folder).collect()
}

/// `blog/posts/_post` for the class `Blog.Post`, or for a value that is called `@posts`.
fn partial_of(linker: &mut Linker, written: &str) -> Vec<String> {
    let segments: Vec<_> = written.split('.').map(|name| words(name).join("_")).collect();
    let own = segments.join("/");
    let shown = if written.starts_with(char::is_uppercase) { own } else { singular(&own) };
    let files = linker.reader.providers(key(&format!(":{shown}")));
    let ending = format!("/_{}", paths::file_name(&shown));
    files.into_iter().filter_map(name_of).filter(|name| name.ends_with(&ending)).collect()
}
