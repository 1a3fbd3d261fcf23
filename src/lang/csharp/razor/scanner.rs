//! Tells Razor's code from its markup, and writes the code as C#.
//!
//! What has no form in C# becomes a statement that no program would hold, for `razor.scm` to match.

use std::ops::Range;

use crate::syntax::{ParseFailure, Translation};

/// Markup and code inside one another.
const MAX_NESTING: u32 = 400;
/// The type of the model is written again for each use, so it must be no longer than this.
const MAX_MODEL: usize = 200;
const STATEMENTS: &[&str] =
    &["if", "for", "foreach", "while", "do", "switch", "try", "lock", "using"];
const CONTINUATIONS: &[&str] = &["else", "catch", "finally"];
const VOID_TAGS: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
/// The directives that name nothing.
const SETTINGS: &[&str] =
    &["addTagHelper", "removeTagHelper", "tagHelperPrefix", "rendermode", "typeparam", "section"];

pub fn translate(source: &str) -> Result<Translation, ParseFailure> {
    let mut scanner = Scanner { source, ..Scanner::default() };
    scanner.markup(End::File)?;
    let Scanner { header, bases, members, code, .. } = scanner;
    let parts = [header, vec![Added("class _")], bases, vec![Added("{")], members];
    let markup = [vec![Added("\n~_(){")], code, vec![Added("\n}}")]];
    let mut translation = Translation::default();
    for piece in parts.into_iter().chain(markup).flatten() {
        match piece {
            Added(code) => translation.write(code),
            Copied(range) => translation.copy(source, range.start as u32..range.end as u32),
        }
    }
    Ok(translation)
}

#[derive(Clone)]
enum Piece {
    Added(&'static str),
    Copied(Range<usize>),
}
use Piece::{Added, Copied};

/// Where a stretch of markup ends.
#[derive(Clone, Copy, PartialEq)]
enum End {
    File,
    Line,
    /// With the element that it starts with.
    Element,
}

#[derive(Default)]
struct Scanner<'s> {
    source: &'s str,
    at: usize,
    nesting: u32,
    /// The type of the model.
    model: Option<Range<usize>>,
    header: Vec<Piece>,
    bases: Vec<Piece>,
    members: Vec<Piece>,
    code: Vec<Piece>,
}

type Scanned<T = ()> = Result<T, ParseFailure>;

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn starts_name(byte: u8) -> bool {
    is_letter(byte) && !byte.is_ascii_digit()
}

impl<'s> Scanner<'s> {
    /// Zero past the end.
    fn peek(&self, ahead: usize) -> u8 {
        self.source.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn is_done(&self) -> bool {
        self.at >= self.source.len()
    }

    fn rest(&self) -> &'s [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn text(&self, range: &Range<usize>) -> &'s str {
        self.source.get(range.clone()).unwrap_or_default()
    }

    fn take(&mut self, fits: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| fits(byte)).count();
        start..self.at
    }

    fn skip_blanks(&mut self) {
        self.take(|byte| byte.is_ascii_whitespace());
    }

    fn skip_past(&mut self, opening: usize, end: &str) {
        self.at += opening;
        let found = memchr::memmem::find(self.rest(), end.as_bytes());
        self.at = found.map_or(self.source.len(), |offset| self.at + offset + end.len());
    }

    fn emit(&mut self, before: &'static str, range: Range<usize>, after: &'static str) {
        self.code.extend([Added(before), Copied(range), Added(after)]);
    }

    fn markup(&mut self, end: End) -> Scanned {
        let (mut outermost, mut open) = ("", 0);
        while !self.is_done() {
            match self.peek(0) {
                b'\n' if end == End::Line => break,
                b'@' => self.transition()?,
                b'<' if self.peek(1).is_ascii_alphabetic() || self.peek(1) == b'/' => {
                    let (name, change) = self.tag()?;
                    if outermost.is_empty() {
                        outermost = name;
                    }
                    open += if name.eq_ignore_ascii_case(outermost) { change } else { 0 };
                    if end == End::Element && open <= 0 {
                        break;
                    }
                }
                _ => self.at += 1,
            }
        }
        Ok(())
    }

