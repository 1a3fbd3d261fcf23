//! A source file with its symbols.

use std::sync::OnceLock;

use super::HashIndex;
use super::SymbolRef;
use super::link_index::LinkIndex;
use crate::base::error::Result;
use crate::base::role::{Purpose, Role};
use crate::facts::Outline;
use crate::git::BlobId;
use crate::lang::Language;
use crate::link::Links;
use crate::snapshot::{Content, FileEntry};
use crate::store;

/// A source file. One that was skipped has only its own symbol. A server shares it between
/// graphs, so all that it holds must follow from its [`FileEntry`].
pub(crate) struct File {
    pub path: String,
    pub language: &'static Language,
    pub blob: BlobId,
    pub outline: Outline,
    pub links_hash: Option<store::Hash>,
    pub(super) links: OnceLock<LinkIndex>,
    /// A hash of each symbol's key, and its index, sorted.
    by_key: OnceLock<HashIndex>,
    role: OnceLock<Role>,
    is_test_code: OnceLock<bool>,
}

impl File {
    /// `None` for a project file.
    pub fn read(store: &store::Store, entry: &FileEntry) -> Result<Option<Self>> {
        let (blob, outline, links_hash) = match &entry.content {
            Content::Source(source) => {
                let mut outline = store.get(source.outline)?;
                if let Some(links) = source.links.filter(|_| source.has_routes) {
                    store.get::<Links>(links)?.routes.apply_to(&mut outline);
                }
                (source.blob, outline, source.links)
            }
            Content::Skipped { blob, .. } => (*blob, Outline::of_unread_file(), None),
            Content::Manifest(_) => return Ok(None),
        };
        Ok(entry.language().map(|language| File {
            path: entry.path.clone(),
            language,
            blob,
            outline,
            links_hash,
            links: OnceLock::new(),
            by_key: OnceLock::new(),
            role: OnceLock::new(),
            is_test_code: OnceLock::new(),
        }))
    }

    /// For ranking.
    pub fn role(&self) -> Role {
        *self.role.get_or_init(|| Role::of(&self.path, Purpose::Ranking))
    }

    /// Whether its path is evidence enough for an answer to call it a test.
    pub fn is_test_code(&self) -> bool {
        *self.is_test_code.get_or_init(|| Role::of(&self.path, Purpose::Review) == Role::Test)
    }

    pub fn root(&self) -> SymbolRef<'_> {
        SymbolRef { file: self, index: 0 }
    }

    pub fn symbols(&self) -> impl Iterator<Item = SymbolRef<'_>> {
        (0..self.outline.symbols.len() as u32).map(|index| SymbolRef { file: self, index })
    }

    pub fn symbol_by_index(&self, index: usize) -> Option<SymbolRef<'_>> {
        (index < self.outline.symbols.len())
            .then_some(SymbolRef { file: self, index: index as u32 })
    }

    pub fn symbol(&self, key: &str) -> Option<SymbolRef<'_>> {
        let keys = || self.outline.symbols.iter().map(|symbol| symbol.key().as_str());
        (self.by_key.get_or_init(|| HashIndex::new(keys())).candidates(key))
            .map(|index| SymbolRef { file: self, index })
            .find(|symbol| symbol.key().as_str() == key)
    }
}
