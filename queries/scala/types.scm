(type_identifier) @use
(stable_type_identifier . (_) @path (type_identifier) @name .) @member
(generic_type type: (_) @item type_arguments: (_) @type_arguments) @applied
(function_type parameter_types: (_) @parameters return_type: (_) @type) @define.function
(tuple_type (_)* @item) @tuple
[(compound_type (_)+ @item) (infix_type left: (_) @item operator: (_) @_operator right: (_) @item)] @union
((singleton_type) @this (#eq? @this "this.type"))
(wildcard) @forward
