//! What a package publishes: the sources behind the entry points of its `package.json`.

use serde_json::Value;

use super::entry_points::{self, Loading};
use super::resolver::TYPED_FIRST;
use crate::base::paths;
use crate::lang::api::code::{self, Code, Lexicon};
use crate::lang::api::shape::{Parameter, Shape};
use crate::lang::api::signature::{self, Style};
use crate::lang::api::{Api, Files, Imports, Package, module_path};
use crate::lang::formats;
use crate::link::SourceFile;

pub static API: Api = Api {
    languages: &["typescript", "tsx", "javascript", "vue", "svelte", "angular"],
    manifests: &["package.json"],
    package,
    is_library: |files, package| {
        let project = formats::json(&files.read(&package.manifest)).unwrap_or_default();
        project["private"] != true && package.name.is_some()
    },
    address,
    separators: ["#", "."],
    imports: Imports::Marked,
    is_hidden,
    procedure: Some(procedure),
    hides_implementations: true,
    shape: |declared| signature::shape(declared, Style::INFERRED).respell(plain),
    ..Api::DEFAULT
};

fn package(files: &dyn Files, manifest: &str) -> Option<Package> {
    let project = formats::json(&files.read(manifest)).ok()?;
    // One that only says how the files in its folder are loaded.
    if project.as_object()?.keys().all(|key| matches!(key.as_str(), "type" | "sideEffects")) {
        return None;
    }
    let mut package = Package::new(manifest, project["name"].as_str());
    let keys = project["exports"].as_object().into_iter().flat_map(|table| table.keys());
    let mut subpaths: Vec<_> = keys.filter_map(|key| key.strip_prefix('.')).collect();
    subpaths.extend(subpaths.is_empty().then_some(""));
    for subpath in subpaths {
        let stems = stems(&project, &package.folder, subpath);
        let address = subpath.trim_start_matches('/').to_owned();
        if subpath.contains('*') {
            package.entries.extend(stems.into_iter().map(|stem| (address.clone(), stem)));
            continue;
        }

        let found: Vec<_> = stems.iter().filter_map(|stem| file_at(files, stem)).collect();
        let source = found.iter().find(|path| !path.ends_with(".d.ts")).or(found.first());
        package.entries.extend(source.map(|path| (address, path.clone())));
        // Declarations for untyped code are written by hand, and change by themselves.
        let declarations = found.iter().find(|path| path.ends_with(".d.ts"));
        if let Some(path) = declarations.filter(|_| source.is_some_and(|it| !super::is_typed(it))) {
            package.entries.push((paths::relative(path, &package.folder).to_owned(), path.clone()));
        }
    }
    Some(package)
}

/// Where the source of an entry point may lie, the likeliest first.
fn stems(project: &Value, folder: &str, subpath: &str) -> Vec<String> {
    // A pattern is asked about a name that stands for all, and that no path has.
    let exported = entry_points::exported(project, &subpath.replace('*', "\0")).into_iter();
    let mut targets: Vec<_> = exported.map(|target| target.path.replace('\0', "*")).collect();
    if subpath.is_empty() {
        let fields = Loading::Either.main_fields().map(|field| project[field].as_str());
        targets.extend(fields.into_iter().flatten().map(str::to_owned));
    }
    let is_code = |target: &String| {
        !paths::file_name(target).contains('.')
            || [".vue", ".svelte"].iter().chain(TYPED_FIRST).any(|ending| target.ends_with(ending))
    };
    let places = targets.into_iter().filter(is_code).flat_map(|target| {
        // Output that is committed is no source, unless there is no other.
        let mut places = entry_points::sources_of(folder, &target);
        let at = places
            .iter()
            .take_while(|place| place.starts_with(&paths::join(folder, "src/")))
            .count();
        places.insert(at, paths::join(folder, &target));
        places
    });
    let usual = ["src/index", "index"].into_iter().filter(|_| subpath.is_empty());
    places.chain(usual.map(|stem| paths::join(folder, stem))).collect()
}

fn file_at(files: &dyn Files, place: &str) -> Option<String> {
    let stems = [stem(place).to_owned(), paths::join(place, "index")];
    let spellings =
        stems.iter().flat_map(|stem| TYPED_FIRST.iter().map(move |it| [stem, *it].concat()));
    [place.to_owned()].into_iter().chain(spellings).find(|path| files.has(path))
}

