//! The MCP server, through the real binary.

mod client;
mod freshness;
mod http;
mod lifecycle;
mod official;
mod tools;

use crate::support::Repo;
pub use client::Client;

fn serve(repo: &Repo, arguments: &[&str]) -> Client {
    Client::start(repo.revgraph().arg("mcp").args(arguments))
}
