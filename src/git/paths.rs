//! Converts between git's paths, which are bytes, and strings.
//!
//! A byte that is not UTF-8 is written `\xE9`. A backslash that would read as the start of such an
//! escape is written `\x5C`, so no two paths share a string. Every other path is unchanged.

use std::fmt::Write;
use std::io;
use std::path::PathBuf;

use gix::bstr::ByteSlice;

pub(super) fn escape(path: &[u8]) -> String {
    let mut text = String::with_capacity(path.len());
    for chunk in <[u8]>::utf8_chunks(path) {
        let valid = chunk.valid();
        for (at, character) in valid.char_indices() {
            match leading_escape(&valid.as_bytes()[at..]) {
                Some(_) => text.push_str("\\x5C"),
                None => text.push(character),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Whether the whole path fits, where only `**` crosses folders. Unlike `globset` it compiles
/// nothing, so it suits a glob that is tried once.
pub(crate) fn matches_glob(glob: &str, path: &str) -> bool {
    let mode = gix::glob::wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
    gix::glob::wildmatch(glob.into(), path.into(), mode)
}

/// The path as git has it.
pub(crate) fn unescape(path: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(path.len());
    let mut rest = path.as_bytes();
    while let Some(&first) = rest.first() {
        let (byte, width) = leading_escape(rest).map_or((first, 1), |byte| (byte, 4));
        bytes.push(byte);
        rest = &rest[width..];
    }
    bytes
}

/// The path as the operating system spells it.
pub(super) fn native(path: &[u8]) -> io::Result<PathBuf> {
    path.to_path().map(Into::into).map_err(io::Error::other)
}

/// The byte that an escape at the start of `text` stands for.
fn leading_escape(text: &[u8]) -> Option<u8> {
    let [b'\\', b'x', high, low, ..] = *text else {
        return None;
    };
    let digit = |digit| match digit {
        b'0'..=b'9' => Some(digit - b'0'),
        b'A'..=b'F' => Some(digit - b'A' + 10),
        _ => None,
    };
    let byte = digit(high)? << 4 | digit(low)?;
    (byte == b'\\' || !byte.is_ascii()).then_some(byte)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_odd_paths_change() {
        assert_eq!(escape("src/é\\x.ts".as_bytes()), "src/é\\x.ts");
        assert_eq!(escape(b"caf\xE9.ts"), "caf\\xE9.ts");
        assert_eq!(escape(b"caf\\xE9.ts"), "caf\\x5CxE9.ts");
    }

    #[test]
    fn escaping_is_reversible() {
        let alphabet = b"\\\\xx5CE9\xE9\xC3\xA9";
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let path: Vec<u8> = (0..8).map(|_| *random.choice(alphabet).unwrap()).collect();
            assert_eq!(unescape(&escape(&path)), path);
        }
    }
}
