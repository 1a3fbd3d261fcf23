(library_name (dotted_identifier_list) @name) @package
((import_specification uri: (configurable_uri . (uri) @source) alias: (_) @alias (combinator)* @_names) @import.whole (#set! local))
((import_specification uri: (configurable_uri . (uri) @source) (combinator "show")) @import (#set! local))
((import_specification uri: (configurable_uri . (uri) @source) (combinator (identifier)+ @except)?) @import.all (#set! local))
((library_export uri: (configurable_uri . (uri) @source) (combinator "show")) @import (#set! exported) (#set! export_only))
((library_export uri: (configurable_uri . (uri) @source) (combinator (identifier)+ @except)?) @import.all (#set! exported))
((identifier) @import.name (#inside? @import.name "combinator"))
(configuration_uri (uri_test) @_test (uri) @source) @import
((part_directive uri: (_) @source) @import.all (#set! exported) (#set! embedded))
((part_of_directive (uri) @source) @import.all (#set! embedded) (#set! local))
((part_of_directive (dotted_identifier_list) @source) @import.all (#set! prefix "library:") (#set! embedded) (#set! local))

; Types

(class_declaration name: (_) @name body: (_) @body) @define.class
(class_declaration (mixin_application_class . (identifier) @name)) @define.class
(mixin_declaration name: (_) @name (type)* @trait body: (_) @body) @define.interface
(enum_declaration name: (_) @name body: (_) @body) @define.enum
((enum_entry name: (_) @name) @define.variable (#set! variant) (#set! static))
(extension_declaration name: (_)? @name class: (_) @extended body: (_) @body) @define.class
(extension_type_declaration name: (extension_type_name (identifier) @name) representation: (_) @pattern body: (_) @body) @define.class
((extension_type_representation type: (_) @type name: (_) @pattern) @parameter (#set! declares_field))
(type_alias (type_identifier) @name "=" (_) @type) @define.type
((type_alias (type)? @type (type_identifier) @name (formal_parameter_list) @parameters) @define.class (#set! delegate))
[(superclass type: (_) @type) (mixins (type)+ @type)] @extends
((interfaces (type)+ @type) @implements (#set! fallback))
(type_parameter name: (_) @name bound: (_)? @type) @define.generic

("static" @modifier (#set! static))
("const" @modifier (#inside? @modifier "declaration" "top_level_variable_declaration") (#set! constant))
((annotation name: (_) @_name) @decorator (#eq? @_name "override") (#set! overriding))
((annotation name: (_) @_name) @decorator (#any-of? @_name "protected" "internal" "immutable" "visibleForTesting" "Deprecated"))
((annotation name: (_) @callee) @decorator (#set! decorated))

; Functions

([
  (method_declaration signature: (method_signature (getter_signature return_type: (_)? @type name: (_) @name)) body: (_) @body)
  (getter_declaration signature: (getter_signature return_type: (_)? @type name: (_) @name) body: (_) @body)
  (declaration (getter_signature return_type: (_)? @type name: (_) @name))
] @define.function (#set! property))
([
  (method_declaration signature: (method_signature (setter_signature name: (_) @name parameters: (_) @parameters)) body: (_) @body)
  (setter_declaration signature: (setter_signature name: (_) @name parameters: (_) @parameters) body: (_) @body)
  (declaration (setter_signature name: (_) @name parameters: (_) @parameters))
] @define.function (#set! property) (#set! setter))
[
  (method_declaration
    signature: (method_signature [
      (function_signature return_type: (_)? @type name: (_) @name parameters: (formal_parameter_list) @parameters)
      (operator_signature return_type: (_)? @type operator: _ @name parameters: (_) @parameters)
    ])
    body: (_) @body)
  (function_declaration (function_signature return_type: (_)? @type name: (_) @name (formal_parameter_list) @parameters) (function_body) @body)
  (local_function_declaration (function_signature return_type: (_)? @type name: (_) @name (formal_parameter_list) @parameters) (function_body) @body)
  (declaration [
    (function_signature return_type: (_)? @type name: (_) @name (formal_parameter_list) @parameters)
    (operator_signature return_type: (_)? @type operator: _ @name parameters: (_) @parameters)
  ])
] @define.function
([
  (method_declaration signature: (method_signature (_ name: (identifier) @_class "." _ @name parameters: (_) @parameters)) body: (_) @body)
  (declaration (_ name: (identifier) @_class "." _ @name parameters: (_) @parameters))
] @define.function (#set! constructor) (#set! static) (#set! parameters_first))
([
  (method_declaration signature: (method_signature (_ name: (identifier) @name parameters: (_) @parameters)) body: (_) @body)
  (declaration (_ name: (identifier) @name parameters: (_) @parameters))
] @define.function (#set! constructor) (#set! parameters_first))
(function_expression parameters: (formal_parameter_list) @parameters body: (_) @body) @define.function
((call_expression function: (identifier) @check.runner arguments: (arguments . (string_literal) @name (function_expression) @definition))
  @define.test (#any-of? @check.runner "test" "testWidgets" "blocTest" "patrolTest"))

((optional_formal_parameters "{") @section (#set! optional) (#set! keyword_only))
((optional_formal_parameters) @section (#set! optional))
((formal_parameter (field_formal_parameter name: (_) @pattern)) @parameter (#set! of_this))
((formal_parameter (super_formal_parameter name: (_) @pattern)) @parameter (#set! for_base))
(formal_parameter (type)? @type (identifier) @pattern (formal_parameter_list)? @_signature) @parameter

; Variables and patterns

[(declaration (type)? @type) (top_level_variable_declaration (type)? @type)] @declaration
(initialized_variable_declaration (type)? @type name: (_) @pattern value: (_)? @value) @variable
[(static_final_declaration name: (_) @pattern value: (_) @value) (initialized_identifier name: (_) @pattern value: (_)? @value)] @variable
(pattern_variable_declaration (_) @pattern "=" (_) @value) @variable
((for_statement (type)? @type name: (_) @pattern value: (_) @value) @variable (#set! scoped) (#set! via "*"))
((for_statement (record_pattern) @pattern value: (_) @value) @variable (#set! scoped) (#set! via "*"))
((for_element (type)? @type name: (_) @pattern value: (_) @value) @variable (#set! scoped) (#set! via "*"))
([(catch_clause (identifier)+ @pattern) (variable_pattern (type)? @type name: (_) @pattern)] @variable (#set! local))
(assignment_expression left: (_) @pattern operator: ["=" "??="] right: (_) @value) @assign
((field_initializer name: (_) @name) @member (#set! of_this))

(identifier) @bind.name
(assignable_expression . (identifier) @name .) @bind.name
(variable_pattern (type)? @type name: (_) @pattern) @bind.wrapped
(record_pattern) @bind.sequence

; Expressions

[(identifier) (identifier_dollar_escaped)] @use
"this" @this
"super" @super
(null_literal) @nothing
(label) @skip
[
  (member_expression object: _ @object property: (_) @name)
  (null_aware_member_expression object: _ @object property: (_) @name)
  (assignable_expression object: _ @object property: (_) @name)
] @member
([(index_expression object: (_) @object "[" @name index: (_) @item) (null_aware_index_expression object: (_) @object "[" @name index: (_) @item)] @operator
  (#set! methods "[ []") (#set! via "[]()"))
((assignable_expression object: (_) @object "[" @name index: (_) @item) @operator (#set! methods "[= []=") (#set! writes))
([(equality_expression . (_) @object operator: (_) @name (_) @item) (relational_expression . (_) @object operator: (_) @name (_) @item)] @operator
  (#set! methods "== == != == < < > > <= <= >= >=") (#set! name "bool"))
([
  (additive_expression . (_) @object operator: (_) @name (_) @item)
  (multiplicative_expression . (_) @object operator: (_) @name (_) @item)
  (shift_expression . (_) @object operator: (_) @name (_) @item)
  (bitwise_and_expression . (_) @object operator: (_) @name (_) @item)
  (bitwise_or_expression . (_) @object operator: (_) @name (_) @item)
  (bitwise_xor_expression . (_) @object operator: (_) @name (_) @item)
  (unary_expression operator: (prefix_operator ["-" "~"]) @name (_) @object)
] @operator (#set! like_object))
((record_literal (record_field . (_) @item .)+) @tuple (#set! each))
(instantiation_expression function: (_) @item type_arguments: (_) @type_arguments) @applied
((cascade . (_) @value (cascade_section)* @item) @match (#set! cascade))
((cascade_call_expression !function property: (_) @name arguments: (_) @arguments) @call (#set! subject))
((cascade_selector (identifier) @name) @member (#set! subject))

(call_expression function: (_) @callee arguments: (_) @arguments) @call
[
  (new_expression type: (_) @object constructor: (_) @name arguments: (_) @arguments)
  (const_object_expression type: (_) @object constructor: (_) @name arguments: (_) @arguments)
] @call
([
  (new_expression type: (type . (type_identifier) @object (type_identifier) @name) arguments: (_) @arguments)
  (const_object_expression type: (type . (type_identifier) @object (type_identifier) @name) arguments: (_) @arguments)
] @call (#capitalised? @object))
[(new_expression type: (_) @type arguments: (_) @arguments) (const_object_expression type: (_) @type arguments: (_) @arguments)] @call
[(initializer_list_entry "super" @object (identifier) @name (arguments) @arguments) (redirection "this" @object (identifier) @name (arguments) @arguments)]
  @call
([(initializer_list_entry "super" @name (arguments) @arguments) (redirection "this" @name (arguments) @arguments)] @call (#set! chained))
(named_argument (label (identifier) @name) . [(_) "this"] @item) @keyword

[
  (function_body "=>" (_) @item)
  (function_expression_body "=>" (_) @item)
  (parenthesized_expression (_) @item)
  (null_assertion_expression value: (_) @item)
  (unary_expression . (await_expression) @item .)
  (assignable_expression . (_) @item .)
] @forward
[(function_body) (function_expression_body)] @block
((await_expression (_) @value) @forward (#set! via "__await?"))
(type_cast_expression . (_) @value (type_cast (type) @type)) @forward
(if_null_expression (_)+ @item) @union
[
  (if_statement condition: (_) @condition consequence: (_) @body alternative: (_)? @item)
  (conditional_expression . (_) @condition consequence: (_) @body alternative: (_) @item)
  (logical_and_expression . (_) @condition . (_) @body)
  (while_statement condition: (_) @condition body: (_) @body)
] @conditional
([(block) (for_statement) (switch_statement_case)] @block (#set! scoped))
((return_statement (_)? @value) @return (#set! exits))
([(throw_expression) (expression_statement (throw_expression))] @block (#set! exits))

((type_test_expression . (identifier) @name (type_test (is_operator "!") (type) @type)) @test.is (#set! negated))
(type_test_expression . (identifier) @name (type_test (type) @type)) @test.is
(parenthesized_expression (_) @item) @test.same
(logical_and_expression (_)+ @item) @test.and
(logical_or_expression (_)+ @item) @test.or

((list_literal (type_arguments (type) @type)) @builtin (#set! name "List"))
((list_literal (_)* @item) @builtin (#set! name "List"))
((set_or_map_literal (type_arguments (type) @type (type) @type)) @builtin (#set! name "Map") (#set! each))
((set_or_map_literal (type_arguments (type) @type)) @builtin (#set! name "Set"))
((set_or_map_literal . (map_element key: (_) @value value: (_) @value)) @builtin (#set! name "Map") (#set! each))
(switch_expression condition: (parenthesized_expression (_) @value) body: (switch_expression_case)* @item) @match
(switch_statement condition: (parenthesized_expression (_) @value) body: (switch_block (_)* @item)) @match
([(switch_expression_case . (object_pattern . (type_identifier) @type) (_) @body .) (switch_statement_case . (object_pattern . (type_identifier) @type))] @narrow
  (#set! scoped))
((switch_expression_case) @block (#set! scoped) (#set! tail))
((string_literal) @builtin (#set! name "String") (#set! text))
([(decimal_integer_literal) (decimal_floating_point_literal) (true) (false)] @builtin (#set! name "num"))

["," ";"] @layout.ignore
(parenthesized_expression) @layout.transparent
