//! `explain`: it tells the edges that the graph has, and leads to the cause of those that it lacks.

use std::collections::BTreeSet;

use revgraph::answers::{CauseKind, ExplainedSite, Explanation};
use serde_json::Value;

use crate::support::{Repo, export};

const CART: &str = "class Cart:\n    def total(self):\n        return 1\n\n\ndef make():\n    return Cart()\n\n\ndef same(thing):\n    return thing\n";

/// Of the last line of the last file.
fn explained(files: &[(&str, &str)]) -> Explanation {
    let (repo, (path, text)) = (Repo::with(files), files[files.len() - 1]);
    repo.project("store").explain(path, text.lines().count() as u32, Some("HEAD")).unwrap().body
}

fn site(files: &[(&str, &str)], name: &str) -> ExplainedSite {
    let sites = explained(files).sites;
    let site = sites.iter().rfind(|site| site.name == name);
    site.unwrap_or_else(|| panic!("no site `{name}` in {sites:#?}")).clone()
}

#[track_caller]
fn assert_cause(files: &[(&str, &str)], name: &str, kind: CauseKind, part: &str) {
    let site = site(files, name);
    let is_right = site.cause.as_ref().is_some_and(|it| it.kind == kind && it.text.contains(part));
    assert!(is_right, "expected {kind} with {part:?}: {site:#?}");
}

#[test]
fn text_leads_from_each_site_to_its_edge_or_its_cause() {
    let shop =
        "from cart import make\n\n\ndef pay(given):\n    return make().total() + given.total()\n";
    let repo = Repo::with(&[("cart.py", CART), ("shop.py", shop)]);
    insta::assert_snapshot!(repo.text(&["explain", "shop.py:5"]));
}

#[test]
fn steps_that_an_earlier_line_worked_out_are_still_told() {
    let shop = "from cart import make\ncart = make()\ncart.total()\ncart.total()\n";
    let steps = site(&[("cart.py", CART), ("shop.py", shop)], "total").steps;
    let told = |question: &str| steps.iter().any(|step| step.question.contains(question));
    assert!(told("result of make (cart.py:6)") && told("import of `cart`"), "{steps:#?}");
}

#[test]
fn each_kind_of_cause_is_named() {
    use CauseKind::*;
    let python = |code: &str, name, kind, part| {
        let code = format!("from cart import Cart, make, same\nimport requests\n{code}\n");
        assert_cause(&[("cart.py", CART), ("shop.py", &code)], name, kind, part)
    };
    python("def pay(cart): cart.total()", "total", Untyped, "no written type");
    python("same(make()).total()", "total", Untyped, "result of same (cart.py:10)");
    python("make().sum()", "sum", Member, "no `sum` is found in Cart (cart.py:1)");
    python("checkout()", "checkout", Name, "nothing in sight in shop.py declares `checkout`");
    python("requests.get()", "get", External, "`requests` in shop.py leads outside");
    python("class Api(requests.Session): pass\nApi().send()", "send", External, "lineage of Api");
    python("list()", "list", Standard, "`list`");
    python("id(make)", "id", Standard, "`id`");
    python("class Gift(Cart):\n  def wrap(self): pass", "wrap", NoMatch, "no written base");

    let gone = [("a.ts", "import { f } from './gone';\nf();\n")];
    assert_cause(&gone, "f", Import, "`./gone` in a.ts leads to no file");
    let java =
        "class A { void f(A a) {} void f(B b) {} class B {}\n void g() { f(lib.Other.get()); } }";
    assert_cause(&[("A.java", java)], "f", Overload, "2 overloads");
}

#[test]
fn the_step_that_decided_is_blamed_and_not_the_first_that_failed() {
    let go =
        "package a\nimport (\"fmt\"; \"net/http\")\nfunc f() { fmt.Println(); http.StatusText(1) }";
    assert_cause(&[("a.go", go)], "StatusText", CauseKind::External, "`net/http`");
    assert_cause(
        &[("a.go", &go.replace("http.StatusText", "gone"))],
        "gone",
        CauseKind::Name,
        "`gone`",
    );
    let java = "import r.Mono; import r.Reply;\nclass B extends r.Base { Mono<Void> v() { return null; }\n void f() { v().then(); Reply.ok(); } }";
    assert_cause(&[("B.java", java)], "then", CauseKind::External, "`r.Mono`");
    assert_cause(&[("B.java", java)], "ok", CauseKind::External, "`r.Reply`");
}

#[test]
fn edges_that_no_site_spells_are_listed() {
    let go = "package a\ntype Sum interface { Total() int }\ntype Cart struct{}\nfunc (c Cart) Total() int { return 1 }";
    let others = explained(&[("a.go", go)]).other_edges;
    let targets: Vec<_> = others.iter().map(|edge| &*edge.to.as_ref().unwrap().id).collect();
    assert_eq!(targets, ["a.go#Sum.Total"]);
}

