//! OpenAPI and Swagger, in YAML or JSON. An operation is a route that leads to its implementation.
//!
//! A [`document`] is read with the places of its values, and its [`operations`] are written as code
//! for the patterns. [`server`] tells a contract that the repository serves from one that it uses.

mod document;
mod operations;
mod server;

use std::sync::LazyLock;

use memchr::memmem;

use crate::base::paths;
use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::Behaviour;
use crate::lang::detect::{Claim, Odds};
use crate::lang::{Language, load_prelude};
use crate::link::policy::Semantics;
use crate::link::{Frameworks, SourceFile};
use crate::syntax::Reading;
use document::Document;

pub static OPENAPI: Language = Language {
    claim: Some(Claim { by_path, by_text: |text, _| is_contract(text) }),
    ..Language::new("openapi", &[], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    &[include_str!("../../../queries/openapi/code.scm")],
    "",
    Conventions { reading: Reading::Translated(operations::translate), ..Conventions::DEFAULT },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| load_prelude(&OPENAPI, ""));

static SEMANTICS: Semantics = Semantics {
    frameworks: Frameworks {
        server_of: server::server_of,
        only_describes: true,
        ..Frameworks::NONE
    },
    ..Semantics::new(&server::Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;

const VERSION_KEYS: [&str; 2] = ["openapi", "swagger"];
/// There is too much JSON to read it all, so its path must have one of these.
const PATH_WORDS: &[&str] = &["api", "swagger", "spec", "oas", "contract", "doc", "resources"];

fn by_path(path: &str) -> Odds {
    let is_possible = match paths::file_name(path).rsplit_once('.') {
        Some((stem, "yaml" | "yml")) => !stem.ends_with("lock"),
        Some((stem, "json")) if !stem.starts_with("package") && !stem.starts_with("tsconfig") => {
            let path = path.to_ascii_lowercase();
            PATH_WORDS.iter().any(|word| path.contains(word))
        }
        _ => false,
    };
    if is_possible { Odds::Possible } else { Odds::None }
}

/// Only a text that seems to give a version is parsed.
fn is_contract(text: &str) -> bool {
    let has_version = |key: &&str| {
        memmem::find_iter(text.as_bytes(), key.as_bytes()).any(|start| {
            let rest = text[start + key.len()..].trim_start_matches(['"', '\'', ' ']);
            let value = rest.strip_prefix(':').unwrap_or_default();
            value.trim_start_matches(['"', '\'', ' ']).starts_with(['2', '3'])
        })
    };
    VERSION_KEYS.iter().any(has_version)
        && Document::read(text).is_ok_and(|Document { root, .. }| {
            VERSION_KEYS.iter().any(|key| root.get(key).is_some()) && root.get("paths").is_some()
        })
}

#[cfg(test)]
mod tests {
    use super::is_contract;

    #[test]
    fn a_contract_has_a_version_and_paths_at_its_top() {
        assert!(is_contract("openapi: 3.1.0\npaths: {}\n"));
        assert!(is_contract(r#"{"paths":{},"swagger":"2.0"}"#));
        assert!(!is_contract("tools:\n  openapi: 3.1.0\npaths: [src]\n"));
        assert!(!is_contract(r#"{"dependencies":{"swagger":"2.0.1"},"paths":{}}"#));
    }
}
