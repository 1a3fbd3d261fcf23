//! What each part of `src/` must not know. Code that is compiled only for tests is exempt.
//!
//! Each rule is a function that lists its breaches. One test holds `src/` to it, and one in
//! `detection` shows on a small crate that it finds them.

mod code;
mod detection;

use std::sync::LazyLock;

use regex::Regex;

use code::{Crate, Token, TokenKind};

/// The top-level modules, lowest first. Each may use only those before it.
const LAYERS: &[&str] = &[
    "base", "git", "syntax", "facts", "store", "remote", "text", "runners", "extract", "link",
    "lang", "snapshot", "graph", "query", "render", "project", "install", "server", "cli",
];

/// These ask `project`, and leave to it how the answers are built and kept.
const FRONT_ENDS: &[&str] = &["install", "server", "cli"];
const BEHIND_PROJECT: &[&str] = &["store", "snapshot", "graph"];

/// A library, and the one layer that names it or its parts, such as `gix_fs`.
const WRAPPED: &[(&str, &str)] = &[("gix", "git"), ("redb", "store")];

/// The field and the type through which the linker's policies are reached.
const POLICIES: &str = "semantics";
const BLIND_TO_POLICIES: &[&str] = &["graph", "query"];

/// Languages and frameworks, but for those whose names mean other things too: Go, Express, Pascal
/// as a casing, and axum, which the servers are built on.
const LANGUAGES: &str = "\
    cpp csharp dart golang java javascript jvm kotlin liquid lua luau objc php python ruby \
    rust scala svelte swift typescript vue __init__ \
    actix android angular aspnet django fastapi fastify flask flutter gin hono ktor laravel \
    nestjs nuxt rails react spring symfony";
/// How names and strings are split. The first three forms stay whole, as they mean something else
/// than their parts: a path or a media type, the name of a crate, and a compound.
const WORD: &str = r#"(?x)
      "[\w-]*[./][\w./-]+[";]
    | xxhash_rust | rust_stemmers
    | (?i: __init__ | (java|type)script | csharp | objc | fastapi )
    | [A-Z]?[a-z]+ | [A-Z]+"#;
/// `lang` is about languages and `runners` about their test runners. `affected` follows the habits
/// of both.
const MAY_NAME_LANGUAGES: &[&str] = &["src/lang/", "src/runners/", "src/query/affected/"];

static SOURCE: LazyLock<Crate> = LazyLock::new(|| {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    Crate::read(&|path| std::fs::read_to_string(root.join(path)).ok())
});

#[test]
fn no_layer_uses_one_above_it() {
    assert_none(upward_uses(&SOURCE));
    let is_declared = |layer| SOURCE.top_level.iter().any(|module| module.text == layer);
    LAYERS.iter().for_each(|&layer| assert!(is_declared(layer), "there is no module `{layer}`"));
}

#[test]
fn front_ends_go_through_the_project() {
    assert_none(uses_past_the_project(&SOURCE));
}

#[test]
fn only_its_wrapper_names_a_library() {
    assert_none(unwrapped_libraries(&SOURCE));
    WRAPPED.iter().for_each(|(library, layer)| assert_named_in(layer, library));
}

#[test]
fn queries_read_no_policy_of_the_linker() {
    assert_none(policy_reads(&SOURCE));
    assert_named_in("link", POLICIES);
}

#[test]
fn languages_are_named_only_in_lang() {
    assert_none(named_languages(&SOURCE));
}

fn upward_uses(code: &Crate) -> Vec<String> {
    let height = |layer: &str| LAYERS.iter().position(|&known| known == layer);
    let unknown = code.top_level.iter().filter(|module| height(&module.text).is_none());
    let unknown = unknown.map(|Token { place, text, .. }| {
        format!("{place}: `{text}` is not among the LAYERS of tests/boundaries")
    });
    let upward = code.uses().into_iter().filter(|(place, to)| {
        height(place.layer()).zip(height(to)).is_some_and(|(from, to)| from < to)
    });
    let upward = upward
        .map(|(place, to)| format!("{place}: `{}` uses `{to}`, which is above it", place.layer()));
    unknown.chain(upward).collect()
}

fn uses_past_the_project(code: &Crate) -> Vec<String> {
    let uses = code.uses().into_iter();
    uses.filter(|(place, to)| FRONT_ENDS.contains(&place.layer()) && BEHIND_PROJECT.contains(to))
        .map(|(place, to)| format!("{place}: `{}` uses `{to}`; ask `project`", place.layer()))
        .collect()
}

fn unwrapped_libraries(code: &Crate) -> Vec<String> {
    let breach = |Token { text, place, .. }: &Token| {
        let (_, layer) = WRAPPED.iter().find(|(name, _)| text.split('_').next() == Some(name))?;
        (place.layer() != *layer).then(|| format!("{place}: only `{layer}` may name `{text}`"))
    };
    names(code).filter_map(breach).collect()
}

fn policy_reads(code: &Crate) -> Vec<String> {
    names(code)
        .filter(|name| name.text.eq_ignore_ascii_case(POLICIES))
        .filter(|name| BLIND_TO_POLICIES.contains(&name.place.layer()))
        .map(|Token { place, .. }| {
            format!("{place}: `{}` reads the linker's policies; ask `lang`", place.layer())
        })
        .collect()
}

fn named_languages(code: &Crate) -> Vec<String> {
    let words = Regex::new(WORD).unwrap();
    let is_language =
        |word: &&str| LANGUAGES.split(' ').any(|name| name.eq_ignore_ascii_case(word));
    let breach = |Token { text, place, .. }: &Token| {
        let word = words.find_iter(text).map(|word| word.as_str()).find(is_language)?;
        Some(format!("{place}: `{word}` belongs in src/lang or in queries/"))
    };
    let may_name = |file: &str| MAY_NAME_LANGUAGES.iter().any(|folder| file.starts_with(folder));
    code.tokens.iter().filter(|token| !may_name(&token.place.file)).filter_map(breach).collect()
}

fn names(code: &Crate) -> impl Iterator<Item = &Token> {
    code.tokens.iter().filter(|token| token.kind == TokenKind::Name)
}

#[track_caller]
fn assert_none(mut breaches: Vec<String>) {
    breaches.dedup();
    assert!(breaches.is_empty(), "\n{}\n", breaches.join("\n"));
}

/// A rule about a name that is gone would hold whatever the code does.
#[track_caller]
fn assert_named_in(layer: &str, text: &str) {
    let is_named = names(&SOURCE).any(|name| name.place.layer() == layer && name.text == text);
    assert!(is_named, "`{layer}` does not name `{text}`, so this rule is out of date");
}
