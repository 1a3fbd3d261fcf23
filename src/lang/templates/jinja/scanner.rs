//! Finds the tags of a template, and writes what each names as `queries/jinja/code.scm` expects it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::lang::templates::code::{Code, Token, find_from, text_at, tokens};
use crate::syntax::Translation;

/// Macros inside more than these are a part of the one around them.
const MAX_NESTING: usize = 16;
/// A name that is put together from more pieces is not followed.
const MAX_PIECES: usize = 32;
/// The tags that no library defines, but for those that start with `end`.
const KEYWORDS: &[&str] = &[
    "if",
    "elif",
    "else",
    "for",
    "empty",
    "block",
    "with",
    "set",
    "call",
    "do",
    "autoescape",
    "trans",
    "translate",
    "blocktrans",
    "blocktranslate",
    "plural",
    "pluralize",
    "csrf_token",
    "spaceless",
    "cycle",
    "firstof",
    "ifchanged",
    "regroup",
    "break",
    "continue",
];
/// The words before a bracket that call nothing.
const OPERATORS: &[&str] = &["if", "else", "in", "not", "and", "or", "super", "caller", "_"];
/// The variables that the engine provides.
const PROVIDED: &[&str] = &["forloop", "loop", "block", "perms", "self"];
/// The filters and keywords that are given the name of a member in a string.
const TAKE_MEMBERS: &[&str] =
    &["dictsort", "dictsortreversed", "attribute", "attr", "selectattr", "rejectattr", "groupby"];
/// What follows the name of the template in a tag.
const OPTIONS: &[&str] = &["with", "without", "only", "ignore"];

struct Tag<'s> {
    tokens: Vec<Token<'s>>,
    is_statement: bool,
    inside: Range<usize>,
}

pub fn translate(source: &str) -> Translation {
    let tags = tags(source);
    let macros = tags.iter().flat_map(declared).collect();
    let mut writer = Writer { code: Code::default(), macros, depth: 0 };
    for tag in &tags {
        match tag.tokens.split_first() {
            Some((&word, rest)) if tag.is_statement => writer.statement(word, rest, &tag.inside),
            _ => writer.expression(&tag.tokens),
        }
    }
    writer.code.write(&"}".repeat(writer.depth.min(MAX_NESTING)));
    writer.code.finish()
}

/// Those that are not commented out or quoted. An opening that nothing closes is text.
fn tags(source: &str) -> Vec<Tag<'_>> {
    let (mut tags, mut at, mut opaque) = (Vec::new(), 0, None);
    let mut unclosed = Vec::new();
    while let Some(open) = find_from(source, at, "{") {
        at = open + 1;
        let closer = match source.as_bytes().get(at) {
            Some(b'%') => "%}",
            Some(b'{') if opaque.is_none() => "}}",
            Some(b'#') if opaque.is_none() => "#}",
            _ => continue,
        };
        if unclosed.contains(&closer) {
            continue;
        }
        let Some(close) = find_from(source, open + 2, closer) else {
            unclosed.push(closer);
            continue;
        };
        at = close + 2;
        let (inside, is_statement) = (open + 2..close, closer == "%}");
        let mut tokens = if closer == "#}" { Vec::new() } else { tokens(source, inside.clone()) };
        tokens.drain(..usize::from(matches!(text_at(&tokens, 0), "-" | "+")));
        tokens.pop_if(|last| matches!(last.text, "-" | "+"));
        let word = if is_statement { text_at(&tokens, 0) } else { "" };
        match opaque {
            Some(start) => opaque = opaque.filter(|_| word.strip_prefix("end") != Some(start)),
            None if matches!(word, "comment" | "raw" | "verbatim") => opaque = Some(word),
            None => tags.push(Tag { tokens, is_statement, inside }),
        }
    }
    tags
}

/// The names that a tag gives to macros, or to a file of them.
fn declared<'s>(tag: &Tag<'s>) -> Vec<&'s str> {
    match &tag.tokens[..] {
        _ if !tag.is_statement => Vec::new(),
        [word, name, ..] if word.text == "macro" => vec![name.text],
        [word, source, _, rest @ ..]
            if matches!(word.text, "import" | "from") && source.is_string() =>
        {
            imported(rest).map(|(name, alias)| alias.unwrap_or(name).text).collect()
        }
        _ => Vec::new(),
    }
}

/// Each name of `a, b as c`, with its alias.
fn imported<'s>(list: &[Token<'s>]) -> impl Iterator<Item = (Token<'s>, Option<Token<'s>>)> {
    list.split(|token| token.text == ",").filter_map(|item| {
        let alias = item.get(2).filter(|alias| alias.is_word() && item[1].text == "as");
        Some((*item.first().filter(|name| name.is_word())?, alias.copied()))
    })
}

struct Writer<'s> {
    code: Code,
    macros: FxHashSet<&'s str>,
    /// How many macros are open.
    depth: usize,
}

