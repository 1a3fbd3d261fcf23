(type_identifier) @use
(package_identifier) @use
(qualified_type package: (_) @path name: (_) @name) @member
(generic_type type: (_) @item type_arguments: (_) @type_arguments) @applied
[(type_elem (_)+ @item) (type_constraint (_)+ @item)] @union
([(slice_type element: (_) @item) (array_type element: (_) @item) (implicit_length_array_type element: (_) @item)]
  @builtin (#set! name "slice"))
((map_type key: (_) @item value: (_) @item) @builtin (#set! name "mapping") (#set! each))
((channel_type value: (_) @item) @builtin (#set! name "channel"))
(function_type parameters: (_) @parameters result: [(parameter_list) @results (_) @type]?) @define.function
((interface_type [(method_elem) (type_elem)]) @define.record)
((interface_type) @builtin (#set! name "any"))
(struct_type) @define.record
