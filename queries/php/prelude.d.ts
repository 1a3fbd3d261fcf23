// The standard functions that carry a project's types from one call to the next. PHP cannot write
// generic types, so this is TypeScript. `__item` stands for `foreach` and `[]`.

declare class Array<T> { __item(): T }
declare function array_pop<T>(items: Array<T>): T;
declare function array_shift<T>(items: Array<T>): T;
declare function reset<T>(items: Array<T>): T;
declare function end<T>(items: Array<T>): T;
declare function current<T>(items: Array<T>): T;
declare function array_values<T>(items: Array<T>, ...rest: any[]): Array<T>;
declare function array_reverse<T>(items: Array<T>, ...rest: any[]): Array<T>;
declare function array_slice<T>(items: Array<T>, ...rest: any[]): Array<T>;
declare function array_merge<T>(items: Array<T>, ...rest: any[]): Array<T>;
declare function array_unique<T>(items: Array<T>, ...rest: any[]): Array<T>;
declare function array_filter<T>(items: Array<T>, test: (item: T) => any): Array<T>;
declare function array_map<T, R>(transform: (item: T) => R, items: Array<T>): Array<R>;

// Eloquent. Its columns and the rest of its methods are not known.
declare class EloquentModel {
  __call(): any;
  static find(): this;
  static findOrFail(): this;
  static first(): this;
  static firstOrFail(): this;
  static firstOrCreate(): this;
  static firstWhere(): this;
  static create(): this;
  static updateOrCreate(): this;
  static query(): EloquentBuilder<this>;
  static where(): EloquentBuilder<this>;
  static whereIn(): EloquentBuilder<this>;
  static with(): EloquentBuilder<this>;
  static latest(): EloquentBuilder<this>;
  static orderBy(): EloquentBuilder<this>;
  static factory(): EloquentBuilder<this>;
  static all(): Array<this>;
}
declare class EloquentBuilder<T> {
  __call(): any;
  find(): T;
  findOrFail(): T;
  first(): T;
  firstOrFail(): T;
  create(): T;
  make(): T;
  where(): EloquentBuilder<T>;
  whereIn(): EloquentBuilder<T>;
  with(): EloquentBuilder<T>;
  latest(): EloquentBuilder<T>;
  orderBy(): EloquentBuilder<T>;
  limit(): EloquentBuilder<T>;
  get(): Array<T>;
}
