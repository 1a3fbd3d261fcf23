//! A file that is made to be costly is read or listed as past a limit, within 1 GB.
//!
//! The files are small unless `REVGRAPH_FULL_SIZE` is set, as in `.ci/run`. They are then as large
//! as the limits allow, which takes an optimised build.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::support::{Repo, column, shell};

const MOST_KILOBYTES: u64 = 1_000_000;
/// Seconds of CPU time. It judges no speed, but ends a run that no limit of revgraph's ends: work
/// that grows with the square of a full-size file takes hours.
const RUNAWAY: u32 = 300;

/// The answer, or why there is none.
fn capped(repo: &Repo, command: &str) -> Result<Value, String> {
    let mut revgraph = repo.command("sh");
    revgraph.args(["-c", &format!(r#"ulimit -t {RUNAWAY} && exec "$0" {command} --json"#)]);
    revgraph.arg(env!("CARGO_BIN_EXE_revgraph")).stderr(Stdio::null());
    let mut child = revgraph.stdout(File::create(repo.beside("output")).unwrap()).spawn().unwrap();
    let mut kilobytes = 0;
    let status = loop {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
        kilobytes = peak.map_or(kilobytes, |peak| peak.parse().unwrap());
        if kilobytes > MOST_KILOBYTES {
            child.kill().unwrap();
        }
        match child.try_wait().unwrap() {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(5)),
        }
    };
    if !status.success() {
        return Err(format!("{status} at {kilobytes} kB"));
    }
    Ok(serde_json::from_slice(&fs::read(repo.beside("output")).unwrap()).unwrap())
}

/// A path, and a text of `start`, many of `first`, `middle` and as many of `second`. In those two,
/// `@` counts up and `^` is one behind.
const HOSTILE: &[[&str; 5]] = &[
    ["brackets.ts", "x = ", "[\n", "1", "]"],
    ["blocks.rs", "fn f() ", "{", "", "}"],
    ["generics.java", "class A { ", "B<", "C", ">"],
    ["unclosed.go", "package p\nvar x = ", "f(", "", ""],
    ["unclosed.tsx", "x = ", "<a b={\n", "", ""],
    ["ambiguous.ts", "", "a<b<(\n", "", ""],
    ["templates.ts", "x = ", "`${\n", "", "}`"],
    ["macros.rs", "fn f() { ", "m!(", "", ")"],
    ["sum.py", "x = 1", " + 1", "", ""],
    ["chain.py", "x = a", ".b()", "", ""],
    ["comments.py", "def f():\n    x = 1\n", "    # a comment\n", "    y = 2\n", ""],
    ["quotes.py", "", "'\"", "", ""],
    ["open-comments.java", "", "/* ", "", ""],
    ["raw-strings.rs", "", "r#\" ", "", ""],
    ["one-line.py", "", "f();", "", ""],
    ["numbers.ts", "export const table = [", "1,", "]", ""],
    ["name.go", "package p\nfunc ", "x", "() {}", ""],
    ["namesakes.py", "", "def f(): f()\n", "", ""],
    ["locals.py", "def f(v0):\n", "    v@ = v^.g()\n", "", ""],
    ["rebound.py", "def f(v):\n", "    v = v.g()\n", "", ""],
    ["parameters.py", "def f(", "p@,\n", "): f(", "p@,\n"],
    [
        "bases.py",
        "class C0:\n    def f(self): ...\n",
        "class C@(C^):\n    def g(self): self.f()\n",
        "",
        "",
    ],
    [
        "aliases.ts",
        "class T0 { f() {} }\n",
        "type T@ = T^;\ndeclare const v@: T@; v@.f();\n",
        "",
        "",
    ],
    [
        "imports.ts",
        "",
        "export * from './imports'; import { a@ } from './imports'; a@();\n",
        "",
        "",
    ],
    ["overloads.java", "class A {\n", "void f(T@ a) { f(a); }\n", "}", ""],
    ["overloads.kt", "", "fun f(a: T@) { f(a) }\n", "", ""],
    ["overloads.cpp", "", "void f(T@ a) { f(a); }\n", "", ""],
    ["overloads.ts", "", "declare function f(a: T@): void; f(@);\n", "", ""],
    ["impls.rs", "struct S;\n", "impl T@ for S { fn f(&self) { self.f() } }\n", "", ""],
    ["globs.rs", "", "mod m@ { pub use super::m^::*; fn f() { g() } }\n", "", ""],
    ["embedded.go", "package p\n", "type T@ struct{ T^ }\nfunc (t T@) F@() { t.G() }\n", "", ""],
    ["tests.test.js", "", "it('a', () => {});\n", "", ""],
    ["conditions.c", "", "#if A@\n#define M@ M^\n", "int f() { return M1; }\n", "#endif\n"],
    ["templates.cpp", "", "a<b<(", "", ""],
    ["lambdas.kt", "val x = ", "f {\n", "", ""],
    ["heredocs.rb", "", "x = <<A@\n", "", ""],
    ["long-strings.lua", "", "x = [=[ ", "", ""],
    ["tags.php", "", "<?php if (a@) { ?>", "", ""],
    ["blocks.liquid", "", "{% if a@ %}{{ ", "", "{% endif %}"],
    ["blocks.erb", "", "<% if a@ %><%= ", "", "<% end %>"],
    ["blocks.blade.php", "", "<x-a@ :b=\"c\">{{ ", "", "}}"],
    ["blocks.cshtml", "", "<A@ OnB=\"c(", "", "</A>"],
    ["elements.svelte", "", "<A@ b={", "", ""],
    ["elements.vue", "<template>", "<div>", "", "</div>"],
    ["package.json", "", "{\"a\":", "1", "}"],
    ["tsconfig.json", "{\"a\": \"", "]", "\", \"b\": ", "["],
    ["Cargo.toml", "a = ", "[", "", "]"],
    ["pyproject.toml", "", "a.", "b = 1", ""],
    ["go.mod", "module m\n", "replace a@ => ./a@\n", "", ""],
];

#[test]
fn every_hostile_file_stays_within_the_caps() {
    let size = if std::env::var_os("REVGRAPH_FULL_SIZE").is_some() { 4_000_000 } else { 6_000 };
    let mut faults = Vec::new();
    for [path, start, first, middle, second] in HOSTILE {
        // A larger project file is not read at all.
        let is_project_file = [".json", ".toml", ".mod"].iter().any(|end| path.ends_with(end));
        let size = if is_project_file { size.min(1_000_000) } else { size };
        let (mut firsts, mut seconds) = (String::new(), String::new());
        for number in 1.. {
            let fill = |part: &str| {
                part.replace('@', &format!("{number}")).replace('^', &format!("{}", number - 1))
            };
            (firsts, seconds) = (firsts + &fill(first), seconds + &fill(second));
            if firsts.len() + seconds.len() > size {
                break;
            }
        }
        let repo = Repo::with(&[("fine.py", "def fine(): ...\n")]);
        repo.write(path, [start, &firsts[..], middle, &seconds].concat());
        match capped(&repo, "status") {
            Ok(status) => {
                println!("{path}: {}", status["skipped"]);
                let reasons = column(&status["skipped"], "/reason");
                let has_crashed = reasons.iter().any(|reason| reason.contains("report this"));
                faults.extend(has_crashed.then(|| format!("{path}: crashed")));
                assert!(status["files"].as_u64().unwrap() >= 1);
            }
            Err(why) => faults.push(format!("{path}: {why}")),
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_long_table_of_data_is_indexed() {
    let repo =
        Repo::with(&[("table.ts", &format!("export const table = [{}];", "1,\n".repeat(40_000)))]);
    assert_eq!(capped(&repo, "status").unwrap()["symbols"], 2);
}

#[test]
fn a_file_past_a_limit_is_listed_and_widens_affected() {
    let repo = Repo::with(&[("test_a.py", "def test_a(): ...\n"), ("data.py", "x = 1\n")]);
    let check = |reason: &str| {
        let status = capped(&repo, "status").unwrap();
        assert!(column(&status["skipped"], "/reason").concat().contains(reason), "{status}");
        let affected = capped(&repo, "affected").unwrap();
        assert_eq!(column(&affected["tests"], "/path"), ["test_a.py"], "{reason}");
    };
    repo.write("data.py", "x = 1\n".repeat(700_000));
    check("max_file_size");
    repo.write("data.py", format!("x = {}{}", "[".repeat(3_000), "]".repeat(3_000)));
    check("nested too deeply");
    // The file is sparse, and would take minutes to hash.
    File::create(repo.root().join("data.py")).unwrap().set_len(100 << 30).unwrap();
    check("highest limit");
}

#[test]
fn a_tree_that_repeats_itself_into_billions_of_paths_is_refused() {
    let repo = Repo::new();
    let bomb = shell(
        &repo,
        r#"name=$(printf '%0200d' 0); kind='100644 blob'; id=$(git hash-object -w --stdin </dev/null)
           for level in $(seq 40); do
               id=$(for n in 1 2 3 4; do printf '%s %s\t%s\n' "$kind" $id $name$n; done | git mktree)
               kind='040000 tree'
           done; echo $id"#,
    );
    let run = repo.run(&["index", &bomb]);
    assert!(run.status == 2 && run.stderr.contains("too many paths"), "{}", run.stderr);
}
