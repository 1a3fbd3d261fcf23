(type . (type_identifier)) @qualified
(type (_) @type) @forward
(type_identifier) @use
(type_arguments) @type_list
(function_type (type)? @type (parameter_type_list)? @parameters) @define.function
[(normal_parameter_type (type) @type) (typed_identifier (type) @type (identifier) @_name)] @forward
(record_type (record_type_field type: (_) @item)+) @tuple
[(void_type) (record_type)] @forward
