//! The page and the HTML report. Every server here listens on a free port of the loopback address.

mod browsers;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::samples::web_shop::{SHOP, shop};
use crate::support::{Repo, change};

const MARKUP_PATH: &str = "web/<u>\"&amp;<img src=x onerror=injected=1>.test.ts";
const MARKUP_TITLE: &str = "<img src=x onerror=injected=1>";

struct Server {
    process: Child,
    url: String,
    /// Leads a browser to `url`.
    file: PathBuf,
}

impl Server {
    fn start(repo: &Repo) -> Self {
        let mut command = repo.revgraph();
        let mut process =
            command.args(["ui", "--port", "0", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let answer: Value = serde_json::from_str(&line).unwrap();
        let [url, file] = ["url", "file"].map(|key| answer[key].as_str().unwrap().to_owned());
        Self { process, url, file: file.into() }
    }

    fn address(&self) -> &str {
        self.url.split('/').nth(2).unwrap()
    }

    fn token(&self) -> &str {
        self.url.split('/').nth(3).unwrap()
    }

    /// As the page does, below its own address.
    fn send(&self, start: &str, headers: &str, body: &str) -> String {
        self.send_as_is(&start.replacen('/', &format!("/{}/", self.token()), 1), headers, body)
    }

    fn send_as_is(&self, start: &str, headers: &str, body: &str) -> String {
        let (mut stream, mut response) =
            (TcpStream::connect(self.address()).unwrap(), String::new());
        let length = body.len();
        write!(stream, "{start} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn ask(&self, question: Value) -> Value {
        let response = self.send("POST /ask", "Host: localhost", &question.to_string());
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Its second commit edits `rounded`, removes `log`, and adds a file whose name is markup.
fn changed_shop() -> Repo {
    let repo = shop();
    repo.commit(&[
        (SHOP[0].0, &SHOP[0].1.replace("return n", "return round(n)")),
        (SHOP[2].0, &SHOP[2].1.replace("def log(text):\n    pass\n", "")),
        (
            MARKUP_PATH,
            &format!("it('{MARKUP_TITLE}', () => {{\n  check('</script><u><!--');\n}});\n"),
        ),
    ]);
    repo
}

#[test]
fn only_its_own_page_is_answered() {
    let repo = shop();
    let server = Server::start(&repo);
    let own = server.address();
    assert!(own.starts_with("127.0.0.1:"));
    for (headers, status) in [
        (format!("Host: {own}"), 200),
        (format!("Host: {own}\r\nOrigin: http://{own}"), 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:9".into(), 200),
        ("Host: other.test".into(), 403),
        ("Host: localhost.other.test:80".into(), 403),
        (format!("Host: {own}\r\nOrigin: http://other.test"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:9"), 403),
        (format!("Host: {own}\r\nOrigin: null"), 403),
    ] {
        for (start, body) in [("GET /", ""), ("POST /ask", r#"{"about": "symbol", "id": "save"}"#)]
        {
            let response = server.send(start, &headers, body);
            assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{headers}: {response}");
            assert!(response.contains("content-security-policy: default-src 'none'"));
        }
    }
    assert!(server.send("GET /shop/db.py", "Host: localhost", "").starts_with("HTTP/1.1 404"));
    assert!(
        server.ask(json!({"about": "nothing"}))["error"].as_str().unwrap().contains("no question")
    );

    for (arguments, cause) in [
        (["--port", own.rsplit(':').next().unwrap()], "cannot listen"),
        (["--rev", "nowhere"], "nowhere"),
    ] {
        let run = repo.run(&[&["ui"], &arguments[..]].concat());
        assert!(run.status == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn nothing_is_served_without_the_token_of_this_start() {
    let repo = shop();
    let (server, other) = (Server::start(&repo), Server::start(&repo));
    let (own, question) = (server.token(), r#"{"about": "symbol", "id": "save"}"#);
    assert!(own.len() >= 32);
    for prefix in
        [String::new(), "/".into(), format!("/{}", &own[1..]), format!("/{}", other.token())]
    {
        for (method, path) in [("GET", ""), ("GET", "app.js"), ("POST", "ask"), ("POST", "pulse")] {
            let start = format!("{method} {prefix}/{path}");
            let response = server.send_as_is(&start, "Host: localhost", question);
            assert!(response.starts_with("HTTP/1.1 403") && !response.contains(own), "{response}");
        }
    }
    assert!(server.send("GET /", "Host: localhost", "").contains("referrer-policy: same-origin"));
    assert!(std::fs::read_to_string(&server.file).unwrap().contains(&server.url));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&server.file.metadata().unwrap()) & 0o777,
        0o600
    );
}

#[test]
fn a_commit_by_itself_is_compared_with_its_parent_or_with_nothing() {
    let repo = changed_shop();
    let server = Server::start(&repo);
    let diff = |rev| server.ask(json!({"about": "diff", "rev": rev, "from_merge_base": false}));
    let (last, first) = (diff("HEAD"), diff("HEAD~1"));
    assert_eq!(last["changes"], repo.json(&["diff", "HEAD~1..HEAD"])["changes"]);
    assert_eq!(last["changes"][0]["symbol"]["name"], "rounded");
    assert_eq!(
        last["patches"][0]["lines"],
        json!([
            [12, 12, "def rounded(n):"],
            [13, null, "    return n"],
            [null, 13, "    return round(n)"]
        ])
    );
    assert!(
        first["changes"]
            .as_array()
            .unwrap()
            .iter()
            .all(|change| change["kinds"] == json!(["added"]))
    );
}

#[test]
fn a_patch_has_every_line_that_makes_its_symbol_differ() {
    let versions = |added: &str, bound: &str, limit: u8| {
        [
            format!(
                "class Box:\n    size = {limit}\n    @overload\n    def get(self, x: int): ...\n    @overload\n    def get(self, x: {added}): ...\n    def get(self, x):\n        pass\n"
            ),
            format!("export function wide(x: {added}): void;\nexport function wide(x: any) {{}}\n"),
            format!("LIMIT = 0\nprint()\nLIMIT = {limit}\n"),
            format!(
                "struct Bag<T>(T);\nimpl<T: {bound}> Bag<T> {{\n    fn first() {{}}\n\n    fn last() {{}}\n}}\n"
            ),
        ]
    };
    let texts = [versions("Old", "Copy", 1), versions("New", "Clone", 2)];
    let [before, after] = texts.each_ref().map(|texts| {
        let paths = ["a.py", "b.ts", "c.py", "d.rs"].into_iter();
        paths.zip(texts.iter().map(String::as_str)).collect::<Vec<_>>()
    });
    let repo = change(&before, &after);
    let diff =
        Server::start(&repo).ask(json!({"about": "diff", "rev": "HEAD", "from_merge_base": false}));
    let rows = |list: &Value| list.as_array().unwrap().clone();
    let added =
        rows(&diff["changes"]).into_iter().zip(rows(&diff["patches"])).map(|(change, patch)| {
            let lines = rows(&patch["lines"]).into_iter().filter(|line| line[0].is_null());
            let lines: String =
                lines.map(|line| line[2].as_str().unwrap().trim().to_owned()).collect();
            format!("{}: {lines}", change["symbol"]["name"].as_str().unwrap())
        });
    assert_eq!(
        added.collect::<Vec<_>>(),
        [
            "size: size = 2",
            "get: def get(self, x: New): ...",
            "wide: export function wide(x: New): void;",
            "LIMIT: LIMIT = 2",
            "first: impl<T: Clone> Bag<T> {",
            "last: impl<T: Clone> Bag<T> {",
        ]
    );
}

#[test]
fn an_import_that_goes_with_its_function_impacts_nothing() {
    let lazy = "def lazy():\n    from tools import tool\n    tool()\n";
    let repo = change(
        &[("tools.py", "def tool(): pass\n"), ("a.py", &format!("{lazy}\ndef stays(): pass\n"))],
        &[("a.py", "def stays(): pass\n")],
    );
    let diff = repo.json(&["diff", "HEAD~1..HEAD"]);
    assert_eq!(
        (&diff["changes"][0]["kinds"], &diff["impacted"]),
        (&json!(["removed"]), &json!([]))
    );
}

#[test]
fn the_report_holds_no_markup_from_the_repository_and_keeps_its_gate() {
    let run =
        changed_shop().run(&["diff", "HEAD~1..HEAD", "--format", "html", "--fail-on", "broken"]);
    assert_eq!(run.status, 1, "{}", run.stderr);
    assert!(run.stdout.contains("onerror") && run.stdout.contains("Broken references: "));
    for (markup, times) in
        [("<img", 0), ("<u>", 0), ("<!--", 0), ("</script>", 2), ("http:", 0), ("https:", 0)]
    {
        assert_eq!(run.stdout.matches(markup).count(), times, "{markup}");
    }
}
