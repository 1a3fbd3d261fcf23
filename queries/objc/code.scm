[(module_import) (class_declaration) (protocol_forward_declaration) (property_implementation) (availability_attribute_specifier)] @skip

; Types. Their members stand beside their headers.

([
  (class_interface . (identifier) @type "(" category: (_)? @_category (parameterized_arguments (type_name)+ @item)?)
  (class_implementation . (identifier) @type category: (_)? @_category superclass: (_)? @_base)
] @define.impl (#set! bodiless))
((class_interface
  . (identifier) @name (parameterized_arguments (type_name (type_identifier) @generic)+)? ":"
  superclass: (_) @item (parameterized_arguments (type_name)+ @item)?) @define.class (#set! bodiless))
((class_interface . (identifier) @name) @define.class (#set! bodiless))
((protocol_declaration . (identifier) @name (protocol_reference_list (identifier)+ @item)?) @define.interface (#set! bodiless))

(property_declaration
  (struct_declaration
    (_) @type
    . (struct_declarator [
      (identifier) @name
      (pointer_declarator declarator: (identifier) @name)
      (function_declarator declarator: (parenthesized_declarator (_ (identifier) @name)) parameters: (_) @_parameters)
    ]))) @define.variable
(struct_declaration (_) @type . (struct_declarator (_) @pattern)) @variable

; Methods

((method_declaration "+" (method_type)? @type (identifier) @name .) @define.function
  (#any-of? @name "alloc" "new") (#set! static) (#set! constructor))
((method_declaration (method_type)? @type [(identifier) @name (method_parameter) @pattern]+) @define.function
  (#inside? @define.function "protocol_declaration" "qualified_protocol_interface_declaration") (#set! selector))
((method_declaration (method_type)? @type [(identifier) @name (method_parameter) @pattern]+) @define.function
  (#set! selector) (#set! prototype))
((method_definition (method_type)? @type [(identifier) @name (method_parameter) @pattern]+ (compound_statement) @body) @define.function
  (#set! selector))
((property_attribute) @modifier (#eq? @modifier "class") (#set! static))
(property_attribute) @skip
("+" @modifier (#inside? @modifier "method_declaration" "method_definition") (#set! static))
(method_parameter (method_type)? @type (identifier) @pattern) @parameter
(block_literal (parameter_list)? @parameters (compound_statement) @body) @define.function

; Expressions

((identifier) @this (#eq? @this "self"))
((identifier) @super (#eq? @super "super"))
((identifier) @nothing (#eq? @nothing "nil"))
((message_expression receiver: (_) @value method: (_) @_name .) @class_of (#eq? @_name "class"))
((field_expression argument: (_) @value field: (_) @_name) @class_of (#eq? @_name "class"))
(message_expression receiver: (_) @object . method: (identifier) @name .) @member
((message_expression receiver: (_) @object method: (identifier)+ @name) @call (#set! selector))
((for_statement type: (_) @type . (_) @pattern "in") @variable (#set! scoped))
((catch_clause (type_name . (_) @type (pointer_declarator) @pattern)) @variable (#set! scoped))
((block_pointer_declarator declarator: (_) @pattern) @bind.wrapped (#set! declarator))
((subscript_expression argument: (_) @value) @forward (#set! via "objectAtIndex:?"))
((string_literal "@") @builtin (#set! name "NSString") (#set! text))
((array_literal . (_)? @item) @builtin (#set! name "NSArray"))
