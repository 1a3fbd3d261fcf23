//! Respells the valid queries that the parser stumbles over, as others that mean the same:
//!
//! - A keyword that is a name, as in `collect(p) AS paths`, gets `_` for its first letter.
//! - `EXISTS { (:Label)… }` gets its `MATCH`.
//! - `[x IN xs WHERE x:Label | …]` gets `AND true`, so that the bar does not join two labels.

use open_cypher::{Keyword, Span, Token, TokenKind as Kind};

#[derive(Default)]
pub(super) struct Respelled {
    pub text: String,
    /// The parts of `text` that were put in.
    insertions: Vec<Span>,
}

impl Respelled {
    pub fn new(source: &str, tokens: &[Token]) -> Self {
        let tokens: Vec<_> = tokens.iter().filter(|token| !token.is_trivia()).collect();
        let kind = |place: usize| tokens.get(place).map(|token| token.kind);
        let word = |place: usize| tokens.get(place).and_then(|token| token.text(source));
        let (mut respelled, mut copied) = (Self::default(), 0);
        // For each open bracket, its place and whether a WHERE stands directly inside it.
        let mut open: Vec<(usize, bool)> = Vec::new();
        for (place, token) in tokens.iter().enumerate() {
            respelled.text += &source[copied..token.span.start];
            copied = token.span.start;
            let [second_last, last] = [2, 1].map(|back| kind(place.wrapping_sub(back)));
            let starts_subquery = last == Some(Kind::LeftBrace)
                && matches!(second_last, Some(Kind::Keyword(Keyword::Exists | Keyword::Count)));
            if starts_subquery
                && (token.kind == Kind::LeftParen || kind(place + 1) == Some(Kind::Equal))
            {
                respelled.insert("MATCH ");
            }
            match (token.kind, open.last_mut()) {
                (Kind::LeftParen | Kind::LeftBracket | Kind::LeftBrace, _) => {
                    open.push((place, false))
                }
                (Kind::RightParen | Kind::RightBracket | Kind::RightBrace, _) => drop(open.pop()),
                (Kind::Keyword(name), _) if is_name(last, name, kind(place + 1)) => {
                    respelled.text.push('_');
                    copied += 1;
                }
                (Kind::Keyword(Keyword::Where), Some(bracket)) => bracket.1 = true,
                (Kind::Pipe, Some(&mut (start, true)))
                    if kind(start) == Some(Kind::LeftBracket) =>
                {
                    let is_label =
                        word(place + 1).is_some_and(|it| it.starts_with(char::is_uppercase));
                    if !is_label && matches!(second_last, Some(Kind::Colon | Kind::Pipe)) {
                        respelled.insert(" AND true ");
                    }
                }
                _ => {}
            }
        }
        respelled.text += &source[copied..];
        respelled
    }

    fn insert(&mut self, words: &str) {
        self.insertions.push(Span::new(self.text.len(), self.text.len() + words.len()));
        self.text += words;
    }

    /// Where a part of the respelled text stands in the query as it was written.
    pub fn original(&self, span: Span) -> Span {
        let [start, end] = [span.start, span.end].map(|offset| {
            let before = self.insertions.iter().map(|it| offset.clamp(it.start, it.end) - it.start);
            offset - before.sum::<usize>()
        });
        Span::new(start, end)
    }
}

fn is_name(before: Option<Kind>, word: Keyword, after: Option<Kind>) -> bool {
    use Keyword::*;
    match (before, word, after) {
        (Some(Kind::Dot | Kind::Keyword(As)), ..) | (.., Some(Kind::Dot | Kind::Colon)) => true,
        (_, Collect | Exists, _) => after != Some(Kind::LeftBrace),
        (Some(Kind::Keyword(In)), All | Any | None | Single, _) => after != Some(Kind::LeftParen),
        (_, Count, _) => !matches!(after, Some(Kind::LeftBrace | Kind::LeftParen)),
        (_, Path | Paths | Group | Groups, _) => {
            !matches!(before, Some(Kind::Keyword(All | Any | Shortest) | Kind::Integer))
        }
        (_, Null | True | False | Inf | Infinity | Nan | Case | Not | Distinct, _) => false,
        (Some(Kind::LeftParen), _, Some(Kind::RightParen | Kind::LeftBrace)) => true,
        _ => false,
    }
}
