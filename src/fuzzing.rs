//! What must hold for any bytes at all. `fuzz/` runs each check under libFuzzer, and the tests
//! below run them on seeded mutations of the fixtures.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::paths;
use crate::base::threads;
use crate::facts::{Facts, Outline};
use crate::git::IgnoreRules;
use crate::lang::testing::{Code, ECOSYSTEMS, Ecosystem, Tree};
use crate::lang::{LANGUAGES, Language, MANIFESTS};
use crate::link::{self, Key, Links, SourceFile, Sources};
use crate::snapshot::shared_cache::pack::{Listing, Pack};
use crate::snapshot::{FileEntry, Filter, Rules, Settings, Snapshot, State};
use crate::store::Packed;
use crate::syntax::{Mending, decode};

/// Reads the bytes as each kind of stored or shared record.
pub fn records(bytes: &[u8]) {
    fn read<T: DeserializeOwned>(bytes: &[u8]) {
        let _ = postcard::from_bytes::<T>(bytes);
    }
    read::<Facts>(bytes);
    read::<Outline>(bytes);
    read::<Links>(bytes);
    read::<Vec<FileEntry>>(bytes);
    read::<(State, Snapshot)>(bytes);
    read::<Listing>(bytes);
    let _ = (Packed::check(bytes), Listing::decode(bytes), Pack::decode(bytes));
}

/// Reads the bytes as a project file, as settings, and as a test runner's configuration. Their
/// first line is the file's path.
pub fn project_file(bytes: &[u8]) {
    let Some(text) = decode(bytes) else { return };
    let (path, text) = text.split_once('\n').unwrap_or(("", &text));
    for format in MANIFESTS {
        if let Ok(Some(manifest)) = format.reduce(path, text) {
            format.provides(&manifest);
        }
    }
    if let Ok(settings) = Settings::parse(text.as_bytes()) {
        Filter::new(settings, &Rules::default()).indexed_kind(path);
    }
    let attributes = [(".gitattributes".to_owned(), text.to_owned())].into();
    Filter::new(Settings::default(), &Rules { attributes, ..Rules::default() })
        .indexed_kind("a/b.c");
    let mut rules = IgnoreRules::default();
    rules.add("", text.as_bytes());
    rules.ignores("src/main.o");

    let (tree, outline) = (OneFile { path: [path.to_owned()], text }, Outline::of_unread_file());
    for ecosystem in ECOSYSTEMS {
        let languages = ecosystem.languages.iter().filter_map(|name| Language::named(name));
        for extension in languages.filter_map(|language| language.extensions.first()).take(1) {
            let path = paths::join(paths::folder(path), &format!("tests/test_a.test.{extension}"));
            describe(ecosystem, &tree, Code::new(&path, &outline, &Facts::default()));
        }
    }
}

/// Extracts and links the bytes as source code. Their first line is the file's path, whose
/// extension chooses the language.
pub fn source(bytes: &[u8]) {
    let Some(text) = decode(bytes) else { return };
    let (path, text) = text.split_once('\n').unwrap_or(("", &text));
    let language = Language::for_path(path);
    let language = language.unwrap_or(LANGUAGES[path.len() % LANGUAGES.len()]);
    threads::run(|| check_source(language, path, text));
}

fn check_source(language: &'static Language, path: &str, text: &str) {
    for mended in Mending::of(text).iter().flat_map(|mending| &mending.texts) {
        assert!(
            mended.len() == text.len() && mended.match_indices('\n').eq(text.match_indices('\n'))
        );
    }
    let Ok((facts, outline)) = language.syntax.extract(text) else { return };
    for symbol in &outline.symbols {
        assert!(symbol.lines_above < symbol.line, "{symbol:?} starts before the file");
        assert!((symbol.parent as usize) < outline.symbols.len(), "{symbol:?} has no parent");
    }
    assert_round_trip(&facts);
    assert_round_trip(&outline);
    if let Some(family) = Ecosystem::index_of(language) {
        let tree = OneFile { path: [path.to_owned()], text };
        describe(ECOSYSTEMS[family], &tree, Code::new(path, &outline, &facts));
    }
    let file = language.source_file(path.to_owned(), Arc::new(facts));
    link::contributions(&file);
    link::interface(&file, true);
    let alone = Alone { path: [path.to_owned()], file };
    assert_round_trip(&link::link_file(&alone, &alone.file).links);
}

fn assert_round_trip<T: Serialize + DeserializeOwned>(record: &T) {
    let bytes = postcard::to_stdvec(record).unwrap();
    assert_eq!(postcard::to_stdvec(&postcard::from_bytes::<T>(&bytes).unwrap()).unwrap(), bytes);
}

fn describe(ecosystem: &Ecosystem, tree: &OneFile, code: Code) {
    let conventions = (ecosystem.open)(tree);
    let _ = (conventions.tests(code), conventions.whole(code));
    let _ = (conventions.loaded_by(code.path), conventions.used_by(code.path));
    conventions.example_names(code.path);
    conventions.examples(code.path, tree.text);
    conventions.modules_named(code.path, tree.text.lines().next().unwrap_or_default());
    ecosystem.directives_in(tree.text);
}

struct OneFile<'t> {
    path: [String; 1],
    text: &'t str,
}

impl Tree for OneFile<'_> {
    fn paths(&self) -> &[String] {
        &self.path
    }

    fn read(&self, path: &str) -> Option<&str> {
        (path == self.path[0]).then_some(self.text)
    }
}

struct Alone {
    path: [String; 1],
    file: SourceFile,
}

impl Sources for Alone {
    fn file(&self, path: &str) -> Option<&SourceFile> {
        (path == self.path[0]).then_some(&self.file)
    }

