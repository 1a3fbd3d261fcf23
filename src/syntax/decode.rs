//! Turns the bytes of a file into text.

use std::borrow::Cow;

use encoding_rs::UTF_8;

/// How far to look for the NUL byte that marks a binary file; the same distance as git.
const BINARY_PROBE: usize = 8000;
/// A block of 256 characters for private use.
const BYTE_STAND_INS: u32 = 0xF700;

/// UTF-8, unless a byte order mark says UTF-16. What is malformed becomes U+FFFD. Returns `None`
/// for binary data.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    let start = &text.as_bytes()[..text.len().min(BINARY_PROBE)];
    // A NUL or two can sit in a string literal of a real source file.
    let allowed = if is_malformed { 0 } else { start.len() / 50 };
    (memchr::memchr_iter(0, start).count() <= allowed).then_some(text)
}

/// U+FFFD hides an edit to the bytes that it replaces. If `text` was decoded with any such, this
/// is the same text with a character of its own for each. It serves for hashes alone.
pub fn with_malformed_bytes(bytes: &[u8], text: &str) -> Option<String> {
    if !text.contains(char::REPLACEMENT_CHARACTER) || str::from_utf8(bytes).is_ok() {
        return None;
    }
    let stand_in = |&byte: &u8| char::from_u32(BYTE_STAND_INS + u32::from(byte));
    let chunks = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks();
    let letters =
        chunks.flat_map(|it| it.valid().chars().chain(it.invalid().iter().filter_map(stand_in)));
    Some(letters.collect())
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn a_byte_order_mark_alone_tells_the_encoding() {
        assert_eq!(decode(b"\xef\xbb\xbfx = 1").unwrap(), "x = 1");
        assert_eq!(decode(b"\xff\xfex\0=\0\xe9\0").unwrap(), "x=\u{e9}");
        assert_eq!(decode(b"\xfe\xff\0x\0=\0\xe9").unwrap(), "x=\u{e9}");
        assert_eq!(decode(b"gr\xc3\xb6\xc3\x9fe caf\xe9").unwrap(), "größe caf\u{fffd}");
    }

    #[test]
    fn binary_data_is_not_text() {
        for bytes in [&b"G@\0\x10\0\0\xb0"[..], &[0; 4096], &[0], b"\xff\xfe\0\0\0\0", b"x\0=\0"] {
            assert_eq!(decode(bytes), None, "{bytes:?}");
        }
        let text = "const fields = record.split('\0').filter((field) => field !== '');";
        assert_eq!(decode(text.as_bytes()).unwrap(), text);
    }
}
