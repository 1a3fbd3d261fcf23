// The standard types that carry a project's types from one call to the next. `__item` stands for `for`.

class string {};
template <class A, class B> struct pair { A first; B second; };
template <class T> struct __Pointer { T operator->(); T get(); T release(); T value(); __Pointer<T> lock(); };
template <class T> using unique_ptr = __Pointer<T>;
template <class T> using shared_ptr = __Pointer<T>;
template <class T> using weak_ptr = __Pointer<T>;
template <class T> using optional = __Pointer<T>;
template <class T> using reference_wrapper = __Pointer<T>;
template <class T> using StatusOr = __Pointer<T>;
template <class T> struct atomic { T load(...); };
template <class T> struct vector {
  typedef __Pointer<T> iterator;
  typedef __Pointer<T> const_iterator;
  T __item(); T operator[](int); T at(int); T front(); T back(); T top(); T emplace_back(...);
  __Pointer<T> begin(); __Pointer<T> end(); __Pointer<T> rbegin(); __Pointer<T> find(...);
};
template <class T> using array = vector<T>;
template <class T> using deque = vector<T>;
template <class T> using list = vector<T>;
template <class T> using queue = vector<T>;
template <class T> using stack = vector<T>;
template <class T> using priority_queue = vector<T>;
template <class T> using set = vector<T>;
template <class T> using unordered_set = vector<T>;
template <class T> using span = vector<T>;
template <class T> using initializer_list = vector<T>;
template <class K, class V> struct map : vector<pair<K, V>> { V operator[](K); V at(K); };
template <class K, class V> using unordered_map = map<K, V>;
template <class K, class V> using flat_hash_map = map<K, V>;
template <class T> __Pointer<T> make_unique(...) {}
template <class T> __Pointer<T> make_shared(...) {}
template <class T> __Pointer<T> dynamic_pointer_cast(...) {}
template <class T> __Pointer<T> static_pointer_cast(...) {}
template <class T> T move(T value) {}
