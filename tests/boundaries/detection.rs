//! Each rule finds every form of its breach, and nothing else.

use super::code::Crate;
use super::{
    named_languages, policy_reads, unwrapped_libraries, upward_uses, uses_past_the_project,
};

const ROOT: &str = "
    mod base; mod git; mod store; mod lang; mod query; mod project; pub mod cli;
    pub use crate::base::Error;
    pub use project::{Project, ranges::Range as Span};
    pub use store::Usage;
    pub mod answers { pub use crate::query::answers::*; }";

/// A crate in which `layer::inner` has this text, from line 2 on, and all else is empty.
fn with(layer: &str, text: &str) -> Crate {
    Crate::read(&|path| match path.strip_prefix("src/")?.split_once('/') {
        None => (path == "src/lib.rs").then(|| ROOT.into()),
        Some((folder, "mod.rs")) => Some(if folder == layer { "mod inner;" } else { "" }.into()),
        Some((_, "inner.rs")) => Some(format!("\n{text}")),
        Some(_) => None,
    })
}

#[test]
fn every_form_of_an_upward_path_is_found() {
    for text in [
        "use crate::project;",
        "pub use crate::project::ranges::*;",
        "use crate::{base::Error, git::{self, a::{b, c}}, project::{Thing as Other}};",
        "use crate::{{base, project}};",
        "fn f() { use crate::project as p; }",
        "fn f() { crate::project::open::<u8>(); }",
        "fn f(_: Vec<crate::project::Thing>) {}",
        "fn f() { Vec::<crate::project::Thing>::new(); }",
        "impl crate::project::Trait for u8 {}",
        "fn f() { println!(\"{}\", crate::project::NAME); }",
        "macro_rules! m { () => { $crate::project::open() } }",
        "#[arg(default_value = crate::project::NAME)] struct S;",
        "use super::super::project::Thing;",
        "use super::{super::{project}};",
        "mod deeper { fn f() { self::super::super::super::project::open() } }",
        "use crate::Project;",
        "use crate::{Error, Span};",
        "fn f(_: super::super::Project) {}",
        "#[cfg(not(test))] use crate::project;",
        "#[cfg(test)] mod tests {} use crate::project;",
    ] {
        let expected = "src/git/inner.rs:2: `git` uses `project`, which is above it";
        assert_eq!(upward_uses(&with("git", text)), [expected], "{text}");
    }
    assert_eq!(
        upward_uses(&with("git", "use crate::{\n    base,\n    answers::Table,\n};")),
        ["src/git/inner.rs:4: `git` uses `query`, which is above it"]
    );
    assert_eq!(
        upward_uses(&with("project", "use crate::*;")),
        ["src/project/inner.rs:2: `project` uses `cli`, which is above it"]
    );
}

#[test]
fn what_only_looks_like_an_upward_path_passes() {
    for text in [
        "use crate::{Error, base::project, git::cli};",
        "use super::project; use self::cli::Thing; use other::query;",
        "mod deeper { use super::super::project; }",
        "pub(crate) fn project() {} pub(super) struct Project;",
        "/// See [`crate::Project`].\nconst TEXT: &str = \"crate::project\"; // crate::cli",
        "#[cfg(test)]\n/// Why.\n#[allow(unused)]\nmod tests { use crate::project; }",
        "#[cfg(all(test, unix))] mod never_read;",
    ] {
        assert_eq!(upward_uses(&with("git", text)), [""; 0], "{text}");
    }
}

#[test]
fn a_module_without_a_layer_is_found() {
    let code = Crate::read(&|path| {
        Some(if path == "src/lib.rs" { "mod base;\nmod extras;" } else { "" }.into())
    });
    assert_eq!(
        upward_uses(&code),
        ["src/lib.rs:2: `extras` is not among the LAYERS of tests/boundaries"]
    );
}

#[test]
fn the_other_rules_hold_each_layer_to_its_own() {
    type Rule = fn(&Crate) -> Vec<String>;
    // A rule, a text, a layer that may not have it, and one that may.
    let rows: [(Rule, &str, &str, &str); 10] = [
        (uses_past_the_project, "use crate::store::Store;", "cli", "project"),
        (uses_past_the_project, "fn f(_: crate::Usage) {}", "cli", "project"),
        (unwrapped_libraries, "fn f(_: gix::ObjectId) {}", "store", "git"),
        (unwrapped_libraries, "use gix_fs::Stack;", "store", "git"),
        (unwrapped_libraries, "use redb::Database;", "git", "store"),
        (policy_reads, "fn f() { file.semantics.overloads; }", "query", "lang"),
        (named_languages, "fn is_python() {}", "query", "lang"),
        (named_languages, "struct DjangoRoutes;", "query", "lang"),
        (named_languages, "const A: &str = \"of TypeScript\";", "query", "lang"),
        (named_languages, "const A: &str = \"__init__\";", "query", "lang"),
    ];
    for (rule, text, wrong, right) in rows {
        let breaches = rule(&with(wrong, text));
        assert!(breaches.concat().starts_with(&format!("src/{wrong}/inner.rs:2: ")), "{text}");
        assert_eq!(rule(&with(right, text)), [""; 0], "{text}");
    }
    let harmless = "// As in Python.\nfn trust_scalar(begin: Trails) { open(\"a/b.php\") }";
    assert_eq!(named_languages(&with("query", harmless)), [""; 0]);
}
