// The standard types that carry a project's types from one call to the next, with the matchers of
// tests, Flutter's `State` and Riverpod's providers. `__item` and `__await` stand for `for` and `await`.

class Object {
  String toString();
}
class String {}
class Enum<E> {
  static List<E> values;
}
typedef FutureOr<T> = Future<T>;
class Future<T> {
  Future.value(T value);
  T __await();
  Future<R> then<R>(R Function(T) next);
  Future<T> whenComplete(Object action);
  Future<T> timeout(Object limit);
}
class Completer<T> {
  Future<T> future;
}
class Stream<T> {
  Stream.value(T value);
  Stream.fromIterable(Iterable<T> items);
  Stream<R> expand<R>(Iterable<R> Function(T) transform);
  T __item();
  Future<T> first;
  Future<List<T>> toList();
  void listen(void Function(T) visit);
  void forEach(void Function(T) visit);
  Stream<T> where(bool Function(T) test);
  Stream<R> map<R>(R Function(T) transform);
  Stream<R> asyncMap<R>(R Function(T) transform);
}
class StreamController<T> {
  Stream<T> stream;
}
class Iterable<T> {
  T __item();
  T operator [](int index);
  T first, last, single, firstOrNull, lastOrNull, singleOrNull;
  Iterable<T> reversed;
  T elementAt(int index);
  T removeAt(int index);
  T removeLast();
  T removeFirst();
  T firstWhere(bool Function(T) test);
  T lastWhere(bool Function(T) test);
  T singleWhere(bool Function(T) test);
  T firstWhereOrNull(bool Function(T) test);
  Iterable<T> where(bool Function(T) test);
  Iterable<T> takeWhile(bool Function(T) test);
  bool any(bool Function(T) test);
  bool every(bool Function(T) test);
  bool removeWhere(bool Function(T) test);
  bool forEach(bool Function(T) test);
  bool indexWhere(bool Function(T) test);
  void sort(int Function(T, T) order);
  List<T> toList();
  Set<T> toSet();
  Iterable<T> take(int count);
  Iterable<T> skip(int count);
  Iterable<R> map<R>(R Function(T) transform);
  Iterable<R> expand<R>(Iterable<R> Function(T) transform);
  Iterable<R> whereType<R>();
  Iterable<R> cast<R>();
  T reduce(T Function(T, T) step);
  Iterable<T> skipWhile(bool Function(T) test);
  Iterable<T> followedBy(Object other);
  List<T> sublist(int start);
  Iterable<(int, T)> indexed;
  R fold<R>(R initial, R Function(R, T) step);
}
class List<T> extends Iterable<T> {
  List.of(Iterable<T> items);
  List.generate(int length, T Function(int) make);
}
class Set<T> extends Iterable<T> {}
class Queue<T> extends Iterable<T> {}
class MapEntry<K, V> {
  K key;
  V value;
}
class Map<K, V> {
  V operator [](K key);
  Iterable<K> keys;
  Iterable<V> values;
  Iterable<MapEntry<K, V>> entries;
  V remove(K key);
  V putIfAbsent(K key, V Function() make);
  void forEach(void Function(K, V) visit);
}

class TypeMatcher<T> {
  TypeMatcher<T> having(Object Function(T) feature, String description, Object matcher);
}
TypeMatcher<T> isA<T>() {}

class State<T> {
  T widget;
}
class ConsumerState<T> extends State<T> {
  Ref ref;
}
class BuildContext {
  T read<T>();
  T watch<T>();
}
class Ref {
  T watch<T>(Provider<T> provider);
  T read<T>(Provider<T> provider);
  T refresh<T>(Provider<T> provider);
  void listen<T>(Provider<T> provider, void Function(T, T) listener);
}
typedef WidgetRef = Ref;
typedef ProviderContainer = Ref;
class AsyncValue<T> {
  T value, valueOrNull, requireValue;
  R when<R>({R Function(T) data, Object error, Object loading});
  R maybeWhen<R>({R Function(T) data, Object orElse});
  AsyncValue<R> whenData<R>(R Function(T) transform);
}
class Provider<T> {
  Provider(T Function(Ref) create);
  static Provider<R> autoDispose<R>(R Function(Ref) create);
  static Provider<R> family<R, A>(R Function(Ref, A) create);
  static R of<R>(Object context);
  Provider<T> call(Object argument);
  Provider<R> select<R>(R Function(T) pick);
}
typedef StateProvider<T> = Provider<T>;
class FutureProvider<T> extends Provider<AsyncValue<T>> {
  FutureProvider(T Function(Ref) create);
  FutureProvider<T> call(Object argument);
  Provider<Future<T>> future;
}
class StreamProvider<T> extends Provider<AsyncValue<T>> {
  StreamProvider(Stream<T> Function(Ref) create);
  StreamProvider<T> call(Object argument);
  Provider<Future<T>> future;
}
class NotifierProvider<N, T> extends Provider<T> {
  NotifierProvider(N Function(Ref) create);
  NotifierProvider<N, T> call(Object argument);
  Provider<N> notifier;
}
typedef StateNotifierProvider<N, T> = NotifierProvider<N, T>;
class AsyncNotifierProvider<N, T> extends NotifierProvider<N, AsyncValue<T>> {
  AsyncNotifierProvider(N Function(Ref) create);
  AsyncNotifierProvider<N, T> call(Object argument);
  Provider<Future<T>> future;
}
class Notifier<T> {
  Ref ref;
  T state;
}
class AsyncNotifier<T> extends Notifier<AsyncValue<T>> {
  Future<T> future;
}
class Cubit<T> {
  T state;
}
class Bloc<E, T> extends Cubit<T> {}
class ValueNotifier<T> {
  T value;
}
