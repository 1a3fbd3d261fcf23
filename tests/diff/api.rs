//! The public API: which names count, and which release each change asks for.

use serde_json::{Value, json};

use crate::support::{LAST_COMMIT, Repo, change, column};

type Files<'f> = &'f [(&'f str, &'f str)];

const CRATE: (&str, &str) = ("Cargo.toml", "[package]\nname = \"kiln\"\nedition = \"2021\"\n");
const DISTRIBUTION: (&str, &str) = ("pyproject.toml", "[project]\nname = \"mill\"\n");
const NPM: (&str, &str) = ("package.json", r#"{"name": "knob", "main": "dist/index.js"}"#);
const GO: (&str, &str) = ("go.mod", "module example.com/loom\n");

fn report(repo: &Repo) -> Value {
    repo.json(&["diff", LAST_COMMIT])
}

/// Each as `major removed Cart.total`, sorted.
fn rows(report: &Value) -> Vec<String> {
    let spell = |row: &Value| {
        let [bump, name] = ["bump", "name"].map(|field| row[field].as_str().unwrap());
        format!("{bump} {} {name}", column(&row["kinds"], "").join("+"))
    };
    let mut rows: Vec<_> = report["api"].as_array().unwrap().iter().map(spell).collect();
    rows.sort_unstable();
    rows
}

#[track_caller]
fn check(before: Files, after: Files, expected: &[&str]) {
    let mut expected = expected.to_vec();
    expected.sort_unstable();
    assert_eq!(rows(&report(&change(before, after))), expected);
}

/// One file, of which each part has an old text, a new one and the row that it gives, if any.
#[track_caller]
fn check_parts(others: Files, path: &str, parts: &[[&str; 3]]) {
    let text =
        |side: usize| parts.iter().map(|part| [part[side], "\n"].concat()).collect::<String>();
    let expected: Vec<_> = parts.iter().map(|part| part[2]).filter(|row| !row.is_empty()).collect();
    check(&[others, &[(path, &text(0))]].concat(), &[(path, &text(1))], &expected);
}

#[test]
fn each_package_has_a_verdict_and_only_a_major_one_trips_the_gate() {
    let manifest = |name| format!(r#"{{"name": "{name}", "exports": "./index.ts"}}"#);
    let function = "export function f(a: number) { return 1; }\n";
    let repo = change(
        &[
            ("a/package.json", &manifest("a")),
            ("b/package.json", &manifest("b")),
            ("c/package.json", &manifest("c")),
            ("d/package.json", &manifest("d")),
            ("a/index.ts", function),
            ("b/index.ts", function),
            ("c/index.ts", function),
            ("d/index.ts", function),
        ],
        &[
            (
                "a/index.ts",
                "export function f(\n  a: number, // why\n  b: string,\n) { return 1; }\n",
            ),
            ("b/index.ts", &function.replace("number", "number, b = 2")),
            ("c/index.ts", &function.replace('1', "2")),
        ],
    );
    let report = report(&repo);
    let version = |name, bump| json!({"package": name, "path": name, "bump": bump});
    assert_eq!(
        report["versions"],
        json!([version("a", "major"), version("b", "minor"), version("c", "patch")])
    );
    let row = &report["api"][0];
    assert_eq!(row["old_signature"], "export function f(a: number)");
    assert_eq!(row["new_signature"], "export function f(a: number, b: string)");
    assert_eq!((&row["package"], &row["paths"]), (&json!("a"), &json!(["a#f"])));
    let gate = |path| repo.run(&["diff", LAST_COMMIT, "--fail-on", "api", "--", path]).status;
    assert_eq!([gate("."), gate("b"), gate("c")], [1, 0, 0]);
}

#[test]
fn a_project_file_in_the_working_tree_can_withdraw_an_entry_point() {
    let manifest = |exports| format!(r#"{{"name": "knob", "exports": {{{exports}}}}}"#);
    let repo = Repo::with(&[
        ("package.json", &manifest(r#"".": "./dist/index.js", "./turn": "./dist/turn.js""#)),
        ("src/index.ts", "export const size = 1;\n"),
        ("src/turn.ts", "export function turn() {}\n"),
    ]);
    repo.write("package.json", manifest(r#"".": "./dist/index.js""#));
    let report = repo.json(&["diff"]);
    assert_eq!(rows(&report), ["major removed turn"]);
    assert_eq!(report["api"][0]["paths"], json!(["knob/turn#turn"]));
}

#[test]
fn a_python_signature_is_judged_by_the_calls_that_it_takes() {
    let record = "@dataclass\nclass Sack:\n    a: int\n    b: int = 0";
    check_parts(
        &[DISTRIBUTION],
        "mill/__init__.py",
        &[
            ["def a(x, y='1'): ...", "def a(x: int, y: str = \"1\") -> int: ...", ""],
            ["def b(x): ...", "def b(x, *, y=1): ...", "minor signature b"],
            ["def c(x): ...", "def c(y): ...", "major signature c"],
            ["def d(x, /): ...", "def d(y, /): ...", ""],
            ["def e(x, y=1): ...", "def e(x, *, y=1): ...", "major signature e"],
            ["def f(x=1): ...", "def f(x=2): ...", "major signature f"],
            ["def g(*, x): ...", "def g(**options): ...", "minor signature g"],
            ["def h(): ...", "async def h(): ...", "major signature h"],
            ["def i(x): ...", "def _i(x): ...\ni = _i", ""],
            ["class J:\n    x = 1", "class J:\n    @property\n    def x(self): ...", ""],
            ["class K(J): ...", "class K: ...", "major signature K"],
            ["", "", "major removed K.x"],
            ["class L:\n    def __len__(self): ...", "class L: ...", "major removed L.__len__"],
            [record, &record.replace("b: int = 0", "b: int"), "major signature Sack"],
            ["class M: ...", "class M:\n    def __init__(self, x): ...", "major added M.__init__"],
            ["try:\n    import lxml\nexcept ImportError:\n    lxml = None", "", ""],
            ["N = O = P = 1", "N = 1\nP = 1", "major removed O"],
            [
                "from wire import Base\nclass Q(Base):\n    def open(self): self.auto = self.own = 0\n    def __init__(self): self.own = 1",
                "from wire import Base\nclass Q(Base):\n    def open(self): ...\n    def __init__(self): ...",
                "major removed Q.own",
            ],
            [
                "class R:\n    def fit(self): self.a = 1",
                "class R:\n    def fit(self): ...",
                "major removed R.a",
            ],
            ["if __name__ == '__main__':\n    demo = 1", "", ""],
        ],
    );
}

#[test]
fn a_rust_signature_is_judged_by_its_types_however_they_are_written() {
    check_parts(
        &[CRATE],
        "src/lib.rs",
        &[
            ["pub fn a<T: Copy>(x: T) {}", "#[inline]\npub fn a<U>(mut y: U) where U: Copy {}", ""],
            ["pub fn b<'a>(x: &'a std::path::Path) {}", "pub fn b(x: &Path) {}", ""],
            ["pub fn c<T: Copy>(x: T) {}", "pub const fn c<T>(x: T) {}", "minor signature c"],
            ["pub fn d<T>(x: T) {}", "pub fn d<T: Send>(x: T) {}", "major signature d"],
            ["pub fn e() {}", "#[doc(hidden)]\npub fn e() {}", "major removed e"],
            ["pub(crate) fn f() {}", "", ""],
            ["pub enum G { A }", "pub enum G { A, B(u8) }", "major added G.B"],
            [
                "#[non_exhaustive] pub enum H { A }",
                "#[non_exhaustive] pub enum H { A, B }",
                "minor added H.B",
            ],
            [
                "pub struct I { pub a: u8 }",
                "pub struct I { pub a: u8, pub b: u8 }",
                "major added I.b",
            ],
            ["pub struct J { a: u8 }", "pub struct J { a: u16, pub b: u8 }", "minor added J.b"],
            [
                "pub struct K { pub a: u8 }",
                "pub struct K { pub a: u8, b: u8 }",
                "major signature K",
            ],
            ["pub trait L {}", "pub trait L { fn a(); }", "major added L.a"],
            ["pub trait M {}", "pub trait M { fn a() {} }", "minor added M.a"],
            ["mod seal { pub trait S {} }", "mod seal { pub trait S {} }", ""],
            ["pub trait N: seal::S {}", "pub trait N: seal::S { fn a(); }", "minor added N.a"],
            ["impl seal::S for I {}", "", ""],
            [
                "#[derive(Clone, Debug)] pub struct O;",
                "#[derive(Debug)] pub struct O;",
                "major removed impl Clone for O",
            ],
            [
                "impl Default for P { fn default() -> P { P } }\npub struct P;",
                "#[derive(Default)] pub struct P;",
                "",
            ],
            ["impl P { pub fn new() -> P { P } }", "impl P { pub fn new() -> Self { P } }", ""],
            ["pub enum Q { A(u8) }", "pub enum Q { A(u16) }", "major signature Q.A"],
            [
                "pub enum R { A(Map<u8, u8>) }",
                "pub enum R { A(Map<u16, u8>) }",
                "major signature R.A",
            ],
            [
                "pub fn s() -> Result<u8, O> {}",
                "type Made<T> = Result<T, O>;\npub fn s() -> Made<u8> {}",
                "",
            ],
            ["#[cfg(test)] pub mod r { pub fn r() {} }", "", ""],
        ],
    );
}

#[test]
fn what_a_macro_declares_is_public() {
    let rules =
        "macro_rules! units { ($($name:ident: $of:ty),*) => { $(pub struct $name(pub $of);)* } }";
    check_parts(
        &[CRATE],
        "src/lib.rs",
        &[
            [rules, rules, ""],
            ["units!(A: u8, B: u8);", "units!(A: u8);", "major removed B"],
            ["units!(C: u8);", "units!(C: Vec<u8>);", "major signature C"],
            ["pub struct D(pub u8);", "units! { D: u8 }", ""],
            ["", "units!(E: u8);", "minor added E"],
            ["#[cfg(test)] units!(F: u8, G: u8);", "", ""],
        ],
    );
}

#[test]
fn rules_repeat_and_call_others_and_always_come_to_an_end() {
    let rules = "macro_rules! one { ($i:item) => { $i } }
        macro_rules! all { () => {}; ($($v:vis $n:ident($($t:ty),*) = $e:expr),+ $(,)?) => {
            $(one! { $v const $n: ($($t),*) = $e && $crate::X; })+ } }
        macro_rules! endless { () => { endless!(); } }
        endless!();";
    let report = report(&change(
        &[CRATE, ("src/lib.rs", &format!("{rules} all!(pub A(u8) = 1, B() = 2);"))],
        &[("src/lib.rs", &format!("{rules} all!(pub A(Map<u8, u8>, [u8; 2]) = 1 << 2,); all!(no"))],
    ));
    assert_eq!(rows(&report), ["major signature A"]);
    assert_eq!(report["api"][0]["new_signature"], "pub const A: (Map<u8, u8>, [u8; 2])");
}

#[test]
fn a_macro_changes_the_files_that_call_it() {
    let rules = |items| format!("macro_rules! knobs {{ () => {{ {items} }} }}\n");
    check(
        &[
            CRATE,
            ("src/lib.rs", "#[macro_use]\nmod macros;\npub mod oven;\n"),
            ("src/macros.rs", &rules("pub fn heat(&self) {} pub fn vent(&self) {} fn own() {}")),
            ("src/oven.rs", "pub struct Oven;\nimpl Oven { knobs!(); }\n"),
        ],
        &[("src/macros.rs", &rules("pub fn heat(&self, to: u8) {}"))],
        &["major removed Oven.vent", "major signature Oven.heat"],
    );
}

#[test]
fn typescript_overloads_count_and_their_implementation_does_not() {
    let function = |name: &str, overloads: &[&str], own: &str| {
        let overload = |list| format!("/** {name}. */\nexport function {name}({list}): void\n");
        let overloads: String = overloads.iter().map(overload).collect();
        format!("{overloads}export function {name}({own}) {{}}")
    };
    let (both, any) = (["x: A", "x: B"], "x: any");
    check_parts(
        &[NPM],
        "src/index.ts",
        &[
            [&function("a", &both, any), &function("a", &["y: B", "y: A"], "x: A | B, y?: C"), ""],
            [&function("b", &both, any), &function("b", &["x: A"], any), "major removed b"],
            [
                &function("c", &both, any),
                &function("c", &["x: A", "x: C"], any),
                "major signature c",
            ],
            [&function("d", &[], "x: A"), &function("d", &both, any), "minor added d"],
            [
                "export class E { f(x: A): A; f(x: B): B; f(x) {} }",
                "export class E { f(x: A): A; f(x: B, y?: B): B; f(x) {} }",
                "minor signature E.f",
            ],
        ],
    );
}

#[test]
fn a_typescript_signature_may_take_more() {
    check_parts(
        &[NPM],
        "src/index.ts",
        &[
            ["export function a(x: number) {}", "export const a = (y: number) => {};", ""],
            ["export function b(x: A) {}", "export function b(x: A | B) {}", "minor signature b"],
            [
                "export function c(x: { a: A }) {}",
                "export function c(x: { a: A; b?: B }) {}",
                "minor signature c",
            ],
            ["export function d(): A {}", "export function d(): B {}", "major signature d"],
            [
                "export interface E { a: A }",
                "export interface E { a: A; b?: B }",
                "minor added E.b",
            ],
            ["export interface F { a: A }", "export interface F { a: A; b: B }", "major added F.b"],
            ["/** @internal */\nexport function g() {}", "", ""],
            [
                "export class H { private a = 1; #b = 2; c = 3 }",
                "export class H {}",
                "major removed H.c",
            ],
            ["interface Options { a?: A }", "interface Options {}", "major removed Options.a"],
            ["export function i(x: Options) {}", "export function i(x: Options) {}", ""],
            ["interface Own { a?: A }", "interface Own {}", ""],
            ["export enum J { A = 1, B = 2 }", "export enum J { A = 1 }", "major removed J.B"],
            [
                "export type K = {\n  a: A\n}",
                "export interface K {\n  a: A\n  b?: B\n}",
                "minor added K.b",
            ],
            ["export type L = 'a' | 'b';", "export type L = 'a';", "major signature L"],
            [
                "export class M { constructor(private a = 1) {} }",
                "export class M { constructor(a = 1) {} }",
                "",
            ],
            [
                "export const n = { a() {}, b() {} };",
                "export const n = { a: bind(1) };",
                "major removed n.b",
            ],
            [
                "export function p(x: 1 | 2) {}",
                "type Few = 1 | 2;\nexport function p(x: Few) {}",
                "",
            ],
            [
                "export function q<T>(x: Array<T>): A | B {}",
                "export function q<U>(x: U[]): B | A {}",
                "",
            ],
            [
                "export function r<T>(x: T) {}",
                "export function r<T extends A>(x: T) {}",
                "major signature r",
            ],
            ["export function s(x: (a: A) => B) {}", "export function s(x: (b: A) => B) {}", ""],
            ["export function t(): A | B {}", "export function t(): A {}", "minor signature t"],
            [
                "export function u(x: { a: A }) {}",
                "export function u(x: { a?: A | B }) {}",
                "minor signature u",
            ],
            ["export interface V { a: A }", "export interface V { a?: A }", "minor signature V.a"],
            ["export interface W { a?: A }", "export interface W { a: A }", "major signature W.a"],
            [
                "export class X {}",
                "export class X { private constructor() {} }",
                "major signature X",
            ],
            [
                "export function y(x: A | (() => A)) {}",
                "export function y(x: A | ((b?: B) => A | B)) {}",
                "minor signature y",
            ],
            [
                "export interface Z { a: () => A }",
                "export interface Z { a: (b: B) => A }",
                "major signature Z.a",
            ],
            ["export default { o() {} };", "export default {};", "major removed o"],
        ],
    );
}

#[test]
fn go_names_belong_to_their_folder() {
    let header = ["package loom", "package loom", ""];
    check_parts(
        &[GO, ("types.go", "package loom\ntype Loom struct{}\n")],
        "loom.go",
        &[
            header,
            ["func A(x, y int) (n int) { return }", "func A(a int, b int) int { return 0 }", ""],
            ["func B(x int) {}", "func B(x int64) {}", "major signature B"],
            ["func (l *Loom) C() {}", "func (loom *Loom) C() error {}", "major signature Loom.C"],
            ["type D interface{ A() }", "type D interface{ A(); B() }", "major added D.B"],
            ["type E struct{ A int `a` }", "type E struct{ A int `b`; B int }", "minor added E.B"],
            ["func F(x interface{}, y []uint8) {}", "func F(x any, y []byte) {}", ""],
            ["func G(x string) {}", "func G(x any) {}", "minor signature G"],
            ["type H func(a int) error", "type H func(b int) (err error)", ""],
            ["func I[T any](x T) {}", "func I[U any](x U) {}", ""],
            ["func J[T any](x T) {}", "func J[T comparable](x T) {}", "major signature J"],
            ["type K interface{ A(x int) }", "type K interface{ A(x any) }", "major signature K.A"],
            ["type L interface{ a() }", "type L interface{ b(); C() }", "minor added L.C"],
            ["type M interface{ A() }", "type M interface{ A(); b() }", "major signature M"],
        ],
    );
    let variant = |tag, list| format!("//go:build {tag}\n\npackage loom\nfunc Spin({list}) {{}}\n");
    check(
        &[GO, ("a.go", &variant("fast", "")), ("b.go", &variant("!fast", ""))],
        &[("a.go", &variant("fast", "x int")), ("b.go", &variant("!fast", "x int"))],
        &["major signature Spin"],
    );
    let base = "package loom\ntype Base interface{ B() }\n";
    check(
        &[GO, ("base.go", base), ("a.go", "package loom\ntype Part interface{ A() }\n")],
        &[("a.go", "package loom\ntype Part interface{ A(); Base }\n")],
        &["major added Part.B", "minor signature Part"],
    );
    let function = "package loom\nfunc Weave() {}\n";
    check(
        &[
            GO,
            ("a.go", function),
            ("internal/b/b.go", function),
            ("cmd/main.go", "package main\nfunc Run() {}\n"),
        ],
        &[
            ("a.go", "package loom\n"),
            ("c.go", function),
            ("internal/b/b.go", "package loom\n"),
            ("cmd/main.go", "package main\n"),
        ],
        &[],
    );
}

#[test]
fn a_base_is_named_where_the_text_does_not_show_it() {
    let source =
        |fields| format!("package loom\ntype Base struct{{}}\ntype Part struct{{ {fields} }}\n");
    let report = report(&change(&[GO, ("a.go", &source("Base"))], &[("a.go", &source(""))]));
    assert_eq!(rows(&report), ["major signature Part"]);
    assert_eq!(report["api"][0]["old_signature"], "type Part (is a Base)");
}

#[test]
fn java_is_public_by_its_marks_unless_the_build_makes_a_program() {
    let path = "src/main/java/com/example/Cart.java";
    let parts = [
        [
            "package com.example;\npublic class Cart {",
            "package com.example;\npublic class Cart {",
            "",
        ],
        ["public void a(int x) {}", "@Deprecated public void a(final int y) {}", ""],
        ["public void a(String x) {}", "", "major removed Cart.a"],
        [
            "protected int b() { return 1; }",
            "protected long b() { return 1; }",
            "major signature Cart.b",
        ],
        ["void c() {}", "", ""],
        [
            "public <T> java.util.List<T> d() throws A, B {}",
            "public <U> List<U> d() throws B, A {}",
            "",
        ],
        ["public void e(int[] x) {}", "public void e(int... x) {}", "minor signature Cart.e"],
        ["public interface F { void a(); }", "public interface F { abstract void a(); }", ""],
        [
            "public interface G { default void a() {} }",
            "public interface G { void a(); }",
            "major signature Cart.G.a",
        ],
        [
            "public @interface H {}",
            "public @interface H { int a() default 1; }",
            "minor added Cart.H.a",
        ],
        ["@Override public String toString() { return null; }", "", ""],
        ["}", "}", ""],
    ];
    check_parts(&[("pom.xml", "<project><artifactId>shop</artifactId></project>")], path, &parts);
    let program = ("build.gradle", "plugins {\n  id 'org.springframework.boot'\n}\n");
    check_parts(&[program], path, &parts.map(|[old, new, _]| [old, new, ""]));
}

#[test]
fn an_application_has_routes_and_contracts_and_no_other_api() {
    let route = |path: &str, name: &str| format!("@app.get('{path}')\ndef {name}(id): ...\n");
    let header = "from flask import Flask\napp = Flask(__name__)\n";
    let message = |fields| format!("syntax = \"proto3\";\nmessage Order {{ {fields} }}\n");
    check(
        &[
            ("requirements.txt", "flask\n"),
            (
                "shop.py",
                &[header, &route("/a/<id>", "a"), &route("/b", "b"), "def fee(): ...\n"].concat(),
            ),
            ("static/shop.js", "export function f() {}\n"),
            ("shop.proto", &message("int32 a = 1; int32 b = 2; int32 c = 3;")),
        ],
        &[
            ("shop.py", &[header, &route("/a/<key>", "first")].concat()),
            ("static/shop.js", "\n"),
            (
                "shop.proto",
                &message("int32 a = 1 [deprecated = true]; int32 b = 4; string note = 5;"),
            ),
        ],
        &[
            "major removed GET /b",
            "major removed Order.c",
            "major signature Order.b",
            "minor added Order.note",
        ],
    );
}

#[test]
fn a_procedure_is_judged_by_its_input() {
    let procedure = |name, keys| {
        format!("{name}: publicProcedure.input(z.object({{ {keys} }})).query(() => 1),")
    };
    check_parts(
        &[("package.json", r#"{"name": "site", "private": true}"#)],
        "router.ts",
        &[
            ["export const appRouter = router({", "export const appRouter = router({", ""],
            [&procedure("a", "x: z.string()"), &procedure("a", "x: z.string().trim()"), ""],
            [
                &procedure("b", ""),
                &procedure("b", "x: z.string().optional()"),
                "minor signature appRouter.b",
            ],
            [&procedure("c", ""), &procedure("c", "x: z.string()"), "major signature appRouter.c"],
            [&procedure("d", ""), "", "major removed appRouter.d"],
            ["});", "});", ""],
        ],
    );
}

#[test]
fn the_operations_of_a_contract_count_without_their_server() {
    let contract =
        |path| format!("openapi: 3.0.0\npaths:\n  {path}:\n    get:\n      operationId: list\n");
    check(
        &[("openapi.yaml", &contract("/a"))],
        &[("openapi.yaml", &contract("/b"))],
        &["major removed GET /a", "minor added GET /b"],
    );
}

#[test]
fn a_package_that_moves_keeps_its_api() {
    let library = "pub fn fire() {}\n";
    let repo = Repo::with(&[CRATE, ("src/lib.rs", library)]);
    repo.delete("src/lib.rs");
    repo.commit(&[
        ("Cargo.toml", "[workspace]\nmembers = [\"kiln\"]\n"),
        ("kiln/Cargo.toml", CRATE.1),
        ("kiln/src/lib.rs", &[library, "pub fn cool() {}\n"].concat()),
    ]);
    assert_eq!(rows(&report(&repo)), ["minor added cool"]);
}
