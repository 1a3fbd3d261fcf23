; What Vue's and Svelte's markup is written as: `~Tag` uses a component, `+(list)` is a list's
; items with their positions, and `with` holds the template, in sight of the options, of what
; `setup` and `data` return, and of the unknown members of mixins.

((unary_expression "~" argument: (_) @callee) @call (#capitalised? @callee) (#set! props))
((unary_expression "~" argument: (_) @callee) @call (#contains? @callee "-" ".") (#set! props))
((identifier) @use (#inside? @use "unary_expression") (#contains? @use "-") (#set! pascal_case))
((unary_expression "+" argument: (parenthesized_expression) @value) @intrinsic (#inside? @intrinsic "for_in_statement") (#set! name "__pairs"))
((with_statement object: (_ (array)) @value) @with (#set! via "<component>.setup().__awaited?"))
((with_statement object: (_ (object)) @value) @with (#set! via "<component>.data()"))
((with_statement object: (_ (null)) @value) @with (#set! via "<mixins>"))
((with_statement object: (_) @value) @with (#set! via "<component>"))

; The component is the file. The options that it exports say what `this` and the template can name.
((export_statement "default" value: [(object) @value (call_expression arguments: (arguments . (object) @value))]) @export
  (#set! name "<component>"))
((pair key: (_) @_key value: (object) @body) @section
  (#any-of? @_key "methods" "computed" "components" "props")
  (#inside? @section "object/export_statement" "object/arguments/call_expression/export_statement"))
