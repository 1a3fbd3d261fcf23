//! What a distribution publishes: its modules and names that start with no underscore.

use serde_json::Value;

use super::manifest::MANIFESTS;
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind};
use crate::lang::api::code::{self, Code, Declared, Lexicon};
use crate::lang::api::shape::{Parameter, Shape};
use crate::lang::api::{Api, Files, Imports, Package, between, module_path};
use crate::lang::{formats, strings};
use crate::link::SourceFile;

/// Modules that tools run and nobody imports.
const SCRIPTS: &[&str] =
    &["setup", "conftest", "noxfile", "manage", "fabfile", "tasks", "hatch_build", "versioneer"];
/// Special names that say how a module or a class is made, and that no user touches.
const MACHINERY: &[&str] = &["__all__", "__path__", "__slots__"];
/// The special methods whose callers choose the arguments. The interpreter gives the others theirs.
const CALLED_BY_USERS: &[&str] = &["__init__", "__new__", "__call__", "__init_subclass__"];

/// The decorators and bases that make a constructor of a class's fields.
const RECORDS: &[&str] = &["dataclass", "define", "frozen", "NamedTuple"];

pub static API: Api = Api {
    languages: &["python"],
    manifests: &[
        "pyproject.toml",
        "setup.cfg",
        "setup.py",
        "manage.py",
        "requirements.txt",
        "Pipfile",
    ],
    package,
    is_library,
    address,
    imports: Imports::Listed(listed),
    is_special,
    lexicon: Lexicon::Hashes,
    is_hidden,
    shape,
    ..Api::DEFAULT
};

fn package(files: &dyn Files, manifest: &str) -> Option<Package> {
    let folder = paths::folder(manifest);
    let read = |name| files.read(&paths::join(folder, name));
    let project = formats::toml(&read("pyproject.toml")).unwrap_or_default();
    let tool = &project["tool"];
    let names =
        [&project["project"]["name"], &tool["poetry"]["name"], &tool["flit"]["metadata"]["module"]];
    let name = names.into_iter().find_map(Value::as_str).map(str::to_owned).or_else(|| {
        let settings = formats::ini(&read("setup.cfg")).unwrap_or_default();
        settings["metadata"]["name"]
            .as_str()
            .map(str::to_owned)
            .or_else(|| name_in(&read("setup.py")))
    });
    // Inside a package these are modules and data like any other.
    let is_inside = name.is_none() && files.has(&paths::join(folder, "__init__.py"));
    (!is_inside).then(|| Package::new(manifest, name.as_deref()))
}

fn name_in(script: &str) -> Option<String> {
    let tokens: Vec<_> = code::tokens(script, Lexicon::Hashes).collect();
    let call = tokens.windows(2).rposition(|pair| pair == ["setup", "("])?;
    let arguments = code::split(code::group(&tokens[call + 1..], "(").0, &[","]);
    arguments.into_iter().find_map(|argument| match argument {
        ["name", "=", name] => unquoted(name).map(str::to_owned),
        _ => None,
    })
}

fn unquoted(token: &str) -> Option<&str> {
    token.starts_with(['"', '\'']).then(|| token.trim_matches(['"', '\'']))
}

fn is_library(files: &dyn Files, package: &Package) -> bool {
    let project = formats::toml(&files.read(&package.path("pyproject.toml"))).unwrap_or_default();
    let has_script = files.has(&package.path("setup.py"));
    // Applications are built too, but only what goes to an index is classified.
    let is_published = has_script
        || ["pyproject.toml", "setup.cfg"]
            .iter()
            .any(|it| files.read(&package.path(it)).contains("classifiers"));
    let is_withheld = project["tool"]["uv"]["package"] == false
        || project["tool"]["poetry"]["package-mode"] == false
        || strings(&project["project"]["classifiers"]).any(|it| it.starts_with("Private ::"));
    let is_site = || files.has(&package.path("manage.py")) || files.serves_routes(&package.folder);
    (package.name.is_some() || has_script) && !is_withheld && (is_published || !is_site())
}

fn address(files: &dyn Files, package: &Package, file: &SourceFile) -> Option<String> {
    let module = module_path(paths::relative(&file.path, &package.folder));
    let module = module.strip_suffix("/__init__").unwrap_or(module);
    let module = if package.has_manifest() { shipped(files, package, module)? } else { module };
    let parts: Vec<_> = module.split('/').collect();
    let is_private =
        |part: &&str| part.starts_with(|first: char| first == '_' || first.is_numeric());
    let is_run_by_framework = |pair: &[&str]| {
        matches!(pair, ["migrations" | "alembic", "versions" | "env"] | ["management", "commands"])
    };
    let is_script = SCRIPTS.contains(&parts[0]);
    (!is_script && !parts.iter().any(is_private) && !parts.windows(2).any(is_run_by_framework))
        .then(|| parts.join("."))
}

