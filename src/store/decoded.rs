//! Values that were decoded from the store, kept between questions within a fixed size.

use std::any::{Any, TypeId};
use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::unsync::{Cache, DefaultLifecycle};
use rustc_hash::FxBuildHasher;

use super::Hash;

type Key = (TypeId, Hash);
/// A value of any type, with the bytes that it takes.
type Kept = (Arc<dyn Any + Send + Sync>, usize);

/// By default it keeps nothing.
pub(super) struct DecodedValues(Cache<Key, Kept, Bytes, FxBuildHasher>);

struct Bytes;

impl Weighter<Key, Kept> for Bytes {
    fn weight(&self, _: &Key, value: &Kept) -> u64 {
        (size_of::<(Key, Kept)>() + value.1) as u64
    }
}

impl DecodedValues {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self(Cache::with(bytes as u64, Bytes, FxBuildHasher, DefaultLifecycle::default()))
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn get<T: Any + Send + Sync>(&self, hash: Hash) -> Option<Arc<T>> {
        self.0.get(&(TypeId::of::<T>(), hash))?.0.clone().downcast().ok()
    }

    pub(super) fn insert<T: Any + Send + Sync>(&mut self, hash: Hash, value: Arc<T>, bytes: usize) {
        self.0.insert((TypeId::of::<T>(), hash), (value, bytes));
    }
}

impl Default for DecodedValues {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(number: u32) -> Hash {
        Hash::of(&number.to_le_bytes())
    }

    #[test]
    fn what_is_in_use_stays_and_the_rest_is_bounded() {
        let mut values = DecodedValues::with_capacity(10_000);
        for number in 0..500 {
            values.insert(hash(number), Arc::new(number), 1000);
            assert_eq!(values.get::<u32>(hash(0)).as_deref(), Some(&0));
            assert!(values.0.len() <= 10);
        }
        assert_eq!(values.get::<u64>(hash(0)), None);
    }

    #[test]
    fn by_default_nothing_is_kept() {
        let mut values = DecodedValues::default();
        values.insert(hash(0), Arc::new(0u32), 0);
        assert_eq!(values.get::<u32>(hash(0)), None);
    }
}
