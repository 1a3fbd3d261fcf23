//! What a module publishes: its packages, but for programs.

use super::manifest::MANIFESTS;
use crate::base::paths;
use crate::base::role::{Purpose, Role};
use crate::facts::DeclKind;
use crate::lang::api::code::{self, Declared, Lexicon};
use crate::lang::api::shape::{Parameter, SEALED, Shape};
use crate::lang::api::signature::{self, Style};
use crate::lang::api::{Api, Files, Package};

/// Functions among the parameters of functions.
const MAX_DEPTH: usize = 8;

pub static API: Api = Api {
    languages: &["go"],
    manifests: &["go.mod"],
    package: |files, manifest| {
        let module = MANIFESTS.reduce(manifest, &files.read(manifest)).ok()??;
        Some(Package::new(manifest, module["module"].as_str()))
    },
    is_library,
    address: |_, package, file| {
        let folder = paths::folder(paths::relative(&file.path, &package.folder));
        (file.facts.name(file.facts.package) != "main")
            .then(|| paths::join(package.name.as_deref().unwrap_or_default(), folder))
    },
    is_hidden: |code, offset| code.source.get(offset..).is_some_and(is_unexported),
    shape,
    ..Api::DEFAULT
};

/// Many libraries come with a command. An application also has nothing to import at its root, and
/// it serves routes or is shipped as an image.
fn is_library(files: &dyn Files, package: &Package) -> bool {
    let mut all = files.below(&package.folder);
    let is_shipped = all.iter().any(|path| paths::file_name(path).starts_with("Dockerfile"));
    all.retain(|path| path.ends_with(".go") && Role::of(path, Purpose::Review) == Role::Product);
    let is_at_root = |path: &str| paths::folder(path) == package.folder;
    let is_program =
        |path: &str| files.read(path).lines().any(|line| line.trim_end() == "package main");
    let may_be_program = |path: &str| {
        is_at_root(path)
            || paths::file_name(path) == "main.go"
            || paths::is_inside(path, &package.path("cmd"))
    };
    all.iter().any(|path| is_at_root(path) && !is_program(path))
        || !(is_shipped || files.serves_routes(&package.folder))
        || !all.iter().any(|path| may_be_program(path) && is_program(path))
}

/// The names of the receiver, the parameters and the results are no part of a function's type.
fn shape(declared: &Declared) -> Shape {
    let (mut shape, tokens) = (signature::shape(declared, Style::WRITTEN), declared.tokens());
    let (head, named) = tokens.split_at(declared.code.index_at(&tokens, declared.name_offset));
    let tail = &signature::numbered(declared, named.get(1..).unwrap_or_default())[..];
    let decl = declared.decl;
    match decl.kind() {
        DeclKind::Function => {
            let (generics, rest) = code::group(tail, "[");
            let (list, after) = code::group(rest, "(");
            shape.demands.extend(signature::bounded(generics));
            let parameter = |annotation: String| Parameter {
                is_rest: annotation.starts_with("..."),
                ..Parameter::positional(annotation)
            };
            shape.parameters = Some(types(list).into_iter().map(parameter).collect());
            shape.result = Some(match code::group(after, "(") {
                (results, []) => types(results).join(", "),
                _ => code::spell(after),
            });
            shape.demands.extend(head.contains(&"*").then(|| "pointer".to_owned()));
        }
        DeclKind::Variable => {
            let mut written = code::cut(tail, &["="]).0;
            while let [",", _, rest @ ..] = written {
                written = rest;
            }
            let untagged: Vec<_> =
                written.iter().copied().filter(|it| !it.starts_with('`')).collect();
            shape.kind = Some("value".into());
            shape.result = (!untagged.is_empty()).then(|| code::spell(&untagged));
        }
        DeclKind::Interface => {
            let mut methods =
                decl.file.decls().filter(|it| it.is_in_graph() && it.is_child_of(decl));
            shape.demands.extend(methods.any(|it| is_unexported(it.name())).then(|| SEALED.into()));
        }
        _ => {}
    }
    let mut shape = shape.respell(|tokens| plain(tokens, 0));
    // Its implementations have to agree with it, so it cannot take more either.
    if decl.parent().kind() == DeclKind::Interface {
        let types = shape.parameters.iter().flatten().map(|it| it.annotation.as_str());
        shape.kind = Some(types.collect::<Vec<_>>().join(", "));
    }
    shape
}

fn is_unexported(name: &str) -> bool {
    name.starts_with(|first: char| first.is_lowercase() || first == '_')
}

/// A type with one name for each that is built in, and with no names in those of functions.
fn plain(mut tokens: &[&str], depth: usize) -> String {
    let mut words = Vec::new();
    let list = |list| {
        let plain =
            |it: &String| plain(&Vec::from_iter(code::tokens(it, Lexicon::Slashes)), depth + 1);
        types(list).iter().map(plain).collect::<Vec<_>>().join(" , ")
    };
    loop {
        let (word, rest) = match tokens {
            [] => return words.join(" "),
            ["interface", "{", "}", rest @ ..] => ("any".to_owned(), rest),
            ["uint8", rest @ ..] => ("byte".to_owned(), rest),
            ["int32", rest @ ..] => ("rune".to_owned(), rest),
            ["func", "(", ..] if depth < MAX_DEPTH => {
                let (parameters, rest) = code::group(&tokens[1..], "(");
                let (results, rest) = code::group(rest, "(");
                let text = format!("func ( {} ) {}", list(parameters), list(results));
                (text.trim_end().to_owned(), rest)
            }
            [first, rest @ ..] => ((*first).to_owned(), rest),
        };
        words.push(word);
        tokens = rest;
    }
}

/// Those of a list in which either all entries have names, or none.
fn types(list: &[&str]) -> Vec<String> {
    let entries = code::split(list, &[","]);
    let starts_with_name = |entry: &&[&str]| match entry {
        ["chan" | "func" | "map" | "struct" | "interface", ..] | [_, ".", ..] => false,
        [_, "[", ..] => !code::group(&entry[1..], "[").1.is_empty(),
        [first, _, ..] => code::is_word(first),
        _ => false,
    };
    let skipped = usize::from(entries.iter().any(starts_with_name));
    let typed = |index: usize| {
        entries[index..].iter().find_map(|it| it.get(skipped..).filter(|it| !it.is_empty()))
    };
    (0..entries.len()).map(|index| code::spell(typed(index).unwrap_or_default())).collect()
}
