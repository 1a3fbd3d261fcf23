//! The symbols of a blob, as queries show and compare them.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::{Clue, ClueKind, DeclFlags, Items, SymbolKey, SymbolKeyBuf};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// The file itself comes first, and a parent before its children.
    pub symbols: Vec<OutlineSymbol>,
    /// The first line that the grammar could not parse.
    pub syntax_error: Option<u32>,
    /// As in [`super::Facts`].
    pub package: Box<str>,
    pub clues: Vec<Clue>,
    /// In a language whose tests and modules are declared by attributes and macros.
    pub items: Option<Box<Items>>,
}

impl Outline {
    pub fn of_unread_file() -> Self {
        let file = OutlineSymbol {
            key: SymbolKeyBuf::default(),
            kind: SymbolKind::File,
            flags: DeclFlags::SYMBOL,
            parent: 0,
            line: 1,
            column: 1,
            lines_above: 0,
            lines_below: 0,
            parts: Box::default(),
            signature: 0..0,
            doc: 0..0,
            signature_hash: 0,
            body_hash: 0,
        };
        let unread = Clue { kind: ClueKind::Unread, line: 1, column: 1, text: Box::default() };
        Self { symbols: vec![file], clues: vec![unread], ..Self::default() }
    }

    pub fn clues(&self, kind: ClueKind) -> impl Iterator<Item = &Clue> {
        self.clues.iter().filter(move |clue| clue.kind == kind)
    }

    /// The texts of the clues of one kind.
    pub fn texts(&self, kind: ClueKind) -> impl Iterator<Item = &str> {
        self.clues(kind).map(|clue| &*clue.text)
    }

    pub fn has(&self, kind: ClueKind) -> bool {
        self.clues(kind).next().is_some()
    }

    /// The names of what a type derives from, as they are written.
    pub fn bases(&self, class: &OutlineSymbol) -> impl Iterator<Item = &str> {
        let place = (class.line, class.column);
        let own = self.clues(ClueKind::Base).filter(move |it| (it.line, it.column) == place);
        own.map(|clue| &*clue.text)
    }

    /// Whether its syntax alone says that it has tests, or sets some up.
    pub fn shows_tests(&self) -> bool {
        let is_test =
            |it: &OutlineSymbol| it.kind == SymbolKind::Test || it.flags.contains(DeclFlags::TEST);
        self.symbols.iter().any(is_test)
            || self.has(ClueKind::Tests)
            || self.has(ClueKind::SharedSetup)
            || self.items.as_ref().is_some_and(|items| items.bear_on_tests())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OutlineSymbol {
    pub key: SymbolKeyBuf,
    pub kind: SymbolKind,
    pub flags: DeclFlags,
    /// The index of the symbol around it.
    pub parent: u32,
    /// Where the name stands.
    pub line: u32,
    pub column: u32,
    /// Lines of the declaration above and below its name.
    pub lines_above: u32,
    pub lines_below: u32,
    /// The text outside those lines that its hashes cover.
    pub parts: Box<[DetachedPart]>,
    /// Byte offsets into the decoded source. The text stays in git.
    pub signature: Range<u32>,
    pub doc: Range<u32>,
    /// Token hashes, blind to the name, comments, layout and nested symbols; zero for no tokens.
    /// A file's signature is its imports and its body is its top-level code.
    #[serde(with = "postcard::fixint::le")]
    pub signature_hash: u64,
    #[serde(with = "postcard::fixint::le")]
    pub body_hash: u64,
}

/// Lines that belong to a symbol and stand apart from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DetachedPart {
    pub kind: PartKind,
    pub lines: RangeInclusive<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartKind {
    /// An overload signature, or a second assignment.
    Declaration,
    /// That of the `impl` around it, which it shares with the other members.
    Header,
}

impl OutlineSymbol {
    pub fn key(&self) -> SymbolKey<'_> {
        self.key.as_key()
    }

    pub fn name(&self) -> &str {
        self.key().name()
    }

    pub fn qualified_name(&self) -> &str {
        self.key().qualified_name()
    }

    /// Whether it is a test or a module of tests, whatever its file is.
    pub fn is_test(&self) -> bool {
        self.kind == SymbolKind::Test
            || self.flags.contains(DeclFlags::TEST)
            || (self.kind == SymbolKind::Module && matches!(self.name(), "test" | "tests"))
    }

    /// Of the declaration that has its body.
    pub fn lines(&self) -> RangeInclusive<u32> {
        self.line - self.lines_above..=self.line + self.lines_below
    }

    pub fn parts(&self, kind: PartKind) -> impl Iterator<Item = RangeInclusive<u32>> {
        self.parts.iter().filter(move |part| part.kind == kind).map(|part| part.lines.clone())
    }

    /// The lines of each of its declarations, the main one first.
    pub fn declarations(&self) -> impl Iterator<Item = RangeInclusive<u32>> {
        std::iter::once(self.lines()).chain(self.parts(PartKind::Declaration))
    }

    pub fn is_declared_on(&self, line: u32) -> bool {
        self.declarations().any(|lines| lines.contains(&line))
    }
}

/// What sort of thing a symbol is.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SymbolKind {
    File,
    Module,
    Class,
    Struct,
    Interface,
    Enum,
    Type,
    Function,
    Method,
    Field,
    Constant,
    Variable,
    Macro,
    Route,
    Test,
}

impl SymbolKind {
    pub(crate) fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Interface | Self::Enum | Self::Type)
    }

    pub(crate) fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }
}

impl fmt::Display for SymbolKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
