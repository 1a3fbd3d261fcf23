; How strings are spelled, for the paths and the addresses of frameworks.

(string_literal) @string
(binary_expression left: (_) @item "+" right: (_) @item) @string
((method_invocation object: (identifier) @_class name: (_) @_name arguments: (argument_list . (string_literal) @path (_)* @item))
  @string.format (#eq? @_class "String") (#eq? @_name "format"))
((method_invocation object: (string_literal) @path name: (_) @_name arguments: (argument_list (_)* @item)) @string.format
  (#eq? @_name "formatted"))
(element_value_array_initializer (_)+ @item) @string.either
