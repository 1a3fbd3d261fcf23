; How strings are spelled, for the paths and the addresses of frameworks.

[(string_literal) (verbatim_string_literal)] @string
(interpolated_string_expression [(string_content) @label (interpolation (interpolation_brace) . (_) @item)]*) @string
(binary_expression left: (_) @item "+" right: (_) @item) @string
