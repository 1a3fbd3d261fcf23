//! The top-level code of a file, statement by statement.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::extract::lowering::Lowering;
use crate::extract::outline::tokens::SinkHashes;
use crate::extract::rules::{Role, RunRole, Table};
use crate::facts::{Statement, StatementKind};
use crate::syntax::NodeId;

impl Lowering<'_> {
    pub(super) fn open_statements(&mut self, root: NodeId) {
        self.runtime.made.statements = Some(Vec::new());
        let statements = self.tree.named_children(root).filter(|&node| !self.tree.is_comment(node));
        for node in Vec::from_iter(statements) {
            let role = self.rules.find(Table::Runtime, &self.tree, node).map(|it| it.rule.role);
            let kind = match role {
                Some(Role::Run(RunRole::Script)) => StatementKind::Script,
                Some(Role::Run(RunRole::Directive)) => StatementKind::Directive,
                Some(Role::Run(RunRole::TypeDirective)) => StatementKind::TypeDirective,
                _ => StatementKind::Code,
            };
            self.runtime.statements.push((node, self.sinks.open(node), kind));
        }
    }

    /// Returns the hash of the file's body, of which `rest` has the tokens that are in no statement.
    pub fn settle_statements(&mut self, hashes: &SinkHashes, rest: u64) -> u64 {
        let chain = |first: u64, next: u64| xxh3_64_with_seed(&next.to_le_bytes(), first);
        let Some(made) = &mut self.runtime.made.statements else { return rest };
        let mut body = rest;
        for &(node, sink, kind) in &self.runtime.statements {
            let (hash, range) = (hashes.sum(&[sink]), self.tree.range(node));
            if hash == 0 {
                continue;
            }
            body = chain(body, hash);
            let [first, last] =
                [range.start, range.end.saturating_sub(1)].map(|at| self.tree.position(at).0);
            match made.last_mut().filter(|previous| *previous.lines.end() >= first) {
                Some(previous) => {
                    previous.lines = *previous.lines.start()..=last;
                    previous.hash = chain(previous.hash, hash);
                    previous.kind = previous.kind.min(kind);
                }
                None => made.push(Statement { lines: first..=last, hash, kind }),
            }
        }
        body
    }
}
