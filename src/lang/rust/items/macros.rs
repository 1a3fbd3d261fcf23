//! The macros that a file defines by rules, and the names by which it may apply procedural ones.

use super::tokens::{Leaf, Token, Tokens};
use crate::facts::{Items, Macro};

/// Whether an attribute among the tokens has a name such as `test` or `rstest`.
pub fn has_test_attribute(tokens: Tokens) -> bool {
    tokens.attributes().flat_map(path_of).any(|word| word.contains("test"))
}

fn path_of(attribute: Tokens<'_>) -> impl Iterator<Item = &str> {
    let path = attribute.take_while(|it| matches!(it, Token::Word(_) | Token::Mark(b':' | b'$')));
    path.filter_map(|token| token.word())
}

fn calls(tokens: Tokens<'_>) -> impl Iterator<Item = &str> {
    tokens.tails().filter_map(|(leaf, rest)| match leaf {
        Leaf::Word(name) => rest.arguments().map(|_| name),
        _ => None,
    })
}

/// Those that may declare tests, themselves or through others.
pub fn rules(tokens: Tokens<'_>) -> impl Iterator<Item = Macro> {
    let definitions = tokens.tails().filter(|tail| tail.0 == Leaf::Word("macro_rules"));
    definitions.filter_map(|(_, mut rest)| {
        let (Token::Word(name), Token::Group(_, rules)) = (rest.nth(1)?, rest.next()?) else {
            return None;
        };
        let (has_test, calls) = (has_test_attribute(rules), sorted(calls(rules)));
        (has_test || !calls.is_empty()).then(|| Macro::Rules { name: name.into(), has_test, calls })
    })
}

/// The leaves of each `use`, with what follows each of them.
fn imports(tokens: Tokens<'_>) -> impl Iterator<Item = (Leaf<'_>, Tokens<'_>)> {
    let statements = tokens.tails().filter(|tail| tail.0 == Leaf::Word("use"));
    let is_inside = |tail: &(Leaf, _)| !matches!(tail.0, Leaf::Mark(b';') | Leaf::Word("use"));
    statements.flat_map(move |(_, rest)| rest.tails().take_while(is_inside))
}

pub fn renames(tokens: Tokens) -> Vec<(String, String)> {
    let rename = |(leaf, mut rest): (Leaf, Tokens)| match (leaf, rest.next()?, rest.next()?) {
        (Leaf::Word(old), Token::Word("as"), Token::Word(new)) if new != "_" => {
            Some((old.to_owned(), new.to_owned()))
        }
        _ => None,
    };
    imports(tokens).filter_map(rename).collect()
}

/// The names of its attributes, derives and calls of macros, and those that it changes.
pub fn applied<'s>(tokens: Tokens<'s>, items: &'s Items) -> Vec<String> {
    let mut names = Vec::from_iter(calls(tokens));
    for attribute in tokens.attributes() {
        match Vec::from_iter(path_of(attribute))[..] {
            // It is the language's own unless it is imported.
            ["test"] => {}
            ["derive" | "cfg_attr"] => {
                let inside = attribute.tails().skip_while(|tail| tail.0 != Leaf::Word("derive"));
                names.extend(inside.filter_map(|tail| match tail.0 {
                    Leaf::Word(word) => Some(word),
                    _ => None,
                }));
                if let Some(Token::Group(_, inner)) = attribute.last() {
                    let listed = inner.skip_while(|token| *token != Token::Mark(b','));
                    names.extend(listed.filter_map(|token| token.word()));
                }
            }
            ref path => names.extend(path.last()),
        }
    }
    names.extend(imports(tokens).any(|tail| tail.0 == Leaf::Word("test")).then_some("test"));
    let mut names = sorted(names.into_iter());
    names.extend(items.renames.iter().map(|rename| renaming(&rename.0)));
    names
}

/// What a file that changes that name counts as applying.
pub fn renaming(name: &str) -> String {
    format!("{name} as")
}

pub fn sorted<'s>(names: impl Iterator<Item = &'s str>) -> Vec<String> {
    let mut names = Vec::from_iter(names);
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(str::to_owned).collect()
}
