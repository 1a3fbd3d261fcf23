//! Finds the attributes of an item, and the items around it, among the tokens of its file.

use crate::lang::api::code::{self, Code};

/// The items in whose head a comma ends nothing.
const WITH_GENERICS: &[&str] = &["impl", "struct", "enum", "union", "trait"];

pub struct Item<'t, 's> {
    /// What stands in the brackets of each.
    pub attributes: Vec<&'t [&'s str]>,
    /// The place of its first token after them.
    pub start: usize,
}

impl<'t, 's> Item<'t, 's> {
    /// The one whose head has that token.
    pub fn at(tokens: &'t [&'s str], index: usize) -> Self {
        let ends_another = |&at: &usize| matches!(tokens[at], ";" | "}");
        let head: Vec<_> = backwards(tokens, index).take_while(|at| !ends_another(at)).collect();
        let has_generics = head.iter().any(|&at| WITH_GENERICS.contains(&tokens[at]));
        let own = head.into_iter().take_while(|&at| has_generics || tokens[at] != ",");
        let (mut rest, mut attributes) = (&tokens[own.last().unwrap_or(index)..], Vec::new());
        while let ["#", after @ ..] = rest {
            let inner = after.strip_prefix(&["!"]);
            let (attribute, following) = code::group(inner.unwrap_or(after), "[");
            attributes.extend(inner.is_none().then_some(attribute));
            rest = following;
        }
        Self { attributes, start: (tokens.len() - rest.len()).min(index) }
    }

    pub fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.first() == Some(&name))
    }
}

/// The places before `index` that are in the same brackets, nearest first.
fn backwards(tokens: &[&str], index: usize) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    let depths = (0..index.min(tokens.len())).rev().map_while(move |at| {
        let before = depth;
        match tokens[at] {
            ")" | "]" | "}" => depth += 1,
            "(" | "[" | "{" => depth = depth.checked_sub(1)?,
            _ => {}
        }
        Some((at, before.min(depth)))
    });
    depths.filter(|&(_, depth)| depth == 0).map(|(at, _)| at)
}

/// The place of the bracket that holds a token.
pub fn enclosing(tokens: &[&str], index: usize) -> Option<usize> {
    backwards(tokens, index).last().unwrap_or(index).checked_sub(1)
}

/// Whether it, or an item around it, is left out of the documentation or only built for tests.
pub fn is_hidden(code: &Code, offset: usize) -> bool {
    let tokens = code.tokens();
    let hides = |attribute: &[&str]| {
        matches!(
            attribute,
            ["doc", "(", "hidden", ..]
                | ["cfg", "(", "test" | "doctest", ")"]
                | ["cfg", "(", "all", "(", "test", ..]
        )
    };
    let mut rest = tokens;
    while let ["#", "!", after @ ..] = rest {
        let (attribute, following) = code::group(after, "[");
        if hides(attribute) {
            return true;
        }
        rest = following;
    }
    let innermost = Some(code.index_at(tokens, offset));
    let mut around = std::iter::successors(innermost, |&index| enclosing(tokens, index));
    around.any(|index| Item::at(tokens, index).attributes.into_iter().any(hides))
}
