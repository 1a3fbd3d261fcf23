((namespace_definition name: (_) @name body: (_) @body) @define.module (#set! namespace) (#set! hidden) (#set! unqualified))
(namespace_definition name: (_) @name) @package
(namespace_definition body: (_) @body) @section
((namespace_use_declaration (namespace_name)? @path) @import (#set! rooted) (#set! local))
(namespace_use_clause . (_) @path alias: (_)? @alias) @import.name
[
  (require_expression [(string) @source (binary_expression right: (string) @source)])
  (require_once_expression [(string) @source (binary_expression right: (string) @source)])
  (include_expression [(string) @source (binary_expression right: (string) @source)])
  (include_once_expression [(string) @source (binary_expression right: (string) @source)])
] @import
[(declare_statement) (use_list) (anonymous_function_use_clause) (goto_statement) (named_label_statement)] @skip

; Types

(class_declaration name: (_) @name body: (_) @body) @define.class
((trait_declaration name: (_) @name body: (_) @body) @define.class (#set! embedded))
(interface_declaration name: (_) @name body: (_) @body) @define.interface
(enum_declaration name: (_) @name body: (_) @body) @define.enum
((enum_case name: (_) @name value: (_)? @value) @define.variable (#set! variant) (#set! static))
(object_creation_expression (anonymous_class) @item) @forward
(anonymous_class body: (_) @body) @define.class
[(base_clause (_)+ @type) (use_declaration [(name) (qualified_name)]+ @type)] @extends
((class_interface_clause (_)+ @type) @implements (#set! fallback))

((visibility_modifier) @modifier (#eq? @modifier "private") (#set! private))
((visibility_modifier) @modifier (#eq? @modifier "protected") (#set! protected))
((abstract_modifier) @modifier (#set! abstract))
((static_modifier) @modifier (#set! static))
((attribute . (_) @type) @decorator (#last-name? @type "Test") (#set! test))
((attribute . (_) @type) @decorator (#last-name? @type "Before" "After" "BeforeClass" "AfterClass") (#set! autouse))
((attribute . (_) @type) @decorator (#set! decorated))

; Functions

((method_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.function
  (#eq? @name "__construct") (#set! constructor))
[
  (method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_)? @body)
  (function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  (anonymous_function parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  (arrow_function parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
] @define.function
((function_call_expression
  function: (name) @check.runner
  arguments: (arguments . (argument [(string) (encapsed_string)] @name) (argument [(anonymous_function) (arrow_function)] @definition)))
  @define.test (#any-of? @check.runner "it" "test"))
(simple_parameter type: (_)? @type name: (variable_name (name) @pattern) default_value: (_)? @value) @parameter
((property_promotion_parameter type: (_)? @type name: (variable_name (name) @pattern) default_value: (_)? @value) @parameter (#set! declares_field))
((variadic_parameter type: (_)? @type name: (variable_name (name) @pattern)) @parameter (#set! rest) (#set! name "Array"))

; Variables

(property_declaration type: (_)? @type) @declaration
((const_declaration) @declaration (#set! constant) (#set! static))
[(property_element name: (variable_name (name) @pattern) default_value: (_)? @value) (const_element . (name) @pattern (_) @value)] @variable
([
  (assignment_expression left: (_) @pattern right: (_) @value)
  (augmented_assignment_expression left: (_) @pattern "??=" right: (_) @value)
  (catch_clause type: (_) @type name: (_)? @pattern)
] @variable (#set! local))
((foreach_statement . (_) @value . [(pair (_) @pattern .) (_) @pattern]) @variable (#set! local) (#set! via "*"))

[(variable_name (name) @name) (name)] @bind.name
(list_literal) @bind.sequence

; Expressions

((variable_name) @this (#eq? @this "$this"))
((variable_name (name) @name) @use (#set! local))
((relative_scope) @super (#eq? @super "parent"))
(relative_scope) @class_of
(name) @use
[(qualified_name) (relative_name)] @qualified
(null) @nothing
((class_constant_access_expression . (_) @item (name) @_name .) @forward (#eq? @_name "class"))
[
  (member_access_expression object: (_) @object name: (name) @name)
  (nullsafe_member_access_expression object: (_) @object name: (name) @name)
  (scoped_property_access_expression scope: (_) @object name: (variable_name (name) @name))
  (class_constant_access_expression . (_) @object (name) @name .)
] @member
((subscript_expression . (_) @value) @forward (#set! via "*"))

; Containers and mock builders make an instance of the class that they are given.
([
  (member_call_expression object: (_) @object name: (name) @name arguments: (arguments . (argument . (class_constant_access_expression) @check.class)) @arguments)
  (scoped_call_expression scope: (_) @object name: (name) @name arguments: (arguments . (argument . (class_constant_access_expression) @check.class)) @arguments)
] @call (#ends-with? @check.class "::class")
  (#any-of? @name "get" "make" "makeWith" "resolve" "instance" "mock" "spy" "partialMock" "createMock" "createStub" "createPartialMock" "createConfiguredMock"
    "getMockForAbstractClass")
  (#set! instantiates))
((function_call_expression function: (name) @callee arguments: (arguments . (argument . (class_constant_access_expression) @check.class)) @arguments) @call
  (#any-of? @callee "app" "resolve" "mock") (#ends-with? @check.class "::class") (#set! instantiates))
[
  (member_call_expression object: (_) @object name: (name) @name arguments: (_) @arguments)
  (nullsafe_member_call_expression object: (_) @object name: (name) @name arguments: (_) @arguments)
  (scoped_call_expression scope: (_) @object name: (name) @name arguments: (_) @arguments)
  (function_call_expression function: (_) @callee arguments: (_) @arguments)
] @call
((object_creation_expression . (name) @_name (arguments)? @arguments) @call (#any-of? @_name "self" "static") (#set! of_this))
(object_creation_expression . [(name) (qualified_name)] @type (arguments)? @arguments) @call
(argument name: (_) @name (_) @item .) @keyword
(variadic_unpacking (_) @value) @spread

[(argument (_) @item .) (parenthesized_expression (_) @item) (clone_expression (_) @item) (array_element_initializer (_) @item .)] @forward
(binary_expression left: (_) @item "??" right: (_) @item) @union
((binary_expression "instanceof" right: [(name) (qualified_name)] @type) @builtin (#set! name "bool"))
(conditional_expression condition: (_) @item !body alternative: (_) @item) @union
[
  (if_statement condition: (_) @condition body: (_) @body alternative: (_)* @item)
  (conditional_expression condition: (_) @condition body: (_) @body alternative: (_) @item)
  (binary_expression left: (_) @condition ["&&" "and"] right: (_) @body)
  (while_statement condition: (_) @condition body: (_) @body)
] @conditional
((expression_statement [
  (function_call_expression function: (_) @check.name)
  (member_call_expression name: (_) @check.name)
  (scoped_call_expression name: (_) @check.name)
] @condition) @conditional (#last-name? @check.name "assert" "assertTrue" "assertInstanceOf" "isInstanceOf"))
(match_expression body: (match_block [(match_conditional_expression return_expression: (_) @item) (match_default_expression return_expression: (_) @item)]*)) @union
((else_if_clause condition: (_) @condition body: (_) @body) @conditional (#set! clause))
(compound_statement) @block
((return_statement (_)? @value) @return (#set! exits))
([(throw_expression) (expression_statement (throw_expression))] @block (#set! exits))
([(continue_statement) (break_statement)] @skip (#set! jumps))

(binary_expression
  left: [(variable_name (name) @name) (member_access_expression) @name (parenthesized_expression (assignment_expression left: (variable_name (name) @name)))]
  "instanceof" right: [(name) (qualified_name)] @type) @test.is
([
  (function_call_expression function: (_) @_name arguments: (arguments . (argument (_) @item)))
  (member_call_expression name: (_) @_name arguments: (arguments . (argument (_) @item)))
  (scoped_call_expression name: (_) @_name arguments: (arguments . (argument (_) @item)))
] @test.same (#last-name? @_name "assert" "assertTrue"))
([
  (member_call_expression name: (_) @_name arguments: (arguments
    . (argument (class_constant_access_expression . (_) @type)) . (argument [(variable_name (name) @name) (member_access_expression) @name])))
  (scoped_call_expression name: (_) @_name arguments: (arguments
    . (argument (class_constant_access_expression . (_) @type)) . (argument [(variable_name (name) @name) (member_access_expression) @name])))
  (scoped_call_expression name: (_) @_name arguments: (arguments
    . (argument [(variable_name (name) @name) (member_access_expression) @name]) . (argument (class_constant_access_expression . (_) @type))))
] @test.is (#any-of? @_name "assertInstanceOf" "isInstanceOf"))
(parenthesized_expression (_) @item) @test.same
(unary_op_expression "!" argument: (_) @item) @test.not
(binary_expression left: (_) @item "&&" right: (_) @item) @test.and
(binary_expression left: (_) @item "||" right: (_) @item) @test.or

((array_creation_expression (_)* @item) @builtin (#set! name "Array"))
([(string) (encapsed_string) (heredoc)] @builtin (#set! name "string") (#set! text))
([(integer) (float) (boolean)] @builtin (#set! name "int"))

["," ";"] @layout.ignore
(parenthesized_expression) @layout.transparent
(string) @layout.unquoted
(text) @layout.prose
