//! Streamable HTTP, and who may use it.
//!
//! The server hands out source code. So a web page must not reach it through the user's browser
//! (`Host` and `Origin` are checked), and every request must show a token.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use super::Server;
use super::sessions::{self, Sessions};
use crate::base::error::{Error, ErrorKind, Result};
use crate::server::{self, PrivateFile, Token};

pub(crate) struct HttpOptions {
    address: SocketAddr,
    hosts: Vec<String>,
    /// Without one, the server makes its own.
    token: Option<Token>,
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
    pub(crate) fn new(address: SocketAddr, hosts: &[String], token: Option<&str>) -> Self {
        Self { address, hosts: hosts.to_vec(), token: token.and_then(Token::chosen) }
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
    announce: impl FnOnce(&str, Option<&Path>) -> Result<()>,
) -> Result<()> {
    let failed = |cause: std::io::Error| {
        Error::caused(ErrorKind::Io, format!("cannot listen on {}", options.address), cause)
            .with_hint("name another port, or port 0 for any free one")
    };
    let listener = tokio::net::TcpListener::bind(options.address).await.map_err(failed)?;
    let bound = listener.local_addr().map_err(failed)?;
    let (token, file) = match &options.token {
        Some(chosen) => (chosen.clone(), None),
        None => {
            let (token, name) = (Token::random()?, format!("revgraph-mcp-{}.token", bound.port()));
            let file = PrivateFile::create(&server.repositories.own()?, &name, token.secret())?;
            (token, Some(file))
        }
    };
    let (sessions, handler) = (Arc::new(Sessions::new()), server.clone());
    let service = StreamableHttpService::new(
        move || Ok(handler.clone()),
        sessions.manager.clone(),
        options.config(bound),
    );
    let router = axum::Router::new()
        .route_service("/mcp", service)
        .layer(middleware::from_fn_with_state(sessions, sessions::track))
        .layer(middleware::from_fn_with_state(token, require_token));
    server.repositories.keep_warm();
    announce(&format!("http://{bound}/mcp"), file.as_ref().map(PrivateFile::path))?;
    server::accept_http(listener, router).await
}

async fn require_token(State(token): State<Token>, request: Request, next: Next) -> Response {
    let shown = request.headers().get(header::AUTHORIZATION).and_then(|value| {
        let (scheme, secret) = value.to_str().ok()?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
    });
    if shown.is_some_and(|shown| token.is(shown)) {
        return next.run(request).await;
    }
    let message = "send the server's token as `Authorization: Bearer TOKEN`\n";
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], message).into_response()
}
