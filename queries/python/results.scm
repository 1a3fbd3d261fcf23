; What becomes of the result of a call. Without a pattern it is used as one value.

(await (call) @item) @result.awaited
(expression_statement . [(call) @item (await (call) @item)] .) @result.dropped
(return_statement [(call) @item (await (call) @item)]) @result.forwarded
(list_splat (call) @item) @result.forwarded
((assignment left: [(pattern_list) (tuple_pattern) (list_pattern)] @pattern right: [(call) @item (await (call) @item)])
  @result.taken (#not-contains? @pattern "*"))
(assignment left: [(pattern_list) (tuple_pattern) (list_pattern)] right: [(call) @item (await (call) @item)]) @result.forwarded
