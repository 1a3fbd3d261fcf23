//! Values that were decoded from the store, kept between questions within a fixed size.

use std::any::{Any, TypeId};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Hash;

type Key = (TypeId, Hash);
type Generation = FxHashMap<Key, (Arc<dyn Any + Send + Sync>, usize)>;

/// Two generations of half the capacity each. When the young one is full the old one is dropped,
/// so a value stays for as long as it keeps being used.
#[derive(Default)]
pub(super) struct Memo {
    capacity: usize,
    young: Generation,
    young_bytes: usize,
    old: Generation,
}

impl Memo {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self { capacity: bytes, ..Self::default() }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::with_capacity(self.capacity);
    }

    pub(super) fn get<T: Any + Send + Sync>(&mut self, hash: Hash) -> Option<Arc<T>> {
        let key = (TypeId::of::<T>(), hash);
        if let Some((value, _)) = self.young.get(&key) {
            return value.clone().downcast().ok();
        }
        let (value, bytes) = self.old.remove(&key)?;
        let value: Arc<T> = value.downcast().ok()?;
        self.insert(hash, value.clone(), bytes);
        Some(value)
    }

    pub(super) fn insert<T: Any + Send + Sync>(&mut self, hash: Hash, value: Arc<T>, bytes: usize) {
        let room = self.capacity / 2;
        if bytes >= room {
            return;
        }
        if self.young_bytes + bytes > room {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += bytes;
        self.young.insert((TypeId::of::<T>(), hash), (value, bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_stays_and_the_rest_is_bounded() {
        let hash = |number: u32| Hash::of(&number.to_le_bytes());
        let mut memo = Memo::with_capacity(1000);
        for number in 0..500 {
            memo.insert(hash(number), Arc::new(number), 100);
            assert_eq!(memo.get::<u32>(hash(0)).as_deref(), Some(&0));
            assert!(memo.young.len() + memo.old.len() <= 10);
        }
        assert_eq!(memo.get::<u32>(hash(1)), None);
        assert_eq!(memo.get::<u64>(hash(0)), None);
    }
}