    fn manifest(&self, _path: &str) -> Option<&Value> {
        None
    }

    fn providers(&self, _key: Key) -> &[String] {
        &self.path
    }
}

/// `REVGRAPH_ROUNDS=200` searches for longer. `REVGRAPH_CORPUS=fuzz/corpus` also writes the
/// unchanged inputs there, for the fuzzer to start from.
#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use fastrand::Rng;

    use super::*;

    const SPLINTERS: &[&str] = &[
        "\u{e9}",
        "\u{1f600}",
        "\r\n",
        "\n",
        "\"",
        "'",
        "`",
        "\\",
        "/*",
        "//",
        "#",
        "<",
        ">",
        "{",
        "}",
        "[",
        "]",
        "(",
        ")",
        "=",
        ":",
        "..",
        "${",
        "\0",
        "\n<<<<<<< a\n=======\n>>>>>>> b\n",
    ];

    /// The path and the text of every file in the cases, and its language if it is source code.
    fn fixtures() -> Vec<(String, String, Option<&'static Language>)> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/cases");
        let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let mut cases: Vec<_> = list(&root).flat_map(|group| list(&group)).collect();
        cases.sort();
        let mut files = Vec::new();
        for case in cases {
            let case: toml::Value = toml::from_str(&fs::read_to_string(case).unwrap()).unwrap();
            for (path, text) in case["commit"][0]["files"].as_table().unwrap() {
                let language = Language::for_path(path);
                files.push((path.clone(), text.as_str().unwrap().to_owned(), language));
            }
        }
        files
    }

    fn mutate(bytes: &[u8], is_text: bool, random: &mut Rng) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        for _ in 0..random.usize(1..6) {
            let start = random.usize(..=bytes.len());
            let end = bytes.len().min(start + random.usize(..12));
            let new = match random.u8(..8) {
                0 => Vec::new(),
                1 => bytes[start..end].repeat(3),
                2 => return bytes[..start].to_vec(),
                _ if is_text => random.choice(SPLINTERS).unwrap().as_bytes().to_vec(),
                _ => (start..end).map(|_| random.u8(..) >> random.u8(..8)).collect(),
            };
            bytes.splice(start..end, new);
        }
        bytes
    }

    /// Each seed is a start that stays as it is and a rest that is mutated.
    fn search(target: &str, check: fn(&[u8]), seeds: &[(String, Vec<u8>)], quick: usize) {
        let rounds = std::env::var("REVGRAPH_ROUNDS").map_or(quick, |count| count.parse().unwrap());
        let corpus = std::env::var_os("REVGRAPH_CORPUS").map(|root| Path::new(&root).join(target));
        let mut random = Rng::with_seed(1);
        assert!(seeds.len() > 20);
        for (number, (start, rest)) in seeds.iter().enumerate() {
            if let Some(corpus) = &corpus {
                fs::create_dir_all(corpus).unwrap();
                fs::write(corpus.join(number.to_string()), [start.as_bytes(), rest].concat())
                    .unwrap();
            }
            for _ in 0..rounds {
                let input =
                    [start.as_bytes(), &mutate(rest, !start.is_empty(), &mut random)].concat();
                let has_passed = std::panic::catch_unwind(|| check(&input)).is_ok();
                assert!(has_passed, "{target} fails on b\"{}\"", input.escape_ascii());
            }
        }
    }

    #[test]
    fn no_bytes_upset_a_decoder() {
        let mut seeds = Vec::new();
        for (path, text, language) in fixtures().into_iter().step_by(8) {
            let Some(language) = language else { continue };
            let (facts, outline) = threads::run(|| language.syntax.extract(&text)).unwrap();
            let encoded = [postcard::to_stdvec(&facts), postcard::to_stdvec(&outline)];
            let file = language.source_file(path.clone(), Arc::new(facts));
            let alone = Alone { path: [path], file };
            let links = threads::run(|| link::link_file(&alone, &alone.file).links);
            let object = [zstd::bulk::compress(text.as_bytes(), 1).unwrap(), vec![1]].concat();
            let pack = Pack { objects: vec![Packed::check(&object).unwrap()], rows: Vec::new() };
            let encoded = encoded.into_iter().chain([postcard::to_stdvec(&links)]).flatten();
            seeds.extend(encoded.chain([pack.encode()]).map(|bytes| (String::new(), bytes)));
        }
        search("records", records, &seeds, 20);
    }

    #[test]
    fn no_text_upsets_a_reader_of_project_files() {
        let is_project_file = |(path, _, language): &(String, _, Option<_>)| {
            language.is_none() || path.contains("conf")
        };
        let files = fixtures().into_iter().filter(is_project_file);
        let seeds: Vec<_> = files.map(|(path, text, _)| (path + "\n", text.into_bytes())).collect();
        search("project_file", project_file, &seeds, 10);
    }

    #[test]
    fn no_text_upsets_a_language() {
        let mut seeds = Vec::new();
        let files = fixtures();
        for language in LANGUAGES {
            let is_own = |file: &&(_, _, Option<&Language>)| {
                file.2.is_some_and(|own| own.name == language.name)
            };
            let own = files.iter().filter(is_own).map(|file| (file.0.clone(), &file.1));
            // Another language's code is as good a test of error recovery.
            let stem = format!("a.{}", language.extensions.first().unwrap_or(&"txt"));
            let foreign = files.iter().step_by(50).map(|file| (stem.clone(), &file.1));
            seeds.extend(
                own.chain(foreign).map(|(path, text)| (path + "\n", text.clone().into_bytes())),
            );
        }
        search("source", source, &seeds, 2);
    }
}
