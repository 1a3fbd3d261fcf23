//! Turns the bytes of a file into text, however it was saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};

/// How far to look for the NUL byte that marks a binary file; the same distance as git.
const BINARY_PROBE: usize = 8000;

/// Returns `None` for binary data. Line numbers are those of the original.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        return Some(encoding.decode_without_bom_handling(&bytes[mark..]).0);
    }
    match std::str::from_utf8(bytes) {
        // A NUL or two can sit in a string literal of a real source file.
        Ok(text) => (nul_bytes(bytes) * 50 <= bytes.len().min(BINARY_PROBE)).then_some(text.into()),
        Err(_) if nul_bytes(bytes) > 0 => None,
        Err(_) => Some(WINDOWS_1252.decode_without_bom_handling(bytes).0),
    }
}

fn nul_bytes(bytes: &[u8]) -> usize {
    bytes.iter().take(BINARY_PROBE).filter(|&&byte| byte == 0).count()
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn reads_the_encodings_that_editors_save() {
        assert_eq!(decode(b"\xef\xbb\xbfx = 1").unwrap(), "x = 1");
        assert_eq!(decode(b"\xff\xfex\0=\0\xe9\0").unwrap(), "x=\u{e9}");
        assert_eq!(decode(b"caf\xe9").unwrap(), "caf\u{e9}");
        assert_eq!(decode(b"G@\0\x10\0\0\xb0"), None);
    }
}
