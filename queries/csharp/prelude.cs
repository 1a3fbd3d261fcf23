// The standard types that carry a project's types from one call to the next. `__item` and `__await`
// stand for `foreach` and `await`, and LINQ's methods are listed as those of `IEnumerable`.

class Object {
  String ToString(); Type GetType();
  T GetService<T>(); T GetRequiredService<T>(); IEnumerable<T> GetServices<T>(); T GetInstance<T>(); T Resolve<T>();
}
class String {}
class Type { String Name; String FullName; }
struct DateTime {} struct DateTimeOffset {} struct DateOnly {} struct TimeOnly {} struct TimeSpan {} struct Guid {}
class Nullable<T> : T { T Value; T GetValueOrDefault(T other = default); }
class Expression<T> : T, LambdaExpression { T Compile(); }
class Exception {}
delegate void Action(); delegate void Action<A>(A a); delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c); delegate void Action<A, B, C, D>(A a, B b, C c, D d);
delegate R Func<R>(); delegate R Func<A, R>(A a); delegate R Func<A, B, R>(A a, B b);
delegate R Func<A, B, C, R>(A a, B b, C c); delegate R Func<A, B, C, D, R>(A a, B b, C c, D d);
delegate bool Predicate<A>(A a);
class Lazy<T> { T Value; Lazy(Func<T> make) {} }
class Task { static Task<T> FromResult<T>(T value); static Task<T> Run<T>(Func<T> work); }
class Task<T> : Task { T __await(); T Result; Task<T> ConfigureAwait(bool resume); }
class ValueTask<T> : Task<T> {}
interface IOptions<T> { T Value { get; } }
class Mock<T> { T Object; Object Setup(Func<T, Object> call); void Verify(Func<T, Object> call, Object times = null); }
class KeyValuePair<K, V> { K Key; V Value; }
interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }
interface IEnumerable<T> {
  T __item();
  T this[int index] { get; }
  T ElementAt(int index); T Dequeue(); T Pop(); T Peek(); bool TryDequeue(T item); bool TryPop(T item); bool TryPeek(T item); T Find(Func<T, bool> test);
  T First(Func<T, bool> test = null); Task<T> FirstAsync(Func<T, bool> test = null, Object token = null);
  T FirstOrDefault(Func<T, bool> test = null); Task<T> FirstOrDefaultAsync(Func<T, bool> test = null, Object token = null);
  T Last(Func<T, bool> test = null); Task<T> LastAsync(Func<T, bool> test = null, Object token = null);
  T LastOrDefault(Func<T, bool> test = null); Task<T> LastOrDefaultAsync(Func<T, bool> test = null, Object token = null);
  T Single(Func<T, bool> test = null); Task<T> SingleAsync(Func<T, bool> test = null, Object token = null);
  T SingleOrDefault(Func<T, bool> test = null); Task<T> SingleOrDefaultAsync(Func<T, bool> test = null, Object token = null);
  IEnumerable<T> Where(Func<T, Object> key);
  IEnumerable<T> OrderBy(Func<T, Object> key);
  IEnumerable<T> OrderByDescending(Func<T, Object> key);
  IEnumerable<T> ThenBy(Func<T, Object> key);
  IEnumerable<T> DistinctBy(Func<T, Object> key);
  IEnumerable<T> Include(Func<T, Object> key);
  bool Any(Func<T, bool> test = null); bool All(Func<T, bool> test); int Count(Func<T, bool> test = null);
  int Sum(Func<T, Object> value); void ForEach(Action<T> visit);
  IEnumerable<T> Take(int count); IEnumerable<T> Skip(int count); IEnumerable<T> Concat(Object other);
  IEnumerable<T> Distinct(); IEnumerable<T> Reverse(); IEnumerable<T> AsEnumerable(); IEnumerable<T> AsNoTracking();
  List<T> ToList(); T[] ToArray(); Task<List<T>> ToListAsync(Object token = null);
  IEnumerable<R> Select<R>(Func<T, R> map); IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> map);
  IEnumerable<R> OfType<R>(); IEnumerable<R> Cast<R>();
  IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key);
  Dictionary<K, T> ToDictionary<K>(Func<T, K> key);
  R Aggregate<R>(R seed, Func<R, T, R> step);
}
class __Array<T> : IList<T>, IReadOnlyList<T> { Span<T> AsSpan(int start = 0, int length = 0); }
class ReadOnlySpan<T> { T __item(); T this[int index] { get; } }
class Span<T> : ReadOnlySpan<T> {}
interface ICollection<T> : IEnumerable<T> {}
interface IReadOnlyCollection<T> : IEnumerable<T> {}
interface IAsyncEnumerable<T> : IEnumerable<T> {}
interface IQueryable<T> : IEnumerable<T> {}
interface ISet<T> : IEnumerable<T> {}
interface IList<T> : ICollection<T> {}
interface IReadOnlyList<T> : IReadOnlyCollection<T> {}
class List<T> : IList<T>, IReadOnlyList<T> {}
class HashSet<T> : ICollection<T> {}
class Queue<T> : ICollection<T> {}
class Stack<T> : ICollection<T> {}
class ConcurrentQueue<T> : ICollection<T> {}
class ConcurrentBag<T> : ICollection<T> {}
class ImmutableArray<T> : ICollection<T> {}
class ImmutableList<T> : ICollection<T> {}
class ObservableCollection<T> : ICollection<T> {}
class DbSet<T> : ICollection<T> { Task<T> FindAsync(params Object[] keys); }
class JsonSerializer { static T Deserialize<T>(Object json, Object options = null); }
class JsonConvert { static T DeserializeObject<T>(Object json, Object settings = null); }
interface IDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> {
  V this[K key] { get; }
  IEnumerable<K> Keys { get; } IEnumerable<V> Values { get; }
  V GetValueOrDefault(K key); V GetOrAdd(K key, Object make); bool TryGetValue(K key, V value); bool TryRemove(K key, V value);
}
interface IReadOnlyDictionary<K, V> : IDictionary<K, V> {}
class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> {}