/// The path of a module from the folder that is installed, if it is in one.
fn shipped<'m>(files: &dyn Files, package: &Package, module: &'m str) -> Option<&'m str> {
    let reduced = MANIFESTS.reduce(&package.manifest, &files.read(&package.manifest));
    let reduced = reduced.ok().flatten().unwrap_or_default();
    let mut roots = strings(&reduced["roots"]).chain(["src"]).map(|root| paths::join("", root));
    if let Some(inner) = roots.find_map(|root| module.strip_prefix(&format!("{root}/"))) {
        return Some(inner);
    }
    let is_package = |folder: &str| files.has(&package.path(&format!("{folder}/__init__.py")));
    let module = module.strip_prefix("lib/").filter(|_| !is_package("lib")).unwrap_or(module);
    let own = package.name.as_deref().unwrap_or_default().to_lowercase().replace(['-', '.'], "_");
    let top = module.split('/').next().unwrap_or_default();
    let is_namesake = own == top.to_lowercase() || own.starts_with(&format!("{top}_"));
    let has_namesake = || is_package(&own) || is_package(&format!("src/{own}"));
    let is_importable = is_package(top) || is_package(&format!("lib/{top}")) || top == module;
    let is_named = || {
        let texts = [&package.manifest, &package.path("setup.py")].map(|path| files.read(path));
        let mut lists = texts.iter().flat_map(|text| {
            let found = if text.contains("packages.find") { "include" } else { "packages" };
            let keys = [found, "py_modules", "py-modules"];
            keys.into_iter().filter_map(|key| {
                between(text, &format!("{key} = ["), "]").or(between(
                    text,
                    &format!("{key}=["),
                    "]",
                ))
            })
        });
        lists.any(|list| list.split(['"', '\'', '*']).any(|word| word == top))
    };
    // Beside the distribution's namesake lie its tools. By custom a service calls its code `app`.
    (is_namesake || (is_importable && top != "app" && (!has_namesake() || is_named())))
        .then_some(module)
}

/// The names in `__all__`, unless some are computed.
fn listed(source: &str) -> Option<Vec<String>> {
    let mut names = None;
    for (start, _) in source.match_indices("__all__") {
        if !source[..start].rsplit('\n').next().is_some_and(|indent| indent.trim().is_empty()) {
            continue;
        }
        let mut tokens = code::tokens(&source[start..], Lexicon::Hashes).skip(1);
        let mut value = tokens.by_ref().skip_while(|token| !matches!(*token, "=" | "("));
        value.next();
        for token in value.take_while(|token| !matches!(*token, "]" | ")")) {
            match unquoted(token) {
                Some(name) => names.get_or_insert_with(Vec::new).push(name.to_owned()),
                None if matches!(token, "[" | "(" | ",") => {}
                None => return None,
            }
        }
        if tokens.next() == Some("+") {
            return None;
        }
    }
    names
}

fn is_special(name: &str) -> bool {
    name.len() > 4 && name.starts_with("__") && name.ends_with("__") && !MACHINERY.contains(&name)
}

/// Whether it exists only for a type checker, or when the module is run as a script. A module that
/// loads its names lazily shows them to the type checker alone.
fn is_hidden(code: &Code, offset: usize) -> bool {
    let through = code.source.get(..=offset).unwrap_or_default();
    let statement = |indented: bool| {
        let lines = through.rsplit('\n').map(move |it| if indented { it.trim_start() } else { it });
        lines.filter(|line| line.starts_with(|first: char| first.is_alphabetic() || first == '_'))
    };
    let top = statement(false).next().unwrap_or_default();
    let is_import = || {
        let mut starts = statement(true).filter_map(|line| Some(line.split_once(' ')?.0));
        starts.find(|word| !word.ends_with(',')).is_some_and(|it| matches!(it, "from" | "import"))
    };
    (top.starts_with("if __name__ ==") && top.contains("__main__"))
        || (top.starts_with("if ")
            && top.contains("TYPE_CHECKING:")
            && !top.starts_with("if not ")
            && is_import()
            && !code.source.contains("__getattr__"))
}

