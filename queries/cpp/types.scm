(placeholder_type_specifier) @skip
(decltype (_) @value) @forward
(parameter_declaration type: (_) @type) @forward
((type_descriptor type: (_) @type declarator: (abstract_pointer_declarator)) @builtin (#set! name "__Raw"))
((sized_type_specifier) @builtin (#contains? @builtin "double") (#set! name "long double"))
((sized_type_specifier) @builtin (#contains? @builtin "char") (#set! name "unsigned char"))
((sized_type_specifier) @builtin (#contains? @builtin "short") (#set! name "short"))
((sized_type_specifier) @builtin (#contains? @builtin "unsigned") (#contains? @builtin "long") (#set! name "unsigned long"))
((sized_type_specifier) @builtin (#contains? @builtin "long") (#set! name "long"))
((sized_type_specifier) @builtin (#contains? @builtin "unsigned") (#set! name "unsigned"))
