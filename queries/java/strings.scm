; How strings are spelled, for the paths and the addresses of frameworks.

(string_literal) @string
(binary_expression left: (_) @item "+" right: (_) @item) @string
((method_invocation object: (identifier) @_class name: (_) @_name arguments: (argument_list . (string_literal) @path (_)* @item))
  @string.format (#eq? @_class "String") (#eq? @_name "format"))
((method_invocation object: (string_literal) @path name: (_) @_name arguments: (argument_list (_)* @item)) @string.format
  (#eq? @_name "formatted"))
(element_value_array_initializer (_)+ @item) @string.either

; URIs, Spring's builders of them, and the targets of JAX-RS
((method_invocation object: (identifier) @_class name: (_) @_name arguments: (argument_list . (_) @item .)) @string
  (#any-of? @_class "URI" "UriComponentsBuilder") (#any-of? @_name "create" "fromPath" "fromUriString" "fromHttpUrl"))
((method_invocation object: (identifier) name: (_) @_name arguments: (argument_list . (_) @item .)) @string
  (#eq? @_name "path") (#set! template "$?/$1"))
((method_invocation object: (method_invocation) @item name: (_) @_name arguments: (argument_list . (_) @item .)) @string
  (#eq? @_name "path") (#set! template "$1/$2"))
((method_invocation name: (_) @_name arguments: (argument_list . (_) @item .)) @string (#eq? @_name "target"))
((method_invocation object: (method_invocation) @item name: (_) @_name) @string
  (#any-of? @_name "queryParam" "queryParams" "queryParamIfPresent" "build" "buildAndExpand" "toUri" "toUriString"
    "request" "accept" "cookie" "header"))
((lambda_expression body: (method_invocation name: (_) @_name) @item) @string (#eq? @_name "build"))
