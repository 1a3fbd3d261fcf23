//! Lets only the page itself ask, on this machine and with the token.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::server::Token;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn guard(State(token): State<Token>, request: Request, next: Next) -> Response {
    let refuse = |message: &'static str| (StatusCode::FORBIDDEN, message).into_response();
    let mut response = if !is_from_own_page(request.headers()) {
        refuse("this page is only for localhost\n")
    } else if !token.is(split_address(request.uri()).0) {
        refuse("open the address that `revgraph ui` has printed; it changes with each start\n")
    } else {
        next.run(request).await
    };
    for (name, value) in [
        ("content-security-policy", POLICY),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The token that an address shows, and the file that it names.
pub fn split_address(uri: &Uri) -> (&str, &str) {
    uri.path().trim_start_matches('/').split_once('/').unwrap_or_default()
}

/// The port is not checked, so that a forwarded one works.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let value = |name| headers.get(name).map(|it| it.to_str().unwrap_or_default());
    let host = value(header::HOST).unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |it| it.0);
    let is_local = matches!(name, "127.0.0.1" | "localhost" | "[::1]");
    let is_own =
        value(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
    is_local && is_own
}
