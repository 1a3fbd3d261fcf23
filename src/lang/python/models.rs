//! The models that an ORM finds by a string: `"Job"`, `"app.Job"` and the class of users.
//!
//! Patterns and preludes ask for them as members of the package [`REPOSITORY`].

use crate::facts::{DeclKind, Space, is_of_package};
use crate::link::policy::intrinsic::REPOSITORY;
use crate::link::{DeclRef, Key, Linker, Lookup, SourceFile, Ty};

const ORMS: [&str; 5] = ["django.db", "flask_sqlalchemy", "sqlalchemy", "sqlmodel", "tortoise"];
/// The member that stands for the base of all of Django's models.
const BASE: &str = "__model";
/// The member that stands for the class of users, and the setting that names it.
const USER: &str = "__user";
const USER_SETTING: &str = "AUTH_USER_MODEL";

fn key(name: &str) -> Key {
    Key::provided("python model", name)
}

pub fn provide(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    let mut imports = file.facts.specifiers.iter().map(|&specifier| file.facts.name(specifier));
    let has_models = file.path.contains("models")
        || imports.any(|import| ORMS.iter().any(|orm| is_of_package(import, orm)));
    for decl in file.decls().skip(1).filter(|decl| decl.parent().kind() == DeclKind::File) {
        if (has_models && is_model(decl)) || decl.name() == USER_SETTING {
            add(key(decl.name()), 0);
        }
    }
}

fn is_model(decl: DeclRef) -> bool {
    decl.kind() == DeclKind::Class && !decl.decl().bases.is_empty()
}

/// `None` if the package is an ordinary folder.
pub fn member<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    package: &'a str,
    name: &'a str,
) -> Option<Lookup<'a>> {
    let label =
        package.strip_prefix(REPOSITORY).filter(|it| it.is_empty() || it.starts_with('.'))?;
    let from = if file.is_prelude() { linker.file } else { file };
    Some(match name {
        BASE => default_model(linker, "Model"),
        USER => user(linker, from),
        _ if name.starts_with(char::is_uppercase) => {
            model(linker, from, label.rsplit('.').next().unwrap_or_default(), name)
        }
        _ => Lookup::Value(Ty::Package(linker.text(&[package, ".", name].concat()))),
    })
}

/// A label is the name of a folder or a module around the model, or ends with it.
fn model<'a>(linker: &mut Linker<'a>, from: &SourceFile, label: &str, name: &str) -> Lookup<'a> {
    let mut models = declarations(linker, name);
    models.retain(|&model| {
        let mut folders = model.file.path.trim_end_matches(".py").split('/');
        is_model(model) && (label.is_empty() || folders.any(|folder| label.ends_with(folder)))
    });
    match nearest(from, models) {
        Some(model) => linker.found(&[model]).inferred(),
        None if label == "auth" => default_model(linker, name).or_else(|| Lookup::Unknown),
        None => Lookup::Unknown,
    }
}

fn user<'a>(linker: &mut Linker<'a>, from: &SourceFile) -> Lookup<'a> {
    let mut settings = declarations(linker, USER_SETTING);
    settings.retain(|setting| setting.kind() == DeclKind::Variable);
    if settings.is_empty() {
        return default_model(linker, "User");
    }
    // Those that only pass the setting on have no text.
    let mut named: Vec<_> =
        settings.iter().filter_map(|&it| Some((it, linker.text_of(it)?))).collect();
    named.sort_by_key(|(setting, _)| from.distance_to(setting.file));
    match named.first().and_then(|(setting, text)| Some((setting, text.rsplit_once('.')?))) {
        Some((setting, (label, name))) => model(linker, setting.file, label, name),
        None => Lookup::Unknown,
    }
}

fn default_model<'a>(linker: &mut Linker<'a>, name: &str) -> Lookup<'a> {
    linker.dependency_member("django.contrib.auth.models", name, Space::Type)
}

fn declarations<'a>(linker: &mut Linker<'a>, name: &str) -> Vec<DeclRef<'a>> {
    let files = linker.reader.providers(key(name));
    files.into_iter().flat_map(|file| linker.reader.children_named(file.root(), name)).collect()
}

fn nearest<'a>(from: &SourceFile, decls: Vec<DeclRef<'a>>) -> Option<DeclRef<'a>> {
    decls.into_iter().min_by_key(|decl| from.distance_to(decl.file))
}
