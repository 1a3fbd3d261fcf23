//! Makes the [`Runtime`] once the walk is over, from the patterns of a language's `runtime.scm`.
//!
//! While every name still has its site, the patterns give sites their [`Usage`] and leave a
//! [`Found`] for the rest. When locals and texts are resolved, [`notes`] makes [`Note`]s of those.
//! [`words`] adds the names that have no site, [`statements`] the top-level code, and [`paths`]
//! the paths of files.

mod notes;
mod paths;
mod statements;
mod words;

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::lowering::Lowering;
use super::outline::tokens::SinkId;
use super::rules::{Match, Part, Role, RunRole, Table};
use crate::facts::{DeclKind, Mentions, Note, Runtime, Site, SiteRole, StatementKind, Usage};
use crate::syntax::NodeId;

#[derive(Default)]
pub struct RuntimeState<'a> {
    found: Vec<Found<'a>>,
    /// Each top-level statement, with the sink of its tokens and its kind.
    statements: Vec<(NodeId, SinkId, StatementKind)>,
    /// The functions that run when the file is loaded.
    run_at_once: FxHashSet<NodeId>,
    bindings: Vec<paths::Binding>,
    pub made: Runtime,
}

/// A match, with a site in it, which tells whose code it is.
struct Found<'a> {
    role: RunRole,
    found: Match<'a>,
    site: Site,
}

impl<'a> Lowering<'a> {
    pub fn match_runtime(&mut self) {
        self.sites.sort_by_key(|site| (site.line, site.column));
        self.runtime.made.mentions = self.conventions.mentions;
        let (mut worded, mut prose) = (Vec::new(), Vec::new());
        for node in (0..self.tree.len()).map(NodeId::new) {
            let Some(found) = self.rules.find(Table::Runtime, &self.tree, node) else { continue };
            let Role::Run(role) = found.rule.role else { continue };
            match role {
                RunRole::Statements => self.open_statements(node),
                RunRole::AtOnce => found.all(Part::Body).for_each(|it| self.run_at_once(it)),
                RunRole::Words => worded.push(node),
                RunRole::Prose => {
                    let is_nested = prose.last().is_some_and(|&it| self.tree.contains(it, node));
                    prose.extend((!is_nested).then_some(node))
                }
                RunRole::Script | RunRole::Directive | RunRole::TypeDirective | RunRole::Inert => {}
                RunRole::Use(usage) => self.set_usages(&found, usage),
                // A path that is built from it is that of some data.
                RunRole::Folder
                    if self.sites[self.sites_in(node)]
                        .iter()
                        .any(|it| it.usage == Usage::Inspected) => {}
                _ => {
                    if role == RunRole::CallValue {
                        self.set_usages(&found, Usage::Passed);
                    } else if role == RunRole::Doc {
                        self.set_usage(self.sites_in(node), Usage::Inspected);
                    }
                    let site = self.sites[self.sites_in(node)].first().copied();
                    self.runtime.found.extend(site.map(|site| Found { role, found, site }));
                }
            }
        }
        if self.conventions.mentions == Mentions::Words {
            worded = vec![NodeId::ROOT];
        }
        self.note_words(&worded, &prose);
    }

    /// Outside other functions, its sites then run when the file is loaded.
    fn run_at_once(&mut self, function: NodeId) {
        let is_function = |node| {
            let role = self.rules.role_of(&self.tree, node);
            matches!(role, Some(Role::Define(DeclKind::Function | DeclKind::Test)))
        };
        let outwards = |&node: &NodeId| (node != NodeId::ROOT).then(|| self.tree.parent(node));
        let mut around = std::iter::successors(Some(function), outwards).skip(1);
        if around.any(|outer| is_function(outer) && !self.runtime.run_at_once.contains(&outer)) {
            return;
        }
        let (mut pending, mut later) = (Vec::from_iter(self.tree.children(function)), Vec::new());
        while let Some(node) = pending.pop() {
            match !self.tree.is_leaf(node) && is_function(node) {
                true => later.push(self.sites_in(node)),
                false => pending.extend(self.tree.children(node)),
            }
        }
        let sites = self.sites_in(function);
        let mut is_eager = vec![true; sites.len()];
        later.into_iter().flatten().for_each(|index| is_eager[index - sites.start] = false);
        self.sites[sites].iter_mut().zip(is_eager).for_each(|(site, is)| site.is_eager |= is);
        self.runtime.run_at_once.insert(function);
    }

    /// An `@item` is a name or a member, and a `@body` anything with names in it.
    fn set_usages(&mut self, found: &Match, usage: Usage) {
        for &(part, node) in &found.captures {
            let sites = || self.sites_in(node);
            let last = || sites().next_back().map_or(0..0, |last| last..last + 1);
            match part {
                Part::Body => self.set_usage(sites(), usage),
                Part::Item => self.set_usage(last(), usage),
                Part::Callee => self.set_usage(last(), Usage::Applied),
                _ => {}
            }
        }
    }

    /// What stands around a site has the first say.
    fn set_usage(&mut self, sites: Range<usize>, usage: Usage) {
        let is_open = |site: &&mut Site| {
            site.usage == Usage::Plain && (usage != Usage::Listed || site.role != SiteRole::Call)
        };
        self.sites[sites].iter_mut().filter(is_open).for_each(|site| site.usage = usage);
    }

    fn sites_in(&self, node: NodeId) -> Range<usize> {
        let index = |offset| {
            let position = self.tree.position(offset);
            self.sites.partition_point(|site| (site.line, site.column) < position)
        };
        let range = self.tree.range(node);
        index(range.start)..index(range.end)
    }

    fn add_note(&mut self, note: Note) {
        self.runtime.made.notes.push(note);
    }
}
