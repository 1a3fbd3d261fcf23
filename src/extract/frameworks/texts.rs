//! The text that an expression spells, as far as constants make it.
//!
//! During the walk a text is a string with a mark for each node whose value it takes in. Once locals
//! are resolved, [`Lowering::settle_texts`] turns it into an [`Expr::Text`], and notes the text of
//! each constant for the files that use it.

use std::fmt::Write;

use crate::extract::lowering::Lowering;
use crate::extract::rules::{Match, Part, Role, Table, TextRole};
use crate::facts::{DeclId, DeclKind, Detail, Expr, ExprId, HOLE, HTTP_METHODS, NameId};
use crate::syntax::NodeId;

/// A text is followed through this many operators and locals.
const MAX_DEPTH: u32 = 24;
/// One text takes in no more values than this, however often its locals repeat each other.
const MAX_STEPS: u32 = 256;
/// The source of a longer string is data rather than an address.
const MAX_SOURCE: usize = 1_000;
/// The same for a constant, of which there are many more.
const MAX_CONSTANT: usize = 200;

#[derive(Default)]
pub struct Texts {
    /// What each node is worth.
    values: Vec<ExprId>,
    /// A written type, and the value of the variable or the function that has it.
    typed: Vec<(ExprId, ExprId)>,
    /// An expression that is yet to be filled in, and its text with marks.
    open: Vec<(ExprId, String)>,
    /// For each expression, the node that spells it, or the root.
    sources: Vec<NodeId>,
    steps_left: u32,
}

impl Texts {
    /// What a node is worth. Absent if it has not been lowered.
    pub fn lowered(&self, node: NodeId) -> ExprId {
        self.values.get(node.index()).copied().unwrap_or(ExprId::ABSENT)
    }

    /// A written type takes the place of a value, but a string keeps its text.
    pub fn note_typed(&mut self, written: ExprId, value: ExprId) {
        if written.is_known() && value.is_known() {
            self.typed.push((written, value));
        }
    }
}

/// Stands for the value of a node. That of the root stands for a text that is not known.
pub fn mark(node: NodeId) -> String {
    format!("{HOLE}{}{HOLE}", node.index())
}

impl<'a> Lowering<'a> {
    /// Remembers what the node is worth, and returns that.
    #[inline]
    pub fn note_value(&mut self, node: NodeId, mut value: ExprId) -> ExprId {
        if self.rules.has_any(Table::Texts, &self.tree, node) {
            value = match value {
                ExprId::UNKNOWN => self.own_unknown(node),
                _ => self.apart_from_operand(node, value),
            };
        }
        if self.texts.values.len() <= node.index() {
            self.texts.values.resize(self.tree.len(), ExprId::ABSENT);
        }
        self.texts.values[node.index()] = value;
        value
    }

