//! The leaves of a syntax tree, grouped by their brackets.
//!
//! The grammar gives the arguments and the rules of macros no other structure, and items stand
//! there as well as outside. So all of them are read in this form.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::syntax::{NodeId, SourceTree};

#[derive(Clone, Copy, PartialEq)]
pub enum Leaf<'s> {
    Word(&'s str),
    /// What stands between the quotes of a string.
    Text(&'s str),
    Mark(u8),
    /// A bracket, and how many leaves lie inside.
    Open(u8, usize),
    Close,
    /// A comment that is documentation.
    Doc(&'s str),
}

#[derive(Default)]
pub struct Leaves<'s> {
    all: Vec<(Leaf<'s>, u32)>,
    unclosed: Vec<usize>,
}

impl<'s> Leaves<'s> {
    pub fn of(tree: &SourceTree<'s>) -> Self {
        let (mut this, mut literal) = (Self::default(), None);
        for node in tree.descendants(NodeId::ROOT).skip(1) {
            if literal.is_some_and(|outer| tree.contains(outer, node)) {
                continue;
            }
            let (text, offset) = (tree.text(node), tree.range(node).start);
            if tree.is_comment(node) {
                let is_doc = match text.as_bytes() {
                    [_, _, b'!', ..] => true,
                    [_, second, third, rest @ ..] => {
                        second == third && rest.first().is_none_or(|it| it != third && *it != b'/')
                    }
                    _ => false,
                };
                this.all.extend(is_doc.then_some((Leaf::Doc(text), offset)));
            } else if text.ends_with(['"', '#', '\''])
                && matches!(
                    tree.kind_name(node),
                    "string_literal" | "raw_string_literal" | "char_literal"
                )
            {
                let inner = text.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'));
                this.all.push((Leaf::Text(inner.map_or(text, |inner| inner.0)), offset));
                literal = Some(node);
            } else if tree.is_leaf(node) {
                this.add_code(text.strip_prefix("r#").unwrap_or(text), offset);
            }
        }
        this.closed()
    }

    /// For a condition in a manifest, which has neither comments nor escapes.
    pub fn of_condition(text: &'s str) -> Self {
        let mut this = Self::default();
        for (index, piece) in text.split('"').enumerate() {
            match index % 2 {
                0 => this.add_code(piece, 0),
                _ => this.all.push((Leaf::Text(piece), 0)),
            }
        }
        this.closed()
    }

    fn add_code(&mut self, mut code: &'s str, offset: u32) {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte > 0x7f;
        while let Some(first) = code.bytes().next() {
            let length = code.bytes().position(|byte| !is_word(byte)).unwrap_or(code.len());
            match first {
                _ if length > 0 => self.all.push((Leaf::Word(&code[..length]), offset)),
                b'(' | b'[' | b'{' => {
                    self.unclosed.push(self.all.len());
                    self.all.push((Leaf::Open(first, 0), offset));
                }
                b')' | b']' | b'}' => self.close(offset),
                _ if first.is_ascii_whitespace() => {}
                _ => self.all.push((Leaf::Mark(first), offset)),
            }
            code = &code[length.max(1)..];
        }
    }

    fn close(&mut self, offset: u32) {
        let Some(start) = self.unclosed.pop() else { return };
        let inside = self.all.len() - start - 1;
        if let Leaf::Open(_, length) = &mut self.all[start].0 {
            *length = inside;
        }
        self.all.push((Leaf::Close, offset));
    }

    fn closed(mut self) -> Self {
        let end = self.all.last().map_or(0, |last| last.1);
        (0..self.unclosed.len()).for_each(|_| self.close(end));
        self
    }

    pub fn tokens(&self) -> Tokens<'_> {
        Tokens(&self.all)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'s> {
    Word(&'s str),
    Text(&'s str),
    Mark(u8),
    /// The opening bracket, and what lies inside.
    Group(u8, Tokens<'s>),
}

impl<'s> Token<'s> {
    pub fn word(&self) -> Option<&'s str> {
        if let Self::Word(word) = *self { Some(word) } else { None }
    }
}

/// Some leaves, each with its offset. As an iterator it leaves out documentation.
#[derive(Clone, Copy, PartialEq)]
pub struct Tokens<'s>(&'s [(Leaf<'s>, u32)]);

impl<'s> Tokens<'s> {
    /// Those at any depth.
    pub fn leaves(self) -> impl Iterator<Item = Leaf<'s>> {
        self.0.iter().map(|leaf| leaf.0)
    }

    /// Each leaf at any depth, with the tokens that follow it.
    pub fn tails(self) -> impl Iterator<Item = (Leaf<'s>, Self)> {
        (0..self.0.len()).map(move |index| (self.0[index].0, Self(&self.0[index + 1..])))
    }

    /// What stands inside each `#[...]`, at any depth.
    pub fn attributes(self) -> impl Iterator<Item = Self> {
        self.tails().filter(|tail| tail.0 == Leaf::Mark(b'#')).filter_map(|tail| tail.1.attribute())
    }

    /// What stands inside the attribute whose `#` has just been passed.
    pub fn attribute(mut self) -> Option<Self> {
        match (self.next(), self.next()) {
            (Some(Token::Group(b'[', inner)), _)
            | (Some(Token::Mark(b'!')), Some(Token::Group(b'[', inner))) => Some(inner),
            _ => None,
        }
    }

    /// The arguments of the macro whose name has just been passed.
    pub fn arguments(mut self) -> Option<Self> {
        match (self.next()?, self.next()?) {
            (Token::Mark(b'!'), Token::Group(_, inner)) => Some(inner),
            _ => None,
        }
    }

    pub fn texts(self) -> impl Iterator<Item = &'s str> {
        self.leaves().filter_map(|leaf| if let Leaf::Text(text) = leaf { Some(text) } else { None })
    }

    pub fn has_word(self, word: &str) -> bool {
        self.leaves().any(|leaf| leaf == Leaf::Word(word))
    }

    /// Those that `rest` has left behind.
    pub fn before(self, rest: Self) -> Self {
        Self(&self.0[..self.0.len() - rest.0.len()])
    }

    /// Those before the group at its end, whose inside is `last`.
    pub fn without(self, last: Self) -> Self {
        Self(&self.0[..self.0.len().saturating_sub(last.0.len() + 2)])
    }

    /// Where the first and the last leaf start.
    pub fn offsets(self) -> Option<[u32; 2]> {
        Some([self.0.first()?.1, self.0.last()?.1])
    }

    /// Continues a hash. It is blind to documentation and to layout.
    pub fn hash(self, seed: u64) -> u64 {
        self.leaves().fold(seed, |hash, leaf| match leaf {
            Leaf::Word(word) => xxh3_64_with_seed(word.as_bytes(), hash),
            Leaf::Text(text) => xxh3_64_with_seed(text.replace('\r', "").as_bytes(), !hash),
            Leaf::Mark(mark) | Leaf::Open(mark, _) => xxh3_64_with_seed(&[mark], hash),
            Leaf::Close => xxh3_64_with_seed(b")", hash),
            Leaf::Doc(_) => hash,
        })
    }
}

impl<'s> Iterator for Tokens<'s> {
    type Item = Token<'s>;

    fn next(&mut self) -> Option<Token<'s>> {
        loop {
            let (&(leaf, _), rest) = self.0.split_first()?;
            self.0 = rest;
            return Some(match leaf {
                Leaf::Word(word) => Token::Word(word),
                Leaf::Text(text) => Token::Text(text),
                Leaf::Mark(mark) => Token::Mark(mark),
                Leaf::Open(bracket, length) => {
                    self.0 = &rest[length + 1..];
                    Token::Group(bracket, Self(&rest[..length]))
                }
                Leaf::Close => {
                    self.0 = &[];
                    return None;
                }
                Leaf::Doc(_) => continue,
            });
        }
    }
}
