// The standard types that carry a project's types from one call to the next, and the supertypes
// that decide between overloads. A member that is not listed is known to be external.
// `__item` stands for `for` and `[]`. Of a `final` class, all the supertypes that matter are listed.

class Object {
  String toString(); int hashCode(); boolean equals(Object o); Class<?> getClass();
}
final class __Array<T> { T __item(); int length; __Array<T> clone(); }
String __arithmetic(String a, Object b);
String __arithmetic(Object a, String b);
int __arithmetic(int a, int b);
long __arithmetic(long a, long b);
double __arithmetic(double a, double b);

interface Serializable {}
interface Cloneable {}
interface Comparable<T> { int compareTo(T o); }
interface AutoCloseable {}
interface Closeable extends AutoCloseable {}
interface Appendable {}
interface CharSequence { int length(); char charAt(int i); }
final class String implements CharSequence, Comparable<String>, Serializable {
  static String valueOf(Object o); static String format(Object... a); static String join(Object... a);
  String substring(int... r); String trim(); String strip(); String repeat(int n); String concat(String s);
  String replace(Object... a); String replaceAll(Object... a); String formatted(Object... a);
  String toLowerCase(Object... l); String toUpperCase(Object... l);
  String[] split(Object... a); byte[] getBytes(Object... c); char[] toCharArray();
  int indexOf(Object... a); boolean isEmpty(); boolean contains(Object o); boolean startsWith(Object... a);
}
final class StringBuilder implements CharSequence, Appendable { StringBuilder append(Object... a); }
class Math { static double PI, E; }
class Number implements Serializable {
  byte byteValue(); short shortValue(); int intValue(); long longValue(); float floatValue(); double doubleValue();
}
final class Byte extends Number { static byte MIN_VALUE, MAX_VALUE; static Byte valueOf(Object o); }
final class Short extends Number { static short MIN_VALUE, MAX_VALUE; static Short valueOf(Object o); }
final class Integer extends Number {
  static int MIN_VALUE, MAX_VALUE; static Integer valueOf(Object o); static int parseInt(Object... a);
}
final class Long extends Number {
  static long MIN_VALUE, MAX_VALUE; static Long valueOf(Object o); static long parseLong(Object... a);
}
final class Float extends Number {
  static float NaN, MIN_VALUE, MAX_VALUE, NEGATIVE_INFINITY, POSITIVE_INFINITY;
  static Float valueOf(Object o); static float parseFloat(String s);
}
final class Double extends Number {
  static double NaN, MIN_VALUE, MAX_VALUE, NEGATIVE_INFINITY, POSITIVE_INFINITY;
  static Double valueOf(Object o); static double parseDouble(String s);
}
class BigInteger extends Number { static BigInteger ZERO, ONE, TEN; static BigInteger valueOf(Object o); }
class BigDecimal extends Number { static BigDecimal ZERO, ONE, TEN; static BigDecimal valueOf(Object o); }
class AtomicInteger extends Number { int get(); int incrementAndGet(); int getAndIncrement(); }
class AtomicLong extends Number { long get(); long incrementAndGet(); long getAndIncrement(); }
final class Boolean implements Serializable {
  static Boolean TRUE, FALSE; static Boolean valueOf(Object o); static boolean parseBoolean(String s);
  boolean booleanValue();
}
final class Character implements Serializable { static Character valueOf(Object o); }
class Enum<E> implements Serializable {
  String name(); int ordinal(); static E[] values(); static E valueOf(String name);
}
class System { static long currentTimeMillis(); static long nanoTime(); static String getProperty(Object... a); }

interface Type {}
interface ParameterizedType extends Type { Type getRawType(); Type getOwnerType(); Type[] getActualTypeArguments(); }
final class Class<T> implements Type {
  T cast(Object o); T newInstance(); T[] getEnumConstants(); String getName(); String getSimpleName();
  Class<?> getSuperclass(); Type getGenericSuperclass(); <A> A getAnnotation(Class<A> type);
}
class Field { Class<?> getType(); Type getGenericType(); String getName(); <A> A getAnnotation(Class<A> type); }
class Method { String getName(); <A> A getAnnotation(Class<A> type); }

