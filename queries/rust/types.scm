((type_identifier) @this (#eq? @this "Self"))
((type_identifier) @forward (#eq? @forward "_"))
(type_identifier) @use
(primitive_type) @builtin
(scoped_type_identifier path: (_)? @path name: (_) @name) @member
[
  (generic_type type: (_) @item type_arguments: (_) @type_arguments)
  (generic_type_with_turbofish type: (_) @item type_arguments: (_) @type_arguments)
] @applied
(type_binding name: (_) @name type: (_) @item) @keyword
(qualified_type type: (_) @item alias: (_) @item) @union
(bracketed_type (_) @item) @forward
(bounded_type (_)+ @item) @union
(tuple_type (_)+ @item) @tuple
((array_type element: (_) @item) @builtin (#set! name "__Slice"))
(function_type trait: (_)? @_trait parameters: (_) @parameters return_type: (_)? @type) @define.function
(never_type) @nothing
((unit_type) @builtin (#set! name "()"))
