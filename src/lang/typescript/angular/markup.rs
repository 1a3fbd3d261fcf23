//! Writes the elements and blocks of a template as TypeScript, with a scope for each variable.

use std::ops::Range;

use super::expressions::{self, UNKNOWN, split};
use crate::lang::templates::code::{Code, Token, find_from, text_at, tokens};
use crate::syntax::Translation;

/// What goes before the name of an element or an attribute for its class, and before that of an
/// element for its inputs and outputs. `queries/typescript/angular.scm` gives them their meaning.
const ELEMENTS: &str = "(await import.meta).";
const ATTRIBUTES: &str = "(import.meta++).";
const BINDINGS: &str = "(import.meta!).";
/// Past this many open elements, or scopes, no more are opened.
const MAX_NESTING: usize = 200;
const MAX_CLAUSES: usize = 8;
const VOID_ELEMENTS: &[&str] =
    &["area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];
/// The most common of those that are no component.
const PLAIN_ELEMENTS: &[&str] = &[
    "a",
    "button",
    "div",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "i",
    "img",
    "input",
    "label",
    "li",
    "option",
    "p",
    "select",
    "span",
    "table",
    "td",
    "th",
    "tr",
    "ul",
    "ng-container",
    "ng-template",
];
const BLOCKS: &[&str] = &["if", "else if", "for", "switch", "case", "defer"];

pub fn translate_file(source: &str) -> Translation {
    translate(source, 0..source.len(), "with(0){")
}

/// `literal` has its quotes.
pub fn translate_inline(literal: &str) -> Translation {
    let inside = 1..literal.len().saturating_sub(1);
    translate(
        literal,
        if literal.get(inside.clone()).is_some() { inside } else { 0..0 },
        "with(this){",
    )
}

fn translate(source: &str, inside: Range<usize>, header: &str) -> Translation {
    let mut writer = Writer {
        source: &source[..inside.end],
        at: inside.start,
        code: Code::default(),
        open: Vec::new(),
        scopes: 0,
        references: Vec::new(),
    };
    writer.code.write(header);
    while writer.next().is_some() {}
    writer.close_to(0);
    for (name, element) in writer.references {
        writer.code.name("let ", name, "=");
        match element {
            Some(element) => writer.code.name(&format!("new {ELEMENTS}"), element, ";"),
            None => writer.code.write(&format!("{UNKNOWN};")),
        }
    }
    writer.code.write("}");
    writer.code.finish()
}

struct Attribute<'s> {
    /// As it is written, with its brackets.
    text: &'s str,
    /// The name inside those.
    name: Range<usize>,
    value: Range<usize>,
}

struct Writer<'s> {
    source: &'s str,
    at: usize,
    code: Code,
    /// The name of each open element, or none for a block, with the number of scopes around it.
    open: Vec<(&'s str, usize)>,
    scopes: usize,
    /// Each `#name`, with the element that it stands for. They are in sight everywhere.
    references: Vec<(Range<usize>, Option<Range<usize>>)>,
}

impl<'s> Writer<'s> {
    fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    /// Moves past `end`, and returns what came before it.
    fn until(&mut self, end: &str) -> Option<Range<usize>> {
        let piece = self.at..find_from(self.source, self.at, end)?;
        self.at = piece.end + end.len();
        Some(piece)
    }

    fn take_while(&mut self, is_taken: impl Fn(char) -> bool) -> Range<usize> {
        let start = self.at;
        self.at = self.source.len() - self.rest().trim_start_matches(is_taken).len();
        start..self.at
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text);
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    /// `None` at the end, and at what is never closed.
    fn next(&mut self) -> Option<()> {
        self.at += self.rest().find(['<', '{', '}', '@'])?;
        if self.eat("<!--") {
            self.until("-->")?;
        } else if self.eat("</") {
            let name = &self.source[self.take_while(is_in_name)];
            let mut elements = self.open.iter().rev().take_while(|open| !open.0.is_empty());
            if let Some(steps) = elements.position(|open| open.0 == name) {
                self.close(self.open.len() - 1 - steps);
            }
        } else if self.eat("<") {
            if self.rest().starts_with(char::is_alphabetic) {
                self.element()?;
            }
        } else if self.eat("{{") {
            let piece = self.until("}}")?;
            self.statement(&tokens(self.source, piece));
        } else if self.eat("{") {
            self.enter("");
        } else if self.eat("}") {
            let block = self.open.iter().rposition(|open| open.0.is_empty());
            block.into_iter().for_each(|block| self.close(block));
        } else if self.eat("@") {
            self.block()?;
        }
        Some(())
    }

