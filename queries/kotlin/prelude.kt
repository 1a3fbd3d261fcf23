// The standard types and functions that carry a project's types from one call to the next.
// `__item`, `__component` and `__delegated` stand for `for`, destructuring and `by`.

open class Any {
  fun toString(): String
  fun hashCode(): Int
  fun equals(other: Any): Boolean
}
class String : CharSequence {
  val length: Int
  fun trim(): String
  fun substring(vararg range: Int): String
  fun replace(vararg parts: Any): String
  fun lowercase(vararg locale: Any): String
  fun uppercase(vararg locale: Any): String
  fun trimMargin(vararg margin: Any): String
  fun trimIndent(): String
  fun split(vararg parts: Any): List<String>
  fun toInt(): Int
  fun toLong(): Long
}
interface CharSequence
class StringBuilder : CharSequence {
  fun append(vararg parts: Any): StringBuilder
  fun appendLine(vararg parts: Any): StringBuilder
}
class Int {
  fun toLong(): Long
}
class Long {
  fun toInt(): Int
}
class Double
class Char
class Boolean
class IntRange : Iterable<Int>
class KClass<T> {
  val java: Class<T>
}
interface KType
fun <T> typeOf(): KType
class Class<T>
open class Enum<E> {
  val name: String
  val entries: List<E>
  fun values(): Array<E>
  fun valueOf(name: String): E
}
class Pair<A, B>(val first: A, val second: B)
class IndexedValue<T>(val index: Int, val value: T)
class Triple<A, B, C>(val first: A, val second: B, val third: C)
class Result<T> {
  fun getOrNull(): T
  fun getOrThrow(): T
  fun onSuccess(action: (T) -> Unit): Result<T>
  fun onFailure(action: (Throwable) -> Unit): Result<T>
  fun <R> map(transform: (T) -> R): Result<R>
}
interface Lazy<T> {
  val value: T
  fun __delegated(): T
}
interface Iterator<T> {
  fun __item(): T
  fun next(): T
}
interface Iterable<T> {
  fun __item(): T
  fun __component(): T
  val size: Int
  fun iterator(): Iterator<T>
  fun get(index: Int): T
  fun getOrNull(index: Int): T
  fun removeAt(index: Int): T
  fun removeFirst(): T
  fun removeLast(): T
  fun removeFirstOrNull(): T
  fun poll(): T
  fun peek(): T
  fun pop(): T
  fun take(): T
  fun random(): T
  fun first(test: (T) -> Any = {}): T
  fun last(test: (T) -> Any = {}): T
  fun single(test: (T) -> Any = {}): T
  fun firstOrNull(test: (T) -> Any = {}): T
  fun lastOrNull(test: (T) -> Any = {}): T
  fun singleOrNull(test: (T) -> Any = {}): T
  fun find(test: (T) -> Any = {}): T
  fun findLast(test: (T) -> Any = {}): T
  fun maxBy(test: (T) -> Any = {}): T
  fun minBy(test: (T) -> Any = {}): T
  fun maxByOrNull(test: (T) -> Any = {}): T
  fun minByOrNull(test: (T) -> Any = {}): T
  fun filter(test: (T) -> Any = {}): List<T>
  fun filterNot(test: (T) -> Any = {}): List<T>
  fun filterNotNull(test: (T) -> Any = {}): List<T>
  fun sortedBy(test: (T) -> Any = {}): List<T>
  fun sortedByDescending(test: (T) -> Any = {}): List<T>
  fun sorted(test: (T) -> Any = {}): List<T>
  fun distinct(test: (T) -> Any = {}): List<T>
  fun distinctBy(test: (T) -> Any = {}): List<T>
  fun onEach(test: (T) -> Any = {}): List<T>
  fun takeWhile(test: (T) -> Any = {}): List<T>
  fun dropWhile(test: (T) -> Any = {}): List<T>
  fun reversed(test: (T) -> Any = {}): List<T>
  fun toList(test: (T) -> Any = {}): List<T>
  fun toMutableList(test: (T) -> Any = {}): List<T>
  fun toSet(test: (T) -> Any = {}): List<T>
  fun toMutableSet(test: (T) -> Any = {}): List<T>
  fun toTypedArray(test: (T) -> Any = {}): List<T>
  fun asSequence(test: (T) -> Any = {}): List<T>
  fun orEmpty(test: (T) -> Any = {}): List<T>
  fun any(test: (T) -> Any = {}): Boolean
  fun all(test: (T) -> Any = {}): Boolean
  fun none(test: (T) -> Any = {}): Boolean
  fun removeAll(test: (T) -> Any = {}): Boolean
  fun removeIf(test: (T) -> Any = {}): Boolean
  fun count(test: (T) -> Any = {}): Int
  fun sumOf(value: (T) -> Any): Int
  fun indexOfFirst(test: (T) -> Any): Int
  fun forEach(action: (T) -> Unit)
  fun forEachIndexed(action: (Int, T) -> Unit)
  fun take(count: Int): List<T>
  fun drop(count: Int): List<T>
  fun joinToString(separator: String = "", prefix: String = "", postfix: String = "", limit: Int = 0, truncated: String = "", transform: (T) -> Any = {}): String
  fun <R> filterIsInstance(): List<R>
  fun <R> map(transform: (T) -> R): List<R>
  fun <R> mapNotNull(transform: (T) -> R): List<R>
  fun <R> mapIndexed(transform: (Int, T) -> R): List<R>
  fun <R> flatMap(transform: (T) -> Iterable<R>): List<R>
  fun <R> fold(initial: R, step: (R, T) -> R): R
  fun <K> groupBy(key: (T) -> K): Map<K, List<T>>
  fun <K> associateBy(key: (T) -> K): Map<K, T>
  fun <V> associateWith(value: (T) -> V): Map<T, V>
  fun <K, V> associate(entry: (T) -> Pair<K, V>): Map<K, V>
  fun <R> mapIndexedNotNull(transform: (Int, T) -> R): List<R>
  fun <R> flatMapIndexed(transform: (Int, T) -> Iterable<R>): List<R>
  fun <R> firstNotNullOf(transform: (T) -> R): R
  fun <R> firstNotNullOfOrNull(transform: (T) -> R): R
  fun <R> maxOf(value: (T) -> R): R
  fun <R> minOf(value: (T) -> R): R
  fun <R> zip(other: Iterable<R>): List<Pair<T, R>>
  fun <C, R> mapTo(target: C, transform: (T) -> R): C
  fun <C> filterTo(target: C, test: (T) -> Any): C
  fun filterIndexed(test: (Int, T) -> Any): List<T>
  fun reduce(step: (T, T) -> T): T
  fun partition(test: (T) -> Any): Pair<List<T>, List<T>>
  fun withIndex(): List<IndexedValue<T>>
  fun chunked(size: Int): List<List<T>>
  fun sortedWith(order: Any): List<T>
  fun takeLast(count: Int): List<T>
  fun dropLast(count: Int): List<T>
  fun subList(from: Int, to: Int): List<T>
  fun asList(): List<T>
  fun asReversed(): List<T>
  fun asIterable(): List<T>
  fun elementAt(index: Int): T
  fun flatten(): T
}
interface Collection<T> : Iterable<T>
interface List<T> : Collection<T>
interface Set<T> : Collection<T>
class Array<T> : Iterable<T>
typealias MutableList<T> = List<T>
typealias MutableCollection<T> = List<T>
typealias ArrayList<T> = List<T>
typealias ArrayDeque<T> = List<T>
typealias Deque<T> = List<T>
typealias Queue<T> = List<T>
typealias LinkedList<T> = List<T>
typealias CopyOnWriteArrayList<T> = List<T>
typealias BlockingQueue<T> = List<T>
typealias LinkedBlockingQueue<T> = List<T>
typealias LinkedBlockingDeque<T> = List<T>
typealias ConcurrentLinkedQueue<T> = List<T>
typealias MutableSet<T> = Set<T>
typealias HashSet<T> = Set<T>
typealias LinkedHashSet<T> = Set<T>
typealias Sequence<T> = Iterable<T>
interface Flow<T> {
  val value: T
  fun first(): T
  fun collect(action: (T) -> Unit)
  fun <R> map(transform: (T) -> R): Flow<R>
}
typealias StateFlow<T> = Flow<T>
typealias MutableStateFlow<T> = Flow<T>
typealias SharedFlow<T> = Flow<T>
typealias MutableSharedFlow<T> = Flow<T>
interface CrudRepository<T, K> {
  fun findById(id: K): Optional<T>
  fun findByIdOrNull(id: K): T
  fun findAll(vararg order: Any): List<T>
  fun save(entity: T): T
}
typealias JpaRepository<T, K> = CrudRepository<T, K>
interface Entry<K, V> {
  val key: K
  val value: V
}
interface Map<K, V> {
  fun __item(): Entry<K, V>
  val keys: Set<K>
  val values: Collection<V>
  val entries: Set<Entry<K, V>>
  fun get(key: K): V
  fun getValue(key: K): V
  fun remove(key: K): V
  fun getOrPut(key: K, make: () -> V): V
  fun getOrElse(key: K, make: () -> V): V
  fun getOrDefault(key: K, other: V): V
  fun computeIfAbsent(key: K, make: (K) -> V): V
  fun forEach(action: (Entry<K, V>) -> Unit)
  fun forEach(action: (K, V) -> Unit)
  fun any(test: (Entry<K, V>) -> Any): Boolean
  fun all(test: (Entry<K, V>) -> Any): Boolean
  fun filter(test: (Entry<K, V>) -> Any): Map<K, V>
  fun filterNot(test: (Entry<K, V>) -> Any): Map<K, V>
  fun filterKeys(test: (K) -> Any): Map<K, V>
  fun filterValues(test: (V) -> Any): Map<K, V>
  fun orEmpty(): Map<K, V>
  fun toMap(): Map<K, V>
  fun toMutableMap(): Map<K, V>
  fun toList(): List<Pair<K, V>>
  fun <R> map(transform: (Entry<K, V>) -> R): List<R>
  fun <R> mapNotNull(transform: (Entry<K, V>) -> R): List<R>
  fun <R> flatMap(transform: (Entry<K, V>) -> Iterable<R>): List<R>
  fun <R> mapValues(transform: (Entry<K, V>) -> R): Map<K, R>
  fun <R> mapKeys(transform: (Entry<K, V>) -> R): Map<R, V>
}
typealias MutableMap<K, V> = Map<K, V>
typealias HashMap<K, V> = Map<K, V>
typealias LinkedHashMap<K, V> = Map<K, V>
typealias ConcurrentHashMap<K, V> = Map<K, V>
typealias TreeMap<K, V> = Map<K, V>
class AtomicReference<T>(value: T) {
  fun get(): T
}
class Optional<T> {
  fun get(): T
  fun orElse(other: T): T
  fun orElseThrow(vararg error: Any): T
}