#[test]
fn a_file_that_is_left_out_is_named_as_the_cause() {
    let settings = (".revgraph.toml", "exclude = [\"gen/\"]\n");
    let generated = ("gen/api.ts", "export function f() {}\n");
    let user = ("a.ts", "import { f } from './gen/api';\nf();\n");
    let why = "gen/api.ts has no edges: excluded by .revgraph.toml";
    assert_cause(&[settings, generated, user], "f", CauseKind::NotIndexed, why);
    assert_eq!(explained(&[settings, generated]).causes[0].text, why);
    let java = [settings, ("gen/Api.java", "class Api {}"), ("A.java", "class A { Api api; }")];
    let cause = site(&java, "Api").cause.unwrap().text;
    assert!(cause.contains("gen/Api.java has no edges"), "{cause}");
    assert!(explained(&[("notes.txt", "f()\n")]).causes[0].text.contains("no language"));
}

#[test]
fn a_cap_that_cut_a_look_up_short_is_named() {
    let bases: String = (1..200).map(|n| format!("class C{n}(C{}): pass\n", n - 1)).collect();
    let code = format!("class C0:\n  def far(self): pass\n{bases}C199().far()\n");
    assert_cause(&[("deep.py", &code)], "far", CauseKind::Limit, "128 ancestors of a type");

    let classes: String = (0..20).map(|n| format!("class K{n} {{ run() {{}} }}\n")).collect();
    let union = (0..20).map(|n| format!("K{n}")).collect::<Vec<_>>().join(" | ");
    let code = format!("{classes}function f(k: {union}) {{ k.run(); }}\n");
    let partial = site(&[("wide.ts", &code)], "run");
    assert_eq!((partial.edges.len(), partial.cause.is_none()), (16, true));
    assert_eq!(partial.limits, ["16 alternatives of a union"]);
}

#[test]
fn a_route_tells_where_its_prefix_comes_from() {
    let app = "from flask import Flask\nfrom orders import bp\napp = Flask(__name__)\napp.register_blueprint(bp, url_prefix='/shop')\n";
    let orders = "from flask import Blueprint\nbp = Blueprint('o', __name__)\ndef index(): pass\nbp.add_url_rule('/orders', view_func=index)\n";
    let sites = explained(&[("app.py", app), ("orders.py", orders)]).sites;
    let steps = &sites.iter().find(|site| site.role == "handler").unwrap().steps;
    assert!(steps.iter().any(|step| step.finding == "GET /shop/orders"), "{steps:#?}");
}

#[test]
fn a_line_without_sites_shows_its_syntax() {
    let line = explained(&[("a.py", "def f(x):\n    return x\n")]);
    assert_eq!(line.causes[0].kind, CauseKind::NoSite);
    let kinds: Vec<_> = line.syntax.iter().map(|node| node.kind.as_str()).collect();
    assert_eq!(
        kinds,
        ["module", "function_definition", "block", "return_statement", "return", "identifier"]
    );
    assert_eq!(line.syntax[2].field.as_deref(), Some("body"));
    assert_eq!(line.syntax[5].text.as_deref(), Some("x"));
}

#[test]
fn its_edges_are_those_of_the_export() {
    // Types that depend on each other come out differently, depending on which is asked first.
    let shop = "from cart import Cart, make, same
class Gift(Cart):
    def total(self): return self.wrap().total() + super().total()
    def wrap(self): return self.unwrap() or make()
    def unwrap(self): return self.wrap() or Gift()
Gift().unwrap().total()
same(make()).total(); make().sum(); make(1); gone(); same(1).nowhere()
for gift in [Gift(), make()]: gift.total()
";
    let (repo, path) = (Repo::with(&[("cart.py", CART), ("shop.py", shop)]), "shop.py");
    let project = repo.project("store");
    let exported: BTreeSet<_> = export(&project, None)
        .lines()
        .map(|row| serde_json::from_str::<Value>(row).unwrap())
        .filter(|row| row["type"] == "edge" && row["path"] == path)
        .map(|row| (row["line"].as_u64().unwrap() as u32, row["to"].as_str().map(str::to_owned)))
        .collect();
    let mut told = BTreeSet::new();
    for line in 1..=shop.lines().count() as u32 {
        let sites = project.explain(path, line, Some("HEAD")).unwrap().body.sites;
        let edges = sites.into_iter().flat_map(|site| site.edges);
        told.extend(edges.map(|edge| (line, edge.to.map(|symbol| symbol.id))));
    }
    assert!(exported.len() > 15);
    assert_eq!(told, exported);
}

#[test]
fn a_place_that_is_not_there_is_an_error() {
    let repo = Repo::with(&[("cart.py", CART)]);
    for (place, cause) in [
        ("cart.py", "a file and a line"),
        ("cart.py:0", "no line 0"),
        ("cart.py:99:1", "no line 99"),
        ("shop.py:1", "no file `shop.py`"),
    ] {
        let run = repo.run(&["explain", place]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{place}: {}", run.stderr);
    }
}
