//! The two kinds of file in a shared cache. A pack holds objects and is named by its hash. A
//! [`Listing`] names a snapshot and the packs that hold it, and ends in a hash of its own.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::git::TreeId;
use crate::snapshot::reachable::BlobRow;
use crate::store::{Hash, Packed};

/// With more additions than this, a snapshot is sent whole, so that a pull stays a few requests.
const MOST_ADDITIONS: usize = 24;

#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    pub tree: TreeId,
    pub root: Hash,
    /// All of this snapshot or of an earlier one.
    pub base: Vec<PackName>,
    /// What each snapshot since then has added.
    pub additions: Vec<PackName>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackName {
    pub hash: Hash,
    pub size: u64,
}

#[derive(Default)]
pub struct Pack {
    pub objects: Vec<Packed>,
    pub rows: Vec<BlobRow>,
}

impl Listing {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = encode(self);
        bytes.extend(Hash::of(&bytes).as_bytes());
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (body, hash) = bytes.split_last_chunk()?;
        postcard::from_bytes(body).ok().filter(|_| Hash::of(body).as_bytes() == hash)
    }

    pub fn packs(&self) -> impl Iterator<Item = &PackName> {
        self.base.iter().chain(&self.additions)
    }

    /// Whether one more addition would still leave a pull with little that it does not need.
    pub fn has_room(&self) -> bool {
        let size =
            |packs: &[PackName]| packs.iter().map(|pack| u128::from(pack.size)).sum::<u128>();
        self.additions.len() < MOST_ADDITIONS && size(&self.additions) <= size(&self.base) / 2
    }
}

impl PackName {
    pub fn of(bytes: &[u8]) -> Self {
        Self { hash: Hash::of(bytes), size: bytes.len() as u64 }
    }
}

impl Pack {
    pub fn encode(&self) -> Vec<u8> {
        let sizes: Vec<_> = self.objects.iter().map(|object| object.as_bytes().len()).collect();
        let mut bytes = encode(&(&self.rows, sizes));
        self.objects.iter().for_each(|object| bytes.extend_from_slice(object.as_bytes()));
        bytes
    }

    /// Each object is hashed here, so a pack cannot file one under another's name.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let ((rows, sizes), mut rest): ((_, Vec<usize>), _) =
            postcard::take_from_bytes(bytes).ok()?;
        let parts: Option<Vec<_>> = sizes.into_iter().map(|size| rest.split_off(..size)).collect();
        let objects = parts?.into_par_iter().map(Packed::check).collect::<Option<_>>()?;
        Some(Self { objects, rows })
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("these types have no sequence of unknown length")
}
