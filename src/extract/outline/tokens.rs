//! Token hashes: what makes a symbol's signature or body count as changed.
//!
//! Each token is hashed with the kinds of the nodes above it, so indentation counts exactly where
//! it changes the tree. Tokens flow into *sinks*; a nested symbol's sinks take its tokens away
//! from the symbol around it.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::extract::lowering::Lowering;
use crate::extract::rules::{Layout, Match, Part, Role, Rules, Table};
use crate::facts::{DeclId, DeclKind};
use crate::syntax::{NodeId, SourceTree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SinkId(u32);

#[derive(Clone, Copy, Default)]
enum Mark {
    #[default]
    None,
    Sink(SinkId),
    Skip,
    /// The node was parsed again, and this tree stands in for it.
    Replaced(NodeId),
}

#[derive(Default)]
pub struct TokenSinks {
    marks: Vec<(NodeId, Mark)>,
    count: u32,
}

impl TokenSinks {
    /// Of several sinks opened on one node, the first gets the tokens.
    pub fn open(&mut self, node: NodeId) -> SinkId {
        let sink = SinkId(self.count);
        self.count += 1;
        self.marks.push((node, Mark::Sink(sink)));
        sink
    }

    pub fn replace(&mut self, node: NodeId, root: NodeId) {
        self.marks.push((node, Mark::Replaced(root)));
    }

    pub fn hash(&self, tree: &SourceTree, rules: &Rules) -> SinkHashes {
        let mut marks = vec![Mark::None; tree.len()];
        for &(node, mark) in self.marks.iter().rev() {
            marks[node.index()] = mark;
        }
        let mut hasher = Hasher { tree, rules, marks, hashes: vec![0; self.count as usize] };
        hasher.visit(NodeId::ROOT, SinkId(0), 0);
        SinkHashes(hasher.hashes)
    }
}

pub struct SinkHashes(Vec<u64>);

impl SinkHashes {
    /// The order of the sinks does not count.
    pub fn sum(&self, sinks: &[SinkId]) -> u64 {
        sinks.iter().fold(0, |sum, sink| sum.wrapping_add(self.0[sink.0 as usize]))
    }
}

struct Hasher<'a> {
    tree: &'a SourceTree<'a>,
    rules: &'a Rules,
    marks: Vec<Mark>,
    hashes: Vec<u64>,
}

impl Hasher<'_> {
    fn visit(&mut self, node: NodeId, mut sink: SinkId, mut outer_path: u64) {
        let tree = self.tree;
        let step = u64::from(tree.kind(node));
        let mut path = (outer_path.rotate_left(23) ^ step).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        match self.marks[node.index()] {
            Mark::None if tree.is_comment(node) => return,
            Mark::None => {}
            Mark::Skip => return,
            Mark::Sink(own) => (sink, path, outer_path) = (own, 0, 0),
            Mark::Replaced(root) => return self.visit(root, sink, outer_path),
        }
        match self.rules.find(Table::Layout, tree, node).map(|found| found.rule.role) {
            Some(Role::Layout(Layout::Ignore)) => {}
            Some(Role::Layout(Layout::Transparent)) => {
                tree.named_children(node).for_each(|child| self.visit(child, sink, outer_path));
            }
            Some(Role::Layout(Layout::Prose)) => {
                tree.text(node).split_whitespace().for_each(|word| self.add(sink, path, word))
            }
            Some(Role::Layout(Layout::Verbatim)) => self.add_lines(sink, path, tree.text(node)),
            Some(Role::Layout(Layout::Unquoted)) => {
                let text = tree.text(node);
                self.add(sink, path, text.get(1..text.len().saturating_sub(1)).unwrap_or(text));
            }
            Some(Role::Layout(Layout::Tokens)) => {
                for token in tree
                    .descendants(node)
                    .filter(|&token| tree.is_leaf(token) && !tree.is_comment(token))
                {
                    let is_trailing = || {
                        tree.next_sibling(token)
                            .is_some_and(|next| tree.next_sibling(next).is_none())
                    };
                    if tree.text(token) != "," || !is_trailing() {
                        self.add_lines(sink, path, tree.text(token));
                    }
                }
            }
            _ if tree.is_leaf(node) => self.add_lines(sink, path, tree.text(node)),
            _ => tree.children(node).for_each(|child| self.visit(child, sink, path)),
        }
    }

    /// Line endings are layout, also inside a string.
    fn add_lines(&mut self, sink: SinkId, path: u64, text: &str) {
        if text.len() > 1 && text.contains('\r') {
            self.add(sink, path, &text.replace("\r\n", "\n"));
        } else if !text.is_empty() && text != "\n" {
            self.add(sink, path, text);
        }
    }

    fn add(&mut self, sink: SinkId, path: u64, text: &str) {
        let hash = &mut self.hashes[sink.0 as usize];
        *hash = xxh3_64_with_seed(text.as_bytes(), *hash ^ path);
    }
}

impl Lowering<'_> {
    pub fn claim_tokens(
        &mut self,
        id: DeclId,
        node: NodeId,
        name: Option<NodeId>,
        body: Option<NodeId>,
        decorators: &[NodeId],
    ) {
        let draft = &mut self.drafts[id.index()];
        self.sinks.marks.extend(name.map(|name| (name, Mark::Skip)));
        draft.body_sinks.extend(body.map(|body| self.sinks.open(body)));
        draft
            .signature_sinks
            .extend(decorators.iter().chain([&node]).map(|&part| self.sinks.open(part)));
    }

    /// The variables of one pattern change together.
    pub fn share_variable_tokens(
        &mut self,
        found: &Match,
        declared: &[(DeclId, NodeId)],
        decorators: &[NodeId],
    ) {
        let mut symbols = declared.iter().filter(|(id, _)| self.decls[id.index()].is_symbol());
        let Some(&(first, name)) = symbols.next() else { return };
        let others: Vec<_> = symbols.map(|&(id, _)| id).collect();
        self.claim_tokens(
            first,
            found.node,
            others.is_empty().then_some(name),
            found.get(Part::Value),
            decorators,
        );
        for other in others {
            self.drafts[other.index()].signature_sinks =
                self.drafts[first.index()].signature_sinks.clone();
            self.drafts[other.index()].body_sinks = self.drafts[first.index()].body_sinks.clone();
        }
    }

    /// The keywords of a statement are a part of the signature of each symbol that it declares.
    pub fn share_statement_tokens(&mut self, statement: NodeId, defined_before: usize) {
        let declared = || {
            (defined_before..self.decls.len())
                .filter(|&index| self.decls[index].parent == self.frame.decl)
        };
        let symbols: Vec<_> = declared().filter(|&index| self.decls[index].is_symbol()).collect();
        if !symbols.is_empty() {
            let sink = self.sinks.open(statement);
            symbols.into_iter().for_each(|index| self.drafts[index].signature_sinks.push(sink));
        } else if self.frame.decl == DeclId::FILE
            && declared().any(|index| self.decls[index].kind == DeclKind::Alias)
        {
            self.claim_import_tokens(statement);
        }
    }

    pub fn claim_import_tokens(&mut self, statement: NodeId) {
        let sink = self.sinks.open(statement);
        self.drafts[self.frame.owner.index()].signature_sinks.push(sink);
    }
}
