; How strings are spelled, for the paths and the addresses of frameworks.

[(string_literal) (verbatim_string_literal)] @string
(interpolated_string_expression [(string_content) @label (interpolation (interpolation_brace) . (_) @item)]*) @string
(binary_expression left: (_) @item "+" right: (_) @item) @string
((invocation_expression function: (identifier) @_nameof arguments: (argument_list (argument [(identifier) @label (member_access_expression name: (_) @label)])))
  @string (#eq? @_nameof "nameof"))
(conditional_expression consequence: (_) @item alternative: (_) @item) @string.either
