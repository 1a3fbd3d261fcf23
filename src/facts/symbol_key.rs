//! The keys of symbols, which are written and read here and nowhere else.
//!
//! A key is unique in its file and stable across edits. It is the qualified name, then whatever
//! tells namesakes apart:
//!
//! | Key | Part |
//! |---|---|
//! | `Cart.total` | The owner and the name |
//! | `add(int,String)` | The parameters of an overload |
//! | `total=` | A setter |
//! | `Cart.fmt<Display>` | The trait that it implements |
//! | `retry~2` | The ordinal of a namesake that nothing else sets apart |
//!
//! A name can hold any of those signs, as `operator()`, `~Cart` and the title of a test do, so a
//! key goes with the place of its name. [`KeyParts`] spells a [`SymbolKeyBuf`], [`Ordinals`] makes
//! it unique, and [`SymbolKey`] reads it. Its bare text is good for finding a symbol, and in an id.

use std::collections::hash_map::Entry;
use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// What a key is made of.
#[derive(Clone, Copy, Default)]
pub struct KeyParts<'a> {
    /// The qualified name of what it belongs to, or nothing.
    pub owner: &'a str,
    pub name: &'a str,
    pub form: KeyForm<'a>,
    /// The trait that it implements, or nothing.
    pub implemented: &'a str,
}

#[derive(Clone, Copy, Default)]
pub enum KeyForm<'a> {
    #[default]
    Plain,
    /// The types of its parameters, with commas between them.
    Overload(&'a str),
    Setter,
    /// No symbol, but a declaration that other files can depend on.
    Hidden,
}

const SETTER: char = '=';
/// No name holds it, so what is hidden never takes a symbol's key.
const HIDDEN: char = '\0';

impl KeyParts<'_> {
    pub fn spell(self) -> SymbolKeyBuf {
        let mut text =
            [self.owner, if self.owner.is_empty() { "" } else { "." }, self.name].concat();
        let (name_start, name_end) = ((text.len() - self.name.len()) as u32, text.len() as u32);
        match self.form {
            KeyForm::Plain => {}
            KeyForm::Overload(parameters) => text.extend(["(", parameters, ")"]),
            KeyForm::Setter => text.push(SETTER),
            KeyForm::Hidden => text.push(HIDDEN),
        }
        if !self.implemented.is_empty() {
            text.extend(["<", self.implemented, ">"]);
        }
        SymbolKeyBuf { text, name_start, name_end }
    }
}

/// Counts the keys of one file.
#[derive(Default)]
pub struct Ordinals(FxHashMap<String, u32>);

impl Ordinals {
    /// The key, with an ordinal if it has been seen before.
    pub fn make_unique(&mut self, mut key: SymbolKeyBuf) -> SymbolKeyBuf {
        match self.0.entry(key.text.clone()) {
            Entry::Vacant(first) => _ = first.insert(1),
            Entry::Occupied(mut count) => {
                *count.get_mut() += 1;
                let _ = write!(key.text, "~{}", count.get());
            }
        }
        key
    }
}

/// An owned [`SymbolKey`]. The default is that of a file, which is empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SymbolKeyBuf {
    text: String,
    name_start: u32,
    name_end: u32,
}

impl SymbolKeyBuf {
    pub fn as_key(&self) -> SymbolKey<'_> {
        SymbolKey { text: &self.text, name_start: self.name_start, name_end: self.name_end }
    }
}

/// A key with its parts. Two are equal if their texts are.
#[derive(Clone, Copy, Debug)]
pub struct SymbolKey<'a> {
    text: &'a str,
    name_start: u32,
    name_end: u32,
}

impl<'a> SymbolKey<'a> {
    pub(super) fn new(text: &'a str, name_start: u32, name: &str) -> Self {
        Self { text, name_start, name_end: name_start.saturating_add(name.len() as u32) }
    }

    pub(super) fn name_start(self) -> u32 {
        self.name_start
    }

