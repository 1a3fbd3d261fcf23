//! The clients with which tests send requests to their own application.

use crate::facts::{HOLE, HTTP_CHANNEL};
use crate::link::{Meant, SourceFile};

/// For the calls that are requests only in a test, as `get` is.
pub(super) const TEST_CLIENT_CHANNEL: &str = "test client";

/// Such a client has no base, so each path starts at the root.
pub(super) fn test_request<'a>(file: &SourceFile, written: &str) -> Vec<Meant<'a>> {
    let is_whole = written.starts_with(['/', HOLE]) || written.contains("://");
    let address = [if is_whole { "" } else { "/" }, written].concat();
    Vec::from_iter(file.is_test().then_some(Meant::Address(HTTP_CHANNEL, address)))
}
