//! What Django finds by convention: the module of settings, and management commands.

use xxhash_rust::xxh3::xxh3_64;

use super::resolver::{PROJECT_FILES, resolve};
use crate::base::paths;
use crate::facts::{DeclKind, SiteRole, Space};
use crate::link::{Entry, Key, Linker, Lookup, Resolution, SourceFile, Ty};

pub const SETTINGS: &str = "django.conf.settings";
pub const SETTINGS_VARIABLE: &str = "DJANGO_SETTINGS_MODULE";
/// The files that start a project and so name its settings, the most telling first.
const STARTERS: [&str; 5] = ["manage.py", "wsgi.py", "asgi.py", "celery.py", "runtests.py"];

fn starters_key() -> Key {
    Key::provided("django", SETTINGS_VARIABLE)
}

pub fn provide(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    if let Some(module) = settings_named_by(file) {
        add(starters_key(), xxh3_64(module.as_bytes()));
    }
}

/// The string that follows the name of the variable.
fn settings_named_by(file: &SourceFile) -> Option<&str> {
    const MAX_LINES_APART: u32 = 2;
    STARTERS.iter().find(|&&name| name == paths::file_name(&file.path))?;
    let facts = &file.facts;
    let mut texts = facts.sites.iter().filter(|site| site.role == SiteRole::Text);
    let variable = texts.find(|site| facts.name(site.name) == SETTINGS_VARIABLE)?;
    let value = texts.next().filter(|site| site.line <= variable.line + MAX_LINES_APART)?;
    Some(facts.name(value.name))
}

/// A member of `django.conf`, or of its settings. `Missing` if the repository has no say in it.
pub fn member<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    path: &str,
    name: &'a str,
) -> Lookup<'a> {
    match (path, name) {
        ("django.conf", "settings") => Lookup::Value(Ty::external(SETTINGS)),
        (SETTINGS, _) if !file.is_prelude() => setting(linker, file, name),
        _ => Lookup::Missing,
    }
}

pub fn setting<'a>(linker: &mut Linker<'a>, file: &'a SourceFile, name: &'a str) -> Lookup<'a> {
    // Django takes only the names in capitals.
    let module = (!name.contains(char::is_lowercase)).then(|| settings_of(linker, file)).flatten();
    match module.map(|module| linker.scope_member(module.root(), name, Space::Value)) {
        Some(found @ Lookup::Found(_)) => found.inferred(),
        _ => Lookup::Missing,
    }
}

/// Those that the nearest starter names, or else the options of pytest.
fn settings_of<'a>(linker: &mut Linker<'a>, file: &'a SourceFile) -> Option<&'a SourceFile> {
    let starters = linker.reader.providers(starters_key()).into_iter();
    let named = starters.filter_map(|starter| Some((starter, settings_named_by(starter)?)));
    let rank = |starter: &SourceFile| {
        let kind = STARTERS.iter().position(|&name| name == paths::file_name(&starter.path));
        let is_around = paths::is_inside(&file.path, paths::folder(&starter.path));
        (!is_around, file.distance_to(starter).max(1), kind)
    };
    let (from, module) = named.min_by_key(|(starter, _)| rank(starter)).or_else(|| {
        let mut projects = paths::ancestors(&file.path)
            .flat_map(|folder| PROJECT_FILES.map(|name| paths::join(folder, name)));
        let module = projects.find_map(|path| linker.reader.manifest(&path)?["settings"].as_str());
        Some((file, module?))
    })?;
    match resolve(&mut linker.reader, from, module) {
        Resolution::Module { path, .. } => linker.reader.file(&path),
        _ => None,
    }
}

/// The class `Command` of a module in `management/commands` goes by the module's name.
pub fn commands<'a>(linker: &mut Linker<'a>, file: &'a SourceFile) -> Vec<Entry<'a>> {
    const METHODS: [&str; 5] =
        ["handle", "add_arguments", "execute", "handle_label", "handle_app_config"];
    let is_in_place = paths::folder(&file.path).ends_with("management/commands");
    let name = paths::file_name(&file.path).strip_suffix(".py");
    let Some(name) = name.filter(|name| is_in_place && !name.starts_with('_')) else {
        return Vec::new();
    };
    let classes = linker.scope_member(file.root(), "Command", Space::Value).decls();
    let Some(&class) = classes.first().filter(|it| it.kind() == DeclKind::Class) else {
        return Vec::new();
    };
    let methods = METHODS.into_iter().flat_map(|method| linker.own_methods(class, method));
    let entry = |handler| Entry {
        channel: "django command",
        address: name.to_owned(),
        symbol: None,
        handler,
    };
    [class].into_iter().filter(|it| !it.file.is_prelude()).chain(methods).map(entry).collect()
}
