//! The official TypeScript clients, on both protocols and both transports.

use serde_json::{Value, json};

use super::http::HttpServer;
use super::{serve, tools};
use crate::support::samples::cart::{CART, shop};
use crate::support::{Repo, Run, assert_holds, installed};

#[test]
fn the_official_clients_get_every_answer() {
    let Some(clients) = installed("mcp-clients") else { return };
    let repo = shop();
    repo.write("cart.py", CART.replace("sum", "max"));
    let mut calls = tools::calls();
    calls.push(("callers", json!({"symbol": "totl"})));
    let mut plain = serve(&repo, &[]);
    let expected: Vec<_> =
        calls.iter().map(|(tool, given)| plain.call(tool, given.clone())).collect();
    let other = Repo::with(&[(".profile", "")]);
    let http = HttpServer::start(&repo, "secret", &[]);

    for protocol in ["2025-11-25", "2026-07-28"] {
        let url = Some(format!("http://{}/mcp", http.address));
        // Only a server that is started in no project goes by the client's roots.
        for (url, cwd, roots) in [
            (None, repo.root(), vec![other.root()]),
            (url, repo.root(), vec![other.root()]),
            (None, repo.beside(""), vec![repo.beside(""), repo.root(), other.root()]),
            (None, other.root(), vec![repo.root()]),
        ] {
            let job = json!({
                "protocol": protocol, "calls": calls, "url": url, "token": "secret",
                "command": env!("CARGO_BIN_EXE_revgraph"), "cwd": cwd, "roots": roots,
            });
            // Evaluated in the clients' folder, the script finds its imports there.
            let mut node = repo.command("node");
            node.env("HOME", other.root())
                .current_dir(&clients)
                .args(["--input-type=module", "--eval"]);
            node.arg(include_str!("clients/drive.mjs")).arg(job.to_string());
            let run = Run::from(node.output().unwrap());
            assert_eq!(run.status, 0, "{protocol} {url:?}: {}", run.stderr);

            let seen: Value = serde_json::from_str(&run.stdout).unwrap();
            assert_eq!(
                (&seen["protocol"], &seen["tools"]),
                (&json!(protocol), &json!(calls.len() - 1))
            );
            assert_holds(seen["instructions"].as_str().unwrap(), &["instead of grepping"]);
            for (position, expected) in expected.iter().enumerate() {
                let (result, Ok(text) | Err(text)) = (&seen["results"][position], expected);
                assert_eq!(result["isError"] == true, expected.is_err());
                // The size of the store is in the last line of `status`.
                let stable = text.split("Store:").next().unwrap();
                assert_holds(result["content"][0]["text"].as_str().unwrap(), &[stable]);
            }
        }
    }
}
