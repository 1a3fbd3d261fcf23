//! A syntax tree as a flat array in pre-order.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use tree_sitter::{Language, ParseOptions, ParseState, Parser};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Translation;
use super::limits::ParseLimits;

/// Deeper code is refused, so that recursive walks stay within their stack.
const MAX_DEPTH: usize = 2_000;
/// The parser reports progress every hundred operations. Real code needs about one report for
/// every hundred bytes.
const BYTES_PER_TICK: usize = 4;
const SPARE_TICKS: usize = 2_000;
/// Ticks miss the work of a lexer, which may read ahead to the end of the file from every line.
/// So the text is handed out in pieces, and those are counted: 128 MiB, and 16 times the text.
const PIECE: usize = 1024;
const SPARE_PIECES: usize = 1 << 17;
const ERROR_KIND: u16 = u16::MAX;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// A tree-sitter grammar, with what is asked of each node kind worked out once.
pub struct Grammar {
    pub language: Language,
    named: Vec<bool>,
    comment: Vec<bool>,
    /// A name that is spelled like a keyword has that keyword as a child.
    identifier: Vec<bool>,
}

impl Grammar {
    pub fn new(language: Language) -> Self {
        let kinds = || 0..language.node_kind_count() as u16;
        let is_comment =
            |kind| language.node_kind_for_id(kind).is_some_and(|name| name.ends_with("comment"));
        let named = kinds().map(|kind| language.node_kind_is_named(kind)).collect();
        let comment = kinds().map(is_comment).collect();
        let is_identifier = |kind| {
            matches!(
                language.node_kind_for_id(kind),
                Some("identifier" | "simple_identifier" | "type_identifier")
            )
        };
        let identifier = kinds().map(is_identifier).collect();
        Self { language, named, comment, identifier }
    }
}

/// How a file's text gets to the grammar.
#[derive(Clone, Copy)]
pub enum Reading {
    Plain,
    /// With what the grammar is known to reject spelled otherwise. Every offset is kept.
    Respelled(fn(&str) -> String),
    Translated(fn(&str) -> Result<Translation, ParseFailure>),
}

/// Given a text and its tree, another way to write what the grammar has rejected or misread. It is
/// taken if it parses as far.
pub type Repair =
    fn(&str, tree_sitter::Node, TrialParse) -> Result<Option<Translation>, ParseFailure>;

/// Parses a text within the limits of the file.
pub type TrialParse<'a> = &'a mut dyn FnMut(&str) -> Result<tree_sitter::Tree, ParseFailure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseFailure {
    TooDeep,
    TooMuchWork,
    /// Unlike the others this depends on the machine, so it must not be stored.
    TimedOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    pub const ROOT: Self = Self(0);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
struct Node {
    kind: u16,
    field: u16,
    start: u32,
    end: u32,
    /// The index after this node's last descendant.
    after: u32,
    parent: u32,
}

/// The children of a node, from some child on.
#[derive(Clone)]
pub struct Siblings<'t> {
    /// The tree up to the end of their parent.
    nodes: &'t [Node],
    next: u32,
}

impl Iterator for Siblings<'_> {
    type Item = NodeId;

    #[inline]
    fn next(&mut self) -> Option<NodeId> {
        let after = self.nodes.get(self.next as usize)?.after;
        Some(NodeId(std::mem::replace(&mut self.next, after)))
    }
}

pub struct SourceTree<'a> {
    pub source: &'a str,
    /// A hash of what the grammar was not given.
    pub untranslated: u64,
    grammar: &'a Grammar,
    nodes: Vec<Node>,
    line_starts: Vec<u32>,
    first_error: Option<u32>,
    ticks_left: usize,
    limits: ParseLimits,
}

