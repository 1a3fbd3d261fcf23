//! The edges that are joined when a question is asked, as each command shows them.

use crate::support::{Repo, assert_holds, column};

const SERVER: &str = "\
from flask import Blueprint
from config import API

app = Blueprint('hives', __name__, url_prefix=API)

@app.get('/hives/<int:id>')
def hive(id):
    return weigh(id)

@app.get('/hives/new')
def form(): ...

@app.delete('/hives/<int:id>')
def burn(id): ...

def weigh(id): ...
";

const CLIENT: &str = "\
const ROOT = '/api';
export function one() { return fetch(`${ROOT}/hives/7?full=1`); }
export function some(id: string) { const url = `${ROOT}/hives/${id}`; return fetch(url); }
export function drop(id: string) { return fetch(ROOT + '/hives/' + id, { method: 'DELETE' }); }
export function any(url: string) { return fetch(url); }
export function away() { return fetch('https://bees.example.org/api/hives/7'); }
";

fn apiary() -> Repo {
    Repo::with(&[("config.py", "API = '/api'\n"), ("app.py", SERVER), ("web/client.ts", CLIENT)])
}

/// The firm callers, and the guesses.
fn callers(repo: &Repo, route: &str) -> [Vec<String>; 2] {
    let answer = repo.json(&["callers", route]);
    ["results", "guesses"]
        .map(|list| column(&answer[list], "/symbol/name").into_iter().map(String::from).collect())
}

#[test]
fn a_request_reaches_the_route_of_its_method_and_path() {
    let repo = apiary();
    assert_eq!(callers(&repo, "GET /api/hives/<int:id>"), [vec!["one", "some"], vec!["any"]]);
    assert_eq!(callers(&repo, "DELETE /api/hives/<int:id>"), [vec!["drop"], vec![]]);
    assert_eq!(callers(&repo, "GET /api/hives/new"), [vec![], vec!["some", "any"]]);
}

#[test]
fn every_form_of_the_graph_has_the_edge() {
    let repo = apiary();
    assert_holds(&repo.text(&["path", "one", "weigh"]), &["requests", "GET /api/hives/<int:id>"]);
    let query = "MATCH (f)-[:REQUESTS]->(:Route)-[:HANDLES]->({name: 'burn'}) RETURN f.name";
    assert_eq!(repo.json(&["cypher", query])["rows"], serde_json::json!([["drop"]]));
    assert_holds(
        &repo.text(&["explain", "web/client.ts:2"]),
        &["requests", "GET /api/hives/<int:id>"],
    );
}

#[test]
fn explain_says_what_an_unanswered_request_asks_for() {
    let repo = apiary();
    repo.commit(&[("web/lost.ts", "export const lost = () => fetch('/api/wasps');\n")]);
    assert_holds(&repo.text(&["explain", "web/lost.ts:1"]), &["nothing serves `GET /api/wasps`"]);
}

#[test]
fn a_request_stays_in_its_own_project() {
    let server =
        "import express from 'express';\nconst app = express();\napp.get('/ping', () => 1);\n";
    let client = "export function ping() { return fetch('/ping'); }\n";
    let repo = Repo::with(&[
        ("one/package.json", r#"{"name": "one"}"#),
        ("one/server.ts", server),
        ("one/client.ts", client),
        ("two/package.json", r#"{"name": "two"}"#),
        ("two/server.ts", server),
    ]);
    let answer = repo.json(&["callees", "ping"]);
    assert_eq!(column(&answer["results"], "/symbol/path"), ["one/server.ts"]);
}

#[test]
fn the_server_of_an_example_takes_requests_only_from_beside_it() {
    let repo = apiary();
    let demo =
        "from flask import Flask\napp = Flask(__name__)\n@app.get('/demo')\ndef demo(): ...\n";
    let client = |name| format!("export function {name}() {{ return fetch('/demo'); }}\n");
    repo.commit(&[
        ("examples/demo.py", demo),
        ("examples/page.ts", &client("beside")),
        ("web/client.test.ts", &client("apart")),
    ]);
    assert_eq!(callers(&repo, "GET /demo"), [vec!["beside"], vec![]]);
}

#[test]
fn removing_a_route_impacts_the_clients_that_it_had() {
    let repo = apiary();
    repo.commit(&[("app.py", &SERVER.replace("@app.delete('/hives/<int:id>')\n", ""))]);
    let answer = repo.json(&["diff", "HEAD~1..HEAD"]);
    assert_eq!(column(&answer["impacted"], "/symbol/name"), ["drop"]);
}

#[test]
fn a_base_that_is_not_known_is_the_one_that_most_requests_fit() {
    let routes = ["/api/tags/:id", "/api/lists", "/pages/tags/:id", "/pages/users"];
    let server: String = routes.map(|path| format!("app.get('{path}', () => 1);\n")).concat();
    let client = |paths: &[&str]| -> String {
        let call = |path| format!("fetch(process.env.BASE + '{path}');");
        format!("export function load() {{ {} }}\n", paths.iter().map(call).collect::<String>())
    };
    let repo = Repo::with(&[
        ("server.ts", &format!("import express from 'express';\nconst app = express();\n{server}")),
        ("own.ts", &client(&["/tags/7", "/lists"])),
        ("github.ts", &client(&["/users", "/repos", "/gists", "/orgs"])),
    ]);
    let callees = |symbol| {
        let answer = repo.json(&["callees", symbol]);
        column(&answer["results"], "/symbol/name").into_iter().map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(callees("own.ts#load"), ["GET /api/tags/:id", "GET /api/lists"]);
    assert!(callees("github.ts#load").is_empty());
}
