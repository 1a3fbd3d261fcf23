//! Code that is written for the grammar's sake, out of pieces of a file that the grammar cannot read.

use std::ops::Range;

/// The nodes of its tree stand where their pieces do in the file. Added code has no text there.
#[derive(Default)]
pub struct Translation {
    pub(super) text: String,
    /// Where each piece starts in the text, and where it stands in the file.
    pieces: Vec<(u32, Range<u32>)>,
    /// A hash of the words that count towards a change although no piece holds them.
    pub rest: u64,
}

impl Translation {
    /// A text in which everything stands where it does in the file.
    pub fn in_place(text: &str) -> Self {
        Self { text: text.to_owned(), pieces: vec![(0, 0..text.len() as u32)], rest: 0 }
    }

    pub fn write(&mut self, code: &str) {
        self.text.push_str(code);
    }

    pub fn copy(&mut self, source: &str, piece: Range<u32>) {
        let text = source.get(piece.start as usize..piece.end as usize).unwrap_or_default();
        self.stand_in(text, piece);
    }

    /// Adds `code` in the place of a piece that is as long.
    pub fn stand_in(&mut self, code: &str, piece: Range<u32>) {
        if !code.is_empty() && code.len() == piece.len() {
            self.pieces.push((self.text.len() as u32, piece));
            self.text.push_str(code);
        }
    }

    pub fn note_rest(&mut self, text: &str) {
        for word in text.split_whitespace() {
            self.rest = xxhash_rust::xxh3::xxh3_64_with_seed(word.as_bytes(), self.rest);
        }
    }

    /// The part of the file that a part of the text was made from.
    pub(super) fn origin(&self, range: Range<u32>) -> Range<u32> {
        let first =
            self.pieces.partition_point(|(at, piece)| at + piece.len() as u32 <= range.start);
        let after = self.pieces.partition_point(|&(at, _)| at < range.end);
        let Some((at, piece)) = self.pieces.get(first) else {
            let end = self.pieces.last().map_or(0, |(_, piece)| piece.end);
            return end..end;
        };
        let start = piece.start + range.start.saturating_sub(*at);
        let last = self.pieces[..after].last().filter(|_| after > first);
        let end = last.map_or(start, |(at, piece)| piece.end.min(piece.start + range.end - at));
        start..end.max(start)
    }
}

#[cfg(test)]
mod tests {
    use super::Translation;

    #[test]
    fn added_code_has_no_text_and_pieces_keep_their_places() {
        let mut translation = Translation::default();
        translation.write("f(");
        translation.copy("{{ total }}", 3..8);
        translation.write(");");
        assert_eq!(translation.text, "f(total);");
        assert_eq!(translation.origin(2..7), 3..8);
        assert_eq!(translation.origin(0..9), 3..8);
        assert!(translation.origin(0..1).is_empty() && translation.origin(7..8).is_empty());
    }
}