impl<'a> SourceTree<'a> {
    pub fn parse(
        grammar: &'a Grammar,
        source: &'a str,
        reading: Reading,
        repair: Option<Repair>,
    ) -> Result<Self, ParseFailure> {
        let breaks = memchr::memchr_iter(b'\n', source.as_bytes()).map(|offset| offset as u32 + 1);
        let mut tree = Self {
            source,
            untranslated: 0,
            grammar,
            nodes: Vec::new(),
            line_starts: std::iter::once(0).chain(breaks).collect(),
            first_error: None,
            ticks_left: source.len() / BYTES_PER_TICK + SPARE_TICKS,
            limits: ParseLimits::for_text(source.len()),
        };
        let end = source.len() as u32;
        let mut translation = None;
        let text = match reading {
            Reading::Plain => Cow::Borrowed(source),
            Reading::Respelled(respell) => respell(source).into(),
            Reading::Translated(translate) => {
                translation.insert(translate(source)?).text.as_str().into()
            }
        };
        // What is blanked has no tokens, and yet a change to it is a change.
        if let Reading::Respelled(_) = reading {
            let blanked = source
                .bytes()
                .zip(text.bytes())
                .filter(|&(old, new)| old != new && !old.is_ascii_whitespace());
            tree.untranslated = blanked.fold(0, |hash, (old, _)| {
                (hash.rotate_left(5) ^ u64::from(old)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            });
        }
        let first = tree.run_parser(text.as_bytes())?;
        let mut trial = |text: &str| tree.run_parser(text.as_bytes());
        let repaired =
            repair.map_or(Ok(None), |repair| repair(&text, first.root_node(), &mut trial));
        let origin = |repaired: Option<&Translation>, range: Range<u32>| {
            let steps = repaired.into_iter().chain(&translation);
            let range = steps.fold(range, |range, step| step.origin(range));
            range.start.min(end)..range.end.min(end)
        };
        let error_line = |tree: &Self, parsed: &tree_sitter::Tree, repaired| {
            let offset = first_error(parsed.root_node())?;
            Some(tree.position(origin(repaired, offset..offset).start).0)
        };
        let (repaired, mut taken) = (repaired?, (first, None));
        tree.first_error = error_line(&tree, &taken.0, None);
        if let Some(repaired) = &repaired {
            let second = tree.run_parser(repaired.text.as_bytes())?;
            let later = error_line(&tree, &second, Some(repaired));
            if later.unwrap_or(u32::MAX) >= tree.first_error.unwrap_or(u32::MAX) {
                (taken, tree.first_error) = ((second, Some(repaired)), later);
            }
        }
        tree.append(&taken.0, 0, |range| origin(taken.1, range))?;
        tree.untranslated ^= translation.as_ref().map_or(0, |translation| translation.rest);
        tree.distrust_comments_over_returns();
        Ok(tree)
    }

    /// Some grammars let a line's comment run on past a lone CR, where a compiler finds code. That
    /// is a syntax error here, and an edit there a change.
    fn distrust_comments_over_returns(&mut self) {
        if !self.source.contains('\r') {
            return;
        }
        for node in self.descendants(NodeId::ROOT) {
            let text = if self.is_comment(node) { self.text(node).trim_end() } else { "" };
            if text.contains('\r') && !text.contains('\n') {
                self.first_error.get_or_insert(self.position(self.range(node).start).0);
                self.untranslated = xxh3_64_with_seed(text.as_bytes(), self.untranslated);
            }
        }
    }

    /// Parses the text of `node` as code of its own, followed by `suffix`. The new root is a child
    /// of no node, but has `node` as its parent.
    pub fn graft(&mut self, node: NodeId, suffix: &str) -> Result<NodeId, ParseFailure> {
        let parsed = self.run_parser([self.text(node), suffix].concat().as_bytes())?;
        let root = NodeId(self.nodes.len() as u32);
        let place = self.range(node);
        let offset = |byte: u32| (place.start + byte).min(place.end);
        self.append(&parsed, node.0, |range| offset(range.start)..offset(range.end))?;
        Ok(root)
    }

    /// The same for a translation of that text.
    pub fn graft_translation(
        &mut self,
        node: NodeId,
        translation: &Translation,
    ) -> Result<NodeId, ParseFailure> {
        self.ticks_left += translation.text.len() / BYTES_PER_TICK;
        let parsed = self.run_parser(translation.text.as_bytes())?;
        let (root, start) = (NodeId(self.nodes.len() as u32), self.range(node).start);
        self.append(&parsed, node.0, |range| {
            let origin = translation.origin(range);
            start + origin.start..start + origin.end
        })?;
        Ok(root)
    }

    fn run_parser(&mut self, text: &[u8]) -> Result<tree_sitter::Tree, ParseFailure> {
        let mut failure = ParseFailure::TooMuchWork;
        let mut on_progress = |_: &ParseState| {
            self.ticks_left = self.ticks_left.saturating_sub(1);
            if self.ticks_left % 64 == 1
                && let Err(exceeded) = self.limits.check()
            {
                failure = exceeded;
                return ControlFlow::Break(());
            }
            if self.ticks_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let tree = PARSER.with_borrow_mut(|parser| {
            if parser.language().is_none_or(|current| *current != self.grammar.language) {
                parser.set_language(&self.grammar.language).ok()?;
            }
            let options = ParseOptions::new().progress_callback(&mut on_progress);
            let mut pieces_left = 16 * text.len() / PIECE + SPARE_PIECES;
            let mut read = |offset: usize, _| {
                pieces_left = pieces_left.saturating_sub(1);
                let rest = text.get(offset..).filter(|_| pieces_left > 0).unwrap_or_default();
                &rest[..rest.len().min(PIECE)]
            };
            let tree = parser.parse_with_options(&mut read, None, Some(options));
            // A cancelled parse would otherwise be resumed on the next text.
            parser.reset();
            tree.filter(|_| pieces_left > 0)
        });
        tree.ok_or(failure)
    }

    fn append(
        &mut self,
        tree: &tree_sitter::Tree,
        mut parent: u32,
        origin: impl Fn(Range<u32>) -> Range<u32>,
    ) -> Result<(), ParseFailure> {
        self.nodes.reserve(tree.root_node().descendant_count());
        let mut cursor = tree.walk();
        // A step of the cursor that fails costs more than to count the siblings that are left.
        let (mut siblings_left, mut outer_siblings) = (0, Vec::new());
        loop {
            let node = cursor.node();
            let (kind, index) = (node.kind_id(), self.nodes.len() as u32);
            let Range { start, end } = origin(node.start_byte() as u32..node.end_byte() as u32);
            self.nodes.push(Node {
                kind,
                field: cursor.field_id().map_or(0, |field| field.get()),
                start,
                end,
                after: index + 1,
                parent,
            });
            let is_word = self.grammar.identifier.get(usize::from(kind)) == Some(&true)
                && node.named_child_count() == 0;
            let children =
                if is_word || self.is_comment(NodeId(index)) { 0 } else { node.child_count() };
            if children > 0 && cursor.goto_first_child() {
                parent = index;
                outer_siblings.push(std::mem::replace(&mut siblings_left, children - 1));
                if outer_siblings.len() > MAX_DEPTH {
                    return Err(ParseFailure::TooDeep);
                }
                continue;
            }
            while siblings_left == 0 || !cursor.goto_next_sibling() {
                let Some(left) = outer_siblings.pop() else { return Ok(()) };
                siblings_left = left;
                cursor.goto_parent();
                let after = self.nodes.len() as u32;
                let finished = &mut self.nodes[parent as usize];
                finished.after = after;
                parent = finished.parent;
            }
            siblings_left -= 1;
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn first_error_line(&self) -> Option<u32> {
        self.first_error
    }

    pub fn kind(&self, node: NodeId) -> u16 {
        self.nodes[node.index()].kind
    }

    pub fn kind_name(&self, node: NodeId) -> &str {
        self.grammar.language.node_kind_for_id(self.kind(node)).unwrap_or_default()
    }

    pub fn field(&self, node: NodeId) -> u16 {
        self.nodes[node.index()].field
    }

    pub fn field_name(&self, node: NodeId) -> Option<&str> {
        self.grammar.language.field_name_for_id(self.field(node))
    }

    pub fn parent(&self, node: NodeId) -> NodeId {
        NodeId(self.nodes[node.index()].parent)
    }

    pub fn is_error(&self, node: NodeId) -> bool {
        self.kind(node) == ERROR_KIND
    }

    pub fn is_comment(&self, node: NodeId) -> bool {
        self.grammar.comment.get(usize::from(self.kind(node))) == Some(&true)
    }

    /// Whether it is code with a rule of its own in the grammar: not punctuation, not a comment.
    pub fn is_named(&self, node: NodeId) -> bool {
        self.grammar.named.get(usize::from(self.kind(node))) != Some(&false)
            && !self.is_comment(node)
    }

    pub fn is_leaf(&self, node: NodeId) -> bool {
        self.nodes[node.index()].after == node.0 + 1
    }

    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        outer <= inner && inner.0 < self.nodes[outer.index()].after
    }

    pub fn range(&self, node: NodeId) -> Range<u32> {
        let node = &self.nodes[node.index()];
        node.start..node.end
    }

    pub fn text(&self, node: NodeId) -> &'a str {
        self.slice(self.range(node))
    }

    pub fn slice(&self, range: Range<u32>) -> &'a str {
        self.source.get(range.start as usize..range.end as usize).unwrap_or("")
    }

    pub fn first_child(&self, node: NodeId) -> Option<NodeId> {
        (!self.is_leaf(node)).then_some(NodeId(node.0 + 1))
    }

    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        let next = NodeId(self.nodes[node.index()].after);
        self.contains(self.parent(node), next).then_some(next)
    }

