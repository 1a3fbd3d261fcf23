//! What the build script's fingerprint follows, on a small package.

#[allow(dead_code, reason = "only cargo calls its `main`")]
#[path = "../../build.rs"]
mod build;

use std::fs;
use std::path::Path;

const PACKAGE: &[(&str, &str)] = &[
    (
        "Cargo.toml",
        r#"[package]
name = "revgraph"
version = "0.1.0"
[dependencies]
clap = "4.6"
tree-sitter-go = "=0.25.0"
zstd = { version = "0.14", features = ["thin"] }
"#,
    ),
    (
        "Cargo.lock",
        r#"package = [
  { name = "revgraph", version = "0.1.0", dependencies = ["clap", "tree-sitter-go", "zstd 0.14.1"] },
  { name = "cc", version = "1.2.3" },
  { name = "clap", version = "4.6.7" },
  { name = "tree-sitter-go", version = "0.25.0", source = "registry", dependencies = ["cc"] },
  { name = "zstd", version = "0.9.9" },
  { name = "zstd", version = "0.14.1", dependencies = ["zstd-sys"] },
  { name = "zstd-sys", version = "2.0.5" },
]
"#,
    ),
    (
        "src/lang/go/mod.rs",
        r#"//! Go.
pub mod testing;
#[cfg(test)]
pub(crate) mod samples;

/// The grammar.
fn grammar(a: bool, b: &bool) -> Pair {
    // A remark.
    let one = (a && b,);
    pair(tree_sitter_go::LANGUAGE, "// text", zstd::level()?)
}

#[cfg(test)]
mod tests {
    fn check() { assert!(clap::works()) }
}

struct Last {
    #[cfg(test)]
    count: u8,
    width: u16,
}
"#,
    ),
    ("src/lang/go/samples.rs", "const SAMPLE: u8 = 1;\n"),
    ("src/lang/go/testing/mod.rs", "const SUFFIX: &str = \"_test.go\";\n"),
    ("src/lang/lua/testing.rs", "const SUFFIX: &str = \"_spec.lua\";\n"),
    ("src/base/role.rs", "const VENDOR: &str = \"vendor\";\n"),
    ("src/git/trees.rs", "const DEPTH: u8 = 1;\n"),
    ("src/unheard_of/mod.rs", "const NEW: u8 = 1;\n"),
    ("src/cli/mod.rs", "use clap::Parser;\n"),
    ("queries/go/code.scm", "; It's a \"call\n(call \";\" @end \"a b\") @call ; more\n"),
    ("queries/go/prelude.go", "// Known types.\ntype error interface{}\n"),
];

/// That of the package, once `old` is `new` in one of its files.
fn edited(edit: (&str, &str, &str), locks: &[&str], features: &str) -> String {
    let root = tempfile::tempdir().unwrap();
    let (edited, old, new) = edit;
    for (path, text) in PACKAGE {
        let is_edited = *path == edited;
        assert!(!is_edited || text.contains(old), "{path} lacks {old}");
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, if is_edited { text.replace(old, new) } else { (*text).to_owned() })
            .unwrap();
    }
    let locks: Vec<_> = locks.iter().map(|lock| root.path().join(lock)).collect();
    build::fingerprint(root.path(), &locks, features).unwrap()
}

const NO_EDIT: (&str, &str, &str) = ("", "", "");
const GO: &str = "src/lang/go/mod.rs";

fn changes(edit: (&str, &str, &str)) -> bool {
    edited(edit, &["Cargo.lock"], "") != edited(NO_EDIT, &["Cargo.lock"], "")
}

#[test]
fn comments_layout_tests_and_front_ends_leave_it_alone() {
    for edit in [
        (GO, "//! Go.", "//! The Go language.\n//!\n//! More."),
        (GO, "/// The grammar.\n", ""),
        (GO, "// A remark.", "/* Another. */"),
        (GO, "level()?)", "level()?,\n    )"),
        (GO, "\n", "\r\n"),
        (GO, "works", "fails"),
        (GO, "pub mod testing;", "pub mod testing;\n#[cfg(test)]\nuse a::{b, c};"),
        ("src/lang/go/samples.rs", "1", "2"),
        ("src/lang/go/testing/mod.rs", "_test", "_check"),
        ("src/lang/lua/testing.rs", "_spec", "_check"),
        ("src/cli/mod.rs", "Parser", "Args"),
        ("queries/go/code.scm", "; It's a \"call\n", ""),
        ("queries/go/code.scm", " @end ", "\n  @end ; the end\n  "),
        ("Cargo.toml", "0.1.0", "0.2.0"),
        ("Cargo.toml", "4.6", "5"),
        // As `cargo package` rewrites it.
        ("Cargo.toml", "\"=0.25.0\"", "{ version = \"=0.25.0\" }"),
        ("Cargo.lock", "4.6.7", "4.6.8"),
        ("Cargo.lock", "1.2.3", "1.2.4"),
        ("Cargo.lock", "0.9.9", "0.9.10"),
    ] {
        assert!(!changes(edit), "{edit:?}");
    }
}

#[test]
fn code_patterns_preludes_and_versions_change_it() {
    for edit in [
        (GO, "// text", "// other text"),
        (GO, "a && b", "a & &b"),
        (GO, "b,)", "b)"),
        (GO, "u16", "u32"),
        (GO, "#[cfg(test)]\nmod tests", "#[cfg(not(test))]\nmod tests"),
        ("src/base/role.rs", "vendor", "third_party"),
        ("src/git/trees.rs", "1", "2"),
        ("src/unheard_of/mod.rs", "1", "2"),
        ("queries/go/code.scm", "@end", "@last"),
        ("queries/go/code.scm", "a b", "a  b"),
        ("queries/go/prelude.go", "error", "any"),
        ("Cargo.toml", "0.25.0", "0.25.1"),
        ("Cargo.toml", "thin", "fat"),
        ("Cargo.lock", "registry", "git+fork#1a2b"),
        ("Cargo.lock", "0.14.1", "0.14.2"),
        ("Cargo.lock", "2.0.5", "2.0.6"),
    ] {
        assert!(changes(edit), "{edit:?}");
    }
}

#[test]
fn it_follows_the_features_and_needs_no_lockfile() {
    let plain = edited(NO_EDIT, &[], "c,lua");
    assert_eq!(edited(NO_EDIT, &[], "lua,default,c"), plain);
    assert_ne!(edited(NO_EDIT, &[], "c"), plain);
    assert_ne!(edited(("Cargo.toml", "0.25.0", "0.25.1"), &[], "c,lua"), plain);
    // A program that depends on the same versions shares a store with the command.
    assert_eq!(edited(NO_EDIT, &["Cargo.lock"; 2], ""), edited(NO_EDIT, &["Cargo.lock"], ""));
}

/// Without `--locked`, `cargo install` takes the newest version that the manifest allows.
#[test]
fn the_parser_and_every_grammar_are_pinned() {
    let manifest: toml::Table = include_str!("../../Cargo.toml").parse().unwrap();
    let dependencies = manifest["dependencies"].as_table().unwrap().iter();
    for (name, wanted) in dependencies.filter(|(name, _)| name.starts_with("tree-sitter")) {
        let version = wanted.get("version").unwrap_or(wanted).as_str().unwrap();
        assert!(version.starts_with('=') && version.split('.').count() == 3, "{name} {version}");
    }
}

#[test]
fn every_ignored_module_exists() {
    for module in build::IGNORED_MODULES {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module);
        assert!(path.is_dir() || path.with_extension("rs").is_file(), "{module}");
    }
}
