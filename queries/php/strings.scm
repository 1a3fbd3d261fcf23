; How strings are spelled, for the paths and the addresses of frameworks.

(string) @string
(encapsed_string [(string_content) @label (_) @item]*) @string
(binary_expression left: (_) @item "." right: (_) @item) @string