    fn enter(&mut self, name: &'s str) {
        if self.open.len() < MAX_NESTING {
            self.open.push((name, self.scopes));
        }
    }

    fn close(&mut self, index: usize) {
        self.close_to(self.open[index].1);
        self.open.truncate(index);
    }

    fn close_to(&mut self, scopes: usize) {
        self.code.write(&"}".repeat(self.scopes - scopes));
        self.scopes = scopes;
    }

    fn block(&mut self) -> Option<()> {
        if self.eat("let ") {
            let piece = self.until(";")?;
            if let [name, equals, value @ ..] = &tokens(self.source, piece)[..] {
                self.bind(name.range(), *equals, value);
            }
            return Some(());
        }
        let keyword = self.take_while(|letter| letter.is_ascii_lowercase() || letter == ' ');
        let keyword = self.source[keyword].trim_end();
        if !BLOCKS.contains(&keyword) || !self.eat("(") {
            return Some(());
        }
        let end = self.end_of_header()?;
        let header = tokens(self.source, self.at..end);
        self.at = end;
        self.until("{")?;
        self.enter("");
        let clauses = split(&header, &[";"]);
        for (index, &clause) in clauses.iter().enumerate().take(MAX_CLAUSES) {
            match (keyword, clause) {
                ("defer", [when, condition @ ..]) if when.text == "when" => {
                    self.statement(condition)
                }
                ("defer", _) => {}
                ("for", _) if index == 0 => self.iterate(clause),
                (_, [word, name]) if word.text == "as" => {
                    self.bind(name.range(), *word, clauses[0])
                }
                _ if index == 0 => self.statement(clause),
                _ => split(clause, &[","]).into_iter().for_each(|clause| self.later_clause(clause)),
            }
        }
        Some(())
    }

    /// The offset of the bracket that closes the one before `at`.
    fn end_of_header(&self) -> Option<usize> {
        let (mut depth, mut quote) = (1, None);
        let length = self.rest().bytes().position(|byte| {
            match (quote, byte) {
                (Some(_), _) => quote = quote.filter(|&quote| quote != byte),
                (None, b'\'' | b'"') => quote = Some(byte),
                (None, b'(') => depth += 1,
                (None, b')') => depth -= 1,
                _ => {}
            }
            depth == 0
        });
        Some(self.at + length?)
    }

    fn element(&mut self) -> Option<()> {
        let element = self.take_while(is_in_name);
        let (name, attributes) = (&self.source[element.clone()], self.attributes()?);
        let is_empty = self.source[..self.at].ends_with("/>") || VOID_ELEMENTS.contains(&name);
        if matches!(name, "script" | "style") && !is_empty {
            return self.until(&format!("</{name}")).map(drop);
        }
        let (outer, scopes) = (self.open.len(), self.scopes);
        self.enter(name);
        // The variables of a structural directive are in sight in the other attributes.
        for attribute in attributes.iter().filter(|it| it.text.starts_with('*')) {
            self.structural(&tokens(self.source, attribute.value.clone()));
        }
        let component = Some(element.clone()).filter(|_| !PLAIN_ELEMENTS.contains(&name));
        component.iter().for_each(|element| self.use_class(ELEMENTS, element.clone()));
        attributes.iter().for_each(|it| self.attribute(it, &element, component.is_some()));
        if is_empty || self.open.len() == outer {
            self.close_to(scopes);
            self.open.truncate(outer);
        }
        Some(())
    }

