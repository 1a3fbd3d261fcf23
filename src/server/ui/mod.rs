//! `revgraph ui`: a page for looking at the graph, and the local server behind it.
//!
//! The page in `render/web/` is plain modules that are built into the binary. It posts a [`Question`] and
//! draws the answer. It hands out source code, so the server listens on loopback only, answers no
//! other site that the user's browser has open, and serves everything below `/TOKEN/`. A cookie
//! would be sent to every other port of the machine too.

mod guard;
mod questions;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::middleware;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use crate::base::error::{Error, ErrorKind, Result};
use crate::git::Repository;
use crate::project::Cancellation;
use crate::render::web;
use crate::server::{
    self, CancelOnDrop, PrivateFile, ServedProject, Token, TreeState, Warn, Watcher,
};
use guard::{guard, split_address};
use questions::Question;

const USUAL_PORT: u16 = 7728;

pub(crate) struct Site {
    served: ServedProject,
    repository: Repository,
    /// Where the page starts, as the fragment of its address.
    view: String,
    /// How often the working tree has changed. It is a part of the stamp, and the page asks again
    /// whenever that differs.
    changes: AtomicU64,
}

impl Site {
    /// Fails if there is no repository, or no such revision.
    pub fn open(folder: Option<&Path>, rev: Option<&str>, warn: Warn) -> Result<Arc<Self>> {
        let (honour_environment, folder) = (folder.is_none(), folder.unwrap_or(Path::new(".")));
        let served = ServedProject::new(folder, honour_environment, warn.clone());
        let repository = Repository::discover(folder, honour_environment)?;
        rev.map(|rev| repository.resolve(rev)).transpose()?;
        let view =
            rev.map(|rev| format!("#map?rev={}", utf8_percent_encode(rev, NON_ALPHANUMERIC)));
        let site = Arc::new(Self {
            served,
            repository,
            view: view.unwrap_or_default(),
            changes: AtomicU64::new(0),
        });
        // A bare repository has nothing to watch.
        if let Ok(watcher) = Watcher::start(folder, honour_environment, warn) {
            let site = site.clone();
            let _ = std::thread::Builder::new()
                .name("watcher".into())
                .spawn(move || site.follow(watcher));
        }
        Ok(site)
    }

    fn follow(&self, mut watcher: Watcher) {
        let mut seen = None;
        loop {
            let now = self.served.ask(&Cancellation::default(), TreeState::now).ok();
            if now != seen {
                self.changes.fetch_add(1, Relaxed);
            }
            seen = now;
            watcher.wait();
        }
    }

    /// Until the process is told to stop. `announce` is given the address once it can be opened,
    /// and a private file that leads a browser there.
    pub fn serve(
        self: Arc<Self>,
        port: Option<u16>,
        announce: impl FnOnce(&str, &Path) -> Result<()>,
    ) -> Result<()> {
        let failed = |cause: std::io::Error| {
            Error::caused(
                ErrorKind::Io,
                format!("cannot listen on port {}", port.unwrap_or(0)),
                cause,
            )
            .with_hint("name another port, or leave `--port` out")
        };
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener =
            port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind).map_err(failed)?;
        let (address, token) = (listener.local_addr().map_err(failed)?, Token::random()?);
        let url = format!("http://{address}/{}/{}", token.secret(), self.view);
        let name = format!("revgraph-ui-{}.html", address.port());
        let launcher = PrivateFile::create(&self.repository, &name, &redirection(&url))?;
        let router = axum::Router::new()
            .route("/{token}/ask", post(ask))
            .route("/{token}/pulse", post(pulse))
            .fallback(get(file))
            .layer(middleware::from_fn_with_state(token, guard))
            .with_state(self.clone());
        let serving = async {
            listener.set_nonblocking(true).map_err(failed)?;
            let listener = tokio::net::TcpListener::from_std(listener).map_err(failed)?;
            announce(&url, launcher.path())?;
            server::accept_http(listener, router).await
        };
        server::serve_until_stopped(serving, || self.served.close())
    }
}

/// The address holds nothing that HTML would read as markup.
fn redirection(url: &str) -> String {
    format!(
        "<!doctype html>\n<title>revgraph</title>\n\
         <meta http-equiv=\"refresh\" content=\"0; url={url}\">\n<a href=\"{url}\">Open revgraph</a>\n"
    )
}

async fn file(uri: Uri) -> Response {
    let (_, wanted) = split_address(&uri);
    let Some(&(name, text)) = web::SERVED.iter().chain(web::MODULES).find(|file| file.0 == wanted)
    else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/html; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], text).into_response()
}

/// The body lists the revisions on the screen. Whoever moves a branch need not touch the working tree.
async fn pulse(State(site): State<Arc<Site>>, body: Bytes) -> Response {
    let work = tokio::task::spawn_blocking(move || {
        let revisions: Vec<String> = serde_json::from_slice(&body).unwrap_or_default();
        let tips: Vec<_> = revisions.iter().map(|name| site.repository.tip_of(name)).collect();
        let activity = site.served.activity();
        let progress =
            activity.stage.map(|stage| format!("{stage} {} of {}", activity.done, activity.total));
        let stamp = format!("{} {tips:?}", site.changes.load(Relaxed));
        json!({"stamp": stamp, "progress": progress}).to_string()
    });
    reply(work.await.map_err(Error::unexpected))
}

async fn ask(State(site): State<Arc<Site>>, body: Bytes) -> Response {
    // The handler is dropped when the page no longer waits.
    let waiting = CancelOnDrop::default();
    let cancellation = waiting.0.clone();
    let work = tokio::task::spawn_blocking(move || {
        let question: Question = serde_json::from_slice(&body)
            .map_err(|cause| Error::caused(ErrorKind::Usage, "this is no question", cause))?;
        site.served.ask(&cancellation, |project| question.answer(project))
    });
    reply(work.await.unwrap_or_else(|cause| Err(Error::unexpected(cause))))
}

/// A mistake in a question is an answer like any other, which the page shows.
fn reply(outcome: Result<String>) -> Response {
    let body = outcome.unwrap_or_else(|error| {
        json!({"error": error.to_string(), "hint": error.hint()}).to_string()
    });
    ([(header::CONTENT_TYPE, "application/json")], body).into_response()
}
