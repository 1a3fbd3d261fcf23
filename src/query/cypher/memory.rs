//! Counts the bytes that a query holds at this moment. A query never leaves its thread, so the
//! count is the thread's, and whatever is dropped takes itself out of it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::rc::Rc;

/// What a block takes besides its contents: the counts of its `Rc`, and the allocator's rounding.
const OVERHEAD: u64 = 24;
/// The entries that one node of a `BTreeMap` has room for.
const NODE_ENTRIES: usize = 11;

thread_local! {
    static HELD: Cell<u64> = const { Cell::new(0) };
}

pub fn held() -> u64 {
    HELD.get()
}

/// Stands for the memory of a collection, and is dropped with it.
#[derive(Default)]
pub struct Claim(u64);

impl Claim {
    pub fn of(bytes: u64) -> Self {
        HELD.set(held() + bytes);
        Self(bytes)
    }

    pub fn bytes(&self) -> u64 {
        self.0
    }

    pub fn add(&mut self, bytes: u64) {
        self.set(self.0 + bytes);
    }

    pub fn set(&mut self, bytes: u64) {
        HELD.set(held() - self.0 + bytes);
        self.0 = bytes;
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.set(0);
    }
}

/// The bytes that something takes itself, without what is [`Counted`] inside it.
pub trait Weight {
    fn weight(&self) -> usize;
}

impl Weight for str {
    fn weight(&self) -> usize {
        self.len()
    }
}

impl<T> Weight for [T] {
    fn weight(&self) -> usize {
        size_of_val(self)
    }
}

impl<T> Weight for BTreeMap<String, T> {
    fn weight(&self) -> usize {
        let room = self.len().next_multiple_of(NODE_ENTRIES) * size_of::<(String, T)>();
        room + self.keys().map(String::len).sum::<usize>()
    }
}

/// An `Rc` that counts once, for as long as any clone of it lives.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counted<T: Weight + ?Sized>(Rc<T>);

impl<T: Weight + ?Sized> Counted<T> {
    pub fn new(contents: impl Into<Rc<T>>) -> Self {
        let counted = Self(contents.into());
        HELD.set(held() + counted.bytes());
        counted
    }

    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    fn bytes(&self) -> u64 {
        OVERHEAD + self.0.weight() as u64
    }
}

impl<T: Weight + ?Sized> Clone for Counted<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Weight + ?Sized> Deref for Counted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Weight + ?Sized> Drop for Counted<T> {
    fn drop(&mut self) {
        if Rc::strong_count(&self.0) == 1 {
            HELD.set(held() - self.bytes());
        }
    }
}

impl<T> FromIterator<T> for Counted<[T]> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::new(Rc::from_iter(items))
    }
}
