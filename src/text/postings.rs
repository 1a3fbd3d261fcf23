//! The list of the symbols that have one term.

/// How one symbol has one term, in a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hit(u8);

impl Hit {
    /// In its name.
    pub const NAME: Self = Self(1 << 5);
    /// In the names that qualify it, or in the folders of a file.
    pub const OWNER: Self = Self(1 << 6);
    /// Once in its own text.
    pub(super) const TEXT: Self = Self(1);
    const MAX_COUNT: u8 = 31;

    pub fn has(self, place: Self) -> bool {
        self.0 & place.0 != 0
    }

    /// How often it stands in the text, not counting nested symbols.
    pub fn count(self) -> u32 {
        (self.0 & Self::MAX_COUNT).into()
    }

    pub(super) fn and(self, other: Self) -> Self {
        let count = (self.count() + other.count()).min(Self::MAX_COUNT.into());
        Self((self.0 | other.0) & !Self::MAX_COUNT | count as u8)
    }
}

/// Symbols by rising number. Each is the step from the one before, then its hit.
#[derive(Default)]
pub(super) struct Postings {
    pub bytes: Vec<u8>,
    last: u32,
}

impl Postings {
    pub fn push(&mut self, symbol: u32, hit: Hit) {
        let mut step = symbol - std::mem::replace(&mut self.last, symbol);
        while step >= 0x80 {
            self.bytes.push(step as u8 | 0x80);
            step >>= 7;
        }
        self.bytes.extend([step as u8, hit.0]);
    }

    /// Adds a list whose numbers start again from zero at `offset`.
    pub fn append(&mut self, other: &Self, offset: u32) {
        decode_postings(&other.bytes).for_each(|(symbol, hit)| self.push(offset + symbol, hit));
    }
}

pub fn decode_postings(mut bytes: &[u8]) -> impl Iterator<Item = (u32, Hit)> {
    let mut symbol = 0u32;
    std::iter::from_fn(move || {
        let (step, (&hit, rest)) = match postcard::take_from_bytes::<u32>(bytes) {
            Ok((step, rest)) => (step, rest.split_first()?),
            Err(_) => return None,
        };
        (symbol, bytes) = (symbol.wrapping_add(step), rest);
        Some((symbol, Hit(hit)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_round_trip_and_join() {
        let often = (0..100).fold(Hit::NAME, |hit, _| hit.and(Hit::TEXT));
        assert_eq!((often.count(), often.has(Hit::NAME), often.has(Hit::OWNER)), (31, true, false));
        let [mut first, mut second] = [Postings::default(), Postings::default()];
        first.push(0, often);
        first.push(128, Hit::TEXT);
        second.push(3, Hit::OWNER);
        first.append(&second, 70_000);
        assert_eq!(
            Vec::from_iter(decode_postings(&first.bytes)),
            [(0, often), (128, Hit::TEXT), (70_003, Hit::OWNER)]
        );
    }
}
