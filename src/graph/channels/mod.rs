//! Joins what files send on a channel with what others serve on it.
//!
//! A channel is joined as a whole when a question first touches it. Its senders find [`routes`] by
//! method and path, [`files`] by a pattern, and everything else by [`names`]. Where several
//! [`applications`] serve an address, the sender's own comes first.

mod applications;
mod bases;
mod contracts;
mod files;
mod names;
mod paths;
mod routes;

use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;

use super::{Edge, File, Graph, SymbolRef};
use crate::base::error::Result;
use crate::base::threads::checkpoint;
use crate::facts::{
    ANY_METHOD, FILES_CHANNEL, HOLE, HTTP_CHANNEL, SymbolKind, is_contract_channel,
};
use crate::link::{Confidence, EdgeKind, Key, Sent};
use applications::Applications;
pub use paths::{Request, RoutePath};

/// What a graph has joined so far.
#[derive(Default)]
pub(super) struct Joins {
    by_channel: FrozenMap<String, Box<Channel>>,
    applications: OnceLock<Applications>,
}

/// The edges of one channel.
#[derive(Default)]
struct Channel {
    senders: Vec<Sender>,
    servers: Vec<Place>,
    /// A sender, a server and how firmly they are joined, sorted by the sender.
    pairs: Vec<(u32, u32, Confidence)>,
    /// Indexes into the pairs, sorted by the server.
    by_server: Vec<u32>,
}

/// A symbol that keeps its file.
#[derive(Clone)]
struct Place {
    file: Arc<File>,
    index: u32,
}

impl Place {
    fn symbol(&self) -> SymbolRef<'_> {
        SymbolRef { file: &self.file, index: self.index }
    }
}

struct Sender {
    from: Place,
    sent: Sent,
    address: String,
    method: String,
    name: String,
}

/// The servers that one sender reaches, as indexes into a list of them.
type Targets = Vec<(usize, Confidence)>;

/// An edge that a channel makes.
#[derive(Clone, Copy)]
pub(crate) struct Joined<'g> {
    pub from: SymbolRef<'g>,
    pub edge: Edge<'g>,
    /// With the names of the sender's links.
    pub sent: &'g Sent,
}

impl<'g> Joined<'g> {
    /// The edge as its target sees it.
    fn reversed(self) -> Edge<'g> {
        Edge { other: self.from, ..self.edge }
    }
}

impl Channel {
    fn new(senders: Vec<Sender>, servers: Vec<Place>, targets: Vec<Targets>) -> Self {
        let mut pairs = Vec::new();
        for (sender, targets) in (0..).zip(targets) {
            let is_other = |&(server, _): &(usize, _)| {
                servers[server].symbol() != senders[sender as usize].from.symbol()
            };
            let others = targets.into_iter().filter(is_other);
            pairs.extend(others.map(|(server, confidence)| (sender, server as u32, confidence)));
        }
        let mut by_server: Vec<u32> = (0..pairs.len() as u32).collect();
        by_server.sort_by_key(|&pair| servers[pairs[pair as usize].1 as usize].symbol());
        Self { senders, servers, pairs, by_server }
    }

    fn joined(&self, &(sender, server, confidence): &(u32, u32, Confidence)) -> Joined<'_> {
        let Sender { from, sent, name, .. } = &self.senders[sender as usize];
        let (other, path) = (self.servers[server as usize].symbol(), &from.file.path);
        let edge = Edge { kind: sent.kind, other, path, line: sent.line, name, confidence };
        Joined { from: from.symbol(), edge, sent }
    }

    fn leaving<'c>(&'c self, from: SymbolRef<'c>) -> impl Iterator<Item = Joined<'c>> {
        let sender = |pair: &(u32, _, _)| self.senders[pair.0 as usize].from.symbol();
        let rest = &self.pairs[self.pairs.partition_point(|pair| sender(pair) < from)..];
        rest.iter().take_while(move |pair| sender(pair) == from).map(|pair| self.joined(pair))
    }

    fn arriving<'c>(&'c self, to: SymbolRef<'c>) -> impl Iterator<Item = Joined<'c>> {
        let server = |&pair: &u32| self.servers[self.pairs[pair as usize].1 as usize].symbol();
        let rest = &self.by_server[self.by_server.partition_point(|pair| server(pair) < to)..];
        let pairs = rest.iter().take_while(move |pair| server(pair) == to);
        pairs.map(|&pair| self.joined(&self.pairs[pair as usize]))
    }
}

