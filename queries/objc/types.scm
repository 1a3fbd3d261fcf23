([(identifier) (type_identifier)] @use (#inside? @use "protocol_reference_list" "type_name/parameterized_arguments") (#set! protocol))
((type_name) @this (#ends-with? @this "instancetype"))
(typedefed_specifier (protocol_reference_list (identifier)+ @item)) @union
(typedefed_specifier) @forward
(generic_specifier . (type_identifier) @item (type_name)+ @type) @applied
((type_name [(type_identifier) (generic_specifier) (typedefed_specifier) (primitive_type)] @type) @forward
  (#not-any-of? @type "nonnull" "nullable"))
