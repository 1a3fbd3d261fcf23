(package_header (identifier) @name) @package
((import_header (identifier) @path (wildcard_import)) @import.all (#set! rooted) (#set! local))
((import_header (identifier) @path (import_alias (type_identifier) @alias)?) @import.name (#set! rooted) (#set! local))
[(file_annotation) (label)] @skip
((modifiers) @skip (#inside? @skip "primary_constructor"))

; Types

(class_declaration "interface" (type_identifier) @name (class_body)? @body) @define.interface
(class_declaration (type_identifier) @name (primary_constructor)? @parameters (enum_class_body) @body) @define.enum
(class_declaration (type_identifier) @name (primary_constructor)? @parameters (class_body)? @body) @define.class
((object_declaration (type_identifier) @name (class_body)? @body) @define.class (#set! singleton))
; The grammar reads an object on one line as an infix call.
((infix_expression . (object_literal) @check.word . (simple_identifier) @name . (lambda_literal (statements) @body))
  @define.class (#eq? @check.word "object") (#set! singleton))
((companion_object (type_identifier)? @_name (delegation_specifier)* @_base (class_body)? @body) @section (#set! static))
((object_literal (class_body) @body) @define.record (#set! anonymous_class))
((enum_entry (simple_identifier) @name) @define.variable (#set! variant) (#set! static))
((class_body) @define.record (#set! anonymous_class))
(type_alias (type_identifier) @name "=" (_) @type) @define.type
(delegation_specifier [(constructor_invocation (user_type) @type) (explicit_delegation . (_) @type) (user_type) @type])
  @extends
(type_parameter (type_identifier) @name (_)? @type) @define.generic
(type_constraint (type_identifier) @name (_) @type) @bound

((visibility_modifier) @modifier (#eq? @modifier "private") (#set! private))
((visibility_modifier) @modifier (#eq? @modifier "protected") (#set! protected))
((member_modifier) @modifier (#eq? @modifier "override") (#set! overriding))
((inheritance_modifier) @modifier (#eq? @modifier "abstract") (#set! abstract))
((property_modifier) @modifier (#eq? @modifier "const") (#set! constant))
((parameter_modifiers) @modifier (#contains? @modifier "vararg") (#set! rest))
[(parameter_modifiers) "constructor"] @modifier
((annotation [(user_type) @type (constructor_invocation (user_type) @type)]) @decorator
  (#last-name? @type "Test" "ParameterizedTest" "RepeatedTest" "TestFactory" "TestTemplate") (#set! test))
((annotation [(user_type) @type (constructor_invocation (user_type) @type)]) @decorator
  (#starts-with? @type "Before" "After") (#set! autouse))
((annotation [(user_type) @_name (constructor_invocation (user_type) @_name)] @_all) @decorator
  (#starts-with? @_name "Jvm" "Suppress" "Deprecated" "Throws" "OptIn" "Volatile" "Synchronized"))
((annotation [(user_type) @type (constructor_invocation (user_type) @type)]) @decorator (#set! decorated))

; Functions

(function_declaration
  receiver: (_)? @extended (simple_identifier) @name (function_value_parameters) @parameters ":" . (_) @type (function_body)? @body)
  @define.function
(function_declaration receiver: (_)? @extended (simple_identifier) @name (function_value_parameters) @parameters (function_body)? @body)
  @define.function
((secondary_constructor (function_value_parameters) @parameters (statements)? @body) @define.function
  (#set! name "constructor") (#set! constructor) (#set! parameters_first))
((anonymous_initializer (statements)? @body) @define.function (#set! name "init") (#set! constructor))
(anonymous_function (function_value_parameters) @parameters (function_body)? @body) @define.function
((lambda_literal (lambda_parameters)? @parameters (statements)? @body) @define.function (#set! implicit "it") (#set! receives))

((class_parameter (modifiers) @check.modifiers (binding_pattern_kind) (simple_identifier) @pattern . (_) @type) @parameter
  (#contains? @check.modifiers "vararg") (#set! rest) (#set! name "Array") (#set! declares_field))
((class_parameter (binding_pattern_kind) (simple_identifier) @pattern . (_) @type (_)? @value) @parameter (#set! declares_field))
((class_parameter (modifiers) @check.modifiers (simple_identifier) @pattern . (_) @type) @parameter
  (#contains? @check.modifiers "vararg") (#set! rest) (#set! name "Array"))
(class_parameter (simple_identifier) @pattern . (_) @type (_)? @value) @parameter
([(parameter . (simple_identifier) @pattern (_) @type .) (variable_declaration (simple_identifier) @pattern (_)? @type)] @parameter
  (#set! name "Array"))

; Kotest, and its kin that name a test with a string
((call_expression
  . (simple_identifier) @check.runner
  (call_suffix (value_arguments . (value_argument (string_literal) @name)) (annotated_lambda (lambda_literal) @definition)))
  @define.test (#any-of? @check.runner "test" "it" "should" "Then" "then" "scenario" "expect"))
(call_expression . (string_literal) @name (call_suffix (annotated_lambda (lambda_literal) @definition))) @define.test

; Properties and variables

((property_declaration
  receiver: (_)? @extended (variable_declaration (simple_identifier) @name (_)? @type) [(property_delegate) @value])
  @define.variable (#not-inside? @define.variable "statements"))
((property_declaration receiver: (_)? @extended (variable_declaration (simple_identifier) @name (_)? @type) "=" . (_) @value)
  @define.variable (#not-inside? @define.variable "statements"))
((property_declaration receiver: (_)? @extended (variable_declaration (simple_identifier) @name (_)? @type))
  @define.variable (#not-inside? @define.variable "statements"))
(property_declaration (variable_declaration (simple_identifier) @pattern (_)? @type) (_)? @value) @variable
(property_declaration (multi_variable_declaration) @pattern (_) @value) @variable
(getter (function_body)? @value) @accessor
(setter (parameter_with_optional_type . (simple_identifier) @pattern)?) @accessor
((property_delegate (_) @value) @forward (#set! via "__delegated()"))
((for_statement [(variable_declaration) (multi_variable_declaration)] @pattern . (_) @value) @variable (#set! scoped) (#set! via "*"))
((catch_block (simple_identifier) @pattern . (_) @type) @variable (#set! scoped))
(assignment (directly_assignable_expression) @pattern "=" (_) @value) @assign

(simple_identifier) @bind.name
(variable_declaration (simple_identifier) @pattern (_)? @type) @bind.wrapped
(directly_assignable_expression . (simple_identifier) @name .) @bind.name
(multi_variable_declaration) @bind.sequence

; Expressions

[(simple_identifier) (interpolated_identifier)] @use
((this_expression (type_identifier) @type) @forward (#capitalised? @type))
(this_expression (type_identifier) @label) @this
[(this_expression) "this"] @this
[(super_expression "super" @_keyword) "super"] @super
(null_literal) @nothing
((navigation_expression . (_) @value (navigation_suffix "class")) @builtin (#set! name "KClass"))
((navigation_expression . (_) @object (navigation_suffix "::" (simple_identifier) @name)) @member (#set! callable))
[
  (navigation_expression . (_) @object (navigation_suffix (simple_identifier) @name))
  (directly_assignable_expression . (_) @object . (navigation_suffix (simple_identifier) @name) .)
] @member
(navigation_suffix (simple_identifier)) @skip
((callable_reference (type_identifier) @type "class") @builtin (#set! name "KClass"))
((callable_reference (type_identifier) @object (simple_identifier) @name) @member (#set! callable))
(callable_reference (simple_identifier) @item) @forward
((indexing_expression . (_) @object (indexing_suffix "[" @name (_)* @item)) @operator (#set! methods "[ get") (#set! via "get()"))
((directly_assignable_expression . (_) @object . (indexing_suffix "[" @name (_)* @item) .) @operator (#set! methods "[= set") (#set! writes))

(call_expression
  . (_) @callee
  (call_suffix (type_arguments)? @type_arguments (value_arguments)? @arguments (annotated_lambda)? @trailing)) @call
((constructor_delegation_call ["this" "super"] @name (value_arguments) @arguments) @call (#set! chained))
(infix_expression . (_) @object . (simple_identifier) @name . (_) @item) @call
(value_argument (simple_identifier) @name "=" (_) @item) @keyword
(spread_expression (_) @value) @spread

[
  (value_argument (_) @item .)
  (annotated_lambda (lambda_literal) @item)
  (parenthesized_expression (_) @item)
  (postfix_expression . (_) @item)
  (directly_assignable_expression . (_) @item .)
  (function_body "=" (_) @item)
] @forward
([(additive_expression . (_) @object ["+" "-"] @name (_) @item) (multiplicative_expression . (_) @object ["*" "/" "%"] @name (_) @item)] @operator
  (#set! methods "+ plus - minus * times / div % rem") (#set! like_object))
((prefix_expression ["+" "-" "++" "--"] @name (_) @object) @operator (#set! methods "+ unaryPlus - unaryMinus ++ inc -- dec") (#set! like_object))
((assignment (directly_assignable_expression) @object ["+=" "-=" "*=" "/=" "%="] @name (_) @item) @operator
  (#set! methods "+= plusAssign -= minusAssign *= timesAssign /= divAssign %= remAssign"))
([
  (equality_expression . (_) @object ["==" "!="] @name (_) @item)
  (comparison_expression . (_) @object ["<" ">" "<=" ">="] @name (_) @item)
  (check_expression . (_) @item "in" @name (_) @object)
] @operator (#set! methods "== equals != equals < compareTo > compareTo <= compareTo >= compareTo in contains") (#set! name "Boolean"))
((prefix_expression "!") @builtin (#set! name "Boolean"))
(prefix_expression (_) @item .) @forward
(as_expression . (_) @value (_) @type .) @forward
(elvis_expression (_)+ @item) @union
(try_expression . (statements) @item) @forward

[
  (if_expression condition: (_) @condition consequence: (_)? @body alternative: (_)? @item)
] @conditional
((conjunction_expression . (_) @condition (_) @body .) @conditional (#contains? @condition " is "))
((when_expression (when_subject (variable_declaration (simple_identifier) @name) (_) @value .) (when_entry)* @item) @match (#set! scoped))
(when_expression (when_subject (_) @value .)? (when_entry)* @item) @match
((when_entry . (when_condition (type_test . "is" (_) @type)) . (guard_condition)? @check.guard . (control_structure_body) @body) @narrow
  (#not-starts-with? @narrow "!") (#set! scoped))
((when_entry . (when_condition [(check_expression) (conjunction_expression)] @condition) . (control_structure_body) @body) @conditional
  (#contains? @condition " is "))
(when_entry (control_structure_body) @item) @forward
([(statements) (control_structure_body)] @block (#set! scoped) (#set! tail))
(function_body) @block
((jump_expression "return" (_)? @value) @return (#set! exits))
((jump_expression) @block (#set! exits))

((check_expression . (_) @name "is" (_) @type) @test.is (#not-contains? @test.is "!is"))
((check_expression . (_) @name "is" (_) @type) @test.is (#set! negated))
(parenthesized_expression (_) @item) @test.same
(prefix_expression "!" (_) @item) @test.not
(conjunction_expression (_)+ @item) @test.and
(disjunction_expression (_)+ @item) @test.or

([(boolean_literal) (check_expression) (equality_expression) (comparison_expression) (conjunction_expression) (disjunction_expression)]
  @builtin (#set! name "Boolean"))
((string_literal) @builtin (#set! name "String") (#set! text))
((character_literal) @builtin (#set! name "Char"))
([(integer_literal) (hex_literal) (bin_literal)] @builtin (#set! name "Int"))
((long_literal) @builtin (#set! name "Long"))
((real_literal) @builtin (#set! name "Double"))
((range_expression) @builtin (#set! name "IntRange"))

["," ";"] @layout.ignore
(parenthesized_expression) @layout.transparent

(property_declaration (multi_variable_declaration) @pattern (call_expression) @item) @result.taken
