; How strings are spelled, for the paths and the addresses of frameworks.

(string [(string_content) @label (interpolation (_) @item)]*) @string
(simple_symbol) @string
(binary left: (_) @item "+" right: (_) @item) @string
