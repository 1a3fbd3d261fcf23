(package_declaration [(identifier) (scoped_identifier)] @name) @package
((import_declaration [(identifier) (scoped_identifier)] @path (asterisk)) @import.all (#set! rooted))
((import_declaration [(identifier) (scoped_identifier)] @path) @import.name (#set! rooted))
(module_declaration) @skip

; Types

(class_declaration name: (_) @name body: (_) @body) @define.class
(record_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @define.class
[
  (interface_declaration name: (_) @name body: (_) @body)
  (annotation_type_declaration name: (_) @name body: (_) @body)
] @define.interface
(enum_declaration name: (_) @name body: (_) @body) @define.enum
((enum_constant name: (_) @name) @define.variable (#set! variant) (#set! exported))
((class_body) @define.record (#set! anonymous_class))
[(superclass (_) @type) (extends_interfaces (type_list (_)+ @type))] @extends
(super_interfaces (type_list (_)+ @type)) @implements
(type_parameter (type_identifier) @name (type_bound (_)+ @type)?) @define.generic

("public" @modifier (#set! exported))
("protected" @modifier (#set! exported) (#set! protected))
("private" @modifier (#set! private))
("static" @modifier (#set! static))
("abstract" @modifier (#set! abstract))
("final" @modifier (#set! constant))
((marker_annotation name: (_) @_name) @decorator (#eq? @_name "Override") (#set! overriding))
((marker_annotation name: (_) @_name) @decorator (#any-of? @_name "Deprecated" "FunctionalInterface" "SafeVarargs"))
((annotation name: (_) @_name) @decorator (#any-of? @_name "SuppressWarnings" "Deprecated"))
([(marker_annotation name: (_) @type) (annotation name: (_) @type)] @decorator
  (#last-name? @type "Test" "ParameterizedTest" "RepeatedTest" "TestFactory" "TestTemplate" "Theory") (#set! test))
([(marker_annotation name: (_) @type) (annotation name: (_) @type)] @decorator
  (#last-name? @type "Before" "After" "BeforeClass" "AfterClass" "BeforeEach" "AfterEach" "BeforeAll" "AfterAll")
  (#set! autouse))
([(marker_annotation name: (_) @type) (annotation name: (_) @type)] @decorator
  (#last-name? @type "Data" "Value" "AllArgsConstructor" "RequiredArgsConstructor" "Builder" "SuperBuilder")
  (#inside? @decorator "modifiers/class_declaration" "modifiers/enum_declaration") (#set! decorated) (#set! from_fields))
([(marker_annotation name: (_) @type) (annotation name: (_) @type)] @decorator (#last-name? @type "Delegate")
  (#set! decorated) (#set! open))
([(marker_annotation name: (_) @type) (annotation name: (_) @type)] @decorator (#set! decorated))
(element_value_pair key: (_) @_key value: (_) @item) @forward

; Methods

(method_declaration type: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.function
(annotation_type_element_declaration type: (_) @type name: (_) @name) @define.function
([
  (constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body)
  (compact_constructor_declaration name: (_) @name body: (_) @body)
] @define.function (#set! constructor))
(lambda_expression parameters: [(identifier) @pattern (_) @parameters] body: (_) @body) @define.function
((formal_parameter type: (_) @type name: (_) @pattern) @parameter
  (#inside? @parameter "formal_parameters/record_declaration") (#set! declares_field) (#set! property) (#set! exported))
(formal_parameter type: (_) @type name: (_) @pattern) @parameter
((spread_parameter (modifiers)? . (_) @type (variable_declarator name: (_) @pattern)) @parameter
  (#set! rest) (#set! name "__Array"))
(receiver_parameter) @skip

; Variables

((constant_declaration type: (_) @type) @declaration (#set! static) (#set! constant) (#set! exported))
[(field_declaration type: (_) @type) (local_variable_declaration type: (_) @type)] @declaration
(variable_declarator name: (_) @pattern value: (_)? @value) @variable
((enhanced_for_statement type: (_) @type name: (_) @pattern value: (_) @value) @variable (#set! scoped) (#set! via "*"))
([
  (resource type: (_) @type name: (_) @pattern value: (_) @value)
  (catch_formal_parameter (catch_type) @type name: (_) @pattern)
  (instanceof_expression left: (_) @value right: (_) @type name: (_) @pattern)
  (type_pattern . (_) @type (identifier) @pattern .)
  (record_pattern_component . (_) @type (identifier) @pattern .)
] @variable (#set! local))

(identifier) @bind.name

; Expressions

((identifier) @member (#inside? @member "switch_label") (#set! subject))
(identifier) @use
(this) @this
(super) @super
(null_literal) @nothing
(field_access object: (_) @type field: (this)) @forward
(field_access object: (_) @object field: (_) @name) @member
(scoped_identifier scope: (_) @object name: (_) @name) @member
((method_reference . (_) @object (identifier) @name .) @member (#set! callable))
((array_access array: (_) @value) @forward (#set! via "*"))

(method_invocation object: (_)? @object type_arguments: (_)? @type_arguments name: (_) @name arguments: (_) @arguments)
  @call
(object_creation_expression . (_) @path "new" type: (type_identifier) @name (argument_list) @arguments (class_body)? @body)
  @call
(object_creation_expression type: (_) @type (argument_list) @arguments (class_body)? @body) @call
((explicit_constructor_invocation constructor: (_) @name arguments: (_) @arguments) @call (#set! chained))

[
  (parenthesized_expression (_) @item)
  (assignment_expression left: (_) @item)
  (unary_expression operand: (_) @item)
  (update_expression (_) @item)
] @forward
(cast_expression type: (_) @type value: (_) @value) @forward
; What `instanceof` binds is in sight after the statement only if the test is negated.
((if_statement condition: (_) @condition consequence: (_) @body alternative: (_)? @item) @conditional
  (#not-starts-with? @condition "(!") (#not-contains? @condition "|| !") (#set! confined))
(ternary_expression consequence: (_) @item alternative: (_) @item) @union
((binary_expression ["==" "!=" "<" ">" "<=" ">=" "&&" "||"]) @builtin (#set! name "boolean"))
((binary_expression left: (_) @value right: (_) @value) @intrinsic (#set! name "__arithmetic"))
((class_literal (_) @type) @builtin (#set! name "Class"))
((array_creation_expression type: (_) @type) @builtin (#set! name "__Array"))

((string_literal) @builtin (#set! name "String") (#set! text))
((character_literal) @builtin (#set! name "char"))
([(true) (false) (instanceof_expression)] @builtin (#set! name "boolean"))
([(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)] @builtin
  (#ends-with? @builtin "L" "l") (#set! name "long"))
([(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)] @builtin
  (#set! name "int"))
((decimal_floating_point_literal) @builtin (#ends-with? @builtin "F" "f") (#set! name "float"))
([(decimal_floating_point_literal) (hex_floating_point_literal)] @builtin (#set! name "double"))

([
  (block) (constructor_body) (for_statement) (switch_block) (catch_clause) (try_with_resources_statement)
] @block (#set! scoped))
(labeled_statement . (identifier) @_label) @block
((switch_rule) @block (#set! scoped) (#set! tail))
((expression_statement . (_) @value) @forward (#inside? @forward "switch_rule"))
(switch_expression condition: (_) @value body: (switch_block (switch_rule)+ @item)) @match
(switch_expression condition: (_) @value body: (_) @item) @match
[(break_statement) (continue_statement)] @skip
(return_statement (_)? @value) @return

["," ";"] @layout.ignore
(parenthesized_expression) @layout.transparent
