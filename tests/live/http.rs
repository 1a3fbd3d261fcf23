//! Who may use the HTTP server. Every server here listens on a free port of the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use super::{Client, Repo, assert_holds, shop};

pub struct HttpServer {
    process: Child,
    pub address: String,
}

impl HttpServer {
    pub fn start(repo: &Repo, token: &str, arguments: &[&str]) -> Self {
        let mut command = repo.revgraph();
        command
            .args(["mcp", "--http", "127.0.0.1:0"])
            .args(arguments)
            .env("REVGRAPH_MCP_TOKEN", token);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.strip_prefix("Serving MCP at http://").unwrap().replace("/mcp", "");
        Self { process, address }
    }

    /// The status of a handshake with these headers.
    fn greet(&self, headers: &[&str]) -> u16 {
        let body = serde_json::json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": Client::hello()});
        let (headers, body) = (headers.join("\r\n"), body.to_string());
        let request = format!(
            "POST /mcp HTTP/1.1\r\n{headers}\r\nContent-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let status = BufReader::new(stream).lines().next().unwrap().unwrap();
        status.split(' ').nth(1).unwrap().parse().unwrap()
    }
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
    let server = HttpServer::start(&repo, "", &["--allow-host", "graph.test"]);
    let (host, origin) =
        (format!("Host: {}", server.address), format!("Origin: http://{}", server.address));
    assert_eq!(server.greet(&[&host]), 200);
    assert_eq!(server.greet(&[&host, &origin]), 200);
    assert_eq!(server.greet(&["Host: graph.test"]), 200);
    assert_eq!(server.greet(&["Host: other.test"]), 403);
    for origin in ["Origin: http://other.test", "Origin: null", "Origin: http://localhost:1"] {
        assert_eq!(server.greet(&[&host, origin]), 403, "{origin}");
    }
    let second = repo.run(&["mcp", "--http", &server.address]);
    assert_eq!(second.status, 2);
    assert_holds(&second.stderr, &["cannot listen on", "hint:"]);
}

#[test]
fn a_token_is_demanded_once_it_is_set() {
    let repo = shop();
    let server = HttpServer::start(&repo, "open-sesame", &[]);
    assert_eq!(server.greet(&["Host: localhost"]), 401);
    for (shown, status) in
        [("Bearer open", 401), ("Basic open-sesame", 401), ("bearer open-sesame", 200)]
    {
        assert_eq!(server.greet(&["Host: localhost", &format!("Authorization: {shown}")]), status);
    }
}
