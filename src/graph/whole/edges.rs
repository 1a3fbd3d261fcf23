//! The rows as the edges at one symbol.

use super::{Bundle, Site, WholeGraph};
use crate::base::error::Result;
use crate::graph::{Edge, Edges, SymbolRef};
use crate::link::EdgeKind;

impl Edges for WholeGraph {
    fn incoming_where<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        is_wanted: impl Fn(EdgeKind) -> bool,
    ) -> Result<Vec<Edge<'g>>> {
        let sites = self.sites_in(self.arriving(self.number(symbol)), is_wanted);
        Ok(sites.map(|site| self.edge(site, site.from)).collect())
    }

    fn outgoing_where<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        is_wanted: impl Fn(EdgeKind) -> bool,
    ) -> Result<Vec<Edge<'g>>> {
        let mut sites: Vec<_> =
            self.sites_in(self.leaving(self.number(symbol)), is_wanted).collect();
        sites.sort_unstable_by_key(|site| (site.is_implicit, site.file, site.rank));
        Ok(sites.into_iter().map(|site| self.edge(site, site.to)).collect())
    }
}

impl WholeGraph {
    fn sites_in<'g>(
        &'g self,
        bundles: &'g [Bundle],
        is_wanted: impl Fn(EdgeKind) -> bool,
    ) -> impl Iterator<Item = &'g Site> {
        let wanted = bundles.iter().filter(move |bundle| is_wanted(bundle.kind));
        wanted.flat_map(|bundle| bundle.sites.clone()).map(|number| self.site(number))
    }

    fn edge(&self, site: &Site, far_end: u32) -> Edge<'_> {
        let Site { kind, line, confidence, file, .. } = *site;
        let (path, name) = (&self.files[file as usize].file.path, self.written(site));
        Edge { kind, other: self.symbol(far_end), path, line, name, confidence }
    }
}
