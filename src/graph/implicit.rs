//! Joins method sets into the edges of interfaces that are implemented without saying so.

use rustc_hash::FxHashMap;

use super::{Edge, File, Graph, SymbolRef};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::threads::checkpoint;
use crate::facts::SymbolKind;
use crate::link::{Confidence, EdgeKind, Key, Links, MethodSet};

/// From an implementing type or method to what it implements.
pub type Implementation<'g> = (EdgeKind, SymbolRef<'g>, SymbolRef<'g>);

/// The end of such an edge at which a symbol stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Concrete,
    Interface,
}

impl Side {
    /// Turns the near and the far end into the concrete one and the interface, and back.
    fn order<T>(self, one: T, other: T) -> (T, T) {
        match self {
            Self::Concrete => (one, other),
            Self::Interface => (other, one),
        }
    }
}

#[derive(Clone, Copy)]
struct Set<'g> {
    file: &'g File,
    links: &'g Links,
    set: &'g MethodSet,
}

impl<'g> Set<'g> {
    fn all_in(file: &'g File, links: &'g Links) -> impl Iterator<Item = Self> {
        links.method_sets.iter().map(move |set| Self { file, links, set })
    }

    fn side(self) -> Side {
        if self.set.is_interface { Side::Interface } else { Side::Concrete }
    }

    /// Whether the end is its type, or one of its methods.
    fn has_end(self, end: u32) -> bool {
        self.set.owner == end || self.methods().any(|method| method.2 == Some(end))
    }

    fn methods(self) -> impl Iterator<Item = (&'g str, u64, Option<u32>)> {
        checkpoint();
        self.set
            .methods
            .iter()
            .map(move |&(name, signature, end)| (self.links.names.get(name), signature, end))
    }

    fn implements(self, interface: Self) -> bool {
        let folder = |set: Self| paths::folder(&set.file.path);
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

impl Graph<'_> {
    /// The `implements` and `overrides` edges that have `symbol` on one side.
    pub(super) fn implicit_edges<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        side: Side,
        is_wanted: impl Fn(EdgeKind) -> bool,
    ) -> Result<Vec<Edge<'g>>> {
        let names: Vec<&str> = match symbol.kind() {
            _ if !symbol.file.language.implements_implicitly() => Vec::new(),
            SymbolKind::Method if is_wanted(EdgeKind::Overrides) => vec![symbol.name()],
            kind if kind.is_type() && is_wanted(EdgeKind::Implements) => {
                let index = self.links(symbol.file)?;
                let own = index.end_of(symbol, symbol.path());
                let sets =
                    Set::all_in(symbol.file, &index.links).filter(|set| Some(set.set.owner) == own);
                sets.flat_map(Set::methods).map(|method| method.0).collect()
            }
            _ => Vec::new(),
        };
        let mut found = Vec::new();
        for name in names {
            let mut sets = Vec::new();
            for file in self.readers(Key::method_set(name))? {
                sets.extend(Set::all_in(file, &self.links(file)?.links));
            }
            sets.retain(|set| set.methods().any(|method| method.0 == name));
            for &near in sets.iter().filter(|set| set.side() == side) {
                let end = self.links(near.file)?.end_of(symbol, &near.file.path);
                if !end.is_some_and(|end| near.has_end(end)) {
                    continue;
                }
                for &far in &sets {
                    let (concrete, interface) = side.order(near, far);
                    self.add_implementations(concrete, interface, &mut found)?;
                }
            }
        }
        found.retain(|&(_, from, to)| side.order(from, to).0 == symbol);
        found.sort_unstable();
        found.dedup();
        let edge = |(kind, from, to)| Edge {
            other: side.order(from, to).1,
            confidence: Confidence::Inferred,
            ..Edge::at_declaration(kind, from)
        };
        Ok(found.into_iter().map(edge).collect())
    }

    /// All such edges among the files, sorted.
    pub fn all_implementations<'g>(
        &'g self,
        files: impl IntoIterator<Item = (&'g File, &'g Links)>,
    ) -> Result<Vec<Implementation<'g>>> {
        let sets = files.into_iter().flat_map(|(file, links)| Set::all_in(file, links));
        let sets: Vec<_> = sets.collect();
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
            if let (Some(from), Some(to)) = (
                self.resolve(concrete.file, concrete.links, from)?,
                self.resolve(interface.file, interface.links, to)?,
            ) && from != to
            {
                found.push((kind, from, to));
            }
        }
        Ok(())
    }
}