class Throwable implements Serializable { String getMessage(); Throwable getCause(); }
class Error extends Throwable {}
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class IOException extends Exception {}

class Reader implements Closeable {}
class Writer implements Closeable, Appendable {}
class InputStream implements Closeable {}
class OutputStream implements Closeable {}
class ByteArrayInputStream extends InputStream {}
class BufferedInputStream extends InputStream {}
class FileInputStream extends InputStream {}
class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); }
class FileOutputStream extends OutputStream {}
final class File implements Serializable { Path toPath(); String getName(); String getPath(); String getAbsolutePath(); }
interface Path { File toFile(); Path resolve(Object other); }
final class Charset { static Charset forName(String name); String name(); String displayName(); }
class StandardCharsets { static Charset UTF_8, UTF_16, US_ASCII, ISO_8859_1; }
final class Pattern { static Pattern compile(Object... a); }
class StringReader extends Reader {}
class BufferedReader extends Reader {}
class InputStreamReader extends Reader {}
class StringWriter extends Writer {}
class PrintWriter extends Writer {}
class OutputStreamWriter extends Writer {}

interface Runnable { void run(); }
interface Callable<T> { T call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T t); }
interface BiConsumer<T, U> { void accept(T t, U u); }
interface Predicate<T> { boolean test(T t); }
interface BiPredicate<T, U> { boolean test(T t, U u); }
interface Function<T, R> { R apply(T t); }
interface BiFunction<T, U, R> { R apply(T t, U u); }
interface UnaryOperator<T> { T apply(T t); }
interface BinaryOperator<T> { T apply(T t, T u); }
interface Comparator<T> { int compare(T a, T b); }

interface Iterator<T> { T next(); boolean hasNext(); }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Iterable<T> { T __item(); Iterator<T> iterator(); void forEach(Consumer<T> visit); }
interface Collection<T> extends Iterable<T> {
  Stream<T> stream(); Stream<T> parallelStream(); int size(); boolean isEmpty(); boolean contains(Object o);
  <A> A[] toArray(A[] into); boolean removeIf(Predicate<T> test);
}
interface List<T> extends Collection<T> {
  static <A> List<A> of(A... items); static <A> List<A> copyOf(Collection<A> items);
  T get(int i); T set(int i, T t); T remove(int i); T getFirst(); T getLast(); List<T> subList(int a, int b);
  ListIterator<T> listIterator(int... i); void sort(Comparator<T> order); void replaceAll(UnaryOperator<T> map);
}
interface Set<T> extends Collection<T> { static <A> Set<A> of(A... items); }
interface SortedSet<T> extends Set<T> { T first(); T last(); }
interface Queue<T> extends Collection<T> { T poll(Object... t); T peek(); T remove(); T element(); T take(); }
interface Deque<T> extends Queue<T> {
  T pop(); T getFirst(); T getLast(); T peekFirst(); T peekLast(); T pollFirst(); T pollLast(); T removeFirst(); T removeLast();
}
interface BlockingQueue<T> extends Queue<T> {}
class AbstractList<T> implements List<T> {}
class AbstractSet<T> implements Set<T> {}
class ArrayList<T> implements List<T> { ArrayList(Collection<T> items) {} }
class LinkedList<T> implements List<T>, Deque<T> { LinkedList(Collection<T> items) {} }
class CopyOnWriteArrayList<T> implements List<T> {}
class Stack<T> implements List<T>, Deque<T> {}
class ArrayDeque<T> implements Deque<T> {}
class PriorityQueue<T> implements Queue<T> {}
class HashSet<T> implements Set<T> { HashSet(Collection<T> items) {} }
class LinkedHashSet<T> implements Set<T> { LinkedHashSet(Collection<T> items) {} }
class TreeSet<T> implements SortedSet<T> {}
class EnumSet<T> implements Set<T> {}

interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); }
  V get(Object k); V getOrDefault(Object k, V v); V put(K k, V v); V putIfAbsent(K k, V v); V remove(Object k);
  V computeIfAbsent(K k, Function<K, V> make); V compute(K k, BiFunction<K, V, V> make);
  V computeIfPresent(K k, BiFunction<K, V, V> make); V merge(K k, V v, BiFunction<V, V, V> merge);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); void forEach(BiConsumer<K, V> visit);
  int size(); boolean isEmpty(); boolean containsKey(Object k);
}
interface SortedMap<K, V> extends Map<K, V> { Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); }
interface NavigableMap<K, V> extends SortedMap<K, V> {}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class AbstractMap<K, V> implements Map<K, V> {}
class HashMap<K, V> implements Map<K, V> {}
class LinkedHashMap<K, V> implements Map<K, V> {}
class EnumMap<K, V> implements Map<K, V> {}
class IdentityHashMap<K, V> implements Map<K, V> {}
class TreeMap<K, V> implements NavigableMap<K, V> {}
class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}

final class Optional<T> {
  static <A> Optional<A> of(A a); static <A> Optional<A> ofNullable(A a); static <A> Optional<A> empty();
  T get(); T orElse(T t); T orElseGet(Object s); T orElseThrow(Object... s); boolean isPresent();
  void ifPresent(Consumer<T> visit); void ifPresentOrElse(Consumer<T> visit, Runnable other);
  Optional<T> filter(Predicate<T> test); <U> Optional<U> map(Function<T, U> map); <U> U flatMap(Function<T, U> map);
  Stream<T> stream();
}
interface Stream<T> {
  static <A> Stream<A> of(A... items);
  Stream<T> filter(Predicate<T> test); Stream<T> peek(Consumer<T> visit); Stream<T> distinct();
  Stream<T> sorted(Comparator<T>... order); Stream<T> limit(long n); Stream<T> skip(long n);
  <U> Stream<U> map(Function<T, U> map); <U> U flatMap(Function<T, U> map);
  Stream<Integer> mapToInt(Function<T, ?> map); Stream<Long> mapToLong(Function<T, ?> map);
  void forEach(Consumer<T> visit); Optional<T> findFirst(); Optional<T> findAny();
  Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order);
  boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); boolean noneMatch(Predicate<T> test);
  List<T> collect(__ToList all); Set<T> collect(__ToSet all); <R> R collect(Object other);
  List<T> toList(); Iterator<T> iterator();
}
final class __ToList {}
final class __ToSet {}
class Collectors { static __ToList toList(); static __ToList toUnmodifiableList(); static __ToSet toSet(); }
interface Future<T> { T get(Object... t); }
class CompletableFuture<T> implements Future<T> {
  T join(); <U> CompletableFuture<U> thenApply(Function<T, U> map); <U> U thenCompose(Function<T, U> map);
  CompletableFuture<Void> thenAccept(Consumer<T> visit); CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> visit);
}
class AtomicReference<T> { T get(); T getAndSet(T t); }
class ThreadLocal<T> { T get(); }
class WeakReference<T> { T get(); }
class Arrays { static <A> List<A> asList(A... items); static <A> Stream<A> stream(A[] items); }
class Collections {
  static <A> List<A> singletonList(A a); static <A> Set<A> singleton(A a);
  static <A> List<A> emptyList(); static <A> Set<A> emptySet(); static <K, V> Map<K, V> emptyMap();
  static <K, V> Map<K, V> singletonMap(K k, V v);
  static <A> List<A> unmodifiableList(List<A> a); static <A> Set<A> unmodifiableSet(Set<A> a);
  static <K, V> Map<K, V> unmodifiableMap(Map<K, V> m);
}
class Objects { static <A> A requireNonNull(A a, Object... why); }
