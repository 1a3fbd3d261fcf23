// The standard types that carry a project's types from one call to the next. A member that is
// not listed is known to be external. `__item`, `__index` and `__awaited` stand for `for...of`,
// `[]` and `await`.

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Pick<T, K> = T;
type Omit<T, K> = T;
type Exclude<T, U> = T;
type Extract<T, U> = T;
interface Record<K, V> { __index: V }

interface Iterable<T> { __item(): T }
interface Iterator<T> extends Iterable<T> { next(): { value: T; done: boolean }; toArray(): T[] }
type IterableIterator<T> = Iterator<T>;
type Generator<T> = Iterator<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterableIterator<T> = Iterator<T>;
type AsyncGenerator<T> = Iterator<T>;

declare class Array<T> implements Iterable<T> {
  static from<A, U>(items: Iterable<A>, map: (item: A) => U): U[];
  static from<A>(items: Iterable<A>): A[];
  static of<A>(...items: A[]): A[];
  __index: T;
  at(index: number): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  find(test: (item: T) => boolean): T;
  findLast(test: (item: T) => boolean): T;
  findIndex(test: (item: T) => boolean): number;
  findLastIndex(test: (item: T) => boolean): number;
  some(test: (item: T) => boolean): boolean;
  every(test: (item: T) => boolean): boolean;
  forEach(visit: (item: T) => void): void;
  filter(test: (item: T) => boolean): T[];
  map<U>(map: (item: T) => U): U[];
  flatMap<U>(map: (item: T) => U[]): U[];
  flat(): T;
  reduce<U>(step: (sum: U, item: T) => U, first: U): U;
  reduce(step: (sum: T, item: T) => T): T;
  reduceRight<U>(step: (sum: U, item: T) => U, first: U): U;
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  reverse(): T[];
  toReversed(): T[];
  slice(...range: number[]): T[];
  splice(...range: number[]): T[];
  concat(...others: T[][]): T[];
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
  join(separator?: string): string;
}
type ReadonlyArray<T> = Array<T>;
type ArrayLike<T> = Array<T>;

declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V;
  set(key: K, value: V): Map<K, V>;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
  forEach(visit: (value: V, key: K) => void): void;
}
type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K, V> extends Map<K, V> {}

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): Set<T>;
  keys(): Iterator<T>;
  values(): Iterator<T>;
  forEach(visit: (item: T) => void): void;
}
type ReadonlySet<T> = Set<T>;
declare class WeakRef<T> { constructor(target: T); deref(): T }

declare class Promise<T> {
  constructor(run: (resolve: (value: T) => void) => void);
  static resolve<A>(value: Promise<A> | A): Promise<A>;
  static all<A>(values: A): Promise<__Settled<A>>;
  static race<A>(values: Iterable<Promise<A> | A>): Promise<A>;
  __awaited: T;
  then<U>(next: (value: T) => Promise<U> | U): Promise<U>;
  catch(recover: unknown): Promise<T>;
  finally(last: unknown): Promise<T>;
}
type PromiseLike<T> = Promise<T>;
// The result of a function that is declared `value is T`.
interface __Guard<T> { __narrowed(): T }
// Each item of a tuple or an array, awaited.
interface __Settled<T> {}

declare class Object {
  static values<V>(object: Record<string, V>): V[];
  static entries<V>(object: Record<string, V>): [string, V][];
  static keys(object: unknown): string[];
  static assign<A, B>(target: A, source: B): A & B;
  static freeze<A>(object: A): A;
  static create<A>(prototype: A): A;
}
declare class Function { bind(): this; call(): any; apply(): any; toString(): string; name: string; length: number; prototype: any }
declare class String { split(separator?: unknown): string[] }
declare function structuredClone<T>(value: T): T;
declare function Proxy<T>(target: T): T;
declare class Error {}
// A project adds to it in `declare global`.
interface Window {}
declare var window: Window;
declare var globalThis: Window;

// React
interface RefObject<T> { current: T }
type MutableRefObject<T> = RefObject<T>;
interface Context<T> { __value: T }
interface FC<P> { (props: P): Element }
type FunctionComponent<P> = FC<P>;
type PropsWithChildren<P> = P;
declare class Component<P, S> {
  constructor(props: P);
  props: P;
  state: S;
  setState(update: (state: S, props: P) => unknown): void;
}
declare class PureComponent<P, S> extends Component<P, S> {}
declare function useRef<T>(first?: T): RefObject<T>;
declare function createRef<T>(): RefObject<T>;
declare function useState<T>(first?: (() => T) | T): [T, (update: (previous: T) => T) => void];
declare function useMemo<T>(make: () => T): T;
declare function useCallback<T>(callback: T): T;
declare function createContext<T>(first: T): Context<T>;
declare function useContext<T>(context: Context<T>): T;
declare function memo<T>(component: T): T;
declare function forwardRef<T, P>(render: (props: P, ref: RefObject<T>) => unknown): FC<P>;

// What a loop in the markup of a component binds.
declare function __pairs<T>(items: Iterable<T>): [T, number][];

// Vue and Svelte. A template reads a ref without its `value`.
interface Ref<T> { value: T }
declare function ref<T>(first?: T): Ref<T> & T;
declare function shallowRef<T>(first?: T): Ref<T> & T;
declare function computed<T>(make: () => T): Ref<T> & T;
declare function reactive<T>(value: T): T;
declare function defineProps<T>(): T;
declare function withDefaults<T>(props: T, defaults: any): T;
declare function $state<T>(first?: T): T;
declare function $derived<T>(value: T): T;
