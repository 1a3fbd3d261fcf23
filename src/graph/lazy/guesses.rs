//! The sites that use a name on something of unknown type, and the symbols that they may mean.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::facts::{DeclFlags, Detail, SymbolKind};
use crate::graph::{Edge, Graph, SymbolRef};
use crate::link::{Confidence, EdgeKind, Key};

impl Graph<'_> {
    /// The sites that may mean `symbol`.
    pub fn guesses_at<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<Edge<'g>>> {
        let mut edges = Vec::new();
        if !symbol.may_be_guessed() {
            return Ok(edges);
        }
        for name in self.member_names(symbol)? {
            let files = self.readers(Key::guess(&name))?.into_iter();
            for file in files.filter(|file| file.language.links_with(symbol.file.language)) {
                for link in self.links(file)?.guessing(&name) {
                    edges.extend(self.edge(file, link, link.from)?);
                }
            }
        }
        Ok(edges)
    }

    /// Its own, and those of the members that it generates.
    fn member_names(&self, symbol: SymbolRef) -> Result<BTreeSet<String>> {
        let mut names = BTreeSet::from([symbol.name().to_owned()]);
        if symbol.has(DeclFlags::GENERATING) && !symbol.kind().is_type() {
            let facts = self.facts(symbol.file)?;
            let generated = facts.details.iter().filter(|(_, detail)| {
                matches!(*detail, Detail::Source(id) if facts.key(facts.decl(id)) == symbol.key())
            });
            names.extend(generated.map(|&(id, _)| facts.name(facts.decl(id).name).to_owned()));
        }
        Ok(names)
    }

    /// The senders whose address may be that of `symbol`.
    pub fn guessed_senders<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<Edge<'g>>> {
        let mut edges = self.sent_to(symbol, &self.users(symbol)?)?;
        edges.retain(|edge| edge.confidence == Confidence::Guess);
        Ok(edges)
    }

    /// For each call in `symbol` that is a guess, an edge to each of the first `most` symbols that
    /// it may mean.
    pub fn guessed_calls<'g>(
        &'g self,
        symbol: SymbolRef<'g>,
        most: usize,
    ) -> Result<Vec<Edge<'g>>> {
        let (links, mut edges) = (self.links(symbol.file)?, Vec::new());
        let leaving =
            links.end_of(symbol, symbol.path()).into_iter().flat_map(|end| links.leaving(end));
        // A template calls a method by naming it.
        let may_call = |kind| kind == EdgeKind::Calls || symbol.file.language.is_template();
        for link in leaving.filter(|link| link.outcome.is_guess() && may_call(link.kind)) {
            let Some(edge) = self.edge(symbol.file, link, link.from)? else { continue };
            let candidates = self.named(edge.name)?.into_iter().filter(|other| {
                other.may_be_guessed() && other.file.language.links_with(symbol.file.language)
            });
            edges.extend(candidates.take(most).map(|other| Edge { other, ..edge }));
        }
        let mut sent = self.sent_by(symbol)?;
        sent.retain(|edge| edge.confidence == Confidence::Guess);
        edges
            .extend(sent.chunk_by(|a, b| a.line == b.line).flat_map(|site| site.iter().take(most)));
        Ok(edges)
    }
}

impl SymbolRef<'_> {
    /// Whether `something.name` could mean it: a member, or what a module exports in a language
    /// that passes modules around as values.
    pub fn may_be_guessed(self) -> bool {
        match self.kind() {
            SymbolKind::Method | SymbolKind::Field => true,
            SymbolKind::Function if self.has(DeclFlags::EXTENSION) => true,
            SymbolKind::File
            | SymbolKind::Test
            | SymbolKind::Macro
            | SymbolKind::Module
            | SymbolKind::Route => false,
            _ => {
                self.parent().kind().is_type()
                    || (self.file.language.behaviour.binds_members_late()
                        && self.parent().is_file()
                        && self.has(DeclFlags::EXPORTED))
            }
        }
    }
}
