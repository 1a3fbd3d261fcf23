//! The repositories of an editor's window, for a server that was not started in one.
//!
//! An editor starts a server of the user's settings in the home folder, and no variable in those
//! settings names the open folder reliably. So the server asks for the client's roots.

#![allow(deprecated, reason = "the protocol has nothing in place of roots that an editor fills in")]

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use reqwest::Url;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsResult, ProtocolVersion,
};
use rmcp::service::RequestContext;

use super::Repositories;

const PATIENCE: Duration = Duration::from_secs(10);
const QUESTION: &str = "roots";

/// Settled by the first call whose roots hold a repository.
#[derive(Default)]
pub(super) struct Workspace(OnceLock<Arc<Repositories>>);

impl Workspace {
    pub fn repositories(&self) -> Option<&Arc<Repositories>> {
        self.0.get()
    }

    /// Returns a question if the client has to repeat the call with the answer to it.
    pub async fn settle(
        &self,
        started: &Repositories,
        request: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Option<InputRequiredResult> {
        context.client_capabilities()?.roots.filter(|_| self.0.get().is_none())?;
        let listed = if context.protocol_version()? < ProtocolVersion::V_2026_07_28 {
            tokio::time::timeout(PATIENCE, context.peer.list_roots()).await.ok()?.ok()?
        } else if let Some(answers) = &request.input_responses {
            serde_json::from_value::<ListRootsResult>(answers.get(QUESTION)?.clone()).ok()?
        } else {
            let question = (QUESTION.into(), InputRequest::ListRoots(Default::default()));
            return Some(InputRequiredResult::new(Some([question].into()), None));
        };
        let folders: Vec<PathBuf> = (listed.roots.iter())
            .filter_map(|root| Url::parse(&root.uri).ok()?.to_file_path().ok())
            .collect();
        let found = Arc::new(started.moved_to(&folders)?);
        if self.0.set(found.clone()).is_ok() {
            found.keep_warm();
        }
        None
    }
}
