; How strings are spelled, for the paths and the addresses of frameworks.

[(interpreted_string_literal) (raw_string_literal)] @string
(binary_expression left: (_) @item "+" right: (_) @item) @string
((call_expression function: (selector_expression) @_name arguments: (argument_list . (_) @path (_)* @item)) @string.format
  (#eq? @_name "fmt.Sprintf"))
