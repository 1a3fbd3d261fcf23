//! The stored form of objects (compressed) and of rows (checksummed).

use std::cell::RefCell;
use std::sync::Arc;

use zstd::zstd_safe::{self, CCtx, DCtx};

use super::Hash;

const RAW: u8 = 0;
const ZSTD: u8 = 1;
const LEVEL: i32 = 1;
/// Below this, zstd's framing outweighs what it saves.
const WORTH_COMPRESSING: usize = 64;
/// zstd's best: four bytes for a block of 128 KiB.
const HIGHEST_RATIO: u64 = 1 << 15;

thread_local! {
    static COMPRESSOR: RefCell<CCtx<'static>> = RefCell::new(CCtx::create());
    static DECOMPRESSOR: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
}

/// An object in its stored form, which passes from store to store without being compressed again.
pub(crate) struct Packed {
    pub(super) hash: Hash,
    pub(super) bytes: Arc<[u8]>,
}

impl Packed {
    /// Takes bytes from outside, and works out their name rather than being told it.
    pub(crate) fn check(bytes: &[u8]) -> Option<Self> {
        Some(Self { hash: Hash::of(&unpack(bytes)?), bytes: bytes.into() })
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// An object's bytes, compressed if that helps, followed by a byte that says which.
pub(super) fn pack(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut form = RAW;
    if bytes.len() >= WORTH_COMPRESSING {
        let mut compressed = Vec::with_capacity(zstd_safe::compress_bound(bytes.len()));
        let size = COMPRESSOR.with_borrow_mut(|zstd| zstd.compress(&mut compressed, &bytes, LEVEL));
        if size.is_ok_and(|size| size < bytes.len()) {
            (bytes, form) = (compressed, ZSTD);
        }
    }
    bytes.push(form);
    bytes
}

pub(super) fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    match packed.split_last()? {
        (&RAW, bytes) => Some(bytes.to_vec()),
        (&ZSTD, frame) => {
            // A damaged frame can claim any size.
            let size = zstd_safe::get_frame_content_size(frame).ok()?;
            let size = size.filter(|&size| size / HIGHEST_RATIO <= frame.len() as u64)?;
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(u32::try_from(size).ok()? as usize).ok()?;
            DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(&mut bytes, frame)).ok()?;
            Some(bytes)
        }
        _ => None,
    }
}

/// A row's value, followed by a checksum that also covers its key.
pub(super) fn seal(key: &[u8], mut value: Vec<u8>) -> Vec<u8> {
    value.extend(checksum(key, &value));
    value
}

pub(super) fn unseal<'a>(key: &[u8], sealed: &'a [u8]) -> Option<&'a [u8]> {
    let (value, sum) = sealed.split_last_chunk()?;
    (*sum == checksum(key, value)).then_some(value)
}

fn checksum(key: &[u8], value: &[u8]) -> [u8; 4] {
    use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
    (xxh3_64_with_seed(value, xxh3_64(key)) as u32).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_shrinks_is_compressed() {
        assert_eq!(pack(vec![7; 3]), [7, 7, 7, RAW]);
        let packed = pack(vec![7; 5000]);
        assert!(packed.len() < 30);
        assert_eq!(unpack(&packed).unwrap(), [7; 5000]);
    }

    #[test]
    fn a_row_is_bound_to_its_key() {
        let sealed = seal(b"a", vec![1, 2]);
        assert_eq!(unseal(b"a", &sealed), Some(&[1, 2][..]));
        assert_eq!(unseal(b"b", &sealed), None);
    }
}
