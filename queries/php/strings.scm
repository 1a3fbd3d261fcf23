; How strings are spelled, for the paths and the addresses of frameworks.

(string) @string
(encapsed_string [(string_content) @label (_) @item]*) @string
(binary_expression left: (_) @item "." right: (_) @item) @string
(parenthesized_expression (_) @item) @string
((function_call_expression function: (name) @_function arguments: (arguments . (argument (_) @path) (argument (_) @item)*)) @string.format
  (#eq? @_function "sprintf"))
((function_call_expression function: (name) @_function arguments: (arguments . (argument (_) @item))) @string
  (#eq? @_function "route") (#set! channel "route name"))
((function_call_expression function: (name) @_function arguments: (arguments . (argument (_) @item) .)) @string (#eq? @_function "url"))
