// The standard types that carry a project's types from one call to the next. `__item` stands for
// `for`. An optional counts as what it holds, so its `map` is listed as that of every type.

class Any {
  func map<R>(_ transform: (Self) -> R) -> R {}
  func flatMap<R>(_ transform: (Self) -> R) -> R {}
}
struct String {}
struct Int {}
struct Double {}
struct Bool {}
typealias Optional<T> = T
enum Result<Success, Failure> {
  case success(Success)
  case failure(Failure)
  func get() -> Success {}
  func map<R>(_ transform: (Success) -> R) -> Result<R, Failure> {}
  func flatMap<R>(_ transform: (Success) -> Result<R, Failure>) -> Result<R, Failure> {}
  func mapError<E>(_ transform: (Failure) -> E) -> Result<Success, E> {}
}
class Sequence<Element> {
  func __item() -> Element {}
  subscript(index: Int) -> Element {}
  var first: Element
  var last: Element
  var lazy: Array<Element>
  func first(where test: (Element) -> Bool) -> Element {}
  func last(where test: (Element) -> Bool) -> Element {}
  func contains(where test: (Element) -> Bool) -> Bool {}
  func firstIndex(where test: (Element) -> Bool) -> Int {}
  func removeAll(where test: (Element) -> Bool) -> Bool {}
  func removeFirst() -> Element {}
  func removeLast() -> Element {}
  func popLast() -> Element {}
  func randomElement() -> Element {}
  func reversed(_ count: Int = 0) -> Array<Element> {}
  func sorted(_ count: Int = 0) -> Array<Element> {}
  func shuffled(_ count: Int = 0) -> Array<Element> {}
  func prefix(_ count: Int = 0) -> Array<Element> {}
  func suffix(_ count: Int = 0) -> Array<Element> {}
  func dropFirst(_ count: Int = 0) -> Array<Element> {}
  func dropLast(_ count: Int = 0) -> Array<Element> {}
  func sorted(by order: (Element, Element) -> Bool) -> Array<Element> {}
  func enumerated() -> Array<(Int, Element)> {}
  func filter(_ test: (Element) -> Bool) -> Array<Element> {}
  func allSatisfy(_ test: (Element) -> Bool) -> Bool {}
  func forEach(_ visit: (Element) -> Void) {}
  func map<R>(_ transform: (Element) -> R) -> Array<R> {}
  func compactMap<R>(_ transform: (Element) -> R) -> Array<R> {}
  func flatMap<R>(_ transform: (Element) -> Array<R>) -> Array<R> {}
  func reduce<R>(_ initial: R, _ step: (R, Element) -> R) -> R {}
  func reduce<R>(into initial: R, _ step: (R, Element) -> Void) -> R {}
}
class Collection<Element>: Sequence<Element> {}
class Array<Element>: Collection<Element> {
  init(_ items: Sequence<Element>) {}
}
class Set<Element>: Collection<Element> {}
class Dictionary<Key, Value>: Collection<(Key, Value)> {
  subscript(key: Key) -> Value {}
  var keys: Array<Key>
  var values: Array<Value>
  func removeValue(forKey key: Key) -> Value {}
}
func XCTUnwrap<T>(_ value: T, _ message: String = "") -> T {}
