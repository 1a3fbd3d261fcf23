// The standard types that carry a project's types from one call to the next.
// `__Raw` is a pointer or an array. It has the members of what it holds, as in C, which has no such type.

template <class T> struct __Raw : T { T operator->(); T operator*(); T operator[](int); __Raw<T> begin(); };
using __Text = __Raw<char>;
class string { string(const char* text); const char* c_str(); const char* data(); string substr(...); char operator[](int); };
class string_view { string_view(const char* text); string_view(string text); };
template <class A, class B> struct pair { A first; B second; };
template <class T> struct __Pointer { T operator->(); T operator*(); T* get(); T* release(); T value(); __Pointer<T> lock(); };
template <class T> using unique_ptr = __Pointer<T>;
template <class T> using shared_ptr = __Pointer<T>;
template <class T> using weak_ptr = __Pointer<T>;
template <class T> using optional = __Pointer<T>;
template <class T> struct reference_wrapper { T get(); };
template <class T> using StatusOr = __Pointer<T>;
template <class T> struct atomic { T load(...); };
template <class T> struct vector {
  typedef __Pointer<T> iterator;
  typedef __Pointer<T> const_iterator;
  T* data(); T operator[](int); T at(int); T front(); T back(); T top(); T emplace_back(...);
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
template <class T> T* addressof(T value) {}
template <class T> __Pointer<T> dynamic_pointer_cast(...) {}
template <class T> __Pointer<T> static_pointer_cast(...) {}
template <class T> T move(T value) {}
