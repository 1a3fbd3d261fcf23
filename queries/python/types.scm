; An annotation is an expression. The grammar calls `list[T]` a generic type and `t.List[T]` a subscript.

(string (string_content) @body) @embedded
(member_type . (type (_) @path) (identifier) @name) @member
[(union_type (_)+ @item) (binary_operator left: (_) @item "|" right: (_) @item) (tuple (_)+ @item)] @union
(ellipsis) @skip
([(identifier) (attribute)] @this (#last-name? @this "Self"))

([
  (generic_type (identifier) @_name (type_parameter (type)+ @item))
  (subscript value: (_) @_name subscript: (_)+ @item)
] @union (#last-name? @_name "Union" "Optional"))
([
  (generic_type (identifier) @_name (type_parameter . (type) @item))
  (subscript value: (_) @_name subscript: (_) @item)
] @forward
  (#last-name? @_name "ClassVar" "Final" "Annotated" "Required" "NotRequired" "InitVar" "Awaitable" "Mapped"))
([
  (generic_type (identifier) @_name (type_parameter (type) @item .))
  (subscript value: (_) @_name subscript: (_) @item .)
] @forward (#last-name? @_name "Coroutine"))
([
  (generic_type (identifier) @_name (type_parameter . (type) @type))
  (subscript value: (_) @_name subscript: (_) @type)
] @class_of (#last-name? @_name "type" "Type"))
([
  (generic_type (identifier) @_name (type_parameter . (type) @item (type (ellipsis))))
  (subscript value: (_) @_name subscript: (_) @item subscript: (ellipsis))
] @builtin (#last-name? @_name "tuple" "Tuple") (#set! name "tuple"))
([
  (generic_type (identifier) @_name (type_parameter (type)+ @item))
  (subscript value: (_) @_name subscript: (_)+ @item)
] @tuple (#last-name? @_name "tuple" "Tuple"))
([
  (generic_type (identifier) @_name (type_parameter . (type (list)? @parameters) (type) @type))
  (subscript value: (_) @_name subscript: (list)? @parameters subscript: (_) @type .)
] @define.function (#last-name? @_name "Callable"))
([
  (generic_type (identifier) @_name (type_parameter) @_values)
  (subscript value: (_) @_name subscript: (_)+ @_values)
] @builtin (#last-name? @_name "Literal" "TypeGuard" "TypeIs") (#set! name "literal"))
[
  (generic_type (identifier) @item (type_parameter) @type_arguments)
  (subscript value: (_) @item subscript: (_)+ @type)
] @applied
