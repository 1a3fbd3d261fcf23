//! The Model Context Protocol server: the query commands as tools for a coding agent.
//!
//! A call goes from a [`transport`] to the [`server`], which checks its [`arguments`], finds its
//! repository among the [`repositories`] and runs one of the [`tools`] there. The tool asks the
//! library about what the [`call`] names, and the answer becomes compact [`text`].

mod arguments;
mod call;
mod http;
mod repositories;
mod revisions;
mod server;
mod sessions;
mod text;
mod tools;
mod transport;
mod workspace;

pub(crate) use http::{HttpOptions, parse_address};
pub(crate) use repositories::Repositories;
pub(crate) use server::Server;
pub(crate) use tools::names as tool_names;
pub(crate) use transport::{serve_http, serve_stdio};

use crate::base::error::{Error, ErrorKind};

/// A request that has to be put differently.
fn mistake(cause: impl Into<String>, how_to_ask: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, cause).with_hint(how_to_ask)
}
