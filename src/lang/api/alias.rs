//! Writes out aliases of types, so that giving a type a name is no change.

use super::code::{self, Lexicon};

pub struct Alias<'s> {
    name: &'s str,
    /// Each with its default.
    parameters: Vec<(&'s str, Vec<&'s str>)>,
    meaning: Vec<&'s str>,
}

impl<'s> Alias<'s> {
    /// From the text that starts with its name, as in `Pair<T> = (T, T);`.
    pub fn read(text: &'s str, lexicon: Lexicon) -> Option<Self> {
        let tokens: Vec<_> = code::tokens(text, lexicon).collect();
        let (name, rest) = tokens.split_first()?;
        let (generics, rest) = code::group(rest, "<");
        let parameters = types(generics).map(|it| (it[0], code::cut(it, &["="]).1.to_vec()));
        let meaning = code::cut(rest.strip_prefix(&["="])?, &[";"]).0.to_vec();
        Some(Self { name, parameters: parameters.collect(), meaning })
    }

    /// One step deep: what an alias stands for is left as it is written.
    pub fn expand(aliases: &[Self], mut tokens: &[&'s str]) -> Vec<&'s str> {
        let mut expanded = Vec::new();
        while let [first, rest @ ..] = tokens {
            let Some(alias) = aliases.iter().find(|alias| alias.name == *first) else {
                expanded.push(*first);
                tokens = rest;
                continue;
            };
            let (list, following) = code::group(rest, "<");
            let arguments: Vec<_> = types(list).collect();
            for &token in &alias.meaning {
                match alias.parameters.iter().position(|parameter| parameter.0 == token) {
                    Some(at) => expanded
                        .extend(arguments.get(at).copied().unwrap_or(&alias.parameters[at].1)),
                    None => expanded.push(token),
                }
            }
            tokens = following;
        }
        expanded
    }
}

/// The entries of a list of generics, but for lifetimes.
fn types<'t, 's>(list: &'t [&'s str]) -> impl Iterator<Item = &'t [&'s str]> {
    code::split(list, &[","]).into_iter().filter(|entry| !code::is_lifetime(entry[0]))
}
