; What becomes of the result of a call. Without a pattern it is used as one value.

(await_expression (call_expression) @item) @result.awaited
(expression_statement [(call_expression) @item (await_expression (call_expression) @item)]) @result.dropped
[(return_expression (call_expression) @item) (block (call_expression) @item .)] @result.forwarded
((let_declaration
  pattern: (tuple_pattern) @pattern
  value: [
    (call_expression) @item
    (await_expression (call_expression) @item)
    (try_expression [(call_expression) @item (await_expression (call_expression) @item)])
  ]) @result.taken (#not-contains? @pattern ".."))
(let_declaration pattern: (tuple_pattern) value: (call_expression) @item) @result.forwarded
