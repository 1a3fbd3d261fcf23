//! Joins senders and handlers by an address that is one name.

use rustc_hash::FxHashMap;

use super::{Place, Sender, Targets};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::threads::checkpoint;
use crate::facts::{HOLE, SymbolKind, fits_template};
use crate::graph::Graph;
use crate::link::Confidence;

impl Graph<'_> {
    pub(super) fn join_names(
        &self,
        senders: &[Sender],
        mut served: Vec<(&str, Place)>,
    ) -> Result<(Vec<Place>, Vec<Targets>)> {
        served.sort_by(|a, b| (a.0, a.1.symbol()).cmp(&(b.0, b.1.symbol())));
        served.dedup_by(|a, b| (a.0, a.1.symbol()) == (b.0, b.1.symbol()));
        let (addresses, servers): (Vec<_>, Vec<_>) = served.into_iter().unzip();
        let mut by_address = FxHashMap::<&str, Vec<usize>>::default();
        for (server, address) in addresses.iter().enumerate() {
            by_address.entry(address).or_default().push(server);
        }
        let mut all = Vec::new();
        for sender in senders {
            checkpoint();
            let is_exact = !sender.address.contains(HOLE);
            let mut found = match is_exact {
                true => by_address.get(&*sender.address).cloned().unwrap_or_default(),
                false => (0..servers.len())
                    .filter(|&server| fits_template(&sender.address, addresses[server]))
                    .collect(),
            };
            keep_routes_for_method(&mut found, sender, &servers);
            let tells_nothing = sender.knows_too_little(&sender.address);
            let path = |&server: &usize| servers[server].file.path.as_str();
            let mut own = "";
            if found.len() > 1 {
                own = self.applications()?.around(&sender.from.file.path, found.iter().map(path));
            }
            found.retain(|server| is_exact || paths::is_inside(path(server), own));
            let confidence = |server: &usize| match paths::is_inside(path(server), own) {
                true if !tells_nothing => Confidence::Inferred,
                _ => Confidence::Guess,
            };
            let mut targets = found.iter().map(|server| (*server, confidence(server))).collect();
            if is_exact && sender.means_one() {
                sender.prefer_nearest(&mut targets, &servers);
                doubt_rival_parts(&mut targets, sender, &servers);
            }
            all.push(targets);
        }
        Ok((servers, all))
    }
}

/// Each page may define the part that a layout asks for, and which one runs is up to the renderer.
fn doubt_rival_parts(targets: &mut Targets, sender: &Sender, servers: &[Place]) {
    let is_rival = |target: &&mut (usize, Confidence)| {
        let Place { file, index } = &servers[target.0];
        target.1 != Confidence::Guess
            && *index != 0
            && file.language.is_template()
            && sender.from.file.language.name == file.language.name
    };
    if let rivals @ [_, _, ..] = &mut targets.iter_mut().filter(is_rival).collect::<Vec<_>>()[..] {
        rivals.iter_mut().for_each(|rival| rival.1 = Confidence::Guess);
    }
}

/// Routes for several methods can share a name. What only mentions one means any, failing its own.
fn keep_routes_for_method(found: &mut Vec<usize>, sender: &Sender, servers: &[Place]) {
    let takes = |&server: &usize| {
        let route = servers[server].symbol();
        let (method, _) = route.name().split_once(' ').unwrap_or_default();
        route.kind() != SymbolKind::Route || sender.fits_method(method)
    };
    if !sender.means_one() || found.iter().any(takes) {
        found.retain(takes);
    }
}
