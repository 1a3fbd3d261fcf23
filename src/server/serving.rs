//! Runs a server until it ends or the process is told to stop. Nothing else starts tokio.

use std::time::Duration;

use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;

use crate::base::error::{Error, ErrorKind, Result};
use crate::project::Cancellation;

/// How long a connection may stay open with no request under way.
const IDLE_CONNECTION: Duration = Duration::from_secs(120);

/// Cancels a question when the request that waits for it ends, as when its connection is dropped.
#[derive(Default)]
pub(crate) struct CancelOnDrop(pub Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// `close` is called however it ends.
pub(crate) fn serve_until_stopped(
    serving: impl Future<Output = Result<()>>,
    close: impl FnOnce(),
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime =
        runtime.map_err(|cause| Error::caused(ErrorKind::Io, "cannot start the server", cause))?;
    let outcome = runtime.block_on(async {
        tokio::select! {
            biased;
            Ok(()) = tokio::signal::ctrl_c() => Ok(()),
            Some(()) = terminated() => Ok(()),
            outcome = serving => outcome,
        }
    });
    close();
    // A read of stdin cannot be interrupted, so waiting for the runtime's threads could never end.
    runtime.shutdown_background();
    outcome
}

/// Like `axum::serve`, which would keep an idle connection for ever, also one without the token.
pub(crate) async fn accept_http(
    mut listener: tokio::net::TcpListener,
    router: axum::Router,
) -> Result<()> {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_CONNECTION);
    loop {
        let (stream, _) = Listener::accept(&mut listener).await;
        // An answer is several small writes, which must not wait for each other's acknowledgement.
        let _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}

#[cfg(unix)]
async fn terminated() -> Option<()> {
    use tokio::signal::unix::{SignalKind, signal};
    signal(SignalKind::terminate()).ok()?.recv().await
}

#[cfg(not(unix))]
async fn terminated() -> Option<()> {
    std::future::pending().await
}
