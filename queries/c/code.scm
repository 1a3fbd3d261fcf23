; These patterns also serve C++ and Objective-C, after their own.

((preproc_include path: (string_literal) @source) @import.all (#set! name "<include>") (#set! local))
((preproc_include path: (system_lib_string) @source) @import.all (#set! name "<include>") (#set! prefix "<") (#set! local))
[(preproc_include) (preproc_call) (attribute_specifier) (attribute_declaration) (ms_declspec_modifier) (gnu_asm_expression)] @skip
[(preproc_if condition: (_) @_condition) (preproc_elif condition: (_) @_condition) (preproc_ifdef name: (_) @_condition)] @section

; A definition without a value is a guard or a switch.
((preproc_def name: (_) @name value: (_) @value) @define.macro (#set! hoisted))
(preproc_def) @skip
((preproc_function_def name: (_) @name parameters: (_) @parameters value: (_)? @value) @define.macro (#set! hoisted))
((preproc_arg) @words
  (#set! ignored "if else for while do switch case return break sizeof typeof struct union enum const static inline unsigned void char int long"))

; Types

[
  (type_definition type: (struct_specifier !name body: (_) @body) declarator: (type_identifier) @name)
  (type_definition type: (union_specifier !name body: (_) @body) declarator: (type_identifier) @name)
  (struct_specifier name: (_) @name body: (_) @body)
  (union_specifier name: (_) @name body: (_) @body)
] @define.struct
([(type_definition type: (enum_specifier !name body: (_) @body) declarator: (type_identifier) @name) (enum_specifier name: (_)? @name body: (_) @body)]
  @define.enum (#set! embedded))
((enumerator name: (_) @name value: (_)? @value) @define.variable (#set! constant) (#set! static))
(field_declaration type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)] !declarator) @section
[(struct_specifier body: (_) @body) (union_specifier body: (_) @body)] @define.record
[(struct_specifier name: (_) @item) (union_specifier name: (_) @item) (enum_specifier name: (_) @item)] @forward
((type_definition
  type: (_) @type
  declarator: [
    (function_declarator declarator: [(type_identifier) @name (parenthesized_declarator (_ (type_identifier) @name))] parameters: (_) @parameters)
    (_ (function_declarator declarator: [(type_identifier) @name (parenthesized_declarator (_ (type_identifier) @name))] parameters: (_) @parameters))
  ]) @define.class (#set! delegate))
(type_definition type: (_) @type declarator: [(type_identifier) @name (primitive_type) @name (_ (type_identifier) @name) (_ (_ (type_identifier) @name))])
  @define.type

((storage_class_specifier) @modifier (#eq? @modifier "static") (#set! static) (#set! private))
((storage_class_specifier) @modifier (#eq? @modifier "extern") (#inside? @modifier "declaration") (#set! prototype))

; Functions. A prototype outside a class says nothing that its definition does not.

(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: (_) @name parameters: (_) @parameters)
    (_ (function_declarator declarator: (_) @name parameters: (_) @parameters))
    (_ (_ (function_declarator declarator: (_) @name parameters: (_) @parameters)))
  ]
  body: (_)? @body) @define.function
(declaration declarator: [
  (function_declarator declarator: (identifier))
  (_ (function_declarator declarator: (identifier)))
  (_ (_ (function_declarator declarator: (identifier))))
]) @skip
((parameter_declaration type: (primitive_type) @_type !declarator) @skip (#eq? @_type "void"))
(parameter_declaration type: (_) @type declarator: (_)? @pattern) @parameter
("..." @parameter (#inside? @parameter "parameter_list") (#set! rest))

; Variables

[(declaration type: (_) @type) (field_declaration type: (_) @type)] @declaration
(init_declarator declarator: (_) @pattern value: (_) @value) @variable
([(identifier) (field_identifier) (pointer_declarator) (array_declarator) (function_declarator)] @variable
  (#inside? @variable "declaration" "field_declaration"))
((assignment_expression left: (_) @pattern operator: "=" right: (_) @value) @assign (#set! stores))

[(identifier) (field_identifier)] @bind.name
([
  (pointer_declarator declarator: (_) @pattern)
  (array_declarator declarator: (_) @pattern)
  (function_declarator declarator: (_) @pattern parameters: (_) @_parameters)
  (parenthesized_declarator (_) @pattern .)
] @bind.wrapped (#set! declarator))

; Expressions. A pointer and an array count as what they hold.

(identifier) @use
(null) @nothing
(field_expression argument: (_) @object field: (_) @name) @member
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(compound_literal_expression type: (_) @type value: (_) @value) @forward
((initializer_list) @construct (#set! stores))
((initializer_pair designator: (field_designator (field_identifier) @name) . value: (_) @item) @keyword (#set! field) (#set! stores))
(initializer_pair value: (_) @item) @forward
[
  (parenthesized_expression (_) @item)
  (pointer_expression argument: (_) @item)
  (subscript_expression argument: (_) @item)
  (update_expression argument: (_) @item)
  (binary_expression left: (_) @item ["+" "-"])
] @forward
(cast_expression type: (_) @type value: (_) @value) @forward
(conditional_expression consequence: (_) @item alternative: (_) @item) @union
((string_literal) @builtin (#set! name "string") (#set! text))
((number_literal) @builtin (#set! name "int"))
((char_literal) @builtin (#set! name "char"))
([(true) (false)] @builtin (#set! name "bool"))

([(compound_statement) (for_statement)] @block (#set! scoped))
(return_statement (_)? @value) @return

["," ";"] @layout.ignore
(parenthesized_expression) @layout.transparent
[(preproc_arg) (preproc_directive)] @layout.prose
