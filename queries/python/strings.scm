; How strings are spelled, for the paths and the addresses of frameworks.

(string [(string_content) @label (interpolation . (_) @item)]*) @string
(concatenated_string (string)+ @item) @string
(binary_operator left: (_) @item "+" right: (_) @item) @string
(binary_operator left: (string) @path "%" right: [(tuple (_)+ @item) (_) @item]) @string.format
((call function: (attribute object: (string) @path attribute: (_) @_name) arguments: (argument_list (_)* @item)) @string.format
  (#eq? @_name "format"))
[(list (string)+ @item) (tuple (string)+ @item)] @string.either

; The URL of a route that is asked for by its name.
((call function: (_) @_name arguments: (argument_list . [(keyword_argument value: (_) @item) (_) @item])) @string
  (#last-name? @_name "reverse" "reverse_lazy" "url_for" "url_path_for") (#set! channel "route name"))
