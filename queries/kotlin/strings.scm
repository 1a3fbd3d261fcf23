; How strings are spelled, for the paths and the addresses of frameworks.

(string_literal [(string_content) @label (interpolated_identifier) @item (interpolated_expression (_) @item)]*) @string
(additive_expression . (_) @item "+" (_) @item) @string
(collection_literal (_)+ @item) @string.either
((call_expression . (simple_identifier) @_name (call_suffix (value_arguments (value_argument (_) @item)+))) @string.either
  (#eq? @_name "arrayOf"))
((value_arguments (value_argument . (_) @item .)+) @string.either (#inside? @string.either "constructor_invocation/annotation"))
