(type_identifier) @use
(nested_type_identifier module: (_) @path name: (_) @name) @member
(this_type) @this

((generic_type name: (_) @_name type_arguments: (type_arguments . (_) @type)) @forward
  (#any-of? @_name "ReturnType" "InstanceType") (#set! via "()"))
((generic_type name: (_) @_name type_arguments: (type_arguments . (_) @type)) @forward
  (#eq? @_name "Awaited") (#set! via "__awaited?"))
(generic_type name: (_) @item type_arguments: (_) @type_arguments) @applied

[(union_type (_)+ @item) (intersection_type (_)+ @item)] @union
((conditional_type consequence: (_) @item alternative: (_) @item) @union (#set! scoped))
((array_type (_) @item) @builtin (#set! name "Array"))
(tuple_type (_)* @item) @tuple
[(required_parameter type: (_) @type) (optional_parameter type: (_) @type)] @forward
((rest_type (_) @type) @forward (#set! via "*"))

(lookup_type . (_) @type (literal_type (string) @name)) @member
(lookup_type . (_) @type (literal_type (number) @name)) @element
((lookup_type . (_) @type) @forward (#set! via "__index"))
(type_query (_) @value) @forward
(infer_type . (type_identifier) @name) @define.generic

; `{ [K in keyof T]: ... }` keeps the members of `T`.
(object_type . (index_signature (mapped_type_clause name: (_) @_key type: (index_type_query (_) @type)) type: (_) @_value) .)
  @forward
((index_signature (mapped_type_clause name: (_) @_key) type: (_) @type) @define.variable
  (#set! name "__index") (#set! hidden))
(object_type) @define.record
[
  (function_type parameters: (_) @parameters return_type: (_) @type)
  (constructor_type parameters: (_) @parameters type: (_) @type)
] @define.function

((predefined_type) @nothing (#any-of? @nothing "void" "never"))
(literal_type [(null) (undefined)]) @nothing
((predefined_type) @builtin (#eq? @builtin "string") (#set! name "String"))
((predefined_type) @builtin (#any-of? @builtin "number" "boolean" "symbol") (#set! name "primitive"))
([(literal_type (string) @_text) (template_literal_type)] @builtin (#set! name "String"))
([(literal_type) (index_type_query)] @builtin (#set! name "primitive"))
((type_predicate name: (_) @_name type: (_) @item) @builtin (#set! name "__Guard"))
(asserts) @nothing
