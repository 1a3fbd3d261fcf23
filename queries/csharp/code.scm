((using_directive "global" name: (_) @alias "=" (_) @path) @import.name (#set! rooted) (#set! exported))
((using_directive name: (_) @alias "=" (_) @path) @import.name (#set! rooted))
((using_directive "global" (_) @path) @import.all (#set! rooted) (#set! exported))
((using_directive (_) @path) @import.all (#set! rooted))
(file_scoped_namespace_declaration name: (_) @name) @package
((namespace_declaration name: (_) @name body: (_) @body) @define.module (#set! namespace) (#set! hidden) (#set! unqualified))
[(preproc_if) (preproc_region) (preproc_pragma) (extern_alias_directive) (goto_statement)] @skip

; Types

(record_declaration "struct" name: (_) @name (parameter_list)? @parameters body: (_)? @body) @define.struct
[
  (class_declaration name: (_) @name (parameter_list)? @parameters body: (_)? @body)
  (record_declaration name: (_) @name (parameter_list)? @parameters body: (_)? @body)
] @define.class
(struct_declaration name: (_) @name (parameter_list)? @parameters body: (_)? @body) @define.struct
(interface_declaration name: (_) @name body: (_)? @body) @define.interface
(enum_declaration name: (_) @name body: (_) @body) @define.enum
((enum_member_declaration name: (_) @name value: (_)? @value) @define.variable (#set! variant) (#set! static) (#set! exported))
((delegate_declaration type: (_) @type name: (_) @name parameters: (_) @parameters) @define.class (#set! delegate))
(base_list [(identifier) @type (generic_name) @type (qualified_name) @type (primary_constructor_base_type type: (_) @type)]+) @extends
(type_parameter name: (_) @name) @define.generic
((type_parameter_constraints_clause . (identifier) @name (type_parameter_constraint "struct") (type_parameter_constraint type: (_) @type)*) @bound
  (#set! value_type))
(type_parameter_constraints_clause . (identifier) @name (type_parameter_constraint type: (_) @type)*) @bound

((modifier) @modifier (#eq? @modifier "public") (#set! exported))
((modifier) @modifier (#eq? @modifier "protected") (#set! exported) (#set! protected))
((modifier) @modifier (#eq? @modifier "internal") (#set! internal))
((modifier) @modifier (#eq? @modifier "override") (#set! overriding))
((modifier) @modifier (#any-of? @modifier "private" "file") (#set! private))
((modifier) @modifier (#eq? @modifier "abstract") (#set! abstract))
((modifier) @modifier (#eq? @modifier "static") (#set! static))
((modifier) @modifier (#eq? @modifier "const") (#set! static) (#set! constant))
((modifier) @modifier (#eq? @modifier "partial") (#not-inside? @modifier "method_declaration") (#set! partial))
((attribute name: (_) @_name) @decorator
  (#last-name? @_name "Fact" "Theory" "Test" "TestCase" "TestCaseSource" "TestMethod" "DataTestMethod" "SkippableFact") (#set! test))
((attribute name: (_) @_name) @decorator
  (#ends-with? @_name "SetUp" "TearDown" "Initialize" "Cleanup") (#set! autouse))
((attribute name: (_) @_name) @decorator (#any-of? @_name "Obsolete" "MethodImpl" "Serializable"))
((attribute name: (_) @type) @decorator (#set! decorated))
(attribute_argument . (identifier) @_name ["=" ":"] (_) @item) @forward

; Methods and properties

((method_declaration returns: (_) @type (explicit_interface_specifier) name: (_) @name parameters: (_) @parameters body: (_)? @body)
  @define.function (#set! private) (#set! last_resort))
[
  (method_declaration returns: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body)
  (local_function_statement type: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body)
  (operator_declaration type: (_) @type operator: _ @name parameters: (_) @parameters body: (_)? @body)
] @define.function
((conversion_operator_declaration type: (_) @type parameters: (_) @parameters body: (_)? @body) @define.function (#set! name "operator"))
((constructor_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.function
  (#set! constructor) (#set! parameters_first))
((destructor_declaration name: (_) @name body: (_)? @body) @define.function (#set! name "Finalize"))
((indexer_declaration type: (_) @type "this" @name parameters: (_) @parameters [(accessor_list) (arrow_expression_clause)] @body)
  @define.function (#set! name "this[]"))
([
  (property_declaration type: (_) @type name: (_) @name value: (arrow_expression_clause) @body)
  (property_declaration type: (_) @type name: (_) @name accessors: (accessor_list (accessor_declaration body: (_))) @body)
  (event_declaration type: (_) @type name: (_) @name accessors: (_)? @body)
] @define.function (#set! property))
((property_declaration type: (_) @type name: (_) @name) @define.function
  (#inside? @define.function "declaration_list/interface_declaration") (#set! property))
(property_declaration type: (_) @type name: (_) @name accessors: (_) @_accessors value: (_)? @value) @define.variable
((accessor_declaration body: (_)? @value) @accessor (#set! implicit "value"))
(lambda_expression parameters: [(implicit_parameter) @pattern (_) @parameters] body: (_) @body) @define.function
(anonymous_method_expression parameters: (_)? @parameters (block) @body) @define.function

((parameter (modifier) @_this type: (_) @type name: (_) @pattern) @parameter (#eq? @_this "this") (#set! receiver) (#set! extension))
((parameter type: (_) @type name: (_) @pattern (_)? @value) @parameter
  (#inside? @parameter "parameter_list/record_declaration") (#set! declares_field) (#set! exported))
(parameter type: (_)? @type name: (_) @pattern (_)? @value) @parameter
; The grammar puts the parts of a `params` parameter straight into the list.
("params" @modifier (#inside? @modifier "parameter_list") (#set! rest))

; Variables and patterns

[(field_declaration) (event_field_declaration) (local_declaration_statement)] @declaration
(variable_declaration type: (_) @type) @declaration
(variable_declarator name: (_) @pattern "=" (_) @value) @variable
(variable_declarator . (_) @pattern (_)? @value) @variable
((foreach_statement type: (_)? @type left: (_) @pattern right: (_) @value) @variable (#set! scoped) (#set! via "*"))
((from_clause type: (_)? @type name: (_) @pattern "in" (_) @value) @variable (#set! local) (#set! via "*"))
((declaration_expression type: (implicit_type) name: (_) @pattern) @variable (#inside? @variable "argument/argument_list")
  (#set! local) (#set! contextual))
([
  (catch_declaration type: (_) @type name: (_)? @pattern)
  (declaration_expression type: (_) @type name: (_) @pattern)
  (declaration_pattern type: (_) @type name: (_) @pattern)
  (recursive_pattern type: (_) @type name: (_)? @pattern)
  (let_clause (identifier) @pattern (_) @value)
] @variable (#set! local))
((assignment_expression left: (declaration_expression) @pattern right: (_) @value) @variable (#set! local))
((assignment_expression left: (identifier) @name right: (_) @item) @keyword (#inside? @keyword "initializer_expression") (#set! field))
(assignment_expression left: (_) @pattern operator: "=" right: (_) @value) @assign
(subpattern . (identifier) @_name (_) @item) @forward

[(identifier) (implicit_parameter)] @bind.name
(parenthesized_variable_designation) @bind.sequence
(declaration_expression type: (implicit_type) (_) @pattern) @bind.wrapped

; Expressions

((identifier) @skip (#eq? @skip "global"))
(identifier) @use
[(generic_name) (qualified_name) (alias_qualified_name)] @qualified
(type_argument_list) @type_list
"this" @this
"base" @super
[(null_literal) (default_expression !type)] @nothing
(member_access_expression expression: _ @object name: (_) @name) @member
(conditional_access_expression condition: (_) @value "?" (_) @item) @match
((member_binding_expression name: (_) @name) @member (#set! subject))
((element_access_expression expression: (_) @object subscript: (bracketed_argument_list "[" @name (_)* @item)) @operator
  (#set! methods "[ this[]") (#set! via "this[]()"))

((invocation_expression function: (identifier) @_name) @builtin (#eq? @_name "nameof") (#set! name "String"))
(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @type arguments: (_)? @arguments initializer: (_)? @value) @call
((implicit_object_creation_expression (argument_list) @arguments (initializer_expression)? @value) @call (#set! contextual))
((constructor_initializer ["base" "this"] @name (argument_list) @arguments) @call (#set! chained))
((initializer_expression) @construct (#set! name "Add"))
(argument name: (_) @name (_) @item .) @keyword

[
  (argument (_) @item .)
  (arrow_expression_clause (_) @item)
  (parenthesized_expression (_) @item)
  (postfix_unary_expression (_) @item)
  (with_expression . (_) @item)
] @forward
[(cast_expression type: (_) @type value: (_) @value) (as_expression left: (_) @value right: (_) @type) (default_expression type: (_) @type)]
  @forward
((await_expression (_) @value) @forward (#set! via "__await?"))
[(conditional_expression consequence: (_) @item alternative: (_) @item) (binary_expression left: (_) @item "??" right: (_) @item)] @union
(switch_expression . (_) @value (switch_expression_arm)* @item) @match
((switch_expression_arm) @block (#set! scoped) (#set! tail))
((is_expression left: (_) right: (_) @type) @builtin (#set! name "bool"))
((binary_expression left: (_) @object operator: ["==" "!=" "<" ">" "<=" ">="] @name right: (_) @item) @operator (#set! name "bool"))
([(binary_expression ["&&" "||"]) (prefix_unary_expression "!") (is_pattern_expression) (boolean_literal)] @builtin (#set! name "bool"))
([(binary_expression left: (_) @object operator: _ @name right: (_) @item) (prefix_unary_expression ["-" "+" "~" "++" "--"] @name (_) @object)]
  @operator (#set! like_object))
((assignment_expression left: (_) @object operator: _ @name right: (_) @item) @operator
  (#set! methods "+= + -= - *= * /= / %= % &= & |= | ^= ^ <<= << >>= >>") (#set! like_object))
((collection_expression . (collection_element (expression_element (_) @item))?) @builtin (#set! name "__Array"))
((typeof_expression type: (_) @type) @builtin (#set! name "Type"))
(array_creation_expression type: (_) @type) @forward
((implicit_array_creation_expression (initializer_expression . (_)? @item)) @builtin (#set! name "__Array"))
(tuple_expression (_)* @item) @tuple
([(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @builtin (#set! name "String") (#set! text))
((character_literal) @builtin (#set! name "char"))
((integer_literal) @builtin (#ends-with? @builtin "l" "L") (#set! name "long"))
((integer_literal) @builtin (#set! name "int"))
((real_literal) @builtin (#ends-with? @builtin "m" "M") (#set! name "decimal"))
((real_literal) @builtin (#ends-with? @builtin "f" "F") (#set! name "float"))
((real_literal) @builtin (#set! name "double"))

([(block) (for_statement) (using_statement) (switch_section) (catch_clause) (query_expression)] @block (#set! scoped))
(labeled_statement . (identifier) @_label) @block
(return_statement (_)? @value) @return
(throw_expression) @block

["," ";"] @layout.ignore
(parenthesized_expression) @layout.transparent

; What becomes of the result of a call. Without a pattern it is used as one value.

(await_expression (invocation_expression) @item) @result.awaited
(expression_statement (invocation_expression) @item) @result.dropped
[(return_statement (invocation_expression) @item) (arrow_expression_clause (invocation_expression) @item)] @result.forwarded
((lambda_expression body: (invocation_expression) @item) @result.dropped (#set! either))
(assignment_expression
  left: [(tuple_expression) @pattern (declaration_expression (parenthesized_variable_designation) @pattern)]
  right: [(invocation_expression) @item (await_expression (invocation_expression) @item)]) @result.taken
