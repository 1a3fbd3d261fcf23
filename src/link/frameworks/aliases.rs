//! Serves each route by its names, with the namespaces of the routers and mounts above it.

use super::routers::Prefix;
use super::routes::route_paths;
use super::texts::Folded;
use crate::facts::{ROUTE_NAMES_CHANNEL, Route, SymbolKeyBuf, join_path, route_name};
use crate::link::DeclRef;
use crate::link::edges::Writer;

impl<'a> Writer<'a> {
    pub(super) fn serve_alias(&mut self, decl: DeclRef<'a>, route: &Route, keys: &[SymbolKeyBuf]) {
        if !route.alias.is_present() || keys.is_empty() {
            return;
        }
        let aliases = self.linker.texts(self.file, route.alias);
        let paths = route_paths(&self.linker.texts(self.file, route.path));
        let prefixes = self.linker.prefixes_of_route(decl, route);
        let has_namespaces = prefixes.iter().any(|prefix| !prefix.namespace.is_empty());
        for prefix in &prefixes[..if has_namespaces { prefixes.len() } else { 1 }] {
            let full = |path: &String| join_path(&prefix.path, path, route.final_slash);
            let ends: Vec<_> =
                paths.iter().map(|path| route_name("", &full(path), route.final_slash)).collect();
            let is_there = |key: &&SymbolKeyBuf| {
                !has_namespaces || ends.iter().any(|end| key.as_key().name().ends_with(end))
            };
            for key in keys.iter().filter(is_there) {
                let end = self.route_end(key);
                for alias in aliases.iter().filter_map(Folded::known) {
                    self.serve_below(prefix, alias, end);
                }
            }
        }
    }

    pub(super) fn serve_below(&mut self, prefix: &Prefix, alias: &str, end: u32) {
        self.serve(ROUTE_NAMES_CHANNEL, &[&prefix.namespace, alias].concat(), end);
        // Nearby code may leave the namespace out, and keep its sign.
        if let Some(sign) = self.file.semantics.frameworks.routing.relative_sign
            && prefix.namespace.ends_with(sign)
        {
            self.serve(ROUTE_NAMES_CHANNEL, &[sign, alias].concat(), end);
        }
    }
}
