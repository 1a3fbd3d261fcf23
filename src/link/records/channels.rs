//! The two sides of the edges that cross a process, a language or a name in a string.

use serde::{Deserialize, Serialize};

use super::EdgeKind;
use crate::facts::{NameId, Site};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Channels {
    /// In the order of the source.
    pub sent: Vec<Sent>,
    pub served: Vec<Served>,
}

impl Channels {
    pub fn sent_at(&self, site: &Site) -> Option<&Sent> {
        self.sent.iter().find(|sent| (sent.line, sent.column) == (site.line, site.column))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sent {
    pub channel: NameId,
    /// With a [`crate::facts::HOLE`] for each part that is not known.
    pub address: NameId,
    /// That of an HTTP request. Empty if it is not known.
    pub method: NameId,
    pub kind: EdgeKind,
    /// An index into the ends.
    pub from: u32,
    pub line: u32,
    pub column: u32,
    /// The name as it is written.
    pub name: NameId,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Served {
    pub channel: NameId,
    pub address: NameId,
    /// The handler, as an index into the ends.
    pub end: u32,
}
