((namespace_definition name: (_) @name body: (_) @body) @define.module (#set! namespace) (#set! hidden) (#set! unqualified))
((namespace_definition body: (_) @body) @section (#set! private))
((namespace_alias_definition name: (_) @alias (_) @path) @import.name (#set! rooted) (#set! local))
((using_declaration "namespace" (_) @path) @import.all (#set! rooted) (#set! local))
((using_declaration (_) @path) @import.name (#not-inside? @import.name "field_declaration_list") (#set! rooted) (#set! local))
((friend_declaration (function_definition)) @section (#set! static))
[(using_declaration) (friend_declaration !type) (concept_definition) (requires_clause) (template_instantiation)] @skip

; Types

(class_specifier name: [(template_type name: (_) @name) (_) @name] body: (_) @body) @define.class
(struct_specifier name: (template_type name: (_) @name) body: (_) @body) @define.struct
([(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)] @define.record (#set! anonymous_class))
(class_specifier name: (_) @item) @forward
(enum_specifier ["class" "struct"] name: (_) @name body: (_) @body) @define.enum
(alias_declaration name: (_) @name type: (_) @type) @define.type
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)]+ @type) @extends
(template_declaration) @declaration
(template_parameter_list) @decorator
[
  (type_parameter_declaration (type_identifier) @name)
  (variadic_type_parameter_declaration (type_identifier) @name)
  (optional_type_parameter_declaration name: (_) @name default_type: (_) @value)
] @define.generic
((access_specifier) @modifier (#eq? @modifier "private") (#inside? @modifier "field_declaration_list") (#set! sticky) (#set! private))
((access_specifier) @modifier (#inside? @modifier "field_declaration_list") (#set! sticky))
((explicit_function_specifier) @modifier (#set! explicit))
((type_qualifier) @modifier (#eq? @modifier "const") (#inside? @modifier "function_declarator") (#set! constant))
((storage_class_specifier) @modifier (#eq? @modifier "static")
  (#inside? @modifier "field_declaration" "function_definition/field_declaration_list") (#set! static))

; Functions

; The suite of a plain test is no class.
((function_definition
  !type
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (parameter_declaration type: (_) @name) . (parameter_declaration type: (_) @name) .) @_suite)
  body: (_) @body)
  @define.test (#eq? @_macro "TEST") (#set! selector) (#set! name "."))
((function_definition
  !type
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (parameter_declaration type: (_) @name) @extended . (parameter_declaration type: (_) @name) .))
  body: (_) @body)
  @define.test (#contains? @_macro "TEST") (#not-starts-with? @_macro "BOOST_") (#set! selector) (#set! name "."))
((function_definition
  !type
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (parameter_declaration type: (_) @name) . (parameter_declaration) @extended))
  body: (_) @body)
  @define.test (#eq? @_macro "BOOST_FIXTURE_TEST_CASE"))
((function_definition declarator: (qualified_identifier scope: (_) @receiver name: (operator_cast type: (_) @type)) body: (_) @body)
  @define.function (#set! name "operator"))
((function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: (_) @name parameters: (_) @parameters)
    (_ (function_declarator declarator: (_) @name parameters: (_) @parameters))
    (_ (_ (function_declarator declarator: (_) @name parameters: (_) @parameters)))
  ]
  body: (_)? @body) @define.function (#set! parameters_first))
((function_definition declarator: (operator_cast type: (_) @type) body: (_)? @body) @define.function (#set! name "operator"))
(field_declaration
  type: (_) @type
  declarator: [
    (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters)
    (_ (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters))
    (_ (_ (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters)))
  ]
  default_value: (_)) @define.function
((field_declaration
  type: (_) @type
  declarator: [
    (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters)
    (_ (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters))
    (_ (_ (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters)))
  ]) @define.function (#set! prototype))
((declaration
  type: (_)? @type
  declarator: [
    (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters)
    (_ (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters))
    (_ (_ (function_declarator declarator: [(identifier) (field_identifier) (destructor_name) (operator_name)] @name parameters: (_) @parameters)))
  ])
  @define.function
  (#inside? @define.function "field_declaration_list" "template_declaration/field_declaration_list" "preproc_ifdef/field_declaration_list" "preproc_if/field_declaration_list")
  (#set! prototype))
((declaration
  type: (_) @type
  declarator: [
    (function_declarator declarator: (identifier) @name parameters: (parameter_list (optional_parameter_declaration)) @parameters)
    (_ (function_declarator declarator: (identifier) @name parameters: (parameter_list (optional_parameter_declaration)) @parameters))
  ]) @define.function (#not-inside? @define.function "compound_statement") (#set! prototype))
(lambda_expression
  captures: (_) @_captures
  declarator: (abstract_function_declarator parameters: (_) @parameters (trailing_return_type (_) @type)?)?
  body: (_) @body) @define.function
((parameter_declaration type: [(type_identifier) @name (_) @callee] declarator: (abstract_function_declarator)) @call
  (#inside? @call "parameter_list/function_declarator/declaration/compound_statement"))
((parameter_declaration type: (_) @type declarator: [(reference_declarator "&&") (abstract_reference_declarator "&&")] @pattern) @parameter
  (#set! temporary))
(optional_parameter_declaration type: (_) @type declarator: (_)? @pattern default_value: (_) @value) @parameter
((variadic_parameter_declaration type: (_) @type declarator: (_) @pattern) @parameter (#set! rest))
((field_initializer . (field_identifier) @name [(argument_list) (initializer_list)] @arguments) @call (#capitalised? @name))
((field_initializer . (field_identifier) @name [(argument_list) (initializer_list)] @arguments) @member (#set! of_this) (#set! constructs))

; Variables. In a body, the grammar reads `Lock guard(mutex);` as a prototype.

((declaration
  type: [(type_identifier) (qualified_identifier) (template_type)] @type
  declarator: (function_declarator declarator: (identifier) @pattern parameters: (_) @parameters))
  @variable (#inside? @variable "compound_statement") (#set! constructs))
((init_declarator declarator: (identifier) @pattern value: [(argument_list) (initializer_list)] @arguments) @variable
  (#not-contains? @arguments "{." "{ .") (#set! constructs))
((identifier) @variable (#inside? @variable "declaration/compound_statement") (#set! constructs))
((field_identifier) @variable (#inside? @variable "field_declaration") (#set! constructs) (#set! constructed))
(init_declarator declarator: (qualified_identifier) @name value: (_) @value) @define.variable
((field_declaration type: (_) @type declarator: (_) @pattern default_value: (_) @value) @variable (#not-contains? @variable "static"))
((field_declaration type: (_) @type declarator: (_) @pattern default_value: (_) @value) @variable (#set! static))
(declaration type: (_) @type declarator: (_) @pattern value: (_) @value) @variable
((reference_declarator) @variable (#inside? @variable "declaration" "field_declaration"))
((for_range_loop type: (_) @type declarator: (_) @pattern right: (_) @value) @variable (#set! scoped) (#set! via "begin().operator*?"))
((parameter_declaration type: (_) @type declarator: (_)? @pattern) @variable (#inside? @variable "parameter_list/catch_clause"))

((reference_declarator (_) @pattern) @bind.wrapped (#set! declarator))
([
  (pointer_declarator declarator: (_) @pattern)
  (array_declarator declarator: (_) @pattern)
  (abstract_pointer_declarator declarator: (_)? @pattern)
  (abstract_array_declarator declarator: (_)? @pattern)
] @bind.wrapped (#set! declarator) (#set! name "__Raw"))
(structured_binding_declarator) @bind.sequence

; Expressions

((this) @this (#set! name "__Raw"))
[(qualified_identifier) (template_method) (template_type) (dependent_name)] @qualified
((call_expression function: (template_function name: (_) @_cast arguments: (template_argument_list . (_) @type))) @forward
  (#ends-with? @_cast "_cast"))
((call_expression
  function: (qualified_identifier scope: (_) @_scope name: (template_function name: (_) @_make arguments: (template_argument_list . (_) @type .)))
  arguments: (_) @arguments) @call (#any-of? @_scope "std" "absl" "boost") (#any-of? @_make "make_unique" "make_shared") (#set! name "__Pointer"))
(template_function) @qualified
(template_argument_list) @type_list
[(namespace_identifier) (destructor_name) (operator_name)] @use
((field_expression argument: (this) @_this field: (_) @name) @member (#set! of_this))
((field_expression argument: (_) @object operator: "->" field: (_) @name) @member (#set! via "operator->?"))
((pointer_expression operator: "*" @name argument: (_) @object) @operator (#set! prefix "operator") (#set! via "operator*?"))
((pointer_expression operator: "&" argument: (_) @item) @builtin (#set! name "__Raw"))
((subscript_expression argument: (_) @object indices: (subscript_argument_list "[" @name (_)* @item)) @operator
  (#set! methods "[ operator[]") (#set! via "operator[]?"))
((binary_expression left: (_) @object operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"] @name right: (_) @item) @operator
  (#set! prefix "operator") (#set! name "bool"))
((unary_expression operator: "!" @name argument: (_) @object) @operator (#set! prefix "operator") (#set! name "bool"))
([
  (binary_expression left: (_) @object operator: _ @name right: (_) @item)
  (unary_expression operator: _ @name argument: (_) @object)
  (update_expression . operator: _ @name argument: (_) @object)
  (update_expression argument: (_) @object operator: _ @name)
  (assignment_expression left: (_) @object operator: ["+=" "-=" "*=" "/=" "%=" "<<=" ">>=" "&=" "|=" "^="] @name right: (_) @item)
] @operator (#set! prefix "operator") (#set! like_object))
((assignment_expression left: (_) @object operator: "=" @name right: (_) @item) @operator
  (#set! prefix "operator") (#set! like_object) (#set! stores))
((new_expression type: (_) @type arguments: (_)? @arguments) @call (#set! name "__Raw"))
([(string_literal) (raw_string_literal) (concatenated_string)] @builtin (#set! name "__Text") (#set! text))
((number_literal) @builtin (#not-starts-with? @builtin "0x" "0X") (#ends-with? @builtin "f" "F") (#set! name "float"))
((number_literal) @builtin (#contains? @builtin ".") (#ends-with? @builtin "l" "L") (#set! name "long double"))
((number_literal) @builtin (#not-starts-with? @builtin "0x" "0X") (#contains? @builtin "." "e" "E") (#set! name "double"))
((number_literal) @builtin (#contains? @builtin "ul" "UL" "uL" "lu" "LU") (#set! name "unsigned long"))
((number_literal) @builtin (#ends-with? @builtin "l" "L") (#set! name "long"))
((number_literal) @builtin (#ends-with? @builtin "u" "U") (#set! name "unsigned"))
(compound_literal_expression type: [(type_identifier) (qualified_identifier) (template_type)] @type value: (_) @body) @construct
(parameter_pack_expansion pattern: (_) @value) @spread
([(if_statement) (while_statement) (switch_statement) (catch_clause)] @block (#set! scoped))
