//! `revgraph mcp`.

use std::net::SocketAddr;
use std::process::ExitCode;

use clap::Args;
use clap::builder::PossibleValuesParser;

use crate::base::error::Result;
use crate::cli::context::Context;
use crate::cli::output::warn_on_stderr;
use crate::render::plain;
use crate::server::mcp::{self, HttpOptions, Repositories, Server};

/// Serve the queries to a coding agent, over the Model Context Protocol
#[derive(Args)]
#[command(
    after_help = "Examples:\n  revgraph mcp\n  revgraph mcp --rev v1.2.0 --tools search,show,callers\n  revgraph mcp --http 7727 --repo api=../api"
)]
pub struct Arguments {
    /// Answer every call from this commit, whatever the working tree holds
    #[arg(long)]
    rev: Option<String>,
    /// Let the tools' `repo` reach this repository too; may be repeated
    #[arg(long = "repo", value_name = "[NAME=]PATH")]
    repos: Vec<String>,
    /// Offer only these tools
    #[arg(long, value_name = "TOOL", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(mcp::tool_names()))]
    tools: Vec<String>,
    /// Serve streamable HTTP instead of stdio [default: 127.0.0.1:7727]. Clients must send a bearer
    /// token: that in REVGRAPH_MCP_TOKEN, or else one that is made and written to a private file
    #[arg(long, value_name = "[IP:]PORT", num_args = 0..=1, default_missing_value = "7727")]
    #[arg(value_parser = mcp::parse_address)]
    http: Option<SocketAddr>,
    /// Accept requests for this host name, besides the server's address; may be repeated
    #[arg(long, value_name = "HOST", requires = "http")]
    allow_host: Vec<String>,
}

pub fn run(context: &Context, arguments: &Arguments) -> Result<ExitCode> {
    let (folder, output) = (context.folder, &context.output);
    let Arguments { rev, repos, tools, http, allow_host } = arguments;
    let repositories = Repositories::new(folder, repos, rev.as_deref(), warn_on_stderr())?;
    let Some(address) = *http else {
        // An agent starts its servers in any folder, and would show an exit only as "failed".
        if let Err(error) = repositories.check() {
            output.warning(&error.to_string());
        }
        return mcp::serve_stdio(Server::new(repositories, tools)).map(|()| ExitCode::SUCCESS);
    };
    repositories.check()?;
    let token = std::env::var("REVGRAPH_MCP_TOKEN").ok();
    let options = HttpOptions::new(address, allow_host, token.as_deref());
    if address.ip().is_unspecified() && allow_host.is_empty() {
        output.warning(
            "only requests for localhost are accepted; `--allow-host` adds this machine's name",
        );
    }
    mcp::serve_http(&Server::new(repositories, tools), &options, |url, token_file| {
        let token_file = token_file.map(|path| path.display().to_string());
        if output.is_json {
            let answer = serde_json::json!({"schema": 1, "url": url, "token_file": token_file});
            return output.raw(&format!("{answer}\n"));
        }
        let note =
            token_file.map(|path| format!("Clients send the bearer token in {}\n", plain(&path)));
        output.raw(&format!("Serving MCP at {url}\n{}", note.unwrap_or_default()))
    })?;
    Ok(ExitCode::SUCCESS)
}
