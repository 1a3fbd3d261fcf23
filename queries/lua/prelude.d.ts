// The standard functions that carry a project's types from one call to the next. Lua cannot write
// types, so this is TypeScript.

declare function assert<T>(value: T, message?: any): T;