    /// Reads on to the end of the tag.
    fn attributes(&mut self) -> Option<Vec<Attribute<'s>>> {
        let mut attributes = Vec::new();
        loop {
            self.take_while(|letter| letter.is_whitespace() || letter == '/' || letter == '=');
            if self.rest().is_empty() || self.eat(">") {
                return Some(attributes);
            }
            let written =
                self.take_while(|letter| !letter.is_whitespace() && !"=>/".contains(letter));
            self.take_while(char::is_whitespace);
            let mut value = self.at..self.at;
            if self.eat("=") {
                self.take_while(char::is_whitespace);
                value = match ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
                    Some(quote) => self.until(quote)?,
                    None => self.take_while(|letter| !letter.is_whitespace() && letter != '>'),
                };
            }
            let text = &self.source[written.clone()];
            let inner =
                text.strip_prefix("let-").unwrap_or(text.trim_start_matches(['[', '(', '*', '#']));
            let start = written.end - inner.len();
            let name = start..start + inner.trim_end_matches([']', ')']).len();
            attributes.extend((!name.is_empty()).then_some(Attribute { text, name, value }));
        }
    }

    fn attribute(&mut self, attribute: &Attribute, element: &Range<usize>, is_component: bool) {
        let Attribute { text, name, value } = attribute;
        if text.starts_with('#') {
            return self.references.push((name.clone(), value.is_empty().then(|| element.clone())));
        } else if text.starts_with("let-") {
            return self.declare(name.clone());
        }
        let (is_bound, is_structural) = (text.starts_with(['[', '(']), text.starts_with('*'));
        let is_plain = text.contains('.')
            || ["class", "style", "id"].contains(text)
            || text.starts_with("aria-");
        if !is_plain {
            self.use_class(ATTRIBUTES, name.clone());
            if !value.is_empty() {
                self.code.name(ATTRIBUTES, name.clone(), ";");
            }
            if is_component {
                self.code.name(BINDINGS, element.clone(), ".");
                self.code.name("", name.clone(), ";");
            }
        }
        if is_bound {
            self.statement(&tokens(self.source, value.clone()));
        } else if !is_structural {
            let (source, mut at) = (&self.source[..value.end], value.start);
            while let Some(open) = find_from(source, at, "{{")
                && let Some(close) = find_from(source, open + 2, "}}")
            {
                self.statement(&tokens(source, open + 2..close));
                at = close;
            }
        }
    }

    fn use_class(&mut self, package: &str, selector: Range<usize>) {
        self.code.name(&format!("new {package}"), selector, ";");
    }

    /// `let item of items; trackBy: id`, or `user$ | async as user; else empty`.
    fn structural(&mut self, value: &[Token]) {
        for (index, clause) in split(value, &[";", ","]).into_iter().enumerate() {
            match clause {
                [word, rest @ ..] if word.text == "let" && text_at(rest, 1) == "of" => {
                    self.iterate(rest)
                }
                _ if index == 0 && text_at(clause, 0) != "let" => self.aliased(clause),
                _ => self.later_clause(clause),
            }
        }
    }

    /// `let i = index`, `index as i`, or a key and its expression.
    fn later_clause(&mut self, clause: &[Token]) {
        match clause {
            [word, name, ..] if word.text == "let" => self.declare(name.range()),
            [name, equals, _] if equals.text == "=" => self.declare(name.range()),
            [_, word, name] if word.text == "as" => self.declare(name.range()),
            [_, value @ ..] => self.aliased(value),
            [] => {}
        }
    }

    /// An expression, which may end with `as name`.
    fn aliased(&mut self, clause: &[Token]) {
        match clause {
            [value @ .., word, name] if word.text == "as" => self.bind(name.range(), *word, value),
            _ => self.statement(clause),
        }
    }

    /// `item of items`, which may end with `as name`.
    fn iterate(&mut self, clause: &[Token]) {
        let [item, word, items @ ..] = clause else { return };
        let (items, alias) = match items {
            [items @ .., word, name] if word.text == "as" => (items, Some(name)),
            _ => (items, None),
        };
        if self.hold(*word, items) {
            self.code.name("for(const ", item.range(), " of ");
            self.code.name("", word.range(), "){");
            if let Some(alias) = alias {
                self.code.name("let ", alias.range(), "=");
                self.code.name("", word.range(), ";");
            }
        }
    }

    fn bind(&mut self, name: Range<usize>, holder: Token, value: &[Token]) {
        if self.hold(holder, value) {
            self.code.name("{let ", name, "=");
            self.code.name("", holder.range(), ";");
        }
    }

    /// A variable may hide a name in its own value, as in `user() as user`. So the value first goes to
    /// one that is named after a keyword. If there is room, the caller must open a second scope.
    fn hold(&mut self, holder: Token, value: &[Token]) -> bool {
        if self.scopes >= MAX_NESTING {
            self.statement(value);
            return false;
        }
        self.scopes += 2;
        self.code.name("{let ", holder.range(), "=");
        self.statement(value);
        true
    }

    fn declare(&mut self, name: Range<usize>) {
        if self.scopes < MAX_NESTING {
            self.scopes += 1;
            self.code.name("{let ", name, &format!("={UNKNOWN};"));
        }
    }

    fn statement(&mut self, tokens: &[Token]) {
        expressions::write(&mut self.code, tokens);
        self.code.write(";");
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "-_:".contains(letter)
}
