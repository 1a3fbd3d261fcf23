//! What still sends to an address that nothing serves any more: a request to a route, a link to a
//! route's name, a job to its queue, a route of a contract to its handler, code to its template.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Verdict};
use crate::base::error::Result;
use crate::facts::{HOLE, SymbolKind};
use crate::graph::{Joined, SymbolRef};
use crate::link::{Confidence, EdgeKind, Key, Links, Sent};
use crate::query::answers::Breakage;
use crate::query::diff::changes::Differences;

/// A channel, an address and a method.
type Address<'g> = [&'g str; 3];
type Spot<'g> = (&'g str, u32, u32);

pub fn unserved<'g>(differences: &Differences<'g>) -> Result<Vec<Fault<'g>>> {
    let (old, new) = (differences.old, differences.new);
    let (before, after) = &differences.joined;
    let mut reached = FxHashMap::<Spot, Vec<&Joined>>::default();
    after.iter().for_each(|it| reached.entry(spot_of(it)).or_default().push(it));
    // What each address led to, if that has changed or gone. Most changes have none.
    let mut lost = FxHashMap::<Address, Vec<&Joined>>::default();
    let served = FxHashSet::from_iter(after.iter().map(|it| (it.from, it.edge.other)));
    let mut kept = FxHashSet::default();
    for joined in before.iter().filter(|it| it.edge.confidence != Confidence::Guess) {
        let ends =
            differences.successor(joined.from)?.zip(differences.successor(joined.edge.other)?);
        if let Some(ends) = ends.filter(|ends| served.contains(ends)) {
            kept.insert(ends);
        } else if let Some(file) = old.file(joined.edge.path)? {
            lost.entry(address_of(&old.links(file)?.links, joined.sent)).or_default().push(joined);
        }
    }
    let mut channels: Vec<_> = lost.keys().map(|address| address[0]).collect();
    channels.sort_unstable();
    channels.dedup();
    let mut faults = Vec::new();
    for channel in channels {
        for file in new.readers(Key::channel(channel))? {
            let links = &new.links(file)?.links;
            for sent in
                links.channels.sent.iter().filter(|it| links.names.get(it.channel) == channel)
            {
                let address = address_of(links, sent);
                let Some((former, owner)) = lost.get(&address).zip(new.symbol_at(file, sent.from)?)
                else {
                    continue;
                };
                let now = reached.get(&(file.path.as_str(), sent.line, sent.column));
                let before = differences.predecessor(owner)?;
                let own = former.iter().find(|it| Some(it.from) == before);
                // New code is held to it too, but a new test may show that it is gone.
                let is_new =
                    !owner.is_test_code() && !differences.had_line(owner, sent.line, None)?;
                let Some(joined) = own.or(former.first().filter(|_| is_new)) else {
                    continue;
                };
                let heir = differences.successor(joined.edge.other)?;
                let serves = |it: &&Joined<'g>| {
                    kept.contains(&(owner, it.edge.other))
                        || is_server(differences, it, joined.edge.other, heir)
                };
                if !now.is_some_and(|all| all.iter().any(serves)) && !is_implied(owner, sent) {
                    faults.push(fault(differences, owner, sent, address, joined.edge.other)?);
                }
            }
        }
    }
    Ok(faults)
}

/// A route that was there before, and only now gets the request, may be a wider one or a description.
fn is_server<'g>(
    differences: &Differences<'g>,
    joined: &Joined<'g>,
    lost: SymbolRef<'g>,
    heir: Option<SymbolRef<'g>>,
) -> bool {
    let open_parts = |route: SymbolRef| {
        route.name().split('/').filter(|it| it.contains(['*', ':', '{', '<', '['])).count()
    };
    let server = joined.edge.other;
    let is_old_route =
        server.kind() == SymbolKind::Route && differences.kinds_of(server).is_empty();
    let is_particular = joined.edge.confidence != Confidence::Guess
        && !server.name().contains('*')
        && open_parts(server) <= open_parts(lost)
        && !server.file.language.only_describes_routes();
    Some(server) == heir || !is_old_route || is_particular
}

/// A framework sends it for a function that says nothing of it, and does without an answer.
fn is_implied(owner: SymbolRef, sent: &Sent) -> bool {
    let is_declared = owner.kind().is_callable() || owner.kind().is_type();
    is_declared
        && (sent.line, sent.column) <= (owner.outline().line, owner.outline().column)
        && !matches!(sent.kind, EdgeKind::Requests | EdgeKind::Handles)
}

fn fault<'g>(
    differences: &Differences<'g>,
    owner: SymbolRef<'g>,
    sent: &Sent,
    [_, address, method]: Address,
    target: SymbolRef<'g>,
) -> Result<Fault<'g>> {
    let what = match target.kind() {
        SymbolKind::Route if sent.kind != EdgeKind::Handles => "route",
        SymbolKind::File => "file",
        _ => "handler",
    };
    let title = |it: SymbolRef<'g>| if it.is_file() { it.path() } else { it.qualified_name() };
    let reason = match differences.successor(target)? {
        None => format!("its {what} {} was removed", title(target)),
        Some(heir) if title(heir) != title(target) => format!("its {what} is now {}", title(heir)),
        Some(heir) => format!("its {what} {} no longer goes by that", title(heir)),
    };
    let is_route = matches!(sent.kind, EdgeKind::Requests | EdgeKind::Handles)
        || target.kind() == SymbolKind::Route;
    Ok(Fault {
        owner,
        line: sent.line,
        column: sent.column,
        name: format!(
            "{method} {}",
            address.split(['?', '@']).next().unwrap_or(address).replace(HOLE, "*")
        )
        .trim()
        .to_owned(),
        kind: if is_route { Breakage::Route } else { Breakage::Missing },
        target: Some(target),
        reason,
        verdict: Verdict::Suspected("something unseen may serve it"),
    })
}

fn spot_of<'g>(joined: &Joined<'g>) -> Spot<'g> {
    (joined.edge.path, joined.edge.line, joined.sent.column)
}

fn address_of<'g>(links: &'g Links, sent: &Sent) -> Address<'g> {
    [sent.channel, sent.address, sent.method].map(|name| links.names.get(name))
}
