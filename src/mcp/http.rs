//! Streamable HTTP, and who may use it.
//!
//! The server hands out source code. So a web page must not reach it through the user's browser
//! (`Host` and `Origin` are checked), and another machine must show a token.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use super::{Server, mistake};
use crate::error::{Error, ErrorKind, Result};

/// An agent can sit idle overnight, and not every client opens a new session by itself.
const SESSION_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) struct HttpOptions {
    address: SocketAddr,
    hosts: Vec<String>,
    /// Hashes are compared in constant time, whatever the length of the guess.
    token: Option<blake3::Hash>,
}

/// `IP:PORT`, `localhost:PORT`, or a port on the loopback address.
pub(crate) fn parse_address(text: &str) -> std::result::Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse();
    port.map(|port: u16| (Ipv4Addr::LOCALHOST, port).into())
        .or_else(|_| text.parse())
        .map_err(|_| "expected a port, or an address such as 127.0.0.1:7727")
}

impl HttpOptions {
    /// `hosts` are the names by which clients reach the server, besides its address.
    pub(crate) fn new(address: SocketAddr, hosts: &[String], token: Option<&str>) -> Result<Self> {
        let token = token.map(str::trim).filter(|token| !token.is_empty());
        if token.is_none() && !address.ip().is_loopback() {
            return Err(mistake(
                format!("other machines can reach {address}, so it needs a token"),
                "set REVGRAPH_MCP_TOKEN to a long random secret, which clients send as a bearer token",
            ));
        }
        let token = token.map(|token| blake3::hash(token.as_bytes()));
        Ok(Self { address, hosts: hosts.to_vec(), token })
    }

    fn config(&self, bound: SocketAddr) -> StreamableHttpServerConfig {
        let own =
            if bound.is_ipv6() { format!("[{}]", bound.ip()) } else { bound.ip().to_string() };
        let mut hosts = Vec::from(["localhost", "127.0.0.1", "[::1]"].map(String::from));
        hosts.extend((!bound.ip().is_unspecified()).then_some(own));
        // It serves no page, so no origin but its own has a reason to call it.
        let origins: Vec<_> =
            hosts.iter().map(|host| format!("http://{host}:{}", bound.port())).collect();
        hosts.extend(self.hosts.iter().cloned());
        StreamableHttpServerConfig::default()
            .with_allowed_hosts(hosts)
            .with_allowed_origins(origins)
            .enforce_origin_validation()
    }
}

pub(super) async fn serve(
    server: &Server,
    options: &HttpOptions,
    announce: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let failed = |cause: std::io::Error| {
        Error::new(ErrorKind::Io, format!("cannot listen on {}: {cause}", options.address))
            .with_hint("name another port, or port 0 for any free one")
    };
    let listener = tokio::net::TcpListener::bind(options.address).await.map_err(failed)?;
    let bound = listener.local_addr().map_err(failed)?;
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(SESSION_LIFETIME);
    let handler = server.clone();
    let service = StreamableHttpService::new(
        move || Ok(handler.clone()),
        Arc::new(sessions),
        options.config(bound),
    );
    let router = axum::Router::new()
        .route_service("/mcp", service)
        .layer(middleware::from_fn_with_state(options.token, require_token));
    server.repositories.keep_warm();
    announce(&format!("http://{bound}/mcp"))?;
    // An answer is several small writes, which must not wait for each other's acknowledgement.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    axum::serve(listener, router).await.map_err(failed)
}

async fn require_token(
    State(token): State<Option<blake3::Hash>>,
    request: Request,
    next: Next,
) -> Response {
    let shown = request.headers().get(header::AUTHORIZATION).and_then(|value| {
        let (scheme, secret) = value.to_str().ok()?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| blake3::hash(secret.trim().as_bytes()))
    });
    if token.is_none() || shown == token {
        return next.run(request).await;
    }
    let message = "send the server's token as `Authorization: Bearer TOKEN`\n";
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], message).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No socket is opened here.
    #[test]
    fn only_loopback_may_go_without_a_token() {
        let allowed =
            |address, token| HttpOptions::new(parse_address(address).unwrap(), &[], token).is_ok();
        for address in ["80", "localhost:80", "127.0.0.1:80", "[::1]:80"] {
            assert!(allowed(address, None), "{address}");
        }
        for address in ["0.0.0.0:80", "[::]:80", "192.0.2.1:80"] {
            let outcomes = [None, Some(" "), Some("secret")].map(|token| allowed(address, token));
            assert_eq!(outcomes, [false, false, true], "{address}");
        }
    }
}
