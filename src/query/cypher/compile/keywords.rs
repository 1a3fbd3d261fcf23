//! Cypher lets keywords be names. The parser finds those by trial, which fails when one query has
//! several, as in `collect(p) AS paths`. So the plain cases are respelled before it sees them.

use open_cypher::{Keyword, Token, TokenKind as Kind};

/// The query with `_` for the first letter of each keyword that is a name. Every span stays the same.
pub(super) fn disguise(source: &str, tokens: &[Token]) -> String {
    let tokens: Vec<_> = tokens.iter().filter(|token| !token.is_trivia()).collect();
    let kind = |place: usize| tokens.get(place).map(|token| token.kind);
    let mut text = source.to_owned();
    for (place, token) in tokens.iter().enumerate() {
        if let Kind::Keyword(word) = token.kind
            && is_name(kind(place.wrapping_sub(1)), word, kind(place + 1))
        {
            text.replace_range(token.span.start..token.span.start + 1, "_");
        }
    }
    text
}

fn is_name(before: Option<Kind>, word: Keyword, after: Option<Kind>) -> bool {
    use Keyword::*;
    match (before, word, after) {
        (Some(Kind::Dot | Kind::Keyword(As)), ..) | (.., Some(Kind::Dot | Kind::Colon)) => true,
        (_, Collect | Exists, _) => after != Some(Kind::LeftBrace),
        (_, Count, _) => !matches!(after, Some(Kind::LeftBrace | Kind::LeftParen)),
        (_, Path | Paths | Group | Groups, _) => {
            !matches!(before, Some(Kind::Keyword(All | Any | Shortest) | Kind::Integer))
        }
        (_, Null | True | False | Inf | Infinity | Nan | Case | Not | Distinct, _) => false,
        (Some(Kind::LeftParen), _, Some(Kind::RightParen | Kind::LeftBrace)) => true,
        _ => false,
    }
}