    pub fn as_str(self) -> &'a str {
        self.text
    }

    pub fn name(self) -> &'a str {
        self.text.get(self.name_start as usize..self.name_end as usize).unwrap_or_default()
    }

    pub fn qualified_name(self) -> &'a str {
        self.text.get(..self.name_end as usize).unwrap_or_default()
    }

    /// The qualified name of what it belongs to, which for a method with a receiver is not the
    /// symbol around it. Empty at the top of a file.
    pub fn owner(self) -> &'a str {
        self.text.get(..self.name_start.saturating_sub(1) as usize).unwrap_or_default()
    }

    /// The last name of [`Self::owner`].
    pub fn owner_name(self) -> Option<&'a str> {
        self.owner().rsplit('.').next().filter(|_| self.name_start > 0)
    }

    /// All that follows the name.
    pub fn suffix(self) -> &'a str {
        self.text.get(self.name_end as usize..).unwrap_or_default()
    }

    /// Its parameters and its trait: the same for variants of one function, but not for overloads.
    pub fn overload(self) -> &'a str {
        without_ordinal(self.suffix()).trim_start_matches([SETTER, HIDDEN])
    }

    pub fn implements_trait(self) -> bool {
        self.suffix().starts_with('<')
    }

    /// If it has an ordinal, the key of the first of its namesakes.
    pub fn first_namesake(self) -> Option<&'a str> {
        let ordinal = self.suffix().len() - without_ordinal(self.suffix()).len();
        (ordinal > 0).then(|| &self.text[..self.text.len() - ordinal])
    }
}

impl PartialEq for SymbolKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for SymbolKey<'_> {}

/// The text of a key less its ordinal, which changes when namesakes are reordered.
pub fn without_ordinal(key: &str) -> &str {
    let head = key.trim_end_matches(|letter: char| letter.is_ascii_digit());
    head.strip_suffix('~').filter(|_| head.len() < key.len()).unwrap_or(key)
}

/// What answers call a symbol: `src/cart.ts#Cart.total`. A file's id is its path.
pub fn id_of(path: &str, key: &str) -> String {
    if key.is_empty() { path.to_owned() } else { [path, "#", key].concat() }
}

/// The part of an id that people know a symbol by: its key, or a file's path.
pub fn short_name(id: &str) -> &str {
    id.split_once('#').map_or(id, |(_, key)| key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_has_its_spelling() {
        let plain = KeyParts { owner: "Cart", name: "add", ..KeyParts::default() };
        for (parts, text, overload) in [
            (plain, "Cart.add", ""),
            (KeyParts { owner: "", ..plain }, "add", ""),
            (KeyParts { form: KeyForm::Overload("A,B"), ..plain }, "Cart.add(A,B)", "(A,B)"),
            (KeyParts { form: KeyForm::Setter, ..plain }, "Cart.add=", ""),
            (KeyParts { form: KeyForm::Hidden, ..plain }, "Cart.add\0", ""),
            (KeyParts { implemented: "Add<u8>", ..plain }, "Cart.add<Add<u8>>", "<Add<u8>>"),
        ] {
            let mut ordinals = Ordinals::default();
            let [first, second] = [(); 2].map(|()| ordinals.make_unique(parts.spell()));
            let (first, second) = (first.as_key(), second.as_key());
            assert_eq!((first.as_str(), first.first_namesake()), (text, None));
            assert_eq!(second.as_str(), format!("{text}~2"));
            assert_eq!(second.first_namesake(), Some(text));
            for key in [first, second] {
                assert_eq!(
                    (key.owner(), key.name(), key.overload()),
                    (parts.owner, "add", overload)
                );
                assert_eq!(key.implements_trait(), !parts.implemented.is_empty());
            }
        }
    }

    #[test]
    fn signs_in_a_name_are_no_parts() {
        for name in ["operator()", "operator<", "~Cart", "Basket.total is ~2"] {
            let key = KeyParts { owner: "shop.Cart", name, ..KeyParts::default() }.spell();
            let key = key.as_key();
            assert_eq!((key.owner_name(), key.name()), (Some("Cart"), name));
            assert_eq!((key.overload(), key.first_namesake()), ("", None));
            assert!(!key.implements_trait());
        }
    }
}
