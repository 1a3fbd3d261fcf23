//! Joins senders with the files that a path or a glob names.
//!
//! An address that starts with a slash is a whole path. Any other is the end of one.

use globset::GlobBuilder;

use super::{Place, Sender, Targets};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::threads::checkpoint;
use crate::facts::HOLE;
use crate::graph::Graph;
use crate::link::Confidence;
use crate::snapshot::FileEntry;

impl Graph<'_> {
    pub(super) fn join_files(&self, senders: &[Sender]) -> Result<(Vec<Place>, Vec<Targets>)> {
        let entries = self.index.all_files()?;
        let (mut servers, mut all) = (Vec::new(), Vec::new());
        for sender in senders {
            checkpoint();
            let address = without_unknown_folders(&sender.address);
            let is_vague = sender.knows_too_little(address);
            let confidence = if is_vague { Confidence::Guess } else { Confidence::Inferred };
            let address = address.replace(HOLE, "*");
            let is_pattern = address.contains(['*', '{']);
            let found = match address.strip_prefix('/').filter(|_| !is_pattern) {
                Some(whole) => {
                    let place = entries.binary_search_by(|entry| entry.path.as_str().cmp(whole));
                    Vec::from_iter(place.ok().map(|place| &entries[place]))
                }
                None => matching(&entries, &address),
            };
            let held = found.iter().map(|entry| entry.path.as_str());
            let own = self.applications()?.around(&sender.from.file.path, held);
            let mut targets = Targets::new();
            for entry in found {
                let is_own = address.starts_with('/') || paths::is_inside(&entry.path, own);
                if let Some(file) = self.shared(entry)?.filter(|_| is_own) {
                    targets.push((servers.len(), confidence));
                    servers.push(Place { file: file.clone(), index: 0 });
                }
            }
            if !is_pattern {
                sender.prefer_nearest(&mut targets, &servers);
            }
            all.push(targets);
        }
        Ok((servers, all))
    }
}

fn matching<'e>(entries: &'e [FileEntry], address: &str) -> Vec<&'e FileEntry> {
    let glob = match address.strip_prefix('/') {
        Some(whole) => whole.to_owned(),
        None => format!("**/{address}"),
    };
    // A folder may be called `[id]`.
    let glob = glob.replace('[', "[[]");
    let glob = GlobBuilder::new(&glob).literal_separator(true).build().ok();
    let glob = glob.filter(|_| address.contains(char::is_alphanumeric));
    let Some(matcher) = glob.map(|glob| glob.compile_matcher()) else { return Vec::new() };
    entries.iter().filter(|entry| matcher.is_match(&entry.path)).collect()
}

/// What follows a folder that is not known is the end of a path.
fn without_unknown_folders(mut address: &str) -> &str {
    let is_unknown = |folder: &str| folder.chars().all(|letter| letter == HOLE || letter == '.');
    if address.starts_with(HOLE) {
        while let Some((_, rest)) = address.split_once('/').filter(|parts| is_unknown(parts.0)) {
            address = rest;
        }
    }
    address
}
