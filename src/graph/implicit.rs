//! Joins method sets into the edges of interfaces that are implemented without saying so.

use rustc_hash::FxHashMap;

use super::lazy::edges::{Edge, LinkIndex};
use super::{File, Graph, SymbolRef};
use crate::base::error::Result;
use crate::base::threads::checkpoint;
use crate::facts::SymbolKind;
use crate::link::{Confidence, EdgeKind, Key, MethodSet};

#[derive(Clone, Copy)]
struct Set<'g> {
    file: &'g File,
    links: &'g LinkIndex,
    set: &'g MethodSet,
}

impl<'g> Set<'g> {
    fn methods(self) -> impl Iterator<Item = (&'g str, u64, Option<u32>)> {
        checkpoint();
        self.set
            .methods
            .iter()
            .map(move |&(name, signature, end)| (self.links.links.names.get(name), signature, end))
    }

    fn implements(self, interface: Self) -> bool {
        let folder = |set: Self| set.file.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let has = |(name, wanted, _): (&str, u64, _)| {
            // An unexported method can only be implemented inside its package.
            let is_visible =
                name.starts_with(char::is_uppercase) || folder(self) == folder(interface);
            is_visible
                && self.methods().any(|(own, signature, _)| {
                    own == name && (signature == wanted || signature == 0 || wanted == 0)
                })
        };
        !self.set.is_interface && interface.set.is_interface && interface.methods().all(has)
    }
}

/// From an implementing type or method to what it implements.
pub type Implementation<'g> = (EdgeKind, SymbolRef<'g>, SymbolRef<'g>);

impl Graph<'_> {
    /// The `implements` and `overrides` edges that leave a symbol, or those that arrive at it.
    pub fn implicit_edges<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        outgoing: bool,
    ) -> Result<Vec<Edge<'g>>> {
        if !symbol.file.language.behaviour.implements_implicitly() {
            return Ok(Vec::new());
        }
        let names: Vec<&str> = match symbol.kind() {
            SymbolKind::Method => vec![symbol.name()],
            kind if kind.is_type() => {
                let own = self.links(symbol.file)?.end_of(symbol, symbol.path());
                self.sets_in(&[symbol.file])?
                    .into_iter()
                    .filter(|set| Some(set.set.owner) == own)
                    .flat_map(Set::methods)
                    .map(|method| method.0)
                    .collect()
            }
            _ => Vec::new(),
        };
        let mut found = Vec::new();
        for name in names {
            let mut sets = self.sets_in(&self.readers(Key::method_set(name))?)?;
            sets.retain(|set| set.methods().any(|method| method.0 == name));
            let is_near_side = |set: &&Set| {
                set.set.is_interface != outgoing
                    && set.links.end_of(symbol, &set.file.path).is_some_and(|end| {
                        set.set.owner == end || set.methods().any(|method| method.2 == Some(end))
                    })
            };
            for &near in sets.iter().filter(is_near_side) {
                for &far in &sets {
                    let (concrete, interface) = if outgoing { (near, far) } else { (far, near) };
                    self.add_implementations(concrete, interface, &mut found)?;
                }
            }
        }
        found.retain(|&(_, from, to)| symbol == if outgoing { from } else { to });
        found.sort_unstable();
        found.dedup();
        let edge = |(kind, from, to): Implementation<'g>| Edge {
            kind,
            other: if outgoing { to } else { from },
            path: from.path(),
            line: from.outline().line,
            name: from.name(),
            confidence: Confidence::Inferred,
        };
        Ok(found.into_iter().map(edge).collect())
    }

    /// All such edges among the files, sorted.
    pub fn all_implementations<'g>(
        &'g self,
        files: &[&'g File],
    ) -> Result<Vec<Implementation<'g>>> {
        let sets = self.sets_in(files)?;
        let mut by_method = FxHashMap::<&str, Vec<Set>>::default();
        for &set in sets.iter().filter(|set| !set.set.is_interface) {
            set.methods().for_each(|method| by_method.entry(method.0).or_default().push(set));
        }
        let mut found = Vec::new();
        for &interface in sets.iter().filter(|set| set.set.is_interface) {
            let rarest = interface
                .methods()
                .map(|method| by_method.get(method.0).map_or(&[][..], Vec::as_slice))
                .min_by_key(|sets| sets.len());
            for &concrete in rarest.unwrap_or_default() {
                self.add_implementations(concrete, interface, &mut found)?;
            }
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    fn sets_in<'g>(&'g self, files: &[&'g File]) -> Result<Vec<Set<'g>>> {
        let mut sets = Vec::new();
        for &file in files {
            let links = self.links(file)?;
            sets.extend(links.links.method_sets.iter().map(|set| Set { file, links, set }));
        }
        Ok(sets)
    }

    fn add_implementations<'g>(
        &'g self,
        concrete: Set<'g>,
        interface: Set<'g>,
        found: &mut Vec<Implementation<'g>>,
    ) -> Result<()> {
        if !concrete.implements(interface) {
            return Ok(());
        }
        let mut pairs = vec![(EdgeKind::Implements, concrete.set.owner, interface.set.owner)];
        for (name, _, declared) in interface.methods() {
            let own =
                concrete.methods().filter(|method| method.0 == name).filter_map(|method| method.2);
            pairs.extend(own.filter_map(|own| Some((EdgeKind::Overrides, own, declared?))));
        }
        for (kind, from, to) in pairs {
            // A struct that embeds an interface has that interface's very methods.
            if let (Some(from), Some(to)) =
                (self.symbol_at(concrete.file, from)?, self.symbol_at(interface.file, to)?)
                && from != to
            {
                found.push((kind, from, to));
            }
        }
        Ok(())
    }
}
