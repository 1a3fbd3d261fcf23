//! The ways into a file that only its place or a project file tells of.

use crate::facts::{KeyParts, Ordinals};
use crate::link::DeclRef;
use crate::link::edges::Writer;

pub struct Entry<'a> {
    pub channel: &'static str,
    pub address: String,
    /// The name of a symbol that stands for it, as a route does. Without one the handler serves.
    pub symbol: Option<String>,
    pub handler: DeclRef<'a>,
}

impl Writer<'_> {
    pub fn serve_entries(&mut self) {
        let (file, mut ordinals) = (self.file, Ordinals::default());
        for entry in (file.semantics.frameworks.entries)(&mut self.linker, file) {
            let (handler, to) = (entry.handler, self.end(entry.handler));
            let Some(name) = &entry.symbol else {
                self.serve(entry.channel, &entry.address, to);
                continue;
            };
            let key = ordinals.make_unique(KeyParts { name, ..Default::default() }.spell());
            let place = if std::ptr::eq(handler.file, file) { handler } else { file.root() };
            let from = self.add_route_by_path(key, handler, place);
            self.serve(entry.channel, &entry.address, from);
        }
    }
}
