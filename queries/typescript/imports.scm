; ES modules

((import_statement (import_require_clause (identifier) @alias source: (_) @source)) @import.whole (#set! require))
((import_statement "type" source: (_) @source) @import (#set! erased))
(import_statement source: (_) @source) @import
((import_specifier "type" name: (_) @path alias: (_)? @alias) @import.name (#set! type_level))
(import_specifier name: (_) @path alias: (_)? @alias) @import.name
(namespace_import (identifier) @alias) @import.whole
((import_clause . (identifier) @alias) @import.whole (#set! via "default"))

((export_statement (namespace_export (_) @alias) source: (_) @source) @import.whole
  (#set! exported) (#set! export_only))
((export_statement "*" source: (_) @source) @import.all (#set! exported) (#set! export_only))
((export_statement "type" (export_clause) source: (_)? @source) @import (#set! exported) (#set! export_only) (#set! erased))
((export_statement (export_clause) source: (_)? @source) @import (#set! exported) (#set! export_only))
((export_specifier "type" name: (_) @path alias: (_)? @alias) @import.name (#set! type_level))
(export_specifier name: (_) @path alias: (_)? @alias) @import.name

((export_statement "default" value: [(arrow_function) (function_expression) (generator_function)] @definition)
  @define.function (#set! name "default") (#set! exported) (#set! export_only))
((export_statement "default" value: (class) @definition)
  @define.class (#set! name "default") (#set! exported) (#set! export_only))
((export_statement "default" value: (_) @value) @export (#set! name "default"))
((export_statement "default" declaration: (_)) @declaration (#set! default_export))
((export_statement "=" (_) @value) @export (#set! name "<module>"))
((export_statement declaration: (_)) @declaration (#set! exported))

((call_expression function: (import) arguments: (arguments . (string) @source)) @import
  (#inside? @import "type_query" "member_expression/type_query" "member_expression/type_annotation" "member_expression/type_alias_declaration"
    "member_expression/type_arguments")
  (#set! erased))
(await_expression
  (call_expression function: (import) arguments: (arguments . (string) @source))) @import
; `() => import("./Page")`, as `lazy`, `dynamic` and routers take it.
((call_expression function: (import) arguments: (arguments . (string) @source)) @import
  (#inside? @import "arrow_function" "return_statement" "parenthesized_expression/arrow_function")
  (#set! name "Promise") (#set! default_export))
((call_expression function: (import) arguments: (arguments . (string) @source)) @import
  (#set! name "Promise"))

; The aliases of Vite, Vitest, webpack, Rollup, Nuxt and SvelteKit

((pair key: (_) @_key value: [
  (object (pair key: [(property_identifier) (string)] @name value: (_) @value)+)
  (array (object (pair key: (_) @_find value: (string) @name) (pair key: (_) @_replacement value: (_) @value))+)
]) @import.alias (#any-of? @_key "alias" "'alias'") (#eq? @_find "find") (#eq? @_replacement "replacement"))

; CommonJS

; `app.use(require("./session"))` hands on what the file exports.
((call_expression function: (identifier) @_require arguments: (arguments . (string) @source)) @import
  (#eq? @_require "require") (#inside? @import "arguments" "array" "pair/object/arguments")
  (#set! require) (#set! default_export))
((call_expression function: (identifier) @_require arguments: (arguments . (string) @source)) @import
  (#eq? @_require "require") (#set! require))

((assignment_expression
  left: (member_expression) @_exports
  right: [(function_expression name: (_) @name) (generator_function name: (_) @name)] @definition)
  @define.function (#eq? @_exports "module.exports") (#set! default_export))
((assignment_expression left: (member_expression) @_exports right: (class name: (_) @name) @definition)
  @define.class (#eq? @_exports "module.exports") (#set! default_export))
((assignment_expression left: (member_expression) @_exports right: [(arrow_function) (function_expression) (generator_function)] @definition)
  @define.function (#eq? @_exports "module.exports") (#set! name "default") (#set! exported) (#set! export_only))
((assignment_expression left: (member_expression) @_exports right: (class) @definition)
  @define.class (#eq? @_exports "module.exports") (#set! name "default") (#set! exported) (#set! export_only))
((assignment_expression left: (member_expression) @_exports right: (_) @value) @export
  (#eq? @_exports "module.exports") (#set! name "<module>"))

((assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)] @definition)
  @define.function (#any-of? @_exports "exports" "module.exports") (#set! exported) (#set! export_only))
((assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: (class) @definition)
  @define.class (#any-of? @_exports "exports" "module.exports") (#set! exported) (#set! export_only))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name) right: (call_expression) @value)
  @define.variable (#any-of? @_exports "exports" "module.exports") (#not-contains? @value "require(") (#set! exported) (#set! export_only))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @alias) right: (_) @value)
  @export (#any-of? @_exports "exports" "module.exports"))
