//! Sends that go through the repository's own wrappers, or through a client with a base address.

use super::texts::Folded;
use crate::facts::{DeclFlags, DeclKind, Detail, Expr, ExprId, HOLE, NameId, Site};
use crate::link::edges::Writer;
use crate::link::{DeclRef, Limit, Linker, SourceFile, Ty};

const MAX_RELAYS: Limit = Limit::new(6, "functions that hand an address on");
const MAX_ADDRESSES: usize = 16;

/// Where a send ends up.
struct Destination<'a> {
    /// With a [`HOLE`] for each part that is not known.
    addresses: Vec<String>,
    /// Empty if it is not known.
    method: &'a str,
}

impl Writer<'_> {
    pub(super) fn relayed_site(&mut self, site: &Site, relayed: ExprId) {
        let file = self.file;
        let Expr::Send { channel, effect, .. } = *file.facts.expr(bare_send(file, relayed)) else {
            return;
        };
        let Some(destination) = self.linker.destination(file, relayed, 1) else { return };
        for address in &destination.addresses {
            let to = Folded::of_address(address);
            self.send(site, file.facts.name(channel), &to, destination.method, effect);
        }
    }
}

impl<'a> Linker<'a> {
    fn destination(
        &mut self,
        file: &'a SourceFile,
        send: ExprId,
        depth: usize,
    ) -> Option<Destination<'a>> {
        self.guarded(None, |this| match *file.facts.expr(send) {
            Expr::Send { address, method, .. } => {
                let method = this.method_in(file, method);
                Some(Destination { addresses: this.addresses(file, address), method })
            }
            Expr::Provided { of, object, packages } => {
                let is_client = this.comes_from(file, object, file.facts.name(packages));
                is_client.then(|| this.destination(file, of, depth)).flatten()
            }
            Expr::Relayed { of, callee, base } if this.reader.allows(MAX_RELAYS, depth) => {
                this.through(file, of, callee, base, depth)
            }
            _ => None,
        })
    }

    fn through(
        &mut self,
        file: &'a SourceFile,
        send: ExprId,
        callee: ExprId,
        base: ExprId,
        depth: usize,
    ) -> Option<Destination<'a>> {
        let functions = match self.type_of(file, callee).alternatives().first() {
            Some(Ty::Function(found)) => found.decls,
            _ => &[],
        };
        let channel = channel_of(file, send);
        for &function in functions {
            let function = self.reader.decl(function.file, function.id);
            let Some(Detail::Relay(sends)) = function.detail() else { continue };
            for &inner in sends.iter().filter(|&&it| channel_of(function.file, it) == channel) {
                let Some(inner) = self.destination(function.file, inner, depth + 1) else {
                    continue;
                };
                let mut given = self.destination(file, bare_send(file, send), depth)?;
                // The function's own send already stands for an address that is not known.
                given.addresses.retain(|it| depth > 1 || it.contains(|letter| letter != HOLE));
                let addresses = combined(&inner.addresses, &given.addresses, in_place_of_end);
                if !addresses.is_empty() {
                    let method = if inner.method.is_empty() { given.method } else { inner.method };
                    return Some(Destination { addresses, method });
                }
            }
        }
        // A function that is in sight does what its body says, and a standard one sends nothing.
        let is_in_sight = functions.iter().any(|function| {
            std::ptr::eq(function.file, self.prelude) || function.has(DeclFlags::HAS_BODY)
        });
        // An interface that hides the client shows what it is by asking for a URL.
        let asks_for_url = |function: &DeclRef| {
            let first = function.decl().parameters.first();
            function.parent().kind() == DeclKind::Interface
                && first.is_some_and(|it| function.file.facts.name(it.name) == "url")
        };
        let send = if functions.iter().any(asks_for_url) { bare_send(file, send) } else { send };
        let mut direct = (!is_in_sight).then(|| self.destination(file, send, depth)).flatten()?;
        if base.is_present() {
            direct.addresses = combined(&self.addresses(file, base), &direct.addresses, below);
        }
        Some(direct)
    }

    fn addresses(&mut self, file: &'a SourceFile, text: ExprId) -> Vec<String> {
        self.texts(file, text).iter().map(Folded::address).collect()
    }
}

/// The [`Expr::Send`] inside its conditions.
fn bare_send(file: &SourceFile, mut send: ExprId) -> ExprId {
    while let Expr::Relayed { of, .. } | Expr::Provided { of, .. } = *file.facts.expr(send) {
        send = of;
    }
    send
}

fn channel_of(file: &SourceFile, send: ExprId) -> &str {
    file.facts.name(match *file.facts.expr(bare_send(file, send)) {
        Expr::Send { channel, .. } => channel,
        _ => NameId::EMPTY,
    })
}

fn combined(
    outer: &[String],
    inner: &[String],
    join: fn(&str, &str) -> Option<String>,
) -> Vec<String> {
    let pairs = outer.iter().flat_map(|outer| inner.iter().map(move |inner| (outer, inner)));
    pairs.filter_map(|(outer, inner)| join(outer, inner)).take(MAX_ADDRESSES).collect()
}

/// What a function is given takes the place of the open end of the address that it sends to.
fn in_place_of_end(sent: &str, given: &str) -> Option<String> {
    let sent = sent.split('?').next().unwrap_or_default().strip_suffix(HOLE)?;
    match sent.trim_end_matches(HOLE) {
        _ if sent.is_empty() => Some(given.to_owned()),
        "" => below(&HOLE.to_string(), given),
        start => below(start, given),
    }
}

fn below(base: &str, path: &str) -> Option<String> {
    Some(match path.chars().next() {
        _ if path.contains("://") => path.to_owned(),
        None | Some(HOLE | '?') => [base, path].concat(),
        Some(_) => [base.trim_end_matches('/'), "/", path.trim_start_matches('/')].concat(),
    })
}

#[cfg(test)]
mod tests {
    use super::in_place_of_end;

    #[test]
    fn what_a_wrapper_is_given_ends_its_address() {
        let filled = |sent| in_place_of_end(sent, "/users");
        assert_eq!(filled("\0").as_deref(), Some("/users"));
        assert_eq!(filled("\0\0").as_deref(), Some("\0/users"));
        assert_eq!(filled("/api/\0?page=\0").as_deref(), Some("/api/users"));
        assert_eq!(filled("/api/\0/edit"), None);
    }
}
