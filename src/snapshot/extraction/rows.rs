//! Remembers what each source blob held, so that it is parsed once.

use super::{Extracted, Request};
use crate::lang;
use crate::snapshot::catalog::row_key;
use crate::snapshot::{Content, FileKind, Filter, Skip, Source};
use crate::store::Store;

/// The store's rows of blobs, as one filter sees them.
pub(super) struct BlobRows<'c> {
    pub(super) store: &'c Store,
    pub(super) filter: &'c Filter,
}

impl BlobRows<'_> {
    pub(super) fn get(&self, request: &Request) -> Option<Extracted> {
        let (size, content): (u64, Content) = self.store.row(&key(request)?)?;
        let content = match (&content, self.filter.takes_minified(request.path), request.kind) {
            (Content::Skipped { reason: Skip::Minified, .. }, true, _) => return None,
            (Content::Source(Source { is_minified: true, .. }), false, FileKind::Source(_)) => {
                request.skipped(Skip::Minified)
            }
            (Content::Source(Source { is_minified: true, .. }), false, _) => {
                return Some(Extracted::default());
            }
            _ => content,
        };
        (size <= self.filter.max_file_size())
            .then_some(Extracted { size, ..Extracted::of(Some(content)) })
    }

    /// Keeps only what would be the same at another time and under another filter.
    pub(super) fn remember(&self, request: &Request, size: u64, content: &Content) {
        let is_lasting = match content {
            // Under another filter, a text that failed to parse might have been skipped as minified.
            Content::Skipped { reason, .. } => {
                !reason.is_provisional()
                    && !matches!(reason, Skip::TooLarge { .. })
                    && !self.filter.takes_minified(request.path)
            }
            _ => true,
        };
        if let Some(key) = key(request).filter(|_| is_lasting) {
            self.store.set_row(&key, &(size, content));
        }
    }
}

/// It holds all that the outcome depends on but the filter, so that graphs under different rules
/// share a row. A project file has none.
pub(super) fn key(request: &Request) -> Option<[u8; 16]> {
    if let FileKind::Manifest(_) = request.kind {
        return None;
    }
    let variant = [
        request.language().map_or(u8::MAX, |language| language.0),
        u8::from(lang::is_told_by_content(request.path)),
    ];
    let claims = request.claims().to_bytes();
    Some(row_key("blob", &[request.blob.as_bytes(), &variant, &claims].concat()))
}