    /// Returns its name, and by how many it changes the open elements.
    fn tag(&mut self) -> Scanned<(&'s str, i32)> {
        let is_end = self.peek(1) == b'/';
        self.at += 1 + usize::from(is_end);
        let name = self.take(|byte| is_letter(byte) || b".-:".contains(&byte));
        let tag = self.text(&name);
        let is_component = tag.starts_with(char::is_uppercase) && is_path(tag) && !is_end;
        if is_component {
            self.emit("if(sizeof(", name, "));");
        }
        let mut link = [None, None];
        while !self.is_done() && !b"<>".contains(&self.peek(0)) {
            let is_directive = self.peek(0) == b'@' && self.is_directive_attribute();
            if self.peek(0) == b'@' && !is_directive {
                self.transition()?;
                continue;
            }
            let start = self.at;
            self.at += usize::from(is_directive);
            if self.take(|byte| is_letter(byte) || b"-:".contains(&byte)).is_empty() {
                self.at += 1;
            } else if self.peek(0) == b'=' && b"\"'".contains(&self.peek(1)) {
                let attribute = self.text(&(start..self.at));
                let Some(value) = self.attribute_value()? else { continue };
                match attribute {
                    "asp-controller" => link[0] = Some(value),
                    "asp-action" => link[1] = Some(value),
                    _ => self.attribute(tag, is_component, attribute, value),
                }
            }
        }
        match link {
            [Some(controller), Some(action)] => {
                self.emit("throw(", controller, ",");
                self.emit("", action, ");");
            }
            [None, Some(action)] => self.emit("throw(", action, ");"),
            _ => {}
        }
        let is_empty =
            self.source.as_bytes().get(self.at - 1) == Some(&b'/') || VOID_TAGS.contains(&tag);
        self.at += usize::from(self.peek(0) == b'>');
        Ok((tag, if is_end { -1 } else { i32::from(!is_empty) }))
    }

    /// As `@onclick="Save"` is.
    fn is_directive_attribute(&self) -> bool {
        let is_part = |byte: &&u8| is_letter(**byte) || b"-:".contains(byte);
        self.peek(1 + self.rest()[1..].iter().take_while(is_part).count()) == b'='
    }

    /// From the `=` on. Returns the value with its quotes, unless it switches to code by itself.
    fn attribute_value(&mut self) -> Scanned<Option<Range<usize>>> {
        let (start, quote, written) = (self.at + 1, self.peek(1), self.code.len());
        self.at += 2;
        while !self.is_done() && self.peek(0) != quote {
            match self.peek(0) {
                b'@' => self.transition()?,
                _ => self.at += 1,
            }
        }
        let is_plain = self.code.len() == written && self.peek(0) == b'"';
        self.at += 1;
        Ok(is_plain.then_some(start..self.at))
    }

    /// The values that are code although no `@` says so, and those that name a partial view.
    fn attribute(&mut self, tag: &str, is_component: bool, name: &str, quoted: Range<usize>) {
        let value = quoted.start + 1..quoted.end - 1;
        let text = self.text(&value);
        let is_callback =
            name.strip_prefix("On").is_some_and(|it| it.starts_with(char::is_uppercase))
                || name.ends_with("Changed")
                || ["Model", "For", "Items", "Data"].contains(&name);
        let is_directive = name.starts_with('@')
            && !["@formname", "@rendermode"].contains(&name)
            && !name.ends_with(":event")
            && !name.ends_with(":format");
        let is_code = is_directive || name == "asp-items" || (is_component && is_callback);
        let is_closed = text.matches('(').count() == text.matches(')').count();
        match (tag, name, self.model.clone()) {
            ("partial", "name", _) => self.emit("throw ", quoted, ";"),
            (_, "asp-for" | "asp-validation-for", Some(model))
            | ("partial", "for", Some(model))
                if is_path(text) =>
            {
                self.emit("if(default(", model, ").");
                self.emit("", value, ");");
            }
            (_, "Context", _) if is_path(text) => self.emit("var ", value, ";"),
            _ if is_code && (is_path(text) || (is_closed && text.contains('('))) => {
                self.emit("if(", value, ");")
            }
            _ => {}
        }
    }

