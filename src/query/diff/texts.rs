//! The source of changed files, read from git at most once, and how alike two symbols are.

use elsa::sync::FrozenMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::base::error::Result;
use crate::git::{BlobId, Repository};
use crate::graph::{File, SymbolRef};
pub use crate::lang::testing::words;
use crate::syntax::decode;

pub struct Texts<'r> {
    repository: &'r Repository,
    blobs: FrozenMap<BlobId, Box<Text>>,
}

pub struct Text {
    pub source: String,
    line_starts: Vec<usize>,
}

impl<'r> Texts<'r> {
    pub fn new(repository: &'r Repository) -> Self {
        Self { repository, blobs: FrozenMap::new() }
    }

    pub fn of(&self, file: &File) -> Result<&Text> {
        self.of_blob(&file.path, file.blob)
    }

    pub fn of_blob(&self, path: &str, blob: BlobId) -> Result<&Text> {
        if let Some(known) = self.blobs.get(&blob) {
            return Ok(known);
        }
        self.repository.fetch_missing(&[blob]);
        let bytes = self.repository.reader().read(path, blob)?;
        let source = decode(&bytes).unwrap_or_default().into_owned();
        let breaks = source.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        Ok(self.blobs.insert(blob, Box::new(Text { source, line_starts })))
    }

    /// The whole lines that a symbol stands on.
    pub fn of_symbol(&self, symbol: SymbolRef) -> Result<&str> {
        let lines = symbol.outline().lines();
        Ok(self.of(symbol.file)?.lines(*lines.start(), *lines.end()))
    }
}

impl Text {
    pub fn line(&self, line: u32) -> &str {
        self.lines(line, line).trim()
    }

    /// The rest of a line, from a 1-based column in bytes.
    pub fn rest_of_line(&self, line: u32, column: u32) -> &str {
        self.lines(line, line).get((column as usize).saturating_sub(1)..).unwrap_or_default()
    }

    /// What stands before a 1-based column in bytes.
    pub fn start_of_line(&self, line: u32, column: u32) -> &str {
        self.lines(line, line).get(..(column as usize).saturating_sub(1)).unwrap_or_default()
    }

    pub fn lines(&self, first: u32, last: u32) -> &str {
        let start_of =
            |index: u32| self.line_starts.get(index as usize).copied().unwrap_or(self.source.len());
        self.source.get(start_of(first.saturating_sub(1))..start_of(last)).unwrap_or_default()
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Each two neighbouring tokens of a text, hashed and sorted.
pub struct Fingerprint(Vec<u64>);

impl Fingerprint {
    /// `name` is masked, so that a recursive function is like itself under another name.
    pub fn new(text: &str, name: &str) -> Self {
        let (mut pairs, mut previous) = (Vec::new(), 0);
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next() {
            let length = match is_in_word(first) {
                true => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
                false => first.len_utf8(),
            };
            let token = if &rest[..length] == name { &[] } else { &rest.as_bytes()[..length] };
            pairs.push(xxh3_64_with_seed(token, previous));
            previous = xxh3_64(token);
            rest = rest[length..].trim_start();
        }
        pairs.sort_unstable();
        Self(pairs)
    }

    pub fn tokens(&self) -> usize {
        self.0.len()
    }

    /// Dice's coefficient, in percent.
    pub fn likeness(&self, other: &Self) -> usize {
        let (mut left, mut right, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.0.get(left), other.0.get(right)) {
            shared += usize::from(a == b);
            left += usize::from(a <= b);
            right += usize::from(b <= a);
        }
        200 * shared / (self.tokens() + other.tokens()).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::Fingerprint;

    #[test]
    fn likeness_ignores_layout_and_the_own_name() {
        let old = Fingerprint::new("fn größe(n) { größe(n - 1) + 2 }", "größe");
        let likeness = |text| old.likeness(&Fingerprint::new(text, "size"));
        assert_eq!(likeness("fn size(n) {\n  size(n-1)+2\n}"), 100);
        assert_eq!(likeness("fn size(n) { size(n - 1) + 3 }"), 86);
        assert_eq!(likeness("let x = y;"), 0);
    }
}
