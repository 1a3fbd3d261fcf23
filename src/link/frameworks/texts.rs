//! Folds a text from the constants that it is made of, in any file.

use rustc_hash::FxHashSet;

use crate::facts::{DeclKind, Detail, Expr, ExprId, HOLE, http_method};
use crate::link::{DeclRef, Limit, Linker, SourceFile};

const MAX_TEXTS: Limit = Limit::new(16, "texts that one string may have");
const MAX_LENGTH: Limit = Limit::new(2_000, "bytes of a folded string");
const MAX_NESTING: Limit = Limit::new(24, "constants inside one another in a string");

/// One text that an expression may have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Folded<'a> {
    /// Each part that is not known is its name between two [`HOLE`]s.
    text: String,
    /// The channel on which the text is an address, if the string stands for what serves that.
    pub channel: Option<&'a str>,
}

impl Folded<'_> {
    /// From a text with one [`HOLE`] for each part that is not known.
    pub(super) fn of_address(address: &str) -> Self {
        Self { text: address.replace(HOLE, &format!("{HOLE}{HOLE}")), channel: None }
    }

    fn unknown(name: &str) -> Self {
        Self { text: format!("{HOLE}{name}{HOLE}"), channel: None }
    }

    /// Its text, with `spell` for each part that is not known.
    pub fn spelled(&self, spell: impl Fn(&str) -> String) -> String {
        let piece = |(index, piece): (usize, &str)| match index % 2 {
            0 => piece.to_owned(),
            _ => spell(piece),
        };
        self.text.split(HOLE).enumerate().map(piece).collect()
    }

    /// With one [`HOLE`] for each part that is not known.
    pub(in crate::link) fn address(&self) -> String {
        self.spelled(|_| HOLE.to_string())
    }

    pub fn known(&self) -> Option<&str> {
        (!self.text.contains(HOLE)).then_some(&self.text)
    }

    /// Takes off an unknown part that stands before its first slash.
    pub fn drop_unknown_base(&mut self) {
        let rest = self.text.strip_prefix(HOLE).and_then(|rest| rest.split_once(HOLE));
        if let Some((_, path)) = rest.filter(|(_, path)| path.starts_with('/')) {
            self.text = path.to_owned();
        }
    }

    pub fn is_wholly_unknown(&self) -> bool {
        self.known().is_none() && self.text.split(HOLE).step_by(2).all(str::is_empty)
    }

    /// What stands for an address is the whole of it: a query behind it changes nothing.
    fn followed_by(&self, next: &Self) -> Self {
        match (self.channel, next.channel) {
            (Some(_), _) => self.clone(),
            (None, Some(_)) => next.clone(),
            (None, None) => Self { text: [&*self.text, &next.text].concat(), channel: None },
        }
    }
}

impl<'a> Linker<'a> {
    /// Never empty.
    pub fn texts(&mut self, file: &'a SourceFile, expr: ExprId) -> Vec<Folded<'a>> {
        self.texts_within(file, expr, 1)
    }

    /// The text of a constant, if it has one that is wholly known.
    pub fn text_of(&mut self, constant: DeclRef<'a>) -> Option<String> {
        self.constant(constant, 1).first()?.known().map(str::to_owned)
    }

    /// The HTTP method that a text spells. Empty if it is not known.
    pub(super) fn method_in(&mut self, file: &'a SourceFile, text: ExprId) -> &'static str {
        match &self.texts(file, text)[..] {
            [only] => only.known().and_then(http_method).unwrap_or_default(),
            _ => "",
        }
    }

    fn texts_within(&mut self, file: &'a SourceFile, id: ExprId, depth: usize) -> Vec<Folded<'a>> {
        let mut texts = match self.reader.allows(MAX_NESTING, depth) {
            true => self.guarded(Vec::new(), |this| this.fold(file, id, depth + 1)),
            false => Vec::new(),
        };
        let mut seen = FxHashSet::default();
        texts.retain(|text| seen.insert(text.clone()));
        let is_within = self.reader.allows(MAX_TEXTS, texts.len())
            && texts.iter().all(|folded| self.reader.allows(MAX_LENGTH, folded.text.len()));
        if texts.is_empty() || !is_within {
            let name = match *file.facts.expr(id) {
                Expr::Name { name, .. } | Expr::Member { name, .. } => file.facts.name(name),
                _ => "",
            };
            return vec![Folded::unknown(name)];
        }
        texts
    }

    /// Empty if nothing is known.
    fn fold(&mut self, file: &'a SourceFile, id: ExprId, depth: usize) -> Vec<Folded<'a>> {
        match *file.facts.expr(id) {
            Expr::Text { template, ref holes } => {
                let plain = |this: &mut Self, text: &str| {
                    let filled =
                        (file.semantics.frameworks.with_settings)(&mut this.reader, file, text);
                    vec![Folded { text: filled.unwrap_or_else(|| text.to_owned()), channel: None }]
                };
                let mut pieces = file.facts.name(template).split(HOLE);
                let mut texts = plain(self, pieces.next().unwrap_or_default());
                for (&hole, piece) in holes.iter().zip(pieces) {
                    let mut inner = self.texts_within(file, hole, depth);
                    if !self.reader.allows(MAX_TEXTS, texts.len() * inner.len()) {
                        inner = vec![Folded::unknown("")];
                    }
                    texts = product(&product(&texts, &inner), &plain(self, piece));
                }
                texts
            }
            Expr::Union(ref items) => {
                items.iter().flat_map(|&item| self.texts_within(file, item, depth)).collect()
            }
            Expr::FirstKnown(ref items) if let Some(&first) = items.first() => {
                self.texts_within(file, first, depth)
            }
            Expr::Keyword { name, value } => {
                let channel = Some(file.facts.name(name));
                let texts = self.texts_within(file, value, depth).into_iter();
                texts.map(|text| Folded { channel, ..text }).collect()
            }
            _ if let Some((channel, address)) = self.address_named(file, id) => {
                vec![Folded { text: address.to_owned(), channel: Some(channel) }]
            }
            Expr::ClassOf(value) => {
                self.class_names(file, value).into_iter().map(Folded::of_address).collect()
            }
            Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) => {
                let decls = self.lookup(file, id).decls();
                decls.first().map_or(Vec::new(), |&decl| self.constant(decl, depth))
            }
            Expr::Call { callee, .. } => match self.lookup(file, callee).decls() {
                &[decl, ..] if decl.kind() == DeclKind::Function => self.constant(decl, depth),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    fn constant(&mut self, decl: DeclRef<'a>, depth: usize) -> Vec<Folded<'a>> {
        // The key of its value covers its text.
        let value = self.reader.value(decl);
        let texts = match decl.detail() {
            Some(&Detail::Text(text)) => self.texts_within(decl.file, text, depth),
            _ if decl.kind() == DeclKind::Variable => self.texts_within(decl.file, value, depth),
            _ => Vec::new(),
        };
        // What is not known goes by the name that is written here.
        if texts.iter().all(Folded::is_wholly_unknown) { Vec::new() } else { texts }
    }
}

fn product<'a>(firsts: &[Folded<'a>], seconds: &[Folded<'a>]) -> Vec<Folded<'a>> {
    firsts.iter().flat_map(|first| seconds.iter().map(|second| first.followed_by(second))).collect()
}
