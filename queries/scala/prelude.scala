// The standard types that carry a project's types from one call to the next. `__item` stands for `for`.

class Any {
  def toString(): String
  def asInstanceOf[T]: T
}
class String
class Int
class Double
class Boolean

trait Iterable[T] {
  def __item(): T
  def apply(index: Int): T
  def get: T
  def head: T
  def last: T
  def next(): T
  def getOrElse(other: T): T
  def tail: Seq[T]
  def init: Seq[T]
  def reverse: Seq[T]
  def distinct: Seq[T]
  def sorted: Seq[T]
  def iterator: Seq[T]
  def headOption: Seq[T]
  def lastOption: Seq[T]
  def toSeq: Seq[T]
  def toList: Seq[T]
  def toVector: Seq[T]
  def toArray: Seq[T]
  def toSet: Seq[T]
  def toOption: Seq[T]
  def asScala: Seq[T]
  def filter(test: T => Any): Seq[T]
  def filterNot(test: T => Any): Seq[T]
  def find(test: T => Any): Seq[T]
  def takeWhile(test: T => Any): Seq[T]
  def dropWhile(test: T => Any): Seq[T]
  def sortBy(test: T => Any): Seq[T]
  def exists(test: T => Any): Boolean
  def forall(test: T => Any): Boolean
  def foreach(test: T => Any): Boolean
  def count(test: T => Any): Boolean
  def take(count: Int): Seq[T]
  def drop(count: Int): Seq[T]
  def ++(other: Any): Seq[T]
  def zipWithIndex: Seq[(T, Int)]
  def map[R](transform: T => R): Seq[R]
  def collect[R](transform: T => R): Seq[R]
  def flatMap[R](transform: T => Iterable[R]): Seq[R]
  def foldLeft[R](initial: R)(step: (R, T) => R): R
}
class Seq[T](items: T*) extends Iterable[T]
class List[T](items: T*) extends Seq[T]
class Vector[T](items: T*) extends Seq[T]
class IndexedSeq[T](items: T*) extends Seq[T]
class Array[T](items: T*) extends Seq[T]
class ArrayBuffer[T](items: T*) extends Seq[T]
class ListBuffer[T](items: T*) extends Seq[T]
class Buffer[T](items: T*) extends Seq[T]
class Set[T](items: T*) extends Seq[T]
class Iterator[T](items: T*) extends Seq[T]
class Option[T](items: T*) extends Seq[T]
class Try[T](items: T*) extends Seq[T]
class Future[T](items: T*) extends Seq[T]
class DynamicVariable[T](val value: T)
def implicitly[T]: T
class Some[T](value: T) extends Option[T]
class Map[K, V] extends Iterable[(K, V)] {
  def apply(key: K): V
  def get(key: K): Option[V]
  def getOrElse(key: K, other: V): V
  def getOrElseUpdate(key: K, other: V): V
  def keys: Seq[K]
  def values: Seq[V]
}
