((named_type) @this (#any-of? @this "self" "static"))
(named_type (_) @item) @forward
((primitive_type) @nothing (#any-of? @nothing "null" "void" "false"))
((primitive_type) @builtin (#any-of? @builtin "array" "iterable") (#set! name "Array"))
(primitive_type) @builtin
[(union_type (_)+ @item) (intersection_type (_)+ @item) (type_list (_)+ @item)] @union
