(user_type) @qualified
(type_identifier) @use
(type_arguments) @type_list
(function_type receiver: (_)? @extended (function_type_parameters) @parameters (_) @type .) @define.function
