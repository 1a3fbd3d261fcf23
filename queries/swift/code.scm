(import_declaration (modifiers)? @_modifiers (identifier . (simple_identifier) @item (simple_identifier)* @_member)) @import.modules
[(directive) (statement_label) (availability_condition) (operator_declaration) (precedence_group_declaration) (macro_declaration)] @skip
((simple_identifier) @skip (#inside? @skip "enum_type_parameters" "tuple_type_item" "call_suffix"))

; Types

(class_declaration declaration_kind: "extension" name: (_) @type body: (_) @body) @define.impl
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @define.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @define.enum
(class_declaration name: (_) @name body: (_) @body) @define.class
(protocol_declaration name: (_) @name body: (_) @body) @define.interface
((enum_entry name: (simple_identifier) @name . (enum_type_parameters) @body .) @define.struct (#set! variant) (#set! static) (#set! exported))
(enum_type_parameters [(user_type) (optional_type) (array_type) (dictionary_type) (existential_type) (function_type) (tuple_type)]* @type)
  @positional_fields
((enum_entry name: (simple_identifier)+ @pattern) @variable (#set! variant) (#set! static) (#set! exported))
(typealias_declaration (type_identifier) @name "=" (_) @type) @define.type
(inheritance_specifier inherits_from: (_) @type) @extends
(type_parameter (type_identifier) @name (_)? @type) @define.generic
(associatedtype_declaration (type_identifier) @name (user_type)? @type) @define.generic
(inheritance_constraint . (_) @name (_) @type .) @bound
(equality_constraint . (_) @_name (_) @type .) @forward

((visibility_modifier) @modifier (#any-of? @modifier "public" "open") (#set! exported))
((visibility_modifier) @modifier (#any-of? @modifier "private" "fileprivate") (#set! private))
((property_modifier) @modifier (#any-of? @modifier "static" "class") (#set! static))
((member_modifier) @modifier (#eq? @modifier "override") (#set! overriding))
("class" @modifier (#inside? @modifier "function_declaration") (#set! static))
((attribute . (user_type) @_name) @decorator (#eq? @_name "Test") (#set! test))
((attribute . (user_type) @_name (_)* @_arguments) @decorator (#not-capitalised? @_name))
((attribute . (user_type) @_name) @decorator (#any-of? @_name "MainActor" "Sendable"))
((attribute . (user_type) @type) @decorator (#set! decorated))

; Functions

[
  (function_declaration "func" _ @name (parameter)* @pattern "->" . (_) @type body: (_)? @body)
  (function_declaration "func" _ @name (parameter)* @pattern body: (_)? @body)
  (protocol_function_declaration "func" _ @name (parameter)* @pattern "->" . (_) @type)
  (protocol_function_declaration "func" _ @name (parameter)* @pattern)
  (subscript_declaration "subscript" @name (parameter)* @pattern "->" . (_) @type (computed_property)? @body)
  (deinit_declaration "deinit" @name body: (_) @body)
] @define.function
((init_declaration "init" @name (parameter)* @pattern body: (_)? @body) @define.function (#set! constructor))
((lambda_literal
  type: (lambda_function_type (lambda_function_type_parameters)? @parameters)? (statements)? @body)
  @define.function (#set! implicit "$0 $1 $2"))
(capture_list_item name: (_) @pattern value: (_) @value) @variable
(capture_list_item) @skip

((parameter external_name: (_) @_label name: (simple_identifier) @pattern (_) @type . "...") @parameter
  (#eq? @_label "_") (#set! rest) (#set! name "Array"))
((parameter external_name: (_) @_label name: (simple_identifier) @pattern (_) @type .) @parameter (#eq? @_label "_"))
((parameter !external_name name: (simple_identifier) @pattern (_) @type .) @parameter (#inside? @parameter "subscript_declaration"))
((parameter external_name: (_)? @alias name: (simple_identifier) @pattern (_) @type .) @parameter (#set! keyword_only))
(lambda_parameter external_name: (_)? @_label name: (simple_identifier) @pattern ":" (_) @type .) @parameter
(lambda_parameter name: (simple_identifier) @pattern) @parameter

; Properties and variables

([
  (property_declaration name: (pattern bound_identifier: (_) @name) (type_annotation)? @type computed_value: (_) @body)
  (protocol_property_declaration name: (pattern bound_identifier: (_) @name) (type_annotation)? @type)
] @define.function (#set! property))
((property_declaration name: (pattern bound_identifier: (_) @name) (type_annotation)? @type value: (_)? @value)
  @define.variable (#not-inside? @define.variable "statements"))
(property_declaration name: (_) @pattern (type_annotation)? @type value: (_)? @value) @variable
[(computed_getter (statements)? @value) (computed_modify)] @accessor
([(computed_setter (simple_identifier)? @pattern) (willset_clause (simple_identifier)? @pattern)] @accessor (#set! implicit "newValue"))
((didset_clause (simple_identifier)? @pattern) @accessor (#set! implicit "oldValue"))
((for_statement item: (_) @pattern collection: (_) @value) @variable (#set! scoped) (#set! via "*"))
([(if_statement bound_identifier: (_)* @pattern) (while_statement bound_identifier: (_)* @pattern)] @unwrapping (#set! scoped))
(guard_statement bound_identifier: (_)* @pattern) @unwrapping
(switch_statement expr: (_) @value (switch_entry)* @item) @match
((switch_entry (switch_pattern)* @pattern) @variable (#set! scoped) (#set! subject))
((catch_block error: (_)? @pattern) @variable (#set! scoped))
([(assignment target: (_) @item result: (_) @value) (equality_expression lhs: (_) @item rhs: (prefix_expression) @value)] @forward
  (#set! like_item))

(simple_identifier) @bind.name
(pattern (pattern) @pattern "as" (_) @type) @bind.wrapped
(pattern "is" (_) @type) @bind.wrapped
(pattern (user_type)? @_type "." (simple_identifier) @name) @bind.variant
(pattern . (pattern) (pattern)) @bind.sequence
(pattern (value_binding_pattern)? (_) @pattern .) @bind.wrapped

; Expressions

((simple_identifier) @this (#eq? @this "self"))
((simple_identifier) @class_of (#eq? @class_of "Self"))
(simple_identifier) @use
(self_expression) @this
(super_expression) @super
(nil_literal) @nothing
((navigation_expression target: (_) @item suffix: (_) @_suffix) @forward (#eq? @_suffix ".self"))
(navigation_expression target: (key_path_expression (type_identifier) @object) suffix: (navigation_suffix suffix: (_) @name)) @member
((navigation_expression target: (_) @object suffix: (navigation_suffix suffix: (_) @name)) @member (#set! passes_context))
((prefix_expression operation: "." target: (simple_identifier) @name) @member (#set! contextual))

((call_expression . (_) @value (call_suffix (value_arguments "["))) @forward (#set! via "subscript()"))
((call_expression . (simple_identifier) @_name (call_suffix (value_arguments (value_argument value: (_) @value)))) @class_of
  (#eq? @_name "type"))
((call_expression . (simple_identifier) @_name (call_suffix (lambda_literal (statements) @body))) @block (#eq? @_name "defer") (#set! scoped))
((call_expression . (array_literal . (_) @type .) (call_suffix (value_arguments) @_none)) @builtin (#eq? @_none "()") (#set! name "Array"))
((call_expression . (dictionary_literal . (_) @type (_) @type .) (call_suffix (value_arguments) @_none)) @builtin
  (#eq? @_none "()") (#set! name "Dictionary") (#set! each))
((call_expression . (prefix_expression operation: ".") @callee (call_suffix (value_arguments)? @arguments (lambda_literal)* @trailing)) @call (#set! passes_context))
; The grammar reads `!f()` and `a + b.f()` as calls of `!f` and of `a + b.f`.
((call_expression
  . [
    (prefix_expression target: (_) @callee)
    (additive_expression rhs: (_) @callee)
    (multiplicative_expression rhs: (_) @callee)
    (comparison_expression rhs: (_) @callee)
    (equality_expression rhs: (_) @callee)
    (conjunction_expression rhs: (_) @callee)
    (disjunction_expression rhs: (_) @callee)
    (nil_coalescing_expression if_nil: (_) @callee)
    (try_expression expr: (_) @callee)
    (await_expression expr: (_) @callee)
    (_) @callee
  ]
  (call_suffix (value_arguments)? @arguments (lambda_literal)* @trailing)) @call (#set! passes_context))
(constructor_expression constructed_type: (_) @type (constructor_suffix (value_arguments)? @arguments (lambda_literal)* @trailing)) @call
(value_argument name: (value_argument_label) @name value: (_) @item) @keyword
(value_argument_label) @skip

[
  (value_argument value: (_) @item)
  (try_expression expr: (_) @item)
  (await_expression expr: (_) @item)
  (postfix_expression target: (_) @item)
  (directly_assignable_expression (_) @item)
  (tuple_expression . value: (_) @item .)
  (function_body (statements) @item)
  (computed_property (statements) @item)
  (additive_expression lhs: (_) @item)
  (prefix_expression "&" target: (_) @item)
] @forward
(as_expression expr: (_) @value (_) @type .) @forward
[(ternary_expression if_true: (_) @item if_false: (_) @item) (nil_coalescing_expression value: (_) @item if_nil: (_) @item)] @union
((statements) @block (#set! scoped) (#set! tail))
(control_transfer_statement "return" result: (_)? @value) @return

(tuple_expression name: (_)* @_label) @forward
((array_literal element: (_)* @item) @builtin (#set! name "Array"))
((dictionary_literal key: (_)? @item value: (_)? @item) @builtin (#set! name "Dictionary") (#set! each))
([(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @builtin (#set! name "String") (#set! text))
((integer_literal) @builtin (#set! name "Int"))
((real_literal) @builtin (#set! name "Double"))
([(boolean_literal) (equality_expression) (comparison_expression) (conjunction_expression) (disjunction_expression)] @builtin (#set! name "Bool"))

["," ";"] @layout.ignore