    /// `base + "/a"` has no type, but needs an expression of its own for a local to lead to it.
    fn own_unknown(&mut self, node: NodeId) -> ExprId {
        let is_text = |item| self.text_rule(item).is_some();
        match self.text_rule(node) {
            Some(found) if found.captures.iter().any(|capture| is_text(capture.1)) => {
                self.push(Expr::Unknown)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// A decorator that spells a string gives that text to the variable with the `written` type.
    pub fn note_decorated(&mut self, variable: NodeId, written: ExprId) {
        let spells = |&child: &NodeId| {
            self.text_rule(child).is_some()
                && self.rules.role_of(&self.tree, child) == Some(Role::Decorator)
        };
        if let Some(decorator) = self.tree.first_child(variable).filter(spells) {
            let value = self.push(Expr::Unknown);
            self.note_value(decorator, value);
            self.texts.note_typed(written, value);
        }
    }

    /// Where `base + "/a"` has the type of `base`, it must not take the place of that as a text.
    fn apart_from_operand(&mut self, node: NodeId, value: ExprId) -> ExprId {
        let operand = self.tree.first_child(node).map(|first| self.texts.lowered(first));
        match value.is_known() && operand == Some(value) && self.text_rule(node).is_some() {
            true => self.push(Expr::FirstKnown([value].into())),
            false => value,
        }
    }

    fn text_rule(&self, node: NodeId) -> Option<Match<'a>> {
        let is_short = self.tree.range(node).len() <= MAX_SOURCE;
        if is_short { self.rules.find(Table::Texts, &self.tree, node) } else { None }
    }

    /// The text of a node, with marks.
    pub(super) fn spelled(&self, node: NodeId) -> String {
        self.spelled_within(node, MAX_DEPTH)
    }

    fn spelled_within(&self, node: NodeId, depth: u32) -> String {
        match self.text_rule(node).filter(|_| depth > 0) {
            Some(found) if found.rule.framework.channel.is_empty() => self.spell(&found, depth - 1),
            _ => mark(node),
        }
    }

    fn spell(&self, found: &Match, depth: u32) -> String {
        let piece = |&(part, node): &(Part, NodeId)| match part {
            Part::Label => Some(self.tree.text(node).replace(HOLE, "")),
            Part::Item => Some(self.spelled_within(node, depth)),
            _ => None,
        };
        let pieces = found.captures.iter().filter_map(piece);
        match (found.rule.role, found.get(Part::Path)) {
            (Role::Text(TextRole::Either), _) => mark(found.node),
            (Role::Text(TextRole::Format), Some(format)) => {
                fill_format(&self.spelled_within(format, depth), pieces, &mark(NodeId::ROOT))
            }
            _ if found.captures.is_empty() => self.literal(found.node).replace(HOLE, ""),
            _ => match found.rule.framework.template {
                Some(template) => fill_numbered(template, &pieces.collect::<Vec<_>>()),
                None => pieces.collect(),
            },
        }
    }

    /// As it is shown before the linker has folded it: `/users/{id}`.
    pub(super) fn shown(&self, text: &str) -> String {
        let mut shown = String::new();
        for (piece, node) in pieces(text) {
            shown.push_str(piece);
            if let Some(node) = node {
                let name = if self.tree.is_leaf(node) { self.tree.text(node) } else { "" };
                let _ = write!(shown, "{{{name}}}");
            }
        }
        shown
    }

    /// An expression for a text with marks.
    pub(super) fn text_expr(&mut self, text: String) -> ExprId {
        let id = self.push(Expr::Unknown);
        self.texts.open.push((id, text));
        id
    }

    pub fn settle_texts(&mut self) {
        self.texts.typed.sort_by_key(|entry| entry.0.index());
        self.texts.sources = vec![NodeId::ROOT; self.exprs.len()];
        for (index, value) in self.texts.values.iter().enumerate() {
            let node = NodeId::new(index);
            if value.is_known() && self.rules.has_any(Table::Texts, &self.tree, node) {
                self.texts.sources[value.index()] = node;
            }
        }
        for (id, text) in std::mem::take(&mut self.texts.open) {
            self.texts.steps_left = MAX_STEPS;
            self.exprs[id.index()] = self.settled(&text, MAX_DEPTH);
        }
        if self.rules.has_texts {
            (1..self.decls.len()).for_each(|index| self.note_constant(DeclId::new(index)));
        }
    }

    /// The text of a value, once the others are settled.
    pub fn text_of(&mut self, value: ExprId) -> ExprId {
        self.texts.steps_left = MAX_STEPS;
        self.text_of_value(value, MAX_DEPTH)
    }

    fn note_constant(&mut self, id: DeclId) {
        let decl = &self.decls[id.index()];
        let is_function = decl.kind == DeclKind::Function;
        if decl.name == NameId::EMPTY || !(is_function || decl.kind == DeclKind::Variable) {
            return;
        }
        let value = decl.annotation.or(decl.value);
        self.texts.steps_left = MAX_STEPS;
        if self.is_address(value, is_function, MAX_DEPTH) {
            self.texts.steps_left = MAX_STEPS;
            let text = self.text_of_value(value, MAX_DEPTH);
            self.details.entry(id).or_insert(Detail::Text(text));
        }
    }

    /// Whether a value is a short string without blanks. Of what functions return, only paths count.
    fn is_address(&mut self, value: ExprId, is_result: bool, depth: u32) -> bool {
        let Some(depth) = self.step(depth).filter(|_| value.is_known()) else { return false };
        if let Some(found) = self.source_of(value) {
            if found.rule.role == Role::Text(TextRole::Either)
                || self.tree.range(found.node).len() > MAX_CONSTANT
            {
                return false;
            }
            let text = self.spell(&found, MAX_DEPTH);
            let has_text = pieces(&text).any(|(piece, _)| !piece.is_empty());
            let after_method = text.split_once(" /").filter(|it| HTTP_METHODS.contains(&it.0));
            return !after_method.map_or(&*text, |it| it.1).contains(char::is_whitespace)
                && (!found.rule.framework.channel.is_empty()
                    || text.contains('/')
                    || (!is_result && (has_text || text.is_empty() || self.joins_names(&text))));
        }
        let typed = self.typed_values(value);
        let inner = match &self.exprs[value.index()] {
            // The linker follows a name by itself, unless a written type hides it.
            _ if !is_result && typed.iter().any(|&value| self.is_constant_name(value)) => {
                return true;
            }
            Expr::Union(items) | Expr::FirstKnown(items) if typed.is_empty() => items.to_vec(),
            _ => typed,
        };
        inner.into_iter().any(|value| self.is_address(value, is_result, depth))
    }

    fn joins_names(&self, text: &str) -> bool {
        let mut nodes = pieces(text).filter_map(|(_, node)| node);
        nodes.all(|node| self.is_constant_name(self.texts.lowered(node)))
    }

    fn is_constant_name(&self, value: ExprId) -> bool {
        matches!(self.exprs[value.index()], Expr::Name { name, .. } | Expr::Member { name, .. }
            if self.names.get(name).starts_with(char::is_uppercase))
    }

    fn step(&mut self, depth: u32) -> Option<u32> {
        self.texts.steps_left = self.texts.steps_left.checked_sub(1)?;
        depth.checked_sub(1)
    }

    fn source_of(&self, value: ExprId) -> Option<Match<'a>> {
        let node = self.texts.sources.get(value.index()).filter(|&&node| node != NodeId::ROOT)?;
        self.text_rule(*node)
    }

    fn typed_values(&self, written: ExprId) -> Vec<ExprId> {
        let typed = &self.texts.typed;
        let rest = &typed[typed.partition_point(|entry| entry.0.index() < written.index())..];
        rest.iter().take_while(|entry| entry.0 == written).map(|entry| entry.1).collect()
    }

    fn settled(&mut self, text: &str, depth: u32) -> Expr {
        let (mut template, mut holes) = (String::new(), Vec::new());
        for (piece, node) in pieces(text) {
            template.push_str(piece);
            if let Some(node) = node {
                template.push(HOLE);
                holes.push(match self.text_rule(node) {
                    Some(found) => self.text_of_match(&found, depth),
                    None => self.text_of_value(self.texts.lowered(node), depth),
                });
            }
        }
        Expr::Text { template: self.names.intern(template), holes: holes.into() }
    }

    fn text_of_match(&mut self, found: &Match, depth: u32) -> ExprId {
        let Some(depth) = self.step(depth) else { return ExprId::UNKNOWN };
        let mut settle = |text: String| {
            let text = self.settled(&text, depth);
            self.push(text)
        };
        if found.rule.role == Role::Text(TextRole::Either) {
            let items: Vec<_> = found.all(Part::Item).map(|item| settle(mark(item))).collect();
            return self.union_of(items).or(ExprId::UNKNOWN);
        }
        let text = self.settled(&self.spell(found, depth), depth);
        let value = self.push(text);
        match found.rule.framework.channel {
            "" => value,
            channel => {
                let name = self.names.intern(channel);
                self.push(Expr::Keyword { name, value })
            }
        }
    }

    /// The text itself if this file spells it, or else the names by which the linker can find it.
    fn text_of_value(&mut self, value: ExprId, depth: u32) -> ExprId {
        let Some(depth) = self.step(depth).filter(|_| value.is_known()) else {
            return ExprId::UNKNOWN;
        };
        if let Some(found) = self.source_of(value) {
            return self.text_of_match(&found, depth);
        }
        let typed = self.typed_values(value);
        let alternatives = match self.exprs[value.index()] {
            _ if !typed.is_empty() => typed,
            Expr::Union(ref items) => items.to_vec(),
            Expr::FirstKnown(ref items) => items.iter().take(1).copied().collect(),
            Expr::Keyword { value: of, .. } | Expr::Unwrap { of, .. } => vec![of],
            Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) => return value,
            Expr::Call { callee, .. } => return self.call_of(callee),
            Expr::Nothing => return ExprId::ABSENT,
            _ => return ExprId::UNKNOWN,
        };
        let texts: Vec<_> =
            alternatives.into_iter().map(|item| self.text_of_value(item, depth)).collect();
        self.union_of(texts).or(ExprId::UNKNOWN)
    }
}