impl Writer<'_> {
    fn statement(&mut self, word: Token, rest: &[Token], inside: &Range<usize>) {
        match (word.text, rest) {
            ("extends" | "include", _) => {
                let end = rest.iter().position(|token| OPTIONS.contains(&token.text));
                self.render(&rest[..end.unwrap_or(rest.len())]);
            }
            ("import", [source, _, alias, ..]) if source.is_string() && alias.is_word() => {
                self.code.name("import*as ", alias.range(), " ");
                self.code.string("from", *source, ";");
            }
            ("from", [source, _, names @ ..]) if source.is_string() => {
                self.code.write("import{");
                for (name, alias) in imported(names) {
                    self.code.name("", name.range(), "");
                    alias.into_iter().for_each(|alias| self.code.name(" as ", alias.range(), ""));
                    self.code.write(",");
                }
                self.code.string("}from", *source, ";");
            }
            ("macro", [name, parameters @ ..]) if name.is_word() => {
                self.depth += 1;
                if self.depth <= MAX_NESTING {
                    self.code.open_function(name.range(), name.end()..inside.end);
                }
                return self.expression(parameters);
            }
            ("endmacro", _) if self.depth > 0 => {
                if self.depth <= MAX_NESTING {
                    self.code.close_function(word.range());
                }
                self.depth -= 1;
            }
            ("load", _) => return self.load(rest),
            ("url", [name, ..]) if name.is_string() => self.route(*name),
            ("filter", [name, ..]) if name.is_word() => self.code.name("-", name.range(), ";"),
            (name, _)
                if word.is_word() && !KEYWORDS.contains(&name) && !name.starts_with("end") =>
            {
                self.code.name("+", word.range(), ";");
                if name != "static" {
                    self.handed_template(rest.first());
                }
            }
            _ => {}
        }
        self.expression(rest);
    }

    /// `a b.c`, or `x y from a`.
    fn load(&mut self, names: &[Token]) {
        let start = names.iter().position(|name| name.text == "from").map_or(0, |at| at + 1);
        for name in names[start..].chunk_by(|one, next| one.end() == next.start) {
            self.code.name("!", name[0].start..name[name.len() - 1].end(), ";");
        }
    }

    /// The tokens are a name, a choice of names, or the pieces of one.
    fn render(&mut self, name: &[Token]) {
        let is_joint = |token: &Token| matches!(token.text, "~" | "+" | "|" | "add" | ":");
        let is_built = name.iter().any(|token| matches!(token.text, "~" | "+" | "add"));
        if is_built && name.len() <= MAX_PIECES {
            self.code.write("throw ''");
            for piece in name.split(is_joint).filter(|piece| !piece.is_empty()) {
                match piece {
                    [string] if string.is_string() => self.code.string("+", *string, ""),
                    _ => self.code.name("+", piece[0].range(), ""),
                }
            }
            self.code.write(";");
        } else if name.iter().any(|token| token.is_string()) {
            for &string in name.iter().filter(|token| token.is_string()) {
                let is_relative = string.content().text.starts_with('.');
                self.code.string(if is_relative { "delete " } else { "throw " }, string, ";");
            }
        } else if let Some(variable) = name.first() {
            self.code.name("throw ", variable.range(), ";");
        }
    }

    /// A tag or a function that is given the name of a page is taken to render it.
    fn handed_template(&mut self, argument: Option<&Token>) {
        if let Some(&name) =
            argument.filter(|it| it.is_string() && it.content().text.ends_with(".html"))
        {
            self.render(&[name]);
        }
    }

    /// With a leading dot, it is one of the blueprint that renders the template.
    fn route(&mut self, name: Token) {
        let is_relative = name.content().text.starts_with('.');
        self.code.string(if is_relative { "void " } else { "return " }, name, ";");
    }

    fn expression(&mut self, tokens: &[Token]) {
        for window in tokens.windows(3).filter(|it| TAKE_MEMBERS.contains(&it[0].text)) {
            let (path, mut start) = (window[2].content(), window[2].start + 1);
            for name in path.text.split('.').filter(|_| window[2].is_string()) {
                if !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_') {
                    self.code.name("null.", start..start + name.len(), ";");
                }
                start += name.len() + 1;
            }
        }
        for (index, word) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
            let before = |steps: usize| text_at(tokens, index.wrapping_sub(steps));
            let is_call = text_at(tokens, index + 1) == "(";
            let argument = tokens.get(index + 2).filter(|_| is_call);
            let is_first_member = before(1) == "." && before(3) != ".";
            match before(1) {
                _ if is_call && word.text == "url_for" => {
                    argument.filter(|it| it.is_string()).into_iter().for_each(|&it| self.route(it));
                }
                _ if is_first_member && PROVIDED.contains(&before(2)) => {}
                _ if is_first_member && is_call && self.macros.contains(before(2)) => {
                    self.code.name("", tokens[index - 2].range(), ".");
                    self.code.name("", word.range(), "();");
                }
                "by" => self.code.name("null.", word.range(), ";"),
                "." => self.code.name("null.", word.range(), if is_call { "();" } else { ";" }),
                "|" => self.code.name("-", word.range(), ";"),
                _ if OPERATORS.contains(&word.text) => {}
                "is" => self.code.name("~", word.range(), ";"),
                "not" if before(2) == "is" => self.code.name("~", word.range(), ";"),
                _ if is_call && self.macros.contains(word.text) => {
                    self.code.name("", word.range(), "();");
                }
                _ if is_call => {
                    self.code.name("+", word.range(), ";");
                    self.handed_template(argument);
                }
                _ => {}
            }
        }
    }
}
