; What becomes of the result of a call. Without a pattern it is used as one value.

; A promise runs whether or not anything waits for it, and any value can be awaited.

((await_expression [(call_expression) @item (parenthesized_expression (call_expression) @item)]) @result.awaited (#set! either))
((member_expression object: (call_expression) @item property: (_) @_name) @result.awaited
  (#any-of? @_name "then" "catch" "finally"))
([
  (expression_statement (call_expression) @item)
  (expression_statement (binary_expression right: (call_expression) @item))
  (unary_expression "void" argument: (call_expression) @item)
  (arrow_function body: (call_expression) @item)
] @result.dropped (#set! either))
((return_statement (call_expression) @item) @result.forwarded (#set! either))
