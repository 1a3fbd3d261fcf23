(placeholder_type_specifier) @skip
(decltype (_) @value) @forward
(parameter_declaration type: (_) @type) @forward
