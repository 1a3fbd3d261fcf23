//! Joins a contract with its clients and its implementations, however generators spell its names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Place, Sender, Targets};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::threads::checkpoint;
use crate::facts::{plain_address, version_in};
use crate::graph::Graph;
use crate::link::{Confidence, EdgeKind};

impl Graph<'_> {
    /// Where a service has several versions, each side keeps to its own.
    pub(super) fn join_contracts(
        &self,
        senders: &[Sender],
        served: Vec<(&str, Place)>,
    ) -> Result<(Vec<Place>, Vec<Targets>)> {
        let mut by_address = FxHashMap::<String, Vec<usize>>::default();
        for (server, (address, _)) in served.iter().enumerate() {
            by_address.entry(plain_address(address)).or_default().push(server);
        }
        let version_at = |server: usize| version_of(served[server].0, &served[server].1);
        let handed_on: FxHashSet<_> = (senders.iter())
            .filter(|sender| sender.sent.kind == EdgeKind::Handles)
            .map(|it| (plain_address(&it.address), version_of(&it.address, &it.from)))
            .collect();
        let mut joined = FxHashSet::default();
        let mut all = Vec::new();
        for sender in senders {
            checkpoint();
            let address = plain_address(&sender.address);
            let mut found = by_address.get(&address).cloned().unwrap_or_default();
            if let own @ Some(_) = version_of(&sender.address, &sender.from) {
                let has_own = found.iter().any(|&server| version_at(server) == own);
                found.retain(|&server| match version_at(server) {
                    other if other.is_none() || other == own => true,
                    other => !has_own && !handed_on.contains(&(address.clone(), other)),
                });
            }
            let path = |&server: &usize| served[server].1.file.path.as_str();
            let mut own = "";
            if found.len() > 1 {
                own = self.applications()?.around(&sender.from.file.path, found.iter().map(path));
            }
            // One site may have several addresses, and one method may be written down twice.
            let site = (sender.from.symbol(), sender.sent.line, sender.sent.column);
            found.retain(|&server| joined.insert((site, served[server].1.symbol())));
            let confidence = |server: &usize| match paths::is_inside(path(server), own) {
                true => Confidence::Inferred,
                false => Confidence::Guess,
            };
            all.push(found.iter().map(|server| (*server, confidence(server))).collect());
        }
        Ok((served.iter().map(|(_, place)| place.clone()).collect(), all))
    }
}

fn version_of<'p>(address: &'p str, place: &'p Place) -> Option<&'p str> {
    address.split_once('@').map(|(_, version)| version).or_else(|| version_in(&place.file.path))
}