    /// At an `@`.
    fn transition(&mut self) -> Scanned {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(ParseFailure::TooDeep);
        }
        let before = &self.source.as_bytes()[..self.at];
        let is_address = before.last().is_some_and(u8::is_ascii_alphanumeric);
        match self.peek(1) {
            b'*' => self.skip_past(2, "*@"),
            b'@' => self.at += 2,
            b'{' => {
                // Its variables stay in sight after it.
                self.at += 2;
                self.code_until(b'}')?;
                self.code.push(Added("\n"));
            }
            b'(' => {
                self.at += 1;
                self.code.push(Added("if"));
                self.bracketed()?;
                self.code.push(Added(";"));
            }
            next if starts_name(next) && !is_address => {
                self.at += 1;
                let word = self.take(is_letter);
                self.after_word(word)?;
            }
            _ => self.at += 1,
        }
        self.nesting -= 1;
        Ok(())
    }

    fn after_word(&mut self, word: Range<usize>) -> Scanned {
        let next = self.rest().iter().find(|byte| !byte.is_ascii_whitespace()).copied();
        let keyword = self.text(&word);
        if matches!(keyword, "code" | "functions") && next == Some(b'{') {
            self.skip_past(0, "{");
            std::mem::swap(&mut self.code, &mut self.members);
            self.code_until(b'}')?;
            self.code.push(Added("\n"));
            std::mem::swap(&mut self.code, &mut self.members);
        } else if STATEMENTS.contains(&keyword) && matches!(next, Some(b'(' | b'{')) {
            self.statement(word)?;
        } else if !self.directive(word.clone()) {
            self.expression(word)?;
        }
        Ok(())
    }

    /// Returns whether the word starts one.
    fn directive(&mut self, word: Range<usize>) -> bool {
        let before = self.text(&(0..word.start - 1)).trim_end_matches([' ', '\t', '\u{feff}']);
        let starts_line = before.is_empty() || before.ends_with(['\n', '\r', ';']);
        if !starts_line || !(self.is_done() || self.peek(0).is_ascii_whitespace()) {
            return false;
        }
        let line = self.take(|byte| !b"\n\r;@".contains(&byte));
        let text = self.text(&line);
        let start = line.end - text.trim_start().len();
        let value = start..start + text.trim().len();
        let (keyword, written) = (self.text(&word), Copied(value.clone()));
        match keyword {
            "page" if value.is_empty() => {
                self.members.extend([Added("_ "), Copied(word), Added(";")])
            }
            "page" => self.members.extend([Added("_ _="), written, Added(";")]),
            "using" => self.header.extend([Added("using "), written, Added(";")]),
            "namespace" => self.header.extend([Added("namespace "), written, Added(";")]),
            "inject" => self.members.extend([written, Added(";")]),
            "inherits" | "implements" => {
                self.bases.extend([Added(if self.bases.is_empty() { ":" } else { "," }), written])
            }
            "model" => {
                self.members.extend([Added("event "), written, Added(" _;")]);
                self.model = Some(value).filter(|name| name.len() <= MAX_MODEL);
            }
            "layout" => self.emit("if(sizeof(", value, "));"),
            "attribute" => self.emit("", value, "void _(){}"),
            _ => {
                self.at = word.end;
                return SETTINGS.contains(&keyword);
            }
        }
        true
    }

    /// A name with its members, calls and indexes.
    fn expression(&mut self, mut word: Range<usize>) -> Scanned {
        if self.text(&word) == "await" && self.peek(0) == b' ' {
            self.at += 1;
            word.end = self.take(is_letter).end;
        }
        self.emit("if(", word, "");
        loop {
            let (start, sign) = (self.at, usize::from(b"?!".contains(&self.peek(0))));
            match self.peek(sign) {
                b'.' if starts_name(self.peek(sign + 1)) => {
                    self.at += sign + 1;
                    let end = self.take(is_letter).end;
                    self.code.push(Copied(start..end));
                }
                bracket @ (b'(' | b'[') if sign == 0 || bracket == b'[' => {
                    self.at += sign;
                    self.bracketed()?;
                }
                _ => break,
            }
        }
        self.code.push(Added(");"));
        Ok(())
    }

    /// With all its clauses.
    fn statement(&mut self, keyword: Range<usize>) -> Scanned {
        let is_loop = self.text(&keyword) == "do";
        self.emit("", keyword, " ");
        let mut has_body = false;
        loop {
            self.skip_blanks();
            let (start, bracket) = (self.at, self.peek(0));
            if self.rest().starts_with(b"@*") {
                self.skip_past(2, "*@");
            } else if !has_body && b"({".contains(&bracket) {
                has_body = bracket == b'{';
                self.bracketed()?;
            } else {
                let word = self.take(is_letter);
                let goes_on = match self.text(&word) {
                    "while" => is_loop && has_body,
                    "if" | "when" => !has_body,
                    other => has_body && CONTINUATIONS.contains(&other),
                };
                if !goes_on {
                    self.at = start;
                    self.code.push(Added(";"));
                    return Ok(());
                }
                has_body = false;
                self.emit(" ", word, " ");
            }
        }
    }

    /// At an opening bracket.
    fn bracketed(&mut self) -> Scanned {
        let (closer, spelled) = match self.peek(0) {
            b'(' => (b')', ")"),
            b'[' => (b']', "]"),
            _ => (b'}', "}"),
        };
        self.code.push(Copied(self.at..self.at + 1));
        self.at += 1;
        let is_closed = self.code_until(closer)?;
        self.code.push(if is_closed { Copied(self.at - 1..self.at) } else { Added(spelled) });
        Ok(())
    }

    /// Copies code, and reads the markup in it. Returns whether it has found and passed `closer`.
    fn code_until(&mut self, closer: u8) -> Scanned<bool> {
        let (mut start, mut depth) = (self.at, 0_usize);
        let mut last = if closer == b'}' { b'{' } else { b'(' };
        self.type_model_parameter(&mut start);
        while !self.is_done() {
            let (byte, next) = (self.peek(0), self.peek(1));
            let starts_statement = b"{};:".contains(&last) && closer == b'}';
            let is_markup = match byte {
                b'<' => starts_statement && (next.is_ascii_alphabetic() || b"!/".contains(&next)),
                b'@' => b"*:<".contains(&next) || (starts_statement && !b"\"$".contains(&next)),
                _ => false,
            };
            if is_markup {
                self.code.push(Copied(start..self.at));
                last = if self.markup_in_code()? { b';' } else { last };
                start = self.at;
                continue;
            }
            match (byte, next) {
                (b'/', b'/') => self.skip_past(2, "\n"),
                (b'/', b'*') => self.skip_past(2, "*/"),
                (b'"' | b'\'', _) => self.skip_string(),
                _ if byte == closer && depth == 0 => {
                    self.code.push(Copied(start..self.at));
                    self.at += 1;
                    return Ok(true);
                }
                _ => {
                    depth += usize::from(b"([{".contains(&byte));
                    depth = depth.saturating_sub(usize::from(b")]}".contains(&byte)));
                    self.at += 1;
                }
            }
            if !byte.is_ascii_whitespace() && !matches!((byte, next), (b'/', b'/' | b'*')) {
                last = byte;
            }
        }
        self.code.extend([Copied(start..self.source.len()), Added("\n")]);
        Ok(false)
    }

    /// The lambda of a helper such as `Html.DisplayFor(m => m.Name)` is given the model.
    fn type_model_parameter(&mut self, start: &mut usize) {
        let is_helper = self.source.as_bytes()[..self.at].ends_with(b"For(");
        let Some(model) = self.model.clone().filter(|_| is_helper) else { return };
        let name = self.take(is_letter);
        self.skip_blanks();
        if self.rest().starts_with(b"=>") {
            self.emit("(", model, " ");
            self.emit("", name, ")");
            *start = self.at;
        }
    }

    /// Returns whether it was a statement.
    fn markup_in_code(&mut self) -> Scanned<bool> {
        self.nesting += 1;
        let mut is_statement = true;
        match (self.peek(0), self.peek(1)) {
            _ if self.nesting > MAX_NESTING => return Err(ParseFailure::TooDeep),
            (b'<', b'!') if self.rest().starts_with(b"<!--") => self.skip_past(4, "-->"),
            (b'<', b'!') => self.skip_past(2, ">"),
            (b'<', _) => self.markup(End::Element)?,
            (_, b':') => {
                self.at += 2;
                self.markup(End::Line)?;
            }
            (_, b'<') => {
                self.at += 1;
                self.code.push(Added("()=>{"));
                self.markup(End::Element)?;
                self.code.push(Added("}"));
                is_statement = false;
            }
            (_, next) => {
                self.transition()?;
                is_statement = next != b'*';
            }
        }
        self.nesting -= 1;
        Ok(is_statement)
    }

    fn skip_string(&mut self) {
        let (quote, before) = (self.peek(0), &self.source.as_bytes()[..self.at]);
        if quote == b'"' && (before.ends_with(b"@") || before.ends_with(b"@$")) {
            self.skip_past(1, "\"");
            while self.peek(0) == b'"' {
                self.skip_past(1, "\"");
            }
        } else if self.rest().starts_with(b"\"\"\"") {
            self.skip_past(3, "\"\"\"");
        } else {
            self.at += 1;
            while !self.is_done() && ![quote, b'\n'].contains(&self.peek(0)) {
                self.at += if self.peek(0) == b'\\' { 2 } else { 1 };
            }
            self.at = self.source.len().min(self.at + 1);
        }
    }
}

/// Names with dots between them.
fn is_path(text: &str) -> bool {
    let is_name =
        |name: &str| name.bytes().next().is_some_and(starts_name) && name.bytes().all(is_letter);
    text.split('.').all(is_name)
}
