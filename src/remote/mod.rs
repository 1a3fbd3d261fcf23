//! Named files in a folder or in an S3 bucket, behind blocking calls that never wait for ever.
//! It does not know what the files hold. No other module opens a connection to another machine.

mod address;

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};
use tokio::runtime::Runtime;

pub(crate) use address::Address;

use crate::base::error::{Cause, Error, ErrorKind, Result};

/// A server that takes longer over a small request is taken to be unreachable.
const SMALL_REQUEST: Duration = Duration::from_secs(10);

/// Every failure is an [`ErrorKind::Io`]. A file that is absent is none.
pub(crate) struct Remote {
    url: String,
    files: Arc<dyn ObjectStore>,
    /// Only `drop` takes it.
    runtime: Option<Runtime>,
    /// What is left of the time that all calls together may wait.
    time_left: Cell<Duration>,
}

impl Remote {
    /// With `for_writing`, a folder that is not there is made.
    pub(crate) fn open(address: &Address, for_writing: bool, timeout: Duration) -> Result<Self> {
        let url = address.to_string();
        let files = address.connect(for_writing).map_err(|cause| unusable(&url, cause))?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| unusable(&url, cause))?;
        Ok(Self { url, files, runtime: Some(runtime), time_left: Cell::new(timeout) })
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }

    /// Reads small files, all at once.
    pub(crate) fn look_up(&self, names: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        self.for_each(names, SMALL_REQUEST, read)
    }

    /// Reads files of any size, all at once.
    pub(crate) fn download(&self, names: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        self.for_each(names, Duration::MAX, read)
    }

    pub(crate) fn sizes(&self, names: &[String]) -> Result<Vec<Option<u64>>> {
        self.for_each(names, SMALL_REQUEST, async |files, path| Ok(files.head(&path).await?.size))
    }

    /// The names of the files in a folder.
    pub(crate) fn list(&self, folder: &str) -> Result<Vec<String>> {
        let found =
            self.wait(SMALL_REQUEST, self.files.list_with_delimiter(Some(&folder.into())))?;
        Ok(found.objects.iter().filter_map(|it| Some(it.location.filename()?.to_owned())).collect())
    }

    /// Others see the old file or the new one, never a part.
    pub(crate) fn upload(&self, name: &str, bytes: Vec<u8>) -> Result<()> {
        let path = Path::from(name);
        self.wait(Duration::MAX, self.files.put(&path, bytes.into())).map(drop)
    }

    fn for_each<T: Send + 'static, F>(
        &self,
        names: &[String],
        limit: Duration,
        request: impl Fn(Arc<dyn ObjectStore>, Path) -> F,
    ) -> Result<Vec<Option<T>>>
    where
        F: Future<Output = object_store::Result<T>> + Send + 'static,
    {
        self.wait(limit, async {
            let start = |name: &String| tokio::spawn(request(self.files.clone(), name[..].into()));
            let mut answers = Vec::new();
            for task in Vec::from_iter(names.iter().map(start)) {
                answers.push(match task.await? {
                    Ok(answer) => Some(answer),
                    Err(object_store::Error::NotFound { .. }) => None,
                    Err(cause) => return Err(cause),
                });
            }
            Ok(answers)
        })
    }

    fn wait<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = object_store::Result<T>>,
    ) -> Result<T> {
        let runtime = self.runtime.as_ref().expect("it has not been dropped");
        let (start, limit) = (Instant::now(), limit.min(self.time_left.get()));
        let outcome = runtime.block_on(async { tokio::time::timeout(limit, work).await });
        self.time_left.set(self.time_left.get().saturating_sub(start.elapsed()));
        outcome
            .map_err(|_| unusable(&self.url, "it did not answer in time"))?
            .map_err(|cause| unusable(&self.url, describe(&cause)))
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        // A thread may be stuck in a name look-up or on a network disk.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

async fn read(files: Arc<dyn ObjectStore>, path: Path) -> object_store::Result<Vec<u8>> {
    Ok(files.get(&path).await?.bytes().await?.into())
}

/// The innermost cause says the most. Of an S3 error, which may echo the request, only its
/// message is kept, so the error itself is no source.
fn describe(error: &dyn std::error::Error) -> String {
    let innermost = std::iter::successors(Some(error), |error| error.source()).last();
    let text = innermost.unwrap_or(error).to_string();
    let (status, body) = text.split_at(text.find('<').unwrap_or(text.len()));
    let body = roxmltree::Document::parse(body).ok();
    let mut nodes = body.iter().flat_map(roxmltree::Document::descendants);
    let message = nodes.find(|node| node.has_tag_name("Message")).and_then(|node| node.text());
    [status, message.unwrap_or_default()].concat()
}

fn unusable(url: &str, cause: impl Into<Cause>) -> Error {
    Error::caused(ErrorKind::Io, format!("cannot use the cache at {url}"), cause)
}

#[cfg(test)]
mod tests {
    #[test]
    fn of_an_error_from_s3_only_the_message_is_told() {
        let body = "<?xml version=\"1.0\"?>\n<Error><Key>id</Key><Message>It&apos;s gone</Message></Error>";
        let describe = |text: &str| super::describe(&std::io::Error::other(text));
        assert_eq!(describe(&format!("403 Forbidden: {body}")), "403 Forbidden: It's gone");
        assert_eq!(describe("502 Bad Gateway: <html><hr></html>"), "502 Bad Gateway: ");
    }
}
