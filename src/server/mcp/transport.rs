//! Runs a server until its client leaves or the process is told to stop.

use std::path::Path;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use super::{HttpOptions, Server, http};
use crate::base::error::{Error, ErrorKind, Result};

pub(crate) fn serve_stdio(server: Server) -> Result<()> {
    let server = &server.following_client();
    run(server, async {
        let failed = |cause| {
            Error::caused(ErrorKind::Io, "the MCP connection failed", cause).with_hint(
                "this command is for an MCP client to start; `revgraph install` sets one up",
            )
        };
        match server.clone().serve(rmcp::transport::io::stdio_pipes()).await {
            Ok(session) => session.waiting().await.map(drop).map_err(Error::unexpected),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(cause)),
        }
    })
}

/// `announce` is given the URL once it accepts connections, and the file of a token that was made.
pub(crate) fn serve_http(
    server: &Server,
    options: &HttpOptions,
    announce: impl FnOnce(&str, Option<&Path>) -> Result<()>,
) -> Result<()> {
    run(server, http::serve(server, options, announce))
}

fn run(server: &Server, serving: impl Future<Output = Result<()>>) -> Result<()> {
    crate::server::serve_until_stopped(serving, || server.close())
}
