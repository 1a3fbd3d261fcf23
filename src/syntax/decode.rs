//! Turns the bytes of a file into text, however it was saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How far to look for the NUL byte that marks a binary file; the same distance as git.
const BINARY_PROBE: usize = 8000;

/// Returns `None` for binary data. Line numbers are those of the original.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let text = decode_letters(bytes)?;
    // Lines that end in CR alone would be one line, and after a comment one comment.
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
    let (returns, feeds) = (count(b'\r'), count(b'\n'));
    if returns > 2 * feeds && !text.contains("\r\n") {
        return Some(text.replace('\r', "\n").into());
    }
    Some(text)
}

fn decode_letters(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if let Some((encoding, mark)) = Encoding::for_bom(bytes).or_else(|| unmarked_utf16(bytes)) {
        return Some(encoding.decode_without_bom_handling(&bytes[mark..]).0);
    }
    match std::str::from_utf8(bytes) {
        // A NUL or two can sit in a string literal of a real source file.
        Ok(text) => (nul_bytes(bytes) * 50 <= bytes.len().min(BINARY_PROBE)).then_some(text.into()),
        Err(_) if nul_bytes(bytes) > 0 => None,
        Err(_) => Some(WINDOWS_1252.decode_without_bom_handling(bytes).0),
    }
}

/// Source code starts in ASCII, which UTF-16 pads with a NUL.
fn unmarked_utf16(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    let (start, _) = bytes.first_chunk::<8>()?.as_chunks::<2>();
    let is_ascii = |unit: u16| matches!(unit, 0x09 | 0x0a | 0x0d | 0x20..0x7f);
    if start.iter().all(|&unit| is_ascii(u16::from_le_bytes(unit))) {
        Some((UTF_16LE, 0))
    } else {
        start.iter().all(|&unit| is_ascii(u16::from_be_bytes(unit))).then_some((UTF_16BE, 0))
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
        assert_eq!(decode(b"\0x\0 \0=\0 \0\xe9").unwrap(), "x = \u{e9}");
        assert_eq!(decode(b"# a\rb\r").unwrap(), "# a\nb\n");
        assert_eq!(decode(b"a = '\r'\nb\n").unwrap(), "a = '\r'\nb\n");
        assert_eq!(decode(b"caf\xe9").unwrap(), "caf\u{e9}");
        assert_eq!(decode(b"G@\0\x10\0\0\xb0"), None);
    }
}
