((user_type) @this (#eq? @this "Self"))
((user_type . (type_identifier) @type . (type_identifier) @_meta .) @class_of (#eq? @_meta "Type"))
(metatype . (_) @type) @class_of
(user_type) @qualified
(type_identifier) @use
(type_arguments) @type_list
[(type_modifiers) (parameter_modifiers)] @skip
((array_type (_) @item .) @builtin (#set! name "Array"))
((dictionary_type (_) @item ":" (_) @item .) @builtin (#set! name "Dictionary") (#set! each))
(function_type params: (_) @parameters "->" (_) @type .) @define.function
(optional_type wrapped: (_) @type) @forward
(tuple_type . (tuple_type_item) @type .) @forward
(tuple_type (tuple_type_item)* @item) @tuple
(tuple_type_item (_) @type .) @forward
(protocol_composition_type (_)+ @item) @union
