; How strings are spelled, for the paths and the addresses of frameworks.

(string [(string_content) @label (interpolation (_) @item)]*) @string
(simple_symbol) @string
(delimited_symbol . (string_content) @label .) @string
(binary left: (_) @item "+" right: (_) @item) @string
(conditional consequence: (_) @item alternative: (_) @item) @string.either
((call receiver: (string) @item method: (identifier) @_freeze) @string (#eq? @_freeze "freeze"))
