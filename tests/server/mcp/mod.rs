//! The MCP server, the watcher and the installer, through the real binary.

mod client;
mod freshness;
mod http;
mod install;
mod lifecycle;
mod official;
mod tools;
mod watch;

use crate::support::Repo;
use client::Client;

const CART: &str = "def total(items):\n    return sum(items)\n";
const SHOP: &str = "from cart import total\n\n\ndef checkout():\n    return total([1])\n";
const TEST: &str = "from shop import checkout\n\n\ndef test_checkout():\n    assert checkout()\n";

fn shop() -> Repo {
    Repo::with(&[("cart.py", CART), ("shop.py", SHOP), ("test_shop.py", TEST)])
}

fn serve(repo: &Repo, arguments: &[&str]) -> Client {
    Client::start(repo.revgraph().arg("mcp").args(arguments))
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
