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

impl Graph<'_> {
    pub(super) fn join_files(&self, senders: &[Sender]) -> Result<(Vec<Place>, Vec<Targets>)> {
        let entries = self.index.all_files()?;
        let (mut servers, mut all) = (Vec::new(), Vec::new());
        for sender in senders {
            checkpoint();
            let address = sender.address.replace(HOLE, "*");
            let is_pattern = address.contains(['*', '{']);
            let glob = match address.strip_prefix('/') {
                Some(whole) => whole.to_owned(),
                None => format!("**/{address}"),
            };
            // A folder may be called `[id]`.
            let glob = glob.replace('[', "[[]");
            let glob = GlobBuilder::new(&glob).literal_separator(true).build().ok();
            let glob = glob.filter(|_| address.contains(char::is_alphanumeric));
            let matcher = glob.map(|glob| glob.compile_matcher());
            let is_named = |path: &str| matcher.as_ref().is_some_and(|it| it.is_match(path));
            let found: Vec<_> = entries.iter().filter(|entry| is_named(&entry.path)).collect();
            let held = found.iter().map(|entry| entry.path.as_str());
            let own = self.applications()?.around(&sender.from.file.path, held);
            let mut targets = Targets::new();
            for entry in found {
                let is_own = address.starts_with('/') || paths::is_inside(&entry.path, own);
                if let Some(file) = self.shared(entry)?.filter(|_| is_own) {
                    targets.push((servers.len(), Confidence::Inferred));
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
