//! The items of a Rust file that decide which tests it has, with the `cfg` of each.
//!
//! The outline lacks attributes and macro calls, and parsing every file for each query is too slow.

use crate::base::paths;
use crate::lang::testing::condition::{Condition, MAX_DEPTH};

#[derive(Clone, Copy, PartialEq)]
enum Token<'s> {
    Word(&'s str),
    Text(&'s str),
    Mark(u8),
    /// The opening bracket, and what lies inside.
    Group(u8, &'s str),
}

struct Tokens<'s>(&'s str);

impl<'s> Tokens<'s> {
    /// Like [`flat`](Self::flat), past most of what can neither be nor hide a bracket.
    fn skip_plain(&mut self) -> Option<Token<'s>> {
        // A table, since this loop sees most bytes of every file.
        static STOPS: [bool; 256] = {
            let (mut stops, mut marks) = ([false; 256], b"()[]{}\"'/".as_slice());
            while let [mark, rest @ ..] = marks {
                (stops[*mark as usize], marks) = (true, rest);
            }
            stops
        };
        let bytes = self.0.as_bytes();
        let mut at = bytes.iter().position(|&byte| STOPS[usize::from(byte)]).unwrap_or(bytes.len());
        // What stands before a quote says whether the text is raw.
        if bytes.get(at) == Some(&b'"') {
            at = self.0[..at].trim_end_matches(['#', 'r', 'b', 'c']).len();
        }
        self.0 = &self.0[at..];
        self.flat()
    }

    /// The next one, where brackets are marks.
    fn flat(&mut self) -> Option<Token<'s>> {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte > 0x7f;
        loop {
            let text = self.0.trim_ascii_start();
            let (token, length) = match *text.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => {
                    (None, memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len()))
                }
                [b'/', b'*', ..] => (None, comment_length(text)),
                [b'"', ..] => {
                    let end = closing_quote(text, b'"');
                    (Some(Token::Text(&text[1..end])), end + 1)
                }
                // A quote that no second one follows starts a lifetime.
                [b'\'', next, ..] if next == b'\\' || text.chars().nth(2) == Some('\'') => {
                    (None, closing_quote(text, b'\'') + 1)
                }
                [first, ..] if is_word(first) => {
                    let end = text.bytes().position(|byte| !is_word(byte)).unwrap_or(text.len());
                    let (word, rest) = text.split_at(end);
                    let quoted = rest.trim_start_matches('#');
                    let hashes = &rest[..rest.len() - quoted.len()];
                    match quoted.strip_prefix('"') {
                        Some(inner) if matches!(word, "r" | "br" | "cr") => {
                            let length = inner.find(&format!("\"{hashes}")).unwrap_or(inner.len());
                            (
                                Some(Token::Text(&inner[..length])),
                                end + length + 2 * hashes.len() + 2,
                            )
                        }
                        _ if word == "r" && hashes == "#" => (None, 2),
                        _ => (Some(Token::Word(word)), end),
                    }
                }
                [first, ..] => (Some(Token::Mark(first)), 1),
            };
            self.0 = text.get(length..).unwrap_or("");
            if token.is_some() {
                return token;
            }
        }
    }
}

impl<'s> Iterator for Tokens<'s> {
    type Item = Token<'s>;

    fn next(&mut self) -> Option<Token<'s>> {
        let open = match self.flat()? {
            Token::Mark(open @ (b'(' | b'[' | b'{')) => open,
            other => return Some(other),
        };
        let (inside, mut depth) = (self.0, 1usize);
        while let Some(token) = self.skip_plain() {
            match token {
                Token::Mark(b'(' | b'[' | b'{') => depth += 1,
                Token::Mark(b')' | b']' | b'}') if depth == 1 => {
                    return Some(Token::Group(open, &inside[..inside.len() - self.0.len() - 1]));
                }
                Token::Mark(b')' | b']' | b'}') => depth -= 1,
                _ => {}
            }
        }
        Some(Token::Group(open, inside))
    }
}