fn stem(path: &str) -> &str {
    TYPED_FIRST.iter().rev().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path)
}

fn address(_: &dyn Files, package: &Package, file: &SourceFile) -> Option<String> {
    if !package.has_manifest() {
        let path = module_path(&file.path);
        return Some(path.strip_suffix("/index").unwrap_or(path).to_owned());
    }
    package.entries.iter().find_map(|(address, pattern)| {
        let (head, tail) = stem(pattern).split_once('*')?;
        Some(address.replace('*', stem(&file.path).strip_prefix(head)?.strip_suffix(tail)?))
    })
}

/// A field that a parameter declares has its modifier in the text alone.
fn is_hidden(code: &Code, offset: usize) -> bool {
    let head = code.before(offset).trim_end_matches(' ');
    let head = head.strip_suffix("readonly").unwrap_or(head).trim_end_matches(' ');
    head.rsplit([' ', '\t', '(']).next() == Some("private")
        || signature::is_documented_as_internal(code, offset)
}

/// A type without the names of its callbacks' parameters, with `A[]` for `Array<A>`, and with its
/// alternatives in order.
fn plain(mut tokens: &[&str]) -> String {
    let (mut kept, mut brackets) = (Vec::new(), Vec::new());
    while let [first, rest @ ..] = tokens {
        if let ["Array", "<", element, ">", rest @ ..] = tokens {
            kept.extend([*element, "[", "]"]);
            tokens = rest;
            continue;
        }
        match *first {
            "(" | "[" | "{" => brackets.push(*first),
            ")" | "]" | "}" => brackets.truncate(brackets.len().saturating_sub(1)),
            _ => {}
        }
        let is_parameter = brackets.last() == Some(&"(")
            && matches!(kept.last(), Some(&("(" | "," | "...")))
            && matches!(rest, [":", ..] | ["?", ":", ..])
            && *first != "this";
        kept.push(if is_parameter { "_" } else { first });
        tokens = rest;
    }
    let mut alternatives: Vec<_> =
        code::split(&kept, &["|"]).into_iter().map(code::spell).collect();
    // What follows an arrow or a condition is no alternative of the whole.
    if code::find(&kept, &["=>", "extends", "is"]).is_none() {
        alternatives.sort_unstable();
    }
    alternatives.join(" | ")
}

/// That of a tRPC procedure: its kind, and the keys of the schemas that are written in place.
fn procedure(source: &str) -> Shape {
    let code = Code::new(source, Lexicon::Slashes);
    let chain = code::cut(code.tokens(), &[",", ";"]).0;
    let step = |name| code::find(chain, &[name]).map(|at| code::group(&chain[at + 1..], "(").0);
    let end = code::find(chain, &["query", "mutation", "subscription"]);
    let parameter = |(key, schema): (&str, &[&str])| Parameter {
        keyword: Some(key.to_owned()),
        is_optional: ["optional", "nullish", "default"]
            .iter()
            .any(|it| code::find(schema, &[it]).is_some()),
        annotation: code::cut(schema, &["("]).0.concat(),
        ..Parameter::default()
    };
    let results = step("output").map(keys).into_iter().flatten().map(parameter);
    Shape {
        text: code.one_line(&chain[..end.map_or(0, |end| end + 1)]),
        kind: end.map(|end| chain[end].to_owned()),
        parameters: Some(step("input").map(keys).into_iter().flatten().map(parameter).collect()),
        offers: results.map(|it| format!("{:?}: {}", it.keyword, it.annotation)).collect(),
        ..Shape::default()
    }
}

/// Those of an object's schema, each with its own. Any other schema has one key without a name.
fn keys<'t, 's>(schema: &'t [&'s str]) -> Vec<(&'s str, &'t [&'s str])> {
    let [_, ".", "object", "(", literal @ ..] = schema else { return vec![("", schema)] };
    let entries = code::split(code::group(literal, "{").0, &[","]).into_iter();
    entries.map(|entry| (entry[0], code::cut(entry, &[":"]).1)).collect()
}