fun <T> listOf(vararg items: T): List<T>
fun <T> mutableListOf(vararg items: T): List<T>
fun <T> arrayListOf(vararg items: T): List<T>
fun <T> listOfNotNull(vararg items: T): List<T>
fun <T> emptyList(vararg items: T): List<T>
fun <T> setOf(vararg items: T): Set<T>
fun <T> mutableSetOf(vararg items: T): Set<T>
fun <T> hashSetOf(vararg items: T): Set<T>
fun <T> linkedSetOf(vararg items: T): Set<T>
fun <T> emptySet(): Set<T>
fun <T> arrayOf(vararg items: T): Array<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> linkedMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> emptyMap(): Map<K, V>
fun buildString(capacity: Int = 0, block: StringBuilder.() -> Unit): String
fun <T> lazy(mode: Any = 0, make: () -> T): Lazy<T>
fun <T> requireNotNull(value: T, message: () -> Any = {}): T
fun <T> checkNotNull(value: T, message: () -> Any = {}): T
fun <T> assertFailsWith(block: () -> Any): T
fun <T> mockk(vararg options: Any): T
fun <T> mock(vararg options: Any): T
fun <T> viewModels(vararg factory: Any): Lazy<T>
fun <T> remember(key: Any = 0, make: () -> T): T
fun <R> withContext(context: Any, block: () -> R): R
fun <R> runBlocking(context: Any = 0, block: () -> R): R
fun <R> coroutineScope(block: () -> R): R
fun <R> run(block: () -> R): R
fun <R> runCatching(block: () -> R): Result<R>
fun <R> synchronized(lock: Any, block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.ifEmpty(other: () -> Any): T
fun <T> T.takeIf(test: (T) -> Boolean): T
fun <T> T.takeUnless(test: (T) -> Boolean): T
fun <A, B> A.to(second: B): Pair<A, B>
// That of a data class.
fun <T> T.copy(vararg changes: Any): T
