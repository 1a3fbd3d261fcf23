// The standard classes that carry a project's types from one call to the next. Ruby cannot write
// generic types, so this is TypeScript. A block is the last parameter.

declare class Object {
  tap(block: (it: this) => any): this;
  then<R>(block: (it: this) => R): R;
  instance_eval(block: __Evaluated<this>): any;
  instance_exec(...values: any[], block: __Evaluated<this>): any;
  dup(): this;
  clone(): this;
  freeze(): this;
  to_s(): String;
  inspect(): String;
}
interface __Evaluated<T> {}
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
  reverse_each(block?: (item: T) => any): Array<T>;
  each_with_object(block?: (item: T) => any): any;
  group_by(block?: (item: T) => any): any;
  index_by(block?: (item: T) => any): any;
  flat_map(block?: (item: T) => any): any;
  partition(block?: (item: T) => any): Array<Array<T>>;
  sum(block?: (item: T) => any): any;
  count(block?: (item: T) => any): Numeric;
  collect<R>(block: (item: T) => R): Array<R>;
  map<R>(block: (item: T) => R): Array<R>;
  filter_map<R>(block: (item: T) => R): Array<R>;
}

// Active Record. Its columns and the rest of its methods are not known.
declare class ActiveRecordBase {
  method_missing(): any;
  reload(): this;
  static find(block?: (record: this) => any): this;
  static find_by(block?: (record: this) => any): this;
  static "find_by!"(block?: (record: this) => any): this;
  static find_sole_by(block?: (record: this) => any): this;
  static find_or_create_by(block?: (record: this) => any): this;
  static "find_or_create_by!"(block?: (record: this) => any): this;
  static find_or_initialize_by(block?: (record: this) => any): this;
  static create_or_find_by(block?: (record: this) => any): this;
  static create(block?: (record: this) => any): this;
  static "create!"(block?: (record: this) => any): this;
  static first(block?: (record: this) => any): this;
  static "first!"(block?: (record: this) => any): this;
  static last(block?: (record: this) => any): this;
  static "last!"(block?: (record: this) => any): this;
  static take(block?: (record: this) => any): this;
  static "take!"(block?: (record: this) => any): this;
  static sole(block?: (record: this) => any): this;
  static find_each(block?: (record: this) => any): this;
  static all(): Relation<this>;
  static where(): Relation<this>;
  static order(): Relation<this>;
  static reorder(): Relation<this>;
  static includes(): Relation<this>;
  static preload(): Relation<this>;
  static eager_load(): Relation<this>;
  static joins(): Relation<this>;
  static left_joins(): Relation<this>;
  static left_outer_joins(): Relation<this>;
  static limit(): Relation<this>;
  static offset(): Relation<this>;
  static distinct(): Relation<this>;
  static group(): Relation<this>;
  static select(): Relation<this>;
  static lock(): Relation<this>;
  static none(): Relation<this>;
  static unscoped(): Relation<this>;
}
// What has it as a base also has the class methods of `T`.
interface ClassMethodsOf<T> {}
interface Relation<T> extends ClassMethodsOf<T>, Array<T> {
  method_missing(): any;
  find_by(block?: (record: T) => any): T;
  "find_by!"(block?: (record: T) => any): T;
  find_sole_by(block?: (record: T) => any): T;
  find_or_create_by(block?: (record: T) => any): T;
  "find_or_create_by!"(block?: (record: T) => any): T;
  find_or_initialize_by(block?: (record: T) => any): T;
  create_or_find_by(block?: (record: T) => any): T;
  create(block?: (record: T) => any): T;
  "create!"(block?: (record: T) => any): T;
  "first!"(block?: (record: T) => any): T;
  "last!"(block?: (record: T) => any): T;
  take(block?: (record: T) => any): T;
  "take!"(block?: (record: T) => any): T;
  sole(block?: (record: T) => any): T;
  find_each(block?: (record: T) => any): T;
  build(block?: (record: T) => any): T;
  first_or_create(block?: (record: T) => any): T;
  "first_or_create!"(block?: (record: T) => any): T;
  first_or_initialize(block?: (record: T) => any): T;
  all(): Relation<T>;
  where(): Relation<T>;
  order(): Relation<T>;
  reorder(): Relation<T>;
  includes(): Relation<T>;
  preload(): Relation<T>;
  eager_load(): Relation<T>;
  joins(): Relation<T>;
  left_joins(): Relation<T>;
  left_outer_joins(): Relation<T>;
  limit(): Relation<T>;
  offset(): Relation<T>;
  distinct(): Relation<T>;
  group(): Relation<T>;
  lock(): Relation<T>;
  none(): Relation<T>;
  unscoped(): Relation<T>;
  not(): Relation<T>;
  or(): Relation<T>;
  and(): Relation<T>;
  merge(): Relation<T>;
  having(): Relation<T>;
  references(): Relation<T>;
  unscope(): Relation<T>;
  reverse_order(): Relation<T>;
  excluding(): Relation<T>;
  load(): Relation<T>;
  reload(): Relation<T>;
  page(): Relation<T>;
  per(): Relation<T>;
  select(block?: (record: T) => any): Relation<T>;
  find_in_batches(block?: (records: Array<T>) => any): any;
  in_batches(block?: (records: Relation<T>) => any): any;
}

// Action Mailer. The class answers to the actions of its instances.
declare class ActionMailerBase {
  static with(): this;
}

// Every application has these, also where only a part of it is indexed.
declare class ApplicationRecord extends ActiveRecordBase {}
declare class ApplicationMailer extends ActionMailerBase {}
