//! Runs a server until it ends or the process is told to stop. Nothing else starts tokio.

use crate::error::{Error, ErrorKind, Result};

/// `close` is called however it ends.
pub(crate) fn serve_until_stopped(
    serving: impl Future<Output = Result<()>>,
    close: impl FnOnce(),
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime
        .map_err(|cause| Error::new(ErrorKind::Io, format!("cannot start the server: {cause}")))?;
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

#[cfg(unix)]
async fn terminated() -> Option<()> {
    use tokio::signal::unix::{SignalKind, signal};
    signal(SignalKind::terminate()).ok()?.recv().await
}

#[cfg(not(unix))]
async fn terminated() -> Option<()> {
    std::future::pending().await
}