impl Graph<'_> {
    /// The edges that leave a symbol on any channel, guesses too.
    pub(super) fn sent_by<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<Edge<'g>>> {
        let index = self.links(symbol.file)?;
        let links = &index.links;
        if links.channels.sent.is_empty() {
            return Ok(Vec::new());
        }
        let end = index.end_of(symbol, symbol.path());
        let own = links.channels.sent.iter().filter(|sent| Some(sent.from) == end);
        let mut edges = Vec::new();
        for channel in distinct(own.map(|sent| links.names.get(sent.channel))) {
            edges.extend(self.channel(channel)?.leaving(symbol).map(|joined| joined.edge));
        }
        edges.sort_by_key(|edge| edge.line);
        Ok(edges)
    }

    /// The edges that reach a symbol on any channel, guesses too. `users` have read its name.
    pub(super) fn sent_to<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        users: &[&'g File],
    ) -> Result<Vec<Edge<'g>>> {
        let mut channels = match symbol.kind() {
            SymbolKind::Route => vec![HTTP_CHANNEL],
            SymbolKind::File => vec![FILES_CHANNEL],
            _ => Vec::new(),
        };
        for file in users {
            let index = self.links(file)?;
            let served = &index.links.channels.served;
            let end = (!served.is_empty()).then(|| index.end_of(symbol, &file.path)).flatten();
            let own = served.iter().filter(|served| Some(served.end) == end);
            channels.extend(own.map(|served| index.links.names.get(served.channel)));
        }
        let mut edges = Vec::new();
        for channel in distinct(channels.into_iter()) {
            edges.extend(self.channel(channel)?.arriving(symbol).map(Joined::reversed));
        }
        Ok(edges)
    }

    /// The edges of all channels, guesses too, sorted by where they start.
    pub fn all_joined(&self) -> Result<Vec<Joined<'_>>> {
        let mut names = Vec::new();
        for file in self.readers(Key::any_channel())? {
            let links = &self.links(file)?.links;
            names.extend(links.channels.sent.iter().map(|sent| links.names.get(sent.channel)));
        }
        let mut all = Vec::new();
        for name in distinct(names.into_iter()) {
            let channel = self.channel(name)?;
            all.extend(channel.pairs.iter().map(|pair| channel.joined(pair)));
        }
        let order =
            |it: &Joined<'_>| (it.edge.line, it.sent.column, it.edge.kind, it.edge.confidence);
        all.sort_by(|a, b| (a.from, order(a), a.edge.other).cmp(&(b.from, order(b), b.edge.other)));
        all.dedup_by(|a, b| (a.from, order(a), a.edge.other) == (b.from, order(b), b.edge.other));
        Ok(all)
    }

    fn channel(&self, name: &str) -> Result<&Channel> {
        if let Some(known) = self.joins.by_channel.get(name) {
            return Ok(known);
        }
        let channel = self.join(name)?;
        Ok(self.joins.by_channel.insert(name.to_owned(), Box::new(channel)))
    }

    fn join(&self, channel: &str) -> Result<Channel> {
        let (mut senders, mut served) = (Vec::new(), Vec::new());
        for file in self.readers(Key::channel(channel))? {
            checkpoint();
            let links = &self.links(file)?.links;
            let text = |name| links.names.get(name);
            for &sent in links.channels.sent.iter().filter(|it| text(it.channel) == channel) {
                let Some(from) = self.place_at(file, sent.from)? else { continue };
                let [address, method, name] =
                    [sent.address, sent.method, sent.name].map(|name| text(name).to_owned());
                senders.push(Sender { from, sent, address, method, name });
            }
            for server in links.channels.served.iter().filter(|it| text(it.channel) == channel) {
                let place = self.place_at(file, server.end)?;
                served.extend(place.map(|place| (text(server.address), place)));
            }
        }
        if senders.is_empty() {
            return Ok(Channel::default());
        }
        senders.sort_by(|a, b| a.from.symbol().cmp(&b.from.symbol()));
        let (servers, targets) = match channel {
            HTTP_CHANNEL => self.join_routes(&senders)?,
            FILES_CHANNEL => self.join_files(&senders)?,
            _ if is_contract_channel(channel) => self.join_contracts(&senders, served)?,
            _ => self.join_names(&senders, served)?,
        };
        Ok(Channel::new(senders, servers, targets))
    }

    fn place_at(&self, file: &File, end: u32) -> Result<Option<Place>> {
        let Some(symbol) = self.symbol_at(file, end)? else { return Ok(None) };
        let file = self.shared_at(symbol.path())?;
        Ok(file.map(|file| Place { file: file.clone(), index: symbol.index }))
    }
}

impl Sender {
    /// A request goes to every handler of its address. Anything else means one thing.
    fn means_one(&self) -> bool {
        !matches!(self.sent.kind, EdgeKind::Requests | EdgeKind::Handles)
    }

    /// Whether a route for that method takes it. One whose own is not known fits any.
    fn fits_method(&self, method: &str) -> bool {
        self.method.is_empty()
            || [&self.method, ANY_METHOD].contains(&method)
            || (&*self.method, method) == ("HEAD", "GET")
    }

    /// Whether no more is known of an address than signs, or than the extension of the file that it means.
    fn knows_too_little(&self, address: &str) -> bool {
        let stem =
            address.rsplit_once('.').filter(|(stem, _)| self.means_one() && stem.ends_with(HOLE));
        address.contains(HOLE) && !stem.map_or(address, |it| it.0).contains(char::is_alphanumeric)
    }

    /// Of those that are equally firm, makes guesses of all but the nearest.
    fn prefer_nearest(&self, targets: &mut Targets, servers: &[Place]) {
        let closeness = |server: usize| {
            crate::base::paths::closeness(&self.from.file.path, &servers[server].file.path)
        };
        let firm = targets.iter().filter(|target| target.1 != Confidence::Guess);
        let nearest = firm.map(|target| closeness(target.0)).max();
        for target in targets.iter_mut().filter(|target| Some(closeness(target.0)) < nearest) {
            target.1 = Confidence::Guess;
        }
    }
}

fn distinct<'n>(names: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names.dedup();
    names
}
