; What becomes of the result of a call. Without a pattern it is used as one value.

[
  (short_var_declaration left: (_) @pattern right: (expression_list . (call_expression) @item .))
  (assignment_statement left: (_) @pattern right: (expression_list . (call_expression) @item .))
  (var_spec name: (_)+ @name value: (expression_list . (call_expression) @item .))
] @result.taken
[
  (expression_statement (call_expression) @item)
  (go_statement (call_expression) @item)
  (defer_statement (call_expression) @item)
] @result.dropped
(return_statement (expression_list . (call_expression) @item .)) @result.returned
(argument_list . (call_expression) @item .) @result.forwarded