/// Annotations are left out, since no call depends on them.
fn shape(declared: &Declared) -> Shape {
    let (tokens, decl) = (declared.tokens(), declared.decl);
    let head = declared.code.source.get(declared.signature.start..declared.name_offset);
    let head: Vec<_> = code::tokens(head.unwrap_or_default(), Lexicon::Hashes).collect();
    let mut shape = Shape {
        text: declared.code.one_line(&tokens),
        is_required: decl.has(DeclFlags::ABSTRACT),
        ..Shape::default()
    };
    shape.demands.extend(shape.is_required.then(|| "abstract".to_owned()));
    let is_property = head.iter().any(|word| word.ends_with("property"));
    shape.kind = Some(match decl.kind() {
        DeclKind::Function if !decl.has(DeclFlags::PROPERTY) && !is_property => {
            let open = code::find(&tokens, &["("]).unwrap_or(tokens.len());
            let has_keywords = !is_special(decl.name()) || CALLED_BY_USERS.contains(&decl.name());
            let mut all = parameters(code::group(&tokens[open..], "(").0, has_keywords);
            if decl.has(DeclFlags::RECEIVER) && all.first().is_some_and(|it| !it.is_rest) {
                all.remove(0);
            }
            shape.parameters = Some(all);
            let needs_no_instance = decl.has(DeclFlags::STATIC | DeclFlags::CLASS_METHOD);
            shape.offers.extend(needs_no_instance.then(|| "static".to_owned()));
            if decl.has(DeclFlags::ASYNC) { "coroutine" } else { "function" }.into()
        }
        DeclKind::Class => {
            let is_record = head.iter().chain(&tokens).any(|word| RECORDS.contains(word));
            if let Some(fields) = is_record.then(|| fields(declared)).flatten() {
                let mut list = if head.contains(&"kw_only") { vec!["*", ","] } else { Vec::new() };
                list.extend(fields.join(&","));
                shape.parameters = Some(parameters(&list, true));
                let written: Vec<_> = fields.iter().map(|it| declared.code.one_line(it)).collect();
                shape.text = format!("{}: {}", shape.text, written.join("; "));
            }
            "class".into()
        }
        _ => "value".into(),
    });
    shape
}

/// The annotated statements of a class, from which its constructor is made unless it has one.
fn fields<'s>(class: &Declared<'_, 's>) -> Option<Vec<Vec<&'s str>>> {
    let code = class.code;
    let mut statements = Vec::<Vec<&str>>::new();
    let (mut end, mut depth, mut indent, mut is_own) = (class.name_offset, 0_usize, None, false);
    for token in code::tokens(code.source.get(end..)?, Lexicon::Hashes) {
        let start = code.offset_of(token);
        if let Some((_, margin)) = code.source[end..start].rsplit_once('\n').filter(|_| depth == 0)
        {
            let body = *indent.get_or_insert(margin.len());
            if margin.len() < body || margin.is_empty() {
                break;
            }
            is_own = margin.len() == body;
            statements.extend(is_own.then(Vec::new));
        }
        statements.last_mut().filter(|_| is_own).into_iter().for_each(|last| last.push(token));
        depth += usize::from(matches!(token, "(" | "[" | "{"));
        depth = depth.saturating_sub(usize::from(matches!(token, ")" | "]" | "}")));
        end = start + token.len();
    }
    if statements.iter().any(|statement| statement.starts_with(&["def", "__init__"])) {
        return None;
    }
    statements.retain(|statement| {
        matches!(statement[..], [_, ":", _, ..])
            && !statement.contains(&"ClassVar")
            && !statement.windows(3).any(|option| option == ["init", "=", "False"])
    });
    Some(statements)
}

fn parameters(list: &[&str], has_keywords: bool) -> Vec<Parameter> {
    // Here it is never a bracket.
    let list: Vec<_> =
        list.iter().map(|&token| if token == "<" { "less" } else { token }).collect();
    let (mut parameters, mut is_positional) = (Vec::<Parameter>::new(), true);
    for written in code::split(&list, &[","]) {
        let default = code::cut(written, &["="]).1;
        match written {
            ["/"] => parameters.iter_mut().for_each(|earlier| earlier.keyword = None),
            ["*"] => is_positional = false,
            [stars @ ("*" | "**"), ..] => {
                is_positional = false;
                let is_positional = *stars == "*";
                parameters.push(Parameter { is_positional, is_rest: true, ..Parameter::default() });
            }
            _ => parameters.push(Parameter {
                keyword: (!is_positional || (has_keywords && !written[0].starts_with("__")))
                    .then(|| written[0].to_owned()),
                is_positional,
                is_optional: !default.is_empty(),
                default: code::spell(default),
                ..Parameter::default()
            }),
        }
    }
    parameters
}