/// Each piece of plain text, and the node whose mark follows it.
pub fn pieces(text: &str) -> impl Iterator<Item = (&str, Option<NodeId>)> {
    let mut parts = text.split(HOLE);
    std::iter::from_fn(move || {
        Some((parts.next()?, parts.next().and_then(|index| index.parse().ok()).map(NodeId::new)))
    })
}

/// `$1` is the first piece, and so on. `$?` is a text that is not known.
pub(super) fn fill_numbered(template: &str, pieces: &[String]) -> String {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (sign, rest) = part.split_at_checked(1).unwrap_or_default();
        match sign.parse::<usize>() {
            Ok(number) => text.extend(pieces.get(number.wrapping_sub(1)).map(String::as_str)),
            Err(_) => text.push_str(&mark(NodeId::ROOT)),
        }
        text.push_str(rest);
    }
    text
}

/// Puts the values in the places of `%s`, `%(name)d`, `{}` and `{0}`.
pub fn fill_format(
    format: &str,
    mut values: impl Iterator<Item = String>,
    unknown: &str,
) -> String {
    let (mut text, mut rest) = (String::new(), format);
    while let Some(start) = rest.find(['%', '{']) {
        let (before, field) = rest.split_at(start);
        text.push_str(before);
        let (sign, after) = field.split_at(1);
        let (is_named, end) = match (sign, after.find(')').filter(|_| after.starts_with('('))) {
            _ if after.starts_with(sign) => (false, None),
            ("{", _) => (after.starts_with(char::is_alphabetic), after.find('}')),
            (_, Some(close)) => (true, Some(close + 1)),
            _ => (false, after.find(|letter: char| letter.is_ascii_alphabetic())),
        };
        match end.and_then(|end| after.get(end + 1..).filter(|_| !after[..end].contains(HOLE))) {
            Some(remainder) => {
                text.push_str(values.next().filter(|_| !is_named).as_deref().unwrap_or(unknown));
                rest = remainder;
            }
            None => {
                text.push_str(sign);
                rest = after.strip_prefix(sign).unwrap_or(after);
            }
        }
    }
    text + rest
}

#[cfg(test)]
mod tests {
    use super::fill_format;

    #[test]
    fn a_format_takes_its_values_in_order() {
        let fill = |format| fill_format(format, ["a", "b"].map(String::from).into_iter(), "?");
        assert_eq!(fill("/%s/%03d/%s"), "/a/b/?");
        assert_eq!(fill("/{}/{1:x}"), "/a/b");
        assert_eq!(fill("/%(code)s/{name}/100%%"), "/?/?/100%");
    }
}
