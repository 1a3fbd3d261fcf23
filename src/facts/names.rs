//! A table of distinct strings in one allocation, so that a record decodes quickly.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A string of one [`Names`] table. The default is the empty string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NameId(u32);

impl NameId {
    pub const EMPTY: Self = Self(0);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredNames", into = "StoredNames")]
pub struct Names {
    text: String,
    /// Name `n` lies between bounds `n` and `n + 1`.
    bounds: Vec<u32>,
}

impl Names {
    pub fn get(&self, id: NameId) -> &str {
        match self.bounds.get(id.index()..id.index() + 2) {
            Some(&[start, end]) => self.text.get(start as usize..end as usize).unwrap_or(""),
            _ => "",
        }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn find(&self, name: &str) -> Option<NameId> {
        (0..self.len() as u32).map(NameId).find(|&id| self.get(id) == name)
    }
}

impl Default for Names {
    fn default() -> Self {
        Self { text: String::new(), bounds: vec![0, 0] }
    }
}

/// Whether names that differ in case differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Sensitive,
    Ignored,
}

impl Case {
    /// The spelling that stands for all those of a name.
    pub fn fold(self, name: &str) -> Cow<'_, str> {
        match self {
            Self::Sensitive => name.into(),
            Self::Ignored => name.to_ascii_lowercase().into(),
        }
    }
}

/// Lengths take one byte each where offsets would take three.
#[derive(Serialize, Deserialize)]
struct StoredNames(String, Vec<u32>);

impl From<Names> for StoredNames {
    fn from(names: Names) -> Self {
        let lengths = names.bounds.windows(2).map(|pair| pair[1] - pair[0]);
        Self(names.text, lengths.collect())
    }
}

impl From<StoredNames> for Names {
    fn from(StoredNames(text, mut bounds): StoredNames) -> Self {
        bounds.insert(0, 0);
        let mut end = 0u32;
        for bound in &mut bounds {
            end = end.saturating_add(*bound);
            *bound = end;
        }
        Self { text, bounds }
    }
}

#[derive(Default)]
pub struct NamesBuilder<'a> {
    names: Names,
    ids: FxHashMap<Cow<'a, str>, NameId>,
}

impl<'a> NamesBuilder<'a> {
    pub fn intern(&mut self, name: impl Into<Cow<'a, str>>) -> NameId {
        let name = name.into();
        if name.is_empty() {
            return NameId::EMPTY;
        }
        let names = &mut self.names;
        *self.ids.entry(name).or_insert_with_key(|name| {
            names.text.push_str(name);
            names.bounds.push(names.text.len() as u32);
            NameId(names.len() as u32 - 1)
        })
    }

    pub fn get(&self, id: NameId) -> &str {
        self.names.get(id)
    }

    pub fn finish(self) -> Names {
        self.names
    }
}

/// The runs of letters, digits and underscores that could be names.
pub fn identifier_words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    runs.filter(|run| run.starts_with(|first: char| !first.is_numeric()))
}
