((package_clause name: (_) @name) @package (#set! nested))
((package_object name: (_) @name) @package (#set! nested))
((import_declaration path: (identifier)+ @path (namespace_wildcard)) @import.all (#set! local))
((import_declaration path: (identifier)+ @path [(namespace_selectors) (as_renamed_identifier)]) @import (#set! local))
((import_declaration path: (identifier)+ @path) @import.name (#set! local))
[(arrow_renamed_identifier name: (_) @path alias: (_) @alias) (as_renamed_identifier name: (_) @path alias: (_) @alias)] @import.name
((identifier) @import.name (#inside? @import.name "namespace_selectors"))
(namespace_wildcard) @import.all
(export_declaration) @skip

; Types

((class_definition
  (modifiers) @check.modifiers name: (_) @name
  class_parameters: (class_parameters . (class_parameter type: (_) @extended)) @parameters body: (_)? @body)
  @define.class (#contains? @check.modifiers "implicit"))
(class_definition name: (_) @name class_parameters: (_)* @parameters body: (_)? @body) @define.class
(trait_definition name: (_) @name class_parameters: (_)* @parameters body: (_)? @body) @define.interface
((object_definition name: (_) @name body: (_)? @body) @define.class (#set! singleton))
(enum_definition name: (_) @name class_parameters: (_)* @parameters body: (_) @body) @define.enum
((simple_enum_case name: (_) @name) @define.variable (#set! variant))
(full_enum_case name: (_) @name class_parameters: (_)* @parameters) @define.class
((given_definition name: (_)? @name return_type: (_) @item body: (with_template_body) @body) @define.class (#set! singleton))
(given_definition name: (_)? @name return_type: (_) @type body: (_)? @value) @define.variable
(type_definition name: (_) @name type: (_)? @type) @define.type
(extension_definition parameters: (parameters . (parameter name: (_) @pattern type: (_) @extended))) @section
(extends_clause type: (_)+ @type) @extends
(self_type (identifier)? @_name (_)? @type) @forward
(type_parameters . name: (_) @name . bound: (upper_bound type: (_) @type) .) @define.generic
(type_parameters [(identifier) @name (covariant_type_parameter name: (_) @name) (contravariant_type_parameter name: (_) @name)]+)
  @define.generic

((access_modifier) @modifier (#eq? @modifier "private") (#set! private))
(access_modifier) @modifier
("override" @modifier (#set! overriding))
("abstract" @modifier (#set! abstract))
((annotation name: (_) @type) @decorator (#last-name? @type "Test" "ParameterizedTest") (#set! test))
((annotation name: (_) @type) @decorator (#starts-with? @type "Before" "After") (#set! autouse))
(annotation name: (_) @type) @decorator

; Functions

((function_definition name: (_) @name (parameters) @parameters body: (_) @body) @define.function
  (#eq? @name "this") (#set! constructor))
([
  (function_definition name: (_) @name (parameters) @parameters (parameters)* @trailing return_type: (_)? @type body: (_) @body)
  (function_declaration name: (_) @name (parameters) @parameters (parameters)* @trailing return_type: (_)? @type)
] @define.function (#not-starts-with? @parameters "(implicit" "(using"))
([
  (function_definition name: (_) @name (parameters)* @trailing return_type: (_)? @type body: (_) @body)
  (function_declaration name: (_) @name (parameters)* @trailing return_type: (_)? @type)
] @define.function (#set! property))
((parameters) @skip (#starts-with? @skip "(implicit" "(using"))
((lambda_expression parameters: [(bindings) @parameters (identifier) @pattern (wildcard) @pattern] (_)? @body .) @define.function
  (#set! parameters_first))

((parameter name: (_) @pattern type: (repeated_parameter_type type: (_) @type)) @parameter (#set! rest) (#set! name "Seq"))
(parameter name: (_) @pattern type: (_) @type default_value: (_)? @value) @parameter
((class_parameter name: (_) @pattern type: (repeated_parameter_type type: (_) @type)) @parameter
  (#set! rest) (#set! name "Seq") (#set! declares_field))
((class_parameter name: (_) @pattern type: (_) @type default_value: (_)? @value) @parameter (#set! declares_field))
(binding name: (_)? @pattern type: (_)? @type) @parameter

; ScalaTest, MUnit and uTest
((call_expression
  function: (call_expression function: (identifier) @check.runner arguments: (arguments . (string) @name))
  arguments: (_) @body)
  @define.test (#any-of? @check.runner "test" "it" "property" "scenario" "Scenario"))
((infix_expression left: [(string) @name (infix_expression right: (string) @name)] operator: (_) @_word right: (_) @body)
  @define.test (#any-of? @_word "in" "ignore"))

; Variables and patterns

([
  (val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value)
  (var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value)
  (val_declaration name: (_) @name type: (_) @type)
  (var_declaration name: (_) @name type: (_) @type)
] @define.variable (#inside? @define.variable "template_body" "compilation_unit"))
[
  (val_definition pattern: (_) @pattern type: (_)? @type value: (_) @value)
  (var_definition pattern: (_) @pattern type: (_)? @type value: (_) @value)
] @variable
((enumerator . (_) @pattern "<-" (_) @value) @variable (#set! local) (#set! via "*"))
((enumerator . (_) @pattern "=" (_) @value) @variable (#set! local))
(match_expression value: (_) @value body: (_ (case_clause)* @item)) @match
((case_block (case_clause)* @item) @match (#not-inside? @match "catch_clause") (#set! lambda))
((case_clause pattern: (_) @pattern body: (_)? @item .) @variable (#set! scoped) (#set! subject))
((assignment_expression left: (identifier) @name right: (_) @item) @keyword (#inside? @keyword "arguments"))
(assignment_expression left: (_) @pattern right: (_) @value) @assign

((identifier) @bind.name (#not-capitalised? @bind.name))
(wildcard) @bind.wrapped
(tuple_pattern) @bind.sequence
(case_class_pattern type: (_) @path) @bind.variant
(typed_pattern pattern: (_) @pattern type: (_) @type) @bind.wrapped
(infix_pattern left: (_) @_left operator: (_) @_operator right: (_) @pattern) @bind.wrapped

; Expressions

((identifier) @this (#eq? @this "this"))
((identifier) @super (#eq? @super "super"))
(identifier) @use
(wildcard) @placeholder
(null_literal) @nothing
[(field_expression value: (_) @object field: (_) @name) (stable_identifier . (_) @object (identifier) @name .)] @member
(postfix_expression . (_) @object (_) @name .) @member
(generic_function function: (_) @item type_arguments: (_) @type_arguments) @applied

((call_expression function: (identifier) @name arguments: (arguments) @arguments) @call (#eq? @name "this") (#set! chained))
(call_expression function: (_) @callee arguments: (arguments) @arguments) @call
(call_expression function: (_) @callee arguments: (_) @item) @call
((instance_expression . (template_body) @body) @define.record (#set! anonymous_class))
(instance_expression . (_) @type arguments: (_)? @arguments (template_body)? @body) @call
((infix_expression operator: (_) @_operator) @builtin
  (#any-of? @_operator "==" "!=" "&&" "||" "<" ">" "<=" ">=") (#set! name "Boolean"))
((infix_expression left: (_) @value operator: (_) @_operator right: (_) @value) @tuple (#eq? @_operator "->"))
((infix_expression left: (_) @item operator: (_) @name right: (_) @object) @call (#ends-with? @name ":"))
(infix_expression left: (_) @object operator: (_) @name right: (_) @item) @call
(vararg . (_) @value (wildcard)? @_all) @spread

[(parenthesized_expression (_) @item) (try_expression body: (_) @item) (colon_argument (_) @item .)] @forward
(ascription_expression . (_) @value (_) @type .) @forward
(if_expression condition: (_) @condition consequence: (_) @body alternative: (_)? @item) @conditional
([(block) (indented_block)] @block (#set! scoped) (#set! tail))
((for_expression) @block (#set! scoped))
((return_expression (_)? @value) @return (#set! exits))
((throw_expression) @block (#set! exits))

(tuple_expression (_)* @item) @tuple
((string) @builtin (#set! name "String") (#set! text))
((interpolated_string_expression interpolator: (_) @_prefix) @builtin (#set! name "String"))
((integer_literal) @builtin (#set! name "Int"))
((floating_point_literal) @builtin (#set! name "Double"))
((boolean_literal) @builtin (#set! name "Boolean"))

["," ";"] @layout.ignore
(parenthesized_expression) @layout.transparent