fn closing_quote(text: &str, quote: u8) -> usize {
    let mut is_escaped = true;
    let closes = |byte: u8| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = byte == b'\\' && !was_escaped;
        byte == quote && !was_escaped
    };
    text.bytes().position(closes).unwrap_or(text.len())
}

fn comment_length(text: &str) -> usize {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 2, 1usize);
    while depth > 0 && at < bytes.len() {
        match bytes[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}

/// What stands inside `cfg(...)`. A name with a value becomes `name=value`.
pub fn condition(text: &str) -> Condition {
    Condition::All(conditions(text, 0))
}

fn conditions(text: &str, depth: usize) -> Vec<Condition> {
    let tokens: Vec<_> = Tokens(text).collect();
    let one = |tokens: &[Token]| match *tokens {
        [Token::Word(name)] => Condition::Name(name.to_owned()),
        [Token::Word(name), Token::Mark(b'='), Token::Text(value)] => {
            Condition::Name(format!("{name}={value}"))
        }
        [Token::Word(name), Token::Group(_, inner)] if depth < MAX_DEPTH => {
            let parts = conditions(inner, depth + 1);
            match name {
                "all" => Condition::All(parts),
                "any" => Condition::Any(parts),
                "not" => Condition::Not(Condition::All(parts).into()),
                _ => Condition::Unknown,
            }
        }
        _ => Condition::Unknown,
    };
    tokens
        .split(|token| *token == Token::Mark(b','))
        .filter(|part| !part.is_empty())
        .map(one)
        .collect()
}

pub enum Kind<'s> {
    /// `mod name;`, with the files that `#[path]` gives it.
    Module(Vec<&'s str>),
    /// With the last name of each attribute, also of those inside `cfg_attr`.
    Function(Vec<&'s str>),
    /// With the text of its arguments.
    MacroCall(&'s str),
}

pub struct Item<'s> {
    pub kind: Kind<'s>,
    pub name: &'s str,
    /// The inline modules around it, joined with `/`.
    pub inline: String,
    /// Its own, and that of all around it in the file.
    pub condition: Condition,
}

pub struct Items<'s> {
    pub all: Vec<Item<'s>>,
    /// Of the whole file.
    pub condition: Condition,
}

#[derive(Default)]
struct Attributes<'s> {
    conditions: Vec<Condition>,
    names: Vec<&'s str>,
    paths: Vec<&'s str>,
}

impl<'s> Attributes<'s> {
    fn add(&mut self, text: &'s str) {
        let mut tokens: Vec<_> = Tokens(text).collect();
        if let [Token::Word("cfg"), Token::Group(_, inner)] = tokens[..] {
            return self.conditions.push(condition(inner));
        } else if let [Token::Word("cfg_attr"), Token::Group(_, inner)] = tokens[..] {
            tokens = Tokens(inner).skip_while(|token| *token != Token::Mark(b',')).collect();
            self.names.push("cfg_attr");
        }
        for attribute in tokens.split(|token| *token == Token::Mark(b',')) {
            if let [Token::Word("path"), _, Token::Text(path)] = *attribute {
                self.paths.push(path);
            }
            let path = attribute.iter().take_while(|token| **token != Token::Mark(b'='));
            self.names.extend(path.filter_map(word).last());
        }
    }
}

fn word<'s>(token: &Token<'s>) -> Option<&'s str> {
    if let Token::Word(word) = token { Some(word) } else { None }
}

impl<'s> Items<'s> {
    pub fn of(source: &'s str) -> Self {
        let mut this = Self { all: Vec::new(), condition: Condition::ALWAYS };
        this.condition = this.scope(source, "", Condition::ALWAYS, 0);
        this
    }

