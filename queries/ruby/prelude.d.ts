// The standard classes that carry a project's types from one call to the next. Ruby cannot write
// generic types, so this is TypeScript. A block is the last parameter.

declare class Object {
  tap(block: (it: this) => any): this;
  then<R>(block: (it: this) => R): R;
  dup(): this;
  clone(): this;
  freeze(): this;
  to_s(): String;
  inspect(): String;
}
declare class String {}
declare class Numeric {}
declare class Hash {}
declare class Array<T> {
  __item(): T;
  "[]"(): T;
  first(block?: (item: T) => any): T;
  last(block?: (item: T) => any): T;
  pop(block?: (item: T) => any): T;
  shift(block?: (item: T) => any): T;
  sample(block?: (item: T) => any): T;
  find(block?: (item: T) => any): T;
  detect(block?: (item: T) => any): T;
  min_by(block?: (item: T) => any): T;
  max_by(block?: (item: T) => any): T;
  each(block?: (item: T) => any): Array<T>;
  each_with_index(block?: (item: T) => any): Array<T>;
  select(block?: (item: T) => any): Array<T>;
  filter(block?: (item: T) => any): Array<T>;
  reject(block?: (item: T) => any): Array<T>;
  sort(block?: (item: T) => any): Array<T>;
  sort_by(block?: (item: T) => any): Array<T>;
  uniq(block?: (item: T) => any): Array<T>;
  compact(block?: (item: T) => any): Array<T>;
  reverse(block?: (item: T) => any): Array<T>;
  to_a(block?: (item: T) => any): Array<T>;
  "any?"(block?: (item: T) => any): Array<T>;
  "all?"(block?: (item: T) => any): Array<T>;
  "none?"(block?: (item: T) => any): Array<T>;
  map<R>(block: (item: T) => R): Array<R>;
  filter_map<R>(block: (item: T) => R): Array<R>;
}

// Active Record. Its columns and the rest of its methods are not known.
declare class ActiveRecordBase {
  method_missing(): any;
  static find(block?: (record: this) => any): this;
  static find_by(block?: (record: this) => any): this;
  static "find_by!"(block?: (record: this) => any): this;
  static find_or_create_by(block?: (record: this) => any): this;
  static "find_or_create_by!"(block?: (record: this) => any): this;
  static find_or_initialize_by(block?: (record: this) => any): this;
  static create(block?: (record: this) => any): this;
  static "create!"(block?: (record: this) => any): this;
  static first(block?: (record: this) => any): this;
  static last(block?: (record: this) => any): this;
  static find_each(block?: (record: this) => any): this;
  static all(): Relation<this>;
  static where(): Relation<this>;
  static order(): Relation<this>;
  static includes(): Relation<this>;
  static joins(): Relation<this>;
  static limit(): Relation<this>;
}
declare class Relation<T> extends Array<T> {
  method_missing(): any;
  find_by(block?: (record: T) => any): T;
  "find_by!"(block?: (record: T) => any): T;
  find_each(block?: (record: T) => any): T;
  take(block?: (record: T) => any): T;
  where(): Relation<T>;
  not(): Relation<T>;
  order(): Relation<T>;
  includes(): Relation<T>;
  joins(): Relation<T>;
  limit(): Relation<T>;
  offset(): Relation<T>;
  distinct(): Relation<T>;
}
