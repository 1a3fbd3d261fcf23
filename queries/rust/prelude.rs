// The standard types that carry a project's types from one call to the next. A member that is not
// listed is known to be external. References are left out, since the linker looks through them.
// `__item`, `__try` and `__await` stand for `for`, `?` and `.await`.

use Option::{None, Some};
use Result::{Err, Ok};

trait __Any {
    fn clone(self) -> Self;
    fn to_owned(self) -> Self;
    fn to_string(self) -> String;
    fn default() -> Self;
    fn from(value: _) -> Self;
    fn try_from(value: _) -> Result<Self>;
    fn from_str(text: _) -> Result<Self>;
    fn into(self) -> _;
    fn try_into(self) -> Result<_>;
}
// What the standard derives, `thread_local!` and pin projections give a type. A projection is taken
// for the value itself.
trait __Generated {
    fn clone_from(self, other: Self);
    fn clone_into(self, other: Self);
    fn fmt(self, formatter: _) -> Result<()>;
    fn hash(self, state: _);
    fn hash_slice(all: _, state: _);
    fn eq(self, other: Self) -> bool;
    fn ne(self, other: Self) -> bool;
    fn lt(self, other: Self) -> bool;
    fn le(self, other: Self) -> bool;
    fn gt(self, other: Self) -> bool;
    fn ge(self, other: Self) -> bool;
    fn cmp(self, other: Self) -> Ordering;
    fn partial_cmp(self, other: Self) -> Option<Ordering>;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn clamp(self, least: Self, most: Self) -> Self;
    fn with<R>(self, visit: fn(Self) -> R) -> R;
    fn try_with<R>(self, visit: fn(Self) -> R) -> Result<R>;
    fn project(self) -> Self;
    fn project_ref(self) -> Self;
    fn as_mut(self) -> Self;
}
trait Deref { type Target; fn deref(self) -> Self::Target; }
trait AsRef<T> { fn as_ref(self) -> T; }
trait AsMut<T> { fn as_mut(self) -> T; }
trait Borrow<T> { fn borrow(self) -> T; }
trait Into<T> { fn into(self) -> T; }
trait Future { type Output; fn __await(self) -> Self::Output; }
trait Stream { type Item; fn next(self) -> Option<Self::Item>; }

enum Option<T> { Some(T), None }
impl<T> IntoIterator for Option<T> { type Item = T; }
impl<T> Option<T> {
    fn __try(self) -> T;
    fn unwrap(self) -> T;
    fn expect(self, why: _) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else(self, other: _) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn insert(self, value: T) -> T;
    fn get_or_insert(self, value: T) -> T;
    fn get_or_insert_with(self, make: _) -> T;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn as_deref(self) -> Self;
    fn as_deref_mut(self) -> Self;
    fn as_pin_mut(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn take(self) -> Self;
    fn replace(self, value: T) -> Self;
    fn or(self, other: _) -> Self;
    fn or_else(self, other: _) -> Self;
    fn filter(self, test: fn(T)) -> Self;
    fn inspect(self, visit: fn(T)) -> Self;
    fn flatten(self) -> T;
    fn is_some_and(self, test: fn(T)) -> bool;
    fn is_none_or(self, test: fn(T)) -> bool;
    fn map<U>(self, map: fn(T) -> U) -> Option<U>;
    fn and_then<U>(self, map: fn(T) -> U) -> U;
    fn map_or<U>(self, other: U, map: fn(T) -> U) -> U;
    fn map_or_else<U>(self, other: _, map: fn(T) -> U) -> U;
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, error: fn() -> E) -> Result<T, E>;
    fn context(self, why: _) -> Result<T>;
    fn with_context(self, why: _) -> Result<T>;
    fn iter(self) -> impl Iterator<Item = T>;
    fn iter_mut(self) -> impl Iterator<Item = T>;
}
impl<T, E> Option<Result<T, E>> { fn transpose(self) -> Result<Option<T>, E>; }

enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> IntoIterator for Result<T, E> { type Item = T; }
impl<T, E> Result<T, E> {
    fn __try(self) -> T;
    fn unwrap(self) -> T;
    fn expect(self, why: _) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else(self, other: fn(E)) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_err(self) -> E;
    fn expect_err(self, why: _) -> E;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn or_else(self, other: fn(E)) -> Self;
    fn inspect(self, visit: fn(T)) -> Self;
    fn inspect_err(self, visit: fn(E)) -> Self;
    fn is_ok_and(self, test: fn(T)) -> bool;
    fn is_err_and(self, test: fn(E)) -> bool;
    fn map<U>(self, map: fn(T) -> U) -> Result<U, E>;
    fn map_err<F>(self, map: fn(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, map: fn(T) -> U) -> U;
    fn map_or<U>(self, other: U, map: fn(T) -> U) -> U;
    fn map_or_else<U>(self, other: fn(E), map: fn(T) -> U) -> U;
    fn context(self, why: _) -> Result<T>;
    fn with_context(self, why: _) -> Result<T>;
}
impl<T, E> Result<Option<T>, E> { fn transpose(self) -> Option<Result<T, E>>; }

enum Poll<T> { Ready(T), Pending }
impl<T> Poll<T> { fn map<U>(self, map: fn(T) -> U) -> Poll<U>; }
fn __ready<T>(poll: Poll<T>) -> T;

trait IntoIterator {
    type Item;
    fn __item(self) -> Self::Item;
    fn into_iter(self) -> impl Iterator<Item = Self::Item>;
    fn into_par_iter(self) -> impl Iterator<Item = Self::Item>;
}
trait Iterator: IntoIterator<Item = Self::Item> {
    type Item;
    fn next(self) -> Option<Self::Item>;
    fn next_back(self) -> Option<Self::Item>;
    fn peek(self) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>;
    fn nth(self, index: _) -> Option<Self::Item>;
    fn min(self) -> Option<Self::Item>;
    fn max(self) -> Option<Self::Item>;
    fn find(self, test: fn(Self::Item)) -> Option<Self::Item>;
    fn min_by_key(self, key: fn(Self::Item)) -> Option<Self::Item>;
    fn max_by_key(self, key: fn(Self::Item)) -> Option<Self::Item>;
    fn min_by(self, order: fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn max_by(self, order: fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn find_map<U>(self, map: fn(Self::Item) -> U) -> U;
    fn position(self, test: fn(Self::Item)) -> Option<usize>;
    fn any(self, test: fn(Self::Item)) -> bool;
    fn all(self, test: fn(Self::Item)) -> bool;
    fn for_each(self, visit: fn(Self::Item));
    fn try_for_each<U>(self, visit: fn(Self::Item) -> U) -> U;
    fn fold<U>(self, first: U, step: fn(U, Self::Item) -> U) -> U;
    fn by_ref(self) -> Self;
    fn rev(self) -> impl Iterator<Item = Self::Item>;
    fn fuse(self) -> impl Iterator<Item = Self::Item>;
    fn cycle(self) -> impl Iterator<Item = Self::Item>;
    fn cloned(self) -> impl Iterator<Item = Self::Item>;
    fn copied(self) -> impl Iterator<Item = Self::Item>;
    fn peekable(self) -> impl Iterator<Item = Self::Item>;
    fn skip(self, count: _) -> impl Iterator<Item = Self::Item>;
    fn take(self, count: _) -> impl Iterator<Item = Self::Item>;
    fn step_by(self, count: _) -> impl Iterator<Item = Self::Item>;
    fn chain(self, other: _) -> impl Iterator<Item = Self::Item>;
    fn filter(self, test: fn(Self::Item)) -> impl Iterator<Item = Self::Item>;
    fn inspect(self, visit: fn(Self::Item)) -> impl Iterator<Item = Self::Item>;
    fn skip_while(self, test: fn(Self::Item)) -> impl Iterator<Item = Self::Item>;
    fn take_while(self, test: fn(Self::Item)) -> impl Iterator<Item = Self::Item>;
    fn enumerate(self) -> impl Iterator<Item = (usize, Self::Item)>;
    fn zip<U>(self, other: impl IntoIterator<Item = U>) -> impl Iterator<Item = (Self::Item, U)>;
    fn map<U>(self, map: fn(Self::Item) -> U) -> impl Iterator<Item = U>;
    fn filter_map<U>(self, map: fn(Self::Item) -> Option<U>) -> impl Iterator<Item = U>;
    fn map_while<U>(self, map: fn(Self::Item) -> Option<U>) -> impl Iterator<Item = U>;
    fn flat_map<U>(self, map: fn(Self::Item) -> impl IntoIterator<Item = U>) -> impl Iterator<Item = U>;
    fn flatten(self) -> __Flatten<Self::Item>;
    fn collect<C = Vec<Self::Item>>(self) -> C;
}
struct __Flatten<I>;
impl<T> Iterator for __Flatten<dyn IntoIterator<Item = T>> { type Item = T; }
type DoubleEndedIterator = Iterator;
type ExactSizeIterator = Iterator;
struct Iter<T>;
impl<T> Iterator for Iter<T> { type Item = T; }
type IterMut<T> = Iter<T>;
type IntoIter<T> = Iter<T>;
type Drain<T> = Iter<T>;
type Peekable<I> = I;
struct Range;
impl Iterator for Range { type Item = usize; }
fn once<T>(item: T) -> Iter<T>;

// Every sequence and set.
struct Vec<T>;
impl<T> IntoIterator for Vec<T> { type Item = T; }
impl<T> Vec<T> {
    fn new() -> Self;
    fn with_capacity(size: _) -> Self;
    fn index(self, index: _) -> T;
    fn remove(self, index: _) -> T;
    fn swap_remove(self, index: _) -> T;
    fn get(self, index: _) -> Option<T>;
    fn get_mut(self, index: _) -> Option<T>;
    fn first(self) -> Option<T>;
    fn first_mut(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn front(self) -> Option<T>;
    fn back(self) -> Option<T>;
    fn peek(self) -> Option<T>;
    fn pop(self) -> Option<T>;
    fn pop_front(self) -> Option<T>;
    fn pop_back(self) -> Option<T>;
    fn split_first(self) -> Option<(T, Self)>;
    fn split_last(self) -> Option<(T, Self)>;
    fn split_at(self, index: _) -> (Self, Self);
    fn iter(self) -> Iter<T>;
    fn iter_mut(self) -> Iter<T>;
    fn par_iter(self) -> Iter<T>;
    fn drain(self, range: _) -> Iter<T>;
    fn chunks(self, size: _) -> Iter<Self>;
    fn windows(self, size: _) -> Iter<Self>;
    fn as_slice(self) -> Self;
    fn as_mut_slice(self) -> Self;
    fn as_ref(self) -> Self;
    fn to_vec(self) -> Self;
    fn into_boxed_slice(self) -> Self;
    fn split_off(self, index: _) -> Self;
    fn retain(self, test: fn(T));
    fn sort_by(self, order: fn(T, T));
    fn sort_unstable_by(self, order: fn(T, T));
    fn sort_by_key(self, key: fn(T));
    fn sort_unstable_by_key(self, key: fn(T));
    fn binary_search_by(self, order: fn(T));
    fn binary_search_by_key(self, wanted: _, key: fn(T));
    fn len(self) -> usize;
}
type __Slice<T> = Vec<T>;
type VecDeque<T> = Vec<T>;
type LinkedList<T> = Vec<T>;
type BinaryHeap<T> = Vec<T>;
type HashSet<T> = Vec<T>;
type BTreeSet<T> = Vec<T>;
type IndexSet<T> = Vec<T>;
type FxHashSet<T> = Vec<T>;
type SmallVec<A> = A;
fn __vec<T>(items: Vec<T>) -> Vec<T>;

// Every map.
struct HashMap<K, V>;
impl<K, V> IntoIterator for HashMap<K, V> { type Item = (K, V); }
impl<K, V> HashMap<K, V> {
    fn new() -> Self;
    fn with_capacity(size: _) -> Self;
    fn index(self, key: _) -> V;
    fn get(self, key: _) -> Option<V>;
    fn get_mut(self, key: _) -> Option<V>;
    fn remove(self, key: _) -> Option<V>;
    fn insert(self, key: K, value: V) -> Option<V>;
    fn entry(self, key: K) -> __Entry<V>;
    fn iter(self) -> Iter<(K, V)>;
    fn iter_mut(self) -> Iter<(K, V)>;
    fn drain(self) -> Iter<(K, V)>;
    fn keys(self) -> Iter<K>;
    fn into_keys(self) -> Iter<K>;
    fn values(self) -> Iter<V>;
    fn values_mut(self) -> Iter<V>;
    fn into_values(self) -> Iter<V>;
    fn retain(self, test: fn(K, V));
}
type BTreeMap<K, V> = HashMap<K, V>;
type IndexMap<K, V> = HashMap<K, V>;
type FxHashMap<K, V> = HashMap<K, V>;
struct __Entry<V>;
impl<V> __Entry<V> {
    fn or_default(self) -> V;
    fn or_insert(self, value: V) -> V;
    fn or_insert_with(self, make: _) -> V;
    fn and_modify(self, change: fn(V)) -> Self;
}

struct String;
impl Deref for String { type Target = str; }
impl String {
    fn new() -> Self;
    fn as_str(self) -> str;
}
fn __pin<T>(value: T) -> Pin<T>;
fn __format(arguments: _) -> String;

// Owning pointers and guards.
struct Box<T>;
impl<T> Deref for Box<T> { type Target = T; }
impl<T> Box<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Self;
    fn from(value: T) -> Self;
    fn clone(this: Self) -> Self;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn leak(this: Self) -> T;
    fn into_raw(this: Self) -> T;
    fn from_raw(raw: T) -> Self;
}
struct Arc<T>;
impl<T> Deref for Arc<T> { type Target = T; }
impl<T> Arc<T> {
    fn new(value: T) -> Self;
    fn from(value: T) -> Self;
    fn clone(this: Self) -> Self;
    fn as_ref(self) -> T;
    fn into_raw(this: Self) -> T;
    fn from_raw(raw: T) -> Self;
    fn make_mut(this: Self) -> T;
    fn get_mut(this: Self) -> Option<T>;
    fn try_unwrap(this: Self) -> Result<T>;
    fn downgrade(this: Self) -> Weak<T>;
}
type Rc<T> = Arc<T>;
struct __Guard<T>;
impl<T> Deref for __Guard<T> { type Target = T; }
type Cow<T> = __Guard<T>;
type Ref<T> = __Guard<T>;
type RefMut<T> = __Guard<T>;
type MutexGuard<T> = __Guard<T>;
type RwLockReadGuard<T> = __Guard<T>;
type RwLockWriteGuard<T> = __Guard<T>;
type LazyLock<T> = __Guard<T>;
type Lazy<T> = __Guard<T>;
struct __Extracted<T>(T);
impl<T> Deref for __Extracted<T> { type Target = T; }
impl<T> __Extracted<T> {
    fn new(value: T) -> Self;
    fn clone(self) -> Self;
    fn inner(self) -> T;
    fn into_inner(self) -> T;
    fn get_ref(self) -> T;
}
struct ManuallyDrop<T>;
impl<T> Deref for ManuallyDrop<T> { type Target = T; }
impl<T> ManuallyDrop<T> { fn new(value: T) -> Self; }
struct Pin<P>;
impl<P> Deref for Pin<P> { type Target = P; }
impl<P> Pin<P> {
    fn new(pointer: P) -> Self;
    fn new_unchecked(pointer: P) -> Self;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn get_ref(self) -> P;
    fn get_mut(self) -> P;
    fn get_unchecked_mut(self) -> P;
    fn set(self, value: P);
}
struct Weak<T>;
impl<T> Weak<T> { fn upgrade(self) -> Option<Arc<T>>; }
struct NonNull<T>;
impl<T> NonNull<T> {
    fn new(raw: T) -> Option<Self>;
    fn new_unchecked(raw: T) -> Self;
    fn from(value: T) -> Self;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn as_ptr(self) -> T;
    fn cast<U>(self) -> NonNull<U>;
}

// A lock's guard comes in a `Result` from the standard library and bare from other crates.
struct __Locked<T>;
impl<T> Deref for __Locked<T> { type Target = T; }
impl<T> __Locked<T> {
    fn __try(self) -> __Guard<T>;
    fn unwrap(self) -> __Guard<T>;
    fn expect(self, why: _) -> __Guard<T>;
    fn unwrap_or_else(self, recover: _) -> __Guard<T>;
    fn map_err(self, map: _) -> Result<__Guard<T>>;
    fn ok(self) -> Option<__Guard<T>>;
}
struct Mutex<T>;
impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> __Locked<T>;
    fn read(self) -> __Locked<T>;
    fn write(self) -> __Locked<T>;
    fn get_mut(self) -> __Locked<T>;
    fn into_inner(self) -> __Locked<T>;
}
type RwLock<T> = Mutex<T>;
struct RefCell<T>;
impl<T> RefCell<T> {
    fn new(value: T) -> Self;
    fn borrow(self) -> __Guard<T>;
    fn borrow_mut(self) -> __Guard<T>;
    fn get(self) -> T;
    fn get_mut(self) -> T;
    fn take(self) -> T;
    fn replace(self, value: T) -> T;
    fn into_inner(self) -> T;
}
type Cell<T> = RefCell<T>;
type UnsafeCell<T> = RefCell<T>;
struct OnceLock<T>;
impl<T> OnceLock<T> {
    fn get(self) -> Option<T>;
    fn get_or_init(self, make: _) -> T;
}
type OnceCell<T> = OnceLock<T>;

struct Waker;
impl Waker { fn wake(self); fn wake_by_ref(self); }
struct JoinHandle<T>;
impl<T> JoinHandle<T> {
    fn join(self) -> Result<T>;
    fn __await(self) -> Result<T>;
}
struct Receiver<T>;
impl<T> IntoIterator for Receiver<T> { type Item = T; }
impl<T> Receiver<T> {
    fn recv(self) -> Result<T>;
    fn try_recv(self) -> Result<T>;
    fn iter(self) -> Iter<T>;
}
fn channel<T>() -> (Sender<T>, Receiver<T>);
struct Sender<T>;
fn take<T>(place: T) -> T;
fn replace<T>(place: T, value: T) -> T;
