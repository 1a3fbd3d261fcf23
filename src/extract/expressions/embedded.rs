//! Text that is code, although the grammar leaves it unparsed.

use crate::extract::lowering::{Frame, Lowering, Mode, Want};
use crate::extract::rules::{Match, Options, Part};
use crate::facts::{Decl, DeclKind, ExprId, SiteRole, Space};
use crate::syntax::NodeId;

/// Macro calls inside macro calls are parsed again at each level, up to this many.
const MAX_EMBEDDING: u32 = 8;

impl<'a> Lowering<'a> {
    /// Parses a part of the file again as code: a macro's arguments, or a type in quotes.
    pub fn embedded(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        if let Some(callee) = found.get(Part::Callee) {
            self.macro_call(callee);
        }
        let Some(body) = found.get(Part::Body).filter(|_| self.embedding < MAX_EMBEDDING) else {
            return ExprId::UNKNOWN;
        };
        if found.has(Options::TRANSLATED) {
            return self.translated(body);
        }
        let root = match self.tree.graft(body, ";") {
            Ok(root) => root,
            Err(failure) => {
                self.failure = Some(failure);
                return ExprId::UNKNOWN;
            }
        };
        // The grammar wraps the code in a file and a statement.
        let statement =
            self.tree.named_children(root).next().filter(|&first| !self.tree.is_error(first));
        let code = statement.and_then(|statement| self.tree.named_children(statement).next());
        let defined_before = self.decls.len();
        self.embedding += 1;
        let value = match code {
            Some(code) if found.has(Options::INLINE) => self.lower_children(code, want),
            Some(code) => self.lower(code, want),
            None => ExprId::UNKNOWN,
        };
        // What could not be parsed in one piece follows as further statements.
        self.walk(root, code.as_slice(), Want::VALUE);
        self.embedding -= 1;
        if self.decls[defined_before..].iter().any(Decl::is_symbol) {
            self.sinks.replace(body, root);
        }
        match found.rule.name {
            "" if want.mode == Mode::Type => value,
            "" => ExprId::UNKNOWN,
            name => self.intrinsic(name, [value].into()),
        }
    }

    /// The text is also lowered as the string that it is.
    fn translated(&mut self, text: NodeId) -> ExprId {
        let value = self.lower(text, Want::VALUE);
        let class = self.enclosing().find(|id| self.decls[id.index()].kind == DeclKind::Class);
        let Some(translate) = self.conventions.translate_embedded.filter(|_| class.is_some())
        else {
            return value;
        };
        match self.tree.graft_translation(text, &translate(self.tree.text(text))) {
            Ok(root) => {
                let outer = self.frame;
                self.frame = Frame { this: class, is_static: false, in_body: true, ..outer };
                self.declaration_scope(|this| this.lower_children(root, Want::VALUE));
                self.frame = outer;
            }
            Err(failure) => self.failure = Some(failure),
        }
        value
    }

    /// The names in text that is no code by itself, such as the body of a C macro.
    pub fn words(&mut self, found: &Match<'a>) {
        let (text, start) = (self.tree.text(found.node), self.tree.range(found.node).start);
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut offset = 0;
        while let Some(skipped) =
            text[offset..].find(|letter| is_letter(letter) || letter == '"' || letter == '/')
        {
            let (before, rest) = text.split_at(offset + skipped);
            let until = |end: &str| rest[1..].find(end).map_or(rest.len(), |at| at + 1 + end.len());
            let length = match rest.as_bytes() {
                [b'"', ..] => until("\""),
                [b'/', b'*', ..] => until("*/"),
                [b'/', b'/', ..] => rest.len(),
                [b'/', ..] => 1,
                _ => rest.find(|letter| !is_letter(letter)).unwrap_or(rest.len()),
            };
            let (word, after) = rest.split_at(length);
            offset = before.len() + length;
            let (lead, after) = (before.trim_end(), after.trim_start());
            let is_plain = word.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
                && !lead.ends_with(['.', '#', '\''])
                && !lead.ends_with("->")
                && !lead.ends_with("::")
                && !after.starts_with("##");
            if is_plain && !found.rule.ignored.contains(&word) {
                let is_call = after.starts_with('(');
                let name = self.names.intern(word);
                let expr = self.use_name(name, if is_call { Space::Callee } else { Space::Value });
                self.add_site(
                    if is_call { SiteRole::Call } else { SiteRole::Reference },
                    found.node,
                    name,
                    expr,
                );
                if let Some(site) = self.sites.last_mut() {
                    (site.line, site.column) = self.tree.position(start + before.len() as u32);
                }
            }
        }
    }
}
