; How strings are spelled, for the paths and the addresses of frameworks.

(string) @string
(template_string [(string_fragment) @label (template_substitution (_) @item)]*) @string
(binary_expression left: (_) @item "+" right: (_) @item) @string
(array (string)+ @item) @string.either
