//! Writes down what a file sends and serves on each channel. Queries join the two sides, so that a
//! new handler wakes no sender.

use super::texts::Folded;
use crate::base::paths;
use crate::facts::{Effect, Expr, ExprId, FILES_CHANNEL, NameId, Site};
use crate::link::edges::Writer;
use crate::link::{DeclRef, EdgeKind, Key, Outcome, Sent, Served};

impl<'a> Writer<'a> {
    pub(super) fn channel_site(&mut self, site: &Site, expr: ExprId) {
        let file = self.file;
        match *file.facts.expr(expr) {
            Expr::Provided { of, object, packages }
                if self.linker.comes_from(file, object, file.facts.name(packages)) =>
            {
                self.channel_site(site, of)
            }
            Expr::Send { channel, address, method, effect } => {
                let method = self.linker.method_in(file, method);
                for address in self.linker.texts(file, address) {
                    self.send_by_custom(site, file.facts.name(channel), &address, method, effect);
                }
            }
            Expr::HandOver { of, members, effect } => {
                for job in self.linker.jobs(file, of, file.facts.name(members)) {
                    self.lead_to(site, effect, job);
                }
            }
            Expr::Relayed { .. } => self.relayed_site(site, expr),
            Expr::Module(_) => {
                for loaded in self.linker.loaded(file, expr) {
                    self.edge(site, EdgeKind::References, Outcome::Inferred, loaded);
                }
            }
            Expr::Serve { channel, address, handler } => {
                let addresses = self.linker.texts(file, address);
                let proxies = file.semantics.frameworks.proxies;
                if let Some(proxies) = proxies.filter(|it| it.channel == file.facts.name(channel)) {
                    let tree = addresses[0].known().unwrap_or_default();
                    return self.serve_tree(proxies.channel, tree, handler);
                }
                for handler in self.linker.handlers(file, handler, "") {
                    let end = self.end(handler);
                    for address in addresses.iter().filter_map(Folded::known) {
                        self.serve(file.facts.name(channel), address, end);
                    }
                }
            }
            _ => {}
        }
    }

    pub(super) fn lead_to(&mut self, site: &Site, effect: Effect, target: DeclRef<'a>) {
        if target.is_in_graph() && target != self.file.root().with_id(site.owner) {
            self.edge(site, edge_kind(effect), Outcome::Inferred, target);
        }
    }

    pub(super) fn send(
        &mut self,
        site: &Site,
        own: &'a str,
        to: &Folded<'a>,
        method: &'a str,
        effect: Effect,
    ) {
        let channel = to.channel.unwrap_or(own);
        let mut address = to.address();
        if channel == FILES_CHANNEL && address.starts_with('.') {
            address = format!("/{}", paths::join(paths::folder(&self.file.path), &address));
        }
        let owner = match effect {
            Effect::Imports => self.file.root(),
            _ => self.file.root().with_id(site.owner),
        };
        let name = match site.name {
            NameId::EMPTY => self.linker.text(&to.spelled(|_| "*".to_owned())),
            name => self.file.facts.name(name),
        };
        self.linker.reader.note(Key::channel(channel));
        self.linker.reader.note(Key::any_channel());
        let sent = Sent {
            channel: self.names.intern(channel),
            address: self.names.intern(address),
            method: self.names.intern(method),
            kind: edge_kind(effect),
            from: self.end(owner),
            line: site.line,
            column: site.column,
            name: self.names.intern(name),
        };
        self.links.channels.sent.push(sent);
    }

    pub(super) fn serve(&mut self, channel: &'a str, address: &str, end: u32) {
        self.linker.reader.note(Key::channel(channel));
        let (channel, address) =
            (self.names.intern(channel), self.names.intern(address.to_owned()));
        self.links.channels.served.push(Served { channel, address, end });
    }

    /// What the file itself serves by where it stands, as a template does by its name.
    pub fn serve_by_path(&mut self) {
        for (channel, address) in (self.file.semantics.frameworks.served_by_path)(self.file) {
            let end = self.end(self.file.root());
            self.serve(channel, &address, end);
        }
    }
}

pub(super) fn edge_kind(effect: Effect) -> EdgeKind {
    match effect {
        Effect::Requests => EdgeKind::Requests,
        Effect::Calls => EdgeKind::Calls,
        Effect::References => EdgeKind::References,
        Effect::Imports => EdgeKind::Imports,
        Effect::Handles => EdgeKind::Handles,
    }
}
