//! Who may use the HTTP server. Every server here listens on a free port of the loopback address.

use std::io::{BufRead, BufReader, Lines, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::Client;
use crate::support::samples::cart::shop;
use crate::support::{Repo, assert_holds};

const SECRET: &str = "Authorization: Bearer secret";

pub struct HttpServer {
    process: Child,
    pub address: String,
    token_file: Option<PathBuf>,
}

impl HttpServer {
    pub fn start(repo: &Repo, token: &str, arguments: &[&str]) -> Self {
        let mut command = repo.revgraph();
        command
            .args(["mcp", "--http", "127.0.0.1:0", "--json"])
            .args(arguments)
            .env("REVGRAPH_MCP_TOKEN", token);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let answer: Value = serde_json::from_str(&line).unwrap();
        let address = answer["url"].as_str().unwrap().split('/').nth(2).unwrap().to_owned();
        Self { process, address, token_file: answer["token_file"].as_str().map(PathBuf::from) }
    }

    fn send(&self, method: &str, headers: &[&str], body: &str) -> Reply {
        let request = format!(
            "{method} /mcp HTTP/1.1\r\n{}\r\nContent-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n\r\n{body}",
            headers.join("\r\n"),
            body.len()
        );
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut lines = BufReader::new(stream).lines();
        let head: Vec<_> =
            lines.by_ref().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
        let session = head.iter().find(|line| line.starts_with("mcp-session-id")).cloned();
        Reply { status: head[0].split(' ').nth(1).unwrap().parse().unwrap(), session, body: lines }
    }

    fn post(&self, headers: &[&str], method: &str, params: Value) -> Reply {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let mut reply = self.send("POST", headers, &body.to_string());
        // The last chunk is empty.
        let is_stream = reply.status == 200;
        assert!(!is_stream || reply.body.any(|line| line.unwrap() == "0"));
        reply
    }

    /// The status of a handshake with these headers.
    fn greet(&self, headers: &[&str]) -> u16 {
        self.post(headers, "initialize", Client::hello()).status
    }
}

struct Reply {
    status: u16,
    /// The whole header.
    session: Option<String>,
    body: Lines<BufReader<TcpStream>>,
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn host_and_origin_are_checked() {
    let repo = shop();
    let server = HttpServer::start(&repo, "secret", &["--allow-host", "graph.test"]);
    let (host, origin) =
        (format!("Host: {}", server.address), format!("Origin: http://{}", server.address));
    assert_eq!(server.greet(&[SECRET, &host]), 200);
    assert_eq!(server.greet(&[SECRET, &host, &origin]), 200);
    assert_eq!(server.greet(&[SECRET, "Host: graph.test"]), 200);
    assert_eq!(server.greet(&[SECRET, "Host: other.test"]), 403);
    for origin in ["Origin: http://other.test", "Origin: null", "Origin: http://localhost:1"] {
        assert_eq!(server.greet(&[SECRET, &host, origin]), 403, "{origin}");
    }
    let second = repo.run(&["mcp", "--http", &server.address]);
    assert_eq!(second.status, 2);
    assert_holds(&second.stderr, &["cannot listen on", "hint:"]);
}

#[test]
fn a_chosen_token_is_demanded_and_written_nowhere() {
    let repo = shop();
    let server = HttpServer::start(&repo, "open-sesame", &[]);
    assert_eq!((server.greet(&["Host: localhost"]), &server.token_file), (401, &None));
    for (shown, status) in
        [("Bearer open", 401), ("Basic open-sesame", 401), ("bearer open-sesame", 200)]
    {
        assert_eq!(server.greet(&["Host: localhost", &format!("Authorization: {shown}")]), status);
    }
}

#[test]
fn without_one_a_token_is_made_and_kept_in_a_private_file() {
    let repo = shop();
    repo.git(&["config", "core.sharedRepository", "all"]);
    let [mut server, other] = ["", " "].map(|token| HttpServer::start(&repo, token, &[]));
    let [file, others] = [&server, &other].map(|server| server.token_file.clone().unwrap());
    let [own, others] = [&file, &others].map(|file| std::fs::read_to_string(file).unwrap());
    assert_eq!(server.greet(&["Host: localhost"]), 401);
    for (shown, status) in [("", 401), (&others, 401), (&own, 200)] {
        let header = format!("Authorization: Bearer {shown}");
        assert_eq!(server.greet(&["Host: localhost", &header]), status);
    }
    #[cfg(unix)]
    {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
        let stop = format!("kill {}", server.process.id());
        assert!(repo.command("sh").args(["-c", &stop]).status().unwrap().success());
        assert!(server.process.wait().unwrap().success() && !file.exists());
    }
}

#[test]
fn the_sessions_that_were_idle_longest_are_ended_when_there_are_too_many() {
    let repo = shop();
    let server = HttpServer::start(&repo, "secret", &[]);
    let open = || {
        server.post(&[SECRET, "Host: localhost"], "initialize", Client::hello()).session.unwrap()
    };
    let ping = |session: &str| {
        server.post(&[SECRET, "Host: localhost", session], "ping", json!({})).status
    };
    let [forgotten, busy, listening] = [(); 3].map(|()| open());
    let stream = server.send("GET", &[SECRET, "Host: localhost", &listening], "");
    assert_eq!((stream.status, ping(&forgotten)), (200, 200));
    for _ in 0..3 {
        (0..50).for_each(|_| drop(open()));
        assert_eq!(ping(&busy), 200);
    }
    assert_eq!([ping(&forgotten), ping(&listening)], [404, 200]);
}
