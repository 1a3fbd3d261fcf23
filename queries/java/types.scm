((type_identifier) @skip (#any-of? @skip "var" "val"))
(type_identifier) @use
(scoped_type_identifier . (_) @path (type_identifier) @name .) @member
(generic_type . (_) @item (type_arguments) @type_arguments) @applied
((array_type element: (_) @item) @builtin (#set! name "__Array"))
[(integral_type) (floating_point_type) (boolean_type) (void_type)] @builtin
(catch_type (_)+ @item) @union
