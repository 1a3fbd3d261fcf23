//! Bounds the HTTP sessions that nobody is using. Many clients leave without ending theirs.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::BodyExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{SessionId, SessionManager};

/// An agent can sit idle overnight, and not every client opens a new session by itself.
const IDLE_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
const MOST_IDLE: usize = 100;

pub(super) struct Sessions {
    pub manager: Arc<LocalSessionManager>,
    /// The most recently used comes last. Each response that is under way holds a clone.
    order: Mutex<Vec<Arc<SessionId>>>,
}

impl Sessions {
    pub fn new() -> Self {
        let mut manager = LocalSessionManager::default();
        manager.session_config.keep_alive = Some(IDLE_LIFETIME);
        Self { manager: Arc::new(manager), order: Mutex::default() }
    }

    /// The session that a message names, which is in use for as long as the result lives.
    async fn enter(&self, id: Option<SessionId>) -> Option<Arc<SessionId>> {
        let (id, open) = (id?, self.manager.sessions.read().await);
        let mut order = self.order.lock().unwrap_or_else(PoisonError::into_inner);
        order.retain(|known| open.contains_key(&**known));
        let position = order.iter().position(|known| **known == id);
        let session = position.map_or_else(|| Arc::new(id), |position| order.remove(position));
        order.push(session.clone());
        Some(session)
    }

    /// Takes out the idle ones that are too many, oldest first.
    fn surplus(&self) -> Vec<Arc<SessionId>> {
        let mut order = self.order.lock().unwrap_or_else(PoisonError::into_inner);
        let is_idle = |session: &Arc<SessionId>| Arc::strong_count(session) == 1;
        let count = order.iter().filter(|it| is_idle(it)).count().saturating_sub(MOST_IDLE);
        order.extract_if(.., |session| is_idle(session)).take(count).collect()
    }
}

pub(super) async fn track(
    State(sessions): State<Arc<Sessions>>,
    request: Request,
    next: Next,
) -> Response {
    let named = |headers: &HeaderMap| Some(headers.get("mcp-session-id")?.to_str().ok()?.into());
    let known = sessions.enter(named(request.headers())).await;
    let response = next.run(request).await;
    let session = match known {
        None => sessions.enter(named(response.headers())).await,
        known => known,
    };
    for id in sessions.surplus() {
        // Its client is told 404, which the protocol answers with a new handshake.
        let _ = sessions.manager.close_session(&id).await;
    }
    response.map(|body| {
        Body::new(body.map_frame(move |frame| {
            let _in_use = &session;
            frame
        }))
    })
}
