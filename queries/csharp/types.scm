(implicit_type) @skip
((predefined_type) @builtin (#eq? @builtin "string") (#set! name "String"))
((predefined_type) @builtin (#eq? @builtin "object") (#set! name "Object"))
(predefined_type) @builtin
((array_type type: (_) @item) @builtin (#set! name "__Array"))
(tuple_type (tuple_element type: (_) @item)*) @tuple
(tuple_element type: (_) @type) @forward
((nullable_type type: [(predefined_type) (identifier)] @item) @builtin (#not-any-of? @item "string" "object") (#set! name "Nullable"))