    pub fn previous_sibling(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.parent(node);
        if node.0 <= parent.0 + 1 || !self.contains(parent, node) {
            return None;
        }
        let mut sibling = NodeId(node.0 - 1);
        while self.parent(sibling) != parent {
            sibling = self.parent(sibling);
        }
        Some(sibling)
    }

    #[inline]
    pub fn children(&self, node: NodeId) -> Siblings<'_> {
        let end = self.nodes[node.index()].after as usize;
        Siblings { nodes: &self.nodes[..end], next: node.0 + 1 }
    }

    pub fn named_children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.children(node).filter(|&child| self.is_named(child))
    }

    /// The node and all below it, in the order of the source.
    pub fn descendants(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (node.0..self.nodes[node.index()].after).map(NodeId)
    }

    /// The nodes that touch a line, each with its depth, in the order of the source.
    pub fn nodes_on_line(&self, line: u32) -> Vec<(NodeId, usize)> {
        let touches = |&node: &NodeId| {
            let Range { start, end } = self.range(node);
            (self.position(start).0..=self.position(end.saturating_sub(1)).0).contains(&line)
        };
        let (mut found, mut waiting) = (Vec::new(), vec![(NodeId::ROOT, 0)]);
        while let Some((node, depth)) = waiting.pop() {
            found.push((node, depth));
            let first = waiting.len();
            let code = self.children(node).filter(|&child| !self.is_comment(child));
            waiting.extend(code.filter(touches).map(|it| (it, depth + 1)));
            waiting[first..].reverse();
        }
        found
    }

    /// The 1-based line and byte column of an offset.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (line as u32, offset - self.line_starts[line - 1] + 1)
    }
}

/// Its offset.
fn first_error(mut node: tree_sitter::Node) -> Option<u32> {
    if !node.has_error() {
        return None;
    }
    while let Some(child) = node.children(&mut node.walk()).find(|child| child.has_error()) {
        node = child;
    }
    Some(node.start_byte() as u32)
}
