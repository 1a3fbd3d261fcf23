(type_identifier) @use
(type_descriptor type: (_) @type) @forward
(primitive_type) @builtin
((sized_type_specifier) @builtin (#set! name "int"))
