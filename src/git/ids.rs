//! One type for each kind of git object id, so that they cannot be confused.

use std::fmt;

use gix::ObjectId;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

macro_rules! object_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(super) ObjectId);

        impl $name {
            /// 20 bytes for SHA-1, 32 for SHA-256.
            pub(crate) fn as_bytes(&self) -> &[u8] {
                self.0.as_slice()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                // Padding lets `{:.7}` abbreviate.
                f.pad(&self.0.to_string())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($name), self.0)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_bytes(self.as_bytes())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_bytes(IdVisitor).map(Self)
            }
        }
    };
}

object_id! {
    /// Names the contents of a file.
    BlobId
}
object_id! {
    /// Names a folder and everything in it.
    TreeId
}
object_id! {
    /// Names a commit.
    CommitId
}

struct IdVisitor;

impl de::Visitor<'_> for IdVisitor {
    type Value = ObjectId;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("20 or 32 bytes")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<ObjectId, E> {
        ObjectId::try_from(bytes).map_err(|_| E::invalid_length(bytes.len(), &self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_of_both_sizes_round_trip() {
        for size in [20, 32] {
            let blob = BlobId(ObjectId::from_bytes_or_panic(&vec![0xab; size]));
            let bytes = postcard::to_stdvec(&blob).unwrap();
            assert_eq!(bytes.len(), size + 1);
            assert_eq!(postcard::from_bytes::<BlobId>(&bytes).unwrap(), blob);
            assert_eq!(format!("{blob:.7}"), "abababa");
        }
        assert!(postcard::from_bytes::<BlobId>(&[2, 0, 0]).is_err());
    }
}
