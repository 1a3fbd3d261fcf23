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