    /// Gives the condition back with the scope's inner attributes.
    fn scope(
        &mut self,
        text: &'s str,
        inline: &str,
        mut outer: Condition,
        depth: usize,
    ) -> Condition {
        let (mut attributes, mut head) = (Attributes::default(), Vec::new());
        for token in Tokens(if depth < MAX_DEPTH { text } else { "" }).chain([Token::Mark(b';')]) {
            match (&head[..], token) {
                ([Token::Mark(b'#')], Token::Group(b'[', text)) => attributes.add(text),
                ([Token::Mark(b'#'), Token::Mark(b'!')], Token::Group(b'[', text)) => {
                    attributes.add(text);
                    outer = outer.and(&Condition::All(std::mem::take(&mut attributes).conditions));
                }
                (_, Token::Mark(b';') | Token::Group(b'{', _)) => {
                    head.push(token);
                    self.item(&head, std::mem::take(&mut attributes), inline, &outer, depth);
                }
                _ => {
                    head.push(token);
                    continue;
                }
            }
            head.clear();
        }
        outer
    }

    fn item(
        &mut self,
        tokens: &[Token<'s>],
        attributes: Attributes<'s>,
        inline: &str,
        outer: &Condition,
        depth: usize,
    ) {
        let Attributes { conditions, names, paths: files } = attributes;
        let condition = || outer.and(&Condition::All(conditions.clone()));
        let path =
            tokens.iter().take_while(|token| matches!(token, Token::Word(_) | Token::Mark(b':')));
        let function = tokens.windows(2).find(|pair| pair[0] == Token::Word("fn"));
        let (kind, name) = match (tokens, &tokens[path.count().saturating_sub(1)..]) {
            ([.., Token::Word("mod"), Token::Word(name), Token::Group(_, body)], _) => {
                self.scope(body, &paths::join(inline, name), condition(), depth + 1);
                return;
            }
            ([.., Token::Word("mod"), Token::Word(name), _], _) => (Kind::Module(files), *name),
            _ if let Some(name) = function.and_then(|pair| word(&pair[1])) => {
                (Kind::Function(names), name)
            }
            ([Token::Word("const" | "static"), ..], _) => return,
            (_, [Token::Word(name), Token::Mark(b'!'), Token::Group(_, text), ..]) => {
                // The macro may put what it is given under any condition.
                self.scope(text, inline, condition().and(&Condition::Unknown), depth + 1);
                (Kind::MacroCall(text), *name)
            }
            _ => return,
        };
        self.all.push(Item { kind, name, inline: inline.to_owned(), condition: condition() });
    }
}

/// The name and the rules of each `macro_rules!`.
pub fn macros(source: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = source;
    std::iter::from_fn(move || {
        loop {
            let start = memchr::memmem::find(rest.as_bytes(), b"macro_rules!")?;
            rest = &rest[start + "macro_rules!".len()..];
            let mut tokens = Tokens(rest);
            if let Some(Token::Word(name)) = tokens.flat()
                && let Some(Token::Group(_, rules)) = tokens.next()
            {
                rest = tokens.0;
                return Some((name, rules));
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_found_past_texts_and_comments() {
        let source = r##"#![cfg(unix)]
            const A: &str = r#"} mod no; "#; /* /* mod no; */ { */ static B: [char; 2] = ['{', '\''];
            fn f<'a>(_: &'a str) -> Vec<u8> { "\"}é"; br#"\"}"#; '}'; vec![] }
            #[cfg(all(test, not(feature = "x")))] pub(crate) mod r#a {
                #[cfg_attr(miri, ignore)] #[tokio::test(a = 1)] async fn g() {}
                b::check!(one);
            }
            wrap! { mod c; }"##;
        let describe = |item: &Item| {
            let holds = item.condition.holds(&|name| Some(name != "test"));
            let names = if let Kind::Function(names) = &item.kind { &names[..] } else { &[] };
            format!("{}/{} {holds:?} {}", item.inline, item.name, names.join(","))
        };
        assert_eq!(
            Vec::from_iter(Items::of(source).all.iter().map(describe)),
            [
                "/f Some(true) ",
                "a/g Some(false) cfg_attr,ignore,test",
                "a/check Some(false) ",
                "/c None ",
                "/wrap Some(true) "
            ]
        );
        for (end, _) in source.char_indices() {
            assert!(Items::of(&source[..end]).all.len() <= 5);
        }
    }
}
