//! Settles the base of the requests that do not spell it, by what the others of their project fit.
//!
//! `/tags/7` below some base fits `/api/tags/:id` and the page `/dashboard/tags/:id` alike. The base
//! that serves the most addresses of a project is taken to be that of its client.

use rustc_hash::{FxHashMap, FxHashSet};

/// A file with this many addresses, of which under a third fit a route, talks to another server.
const TELLING_ADDRESSES: usize = 4;

/// A request below a base that is not known.
pub struct Open<'s> {
    pub project: &'s str,
    pub file: &'s str,
    pub address: &'s str,
    /// Those with which it fits a route best.
    pub bases: Vec<String>,
}

pub struct Bases<'s> {
    /// For a project and a base, the addresses that it serves.
    served: FxHashMap<(&'s str, &'s str), FxHashSet<&'s str>>,
    /// The files that talk to another server.
    foreign: FxHashSet<&'s str>,
}

impl<'s> Bases<'s> {
    pub fn new(requests: impl Iterator<Item = &'s Open<'s>> + Clone) -> Self {
        let mut asked = FxHashMap::<&str, FxHashMap<&str, bool>>::default();
        for open in requests.clone() {
            let fits = asked.entry(open.file).or_default().entry(open.address).or_default();
            *fits |= !open.bases.is_empty();
        }
        asked.retain(|_, addresses| {
            let fitting = addresses.values().filter(|&&fits| fits).count();
            addresses.len() >= TELLING_ADDRESSES && fitting * 3 < addresses.len()
        });
        let mut bases = Self { served: FxHashMap::default(), foreign: asked.into_keys().collect() };
        for open in requests.filter(|open| !bases.foreign.contains(open.file)) {
            for base in &open.bases {
                bases.served.entry((open.project, base)).or_default().insert(open.address);
            }
        }
        bases
    }

    /// `None` if no base stands out. Of equals, none at all is the likeliest.
    pub fn of(&self, open: &'s Open<'s>) -> Option<&'s str> {
        if self.foreign.contains(open.file) {
            return None;
        }
        let rank = |base: &'s str| (self.served[&(open.project, base)].len(), base.is_empty());
        let bases = open.bases.iter().map(String::as_str);
        let best = bases.clone().max_by_key(|base| rank(base))?;
        bases.filter(|&base| base != best).all(|base| rank(base) < rank(best)).then_some(best)
    }
}
