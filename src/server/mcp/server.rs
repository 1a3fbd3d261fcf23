//! Answers the protocol's requests. The work of a call runs on a thread of its own, so that the
//! handshake, pings and cancellations never wait for an index.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ProgressToken,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::call::Call;
use super::repositories::{Repositories, Target};
use super::text;
use super::tools::{TOOLS, Tool};
use super::workspace::Workspace;
use crate::base::error::{Error, ErrorKind, Result};
use crate::query::abbreviate;
use crate::server::{Activity, CancelOnDrop};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub(crate) struct Server {
    pub(super) repositories: Arc<Repositories>,
    /// Takes the place of `repositories` once the client has named its folders.
    workspace: Option<Arc<Workspace>>,
    tools: Vec<&'static Tool>,
}

impl Server {
    /// Offers the tools that `chosen` names, or all if it is empty.
    pub(crate) fn new(repositories: Repositories, chosen: &[String]) -> Self {
        let is_chosen =
            |tool: &&Tool| chosen.is_empty() || chosen.iter().any(|name| name == tool.name);
        Self {
            repositories: Arc::new(repositories),
            workspace: None,
            tools: TOOLS.iter().filter(is_chosen).collect(),
        }
    }

    /// For the one client that has started it. It begins to index if it knows its repository.
    pub(super) fn following_client(mut self) -> Self {
        match self.repositories.knows_no_project() {
            true => self.workspace = Some(Arc::default()),
            false => self.repositories.keep_warm(),
        }
        self
    }

    pub(super) fn close(&self) {
        self.repositories_in_use().close();
    }

    fn repositories_in_use(&self) -> &Repositories {
        self.workspace.as_ref().and_then(|it| it.repositories()).unwrap_or(&self.repositories)
    }

    fn instructions(&self) -> String {
        let uses = self.tools.iter().map(|tool| format!("`{}` {}", tool.name, tool.purpose));
        let revision = match self.repositories.pin() {
            Some(pin) => format!(
                "Every answer is from commit {}, whatever the working tree holds: leave out `rev`.",
                abbreviate(&pin.id)
            ),
            None => {
                "Answers include edits saved a moment ago; `rev` or `range` reaches any commit \
                     with no checkout. In another worktree, pass its path as `repo`."
                    .into()
            }
        };
        let others = match &self.repositories.names()[..] {
            [] => String::new(),
            names => format!(" Other repositories, for `repo`: {}.", names.join(", ")),
        };
        format!(
            "A code graph of this git repository. Ask it about symbols instead of grepping; keep \
             grep for strings and comments. Use {}. {revision}{others} Rows listed as guesses \
             match by name alone: check them.",
            uses.collect::<Vec<_>>().join("; ")
        )
    }

    fn tool(&self, name: &str) -> Option<&'static Tool> {
        self.tools.iter().copied().find(|tool| tool.name == name)
    }

    async fn answer(
        &self,
        tool: &'static Tool,
        given: JsonObject,
        context: &RequestContext<RoleServer>,
    ) -> Result<String> {
        let arguments = tool.check(given)?;
        let Target { served, pin } = self.repositories_in_use().find(arguments.text("repo"))?;
        let cancel_on_drop = CancelOnDrop::default();
        let (worker, cancellation) = (served.clone(), cancel_on_drop.0.clone());
        let steps_before = served.activity().steps;
        let mut work = tokio::task::spawn_blocking(move || {
            worker.ask(&cancellation, |project| {
                let call = Call { project, pin: pin.as_ref(), arguments: &arguments };
                // A file can be saved again between being hashed and being read.
                (tool.run)(&call).or_else(|error| match error.kind() {
                    ErrorKind::Repository => (tool.run)(&call),
                    _ => Err(error),
                })
            })
        });
        let (token, mut reports) = (context.meta.get_progress_token(), 0);
        loop {
            tokio::select! {
                outcome = &mut work => {
                    return outcome.map_err(Error::unexpected)?;
                }
                () = context.ct.cancelled() => {
                    return Err(Error::cancelled());
                }
                () = tokio::time::sleep(PROGRESS_INTERVAL), if token.is_some() => {}
            }
            if let Some(token) = token.clone() {
                // The protocol wants a number that rises with every report.
                reports += 1;
                let activity = served.activity();
                let report = progress(token, activity.steps - steps_before + reports, activity);
                let _ = context.peer.notify_progress(report).await;
            }
        }
    }
}

fn progress(token: ProgressToken, steps: u64, activity: Activity) -> ProgressNotificationParam {
    let Activity { stage, done, total, .. } = activity;
    let message = stage.map_or("working".into(), |stage| format!("{stage} {done}/{total}"));
    ProgressNotificationParam::new(token, steps as f64).with_message(message)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("revgraph", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.instructions())
    }

    fn get_tool(&self, name: &str) -> Option<rmcp::model::Tool> {
        self.tool(name).map(Tool::describe)
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(|tool| tool.describe()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        // The protocol makes an unknown tool its own error, and every other mistake the tool's.
        let tool = self.tool(&request.name).ok_or_else(|| {
            let names: Vec<_> = self.tools.iter().map(|tool| tool.name).collect();
            let message = format!("no tool `{}`; there are {}", request.name, names.join(", "));
            ErrorData::invalid_params(message, None)
        })?;
        if let Some(workspace) = &self.workspace
            && let Some(question) = workspace.settle(&self.repositories, &request, &context).await
        {
            return Ok(question.into());
        }
        let result = match self.answer(tool, request.arguments.unwrap_or_default(), &context).await
        {
            Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(text::error(&error))]),
        };
        Ok(result.into())
    }
}
