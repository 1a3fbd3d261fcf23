//! The clients with which tests send requests to their own application.

use crate::base::role::{Purpose, Role};
use crate::facts::{HOLE, HTTP_CHANNEL};
use crate::link::{Meant, SourceFile};

/// For the calls that are requests only in a test, as `get` is.
pub(super) const TEST_CLIENT_CHANNEL: &str = "test client";

pub(super) fn is_test(file: &SourceFile) -> bool {
    Role::of(&file.path, Purpose::Review) == Role::Test
}

/// Such a client has no base, so each path starts at the root.
pub(super) fn test_request<'a>(file: &SourceFile, written: &str) -> Vec<Meant<'a>> {
    let is_whole = written.starts_with(['/', HOLE]) || written.contains("://");
    let address = [if is_whole { "" } else { "/" }, written].concat();
    Vec::from_iter(is_test(file).then_some(Meant::Address(HTTP_CHANNEL, address)))
}
