(package_clause (_) @name) @package
(import_spec name: (dot) path: (_) @source) @import.all
(import_spec name: (blank_identifier) path: (_) @source) @import
(import_spec name: (_) @alias path: (_) @source) @import.whole
((import_spec path: (_) @source) @import.whole (#set! name "<import>"))
(import_declaration) @import

; Functions

(function_declaration
  name: (_) @name
  parameters: (_) @parameters
  result: [(parameter_list) @results (_) @type]?
  body: (_)? @body) @define.function
(method_declaration
  receiver: (parameter_list (parameter_declaration) @receiver)
  name: (_) @name
  parameters: (_) @parameters
  result: [(parameter_list) @results (_) @type]?
  body: (_)? @body) @define.function
(method_elem name: (_) @name parameters: (_) @parameters result: [(parameter_list) @results (_) @type]?)
  @define.function
(func_literal parameters: (_) @parameters result: [(parameter_list) @results (_) @type]? body: (_) @body)
  @define.function

(parameter_declaration
  name: (_)* @pattern
  type: [
    (generic_type type_arguments: (type_arguments (type_elem (type_identifier) @generic)+))
    (pointer_type (generic_type type_arguments: (type_arguments (type_elem (type_identifier) @generic)+)))
  ] @type) @parameter
(parameter_declaration name: (_)* @pattern type: (_) @type) @parameter
((variadic_parameter_declaration name: (_)? @pattern type: (_) @type) @parameter (#set! rest) (#set! name "slice"))
(type_parameter_declaration name: (_)+ @name type: (_) @type) @define.generic

; Types

(type_declaration . [(type_spec) (type_alias)] .) @declaration
(type_spec name: (_) @name type: (struct_type) @body) @define.struct
(type_spec name: (_) @name type: (interface_type) @body) @define.interface
(type_spec name: (_) @name type: (_) @type) @define.newtype
(type_alias name: (_) @name type: (_) @type) @define.type
((field_declaration name: (_)+ @pattern type: (_) @type) @variable (#set! minor))
((field_declaration type: (_) @type) @extends (#set! embedded))
(type_elem . [(type_identifier) (qualified_type) (generic_type)] @type .) @extends

; Variables

[(var_declaration . (var_spec) .) (const_declaration . (const_spec) .)] @declaration
((var_spec name: (_)+ @pattern type: (_)? @type value: (_)? @value) @variable (#set! unpacks))
((const_spec name: (identifier)+ @pattern type: (_)? @type value: (_)? @value) @variable (#set! unpacks) (#set! constant)
  (#set! repeats))
; A lone variable that is given a string, or a list of them, keeps its text.
(short_var_declaration
  left: (expression_list . (identifier) @pattern .)
  right: (expression_list . [(interpreted_string_literal) (raw_string_literal) (binary_expression) (composite_literal)] @value .)) @variable
((short_var_declaration left: (expression_list . (identifier) @pattern .) right: (expression_list . (call_expression) @value .))
  @variable (#starts-with? @value "fmt.Sprintf(" "filepath.Join(" "path.Join("))
[
  (short_var_declaration left: (_) @pattern right: (_) @value)
  (receive_statement left: (_) @pattern ":=" right: (_) @value)
] @variable
((range_clause left: (_) @pattern right: (_) @value) @variable (#set! via "__range()|()"))
((type_switch_statement alias: (expression_list (_) @name)? value: (_) @value [(type_case) (default_case)]* @item)
  @match (#set! scoped))
((type_case . type: (_) @type . (statement_list) @body) @narrow (#set! scoped))

(identifier) @bind.name
(field_identifier) @bind.name
(expression_list) @bind.sequence

; Expressions

(identifier) @use
(nil) @nothing
(selector_expression operand: (_) @object field: (_) @name) @member
((call_expression function: (identifier) @_make arguments: (argument_list . (_) @type)) @forward
  (#any-of? @_make "make" "new"))
; The grammar reads `f[T](x)` as an index. A type is told from a key by how it is spelled.
((call_expression function: (index_expression operand: (_) @callee index: (_) @generic) arguments: (_) @arguments) @call
  (#starts-with? @generic "*" "string" "int" "uint" "float" "bool" "byte" "rune" "error" "any"))
((call_expression function: (index_expression operand: (_) @callee index: (_) @generic) arguments: (_) @arguments) @call
  (#capitalised? @generic))
(call_expression function: (_) @callee type_arguments: (_)? @type_arguments arguments: (_) @arguments) @call
(variadic_argument (_) @value) @spread
(type_instantiation_expression type: (_) @item (_)* @type) @applied

(composite_literal type: (_) @type body: (_) @body) @construct
((literal_value) @construct (#set! via "*"))
((keyed_element key: (literal_element (identifier) @name) value: (_) @item) @keyword (#set! field))
(keyed_element value: (_) @item) @forward

((unary_expression "<-" operand: (_) @value) @forward (#set! via "*"))
[
  (expression_list . (_) @item .)
  (literal_element (_) @item)
  (parenthesized_expression (_) @item)
  (unary_expression operand: (_) @item)
  (slice_expression operand: (_) @item)
  (binary_expression left: (_) @item)
] @forward
(expression_list (_)+ @item) @tuple
((index_expression operand: (_) @value) @forward (#set! via "__item?"))
(type_assertion_expression operand: (_) @value type: (_) @type) @forward
(type_conversion_expression type: (generic_type type: (_) @callee type_arguments: (_) @type_arguments) operand: (_) @item)
  @call
(type_conversion_expression type: (_) @type operand: (_) @value) @forward
([(interpreted_string_literal) (raw_string_literal)] @builtin (#set! name "string") (#set! text))
([(int_literal) (float_literal) (rune_literal) (true) (false) (iota)] @builtin (#set! name "int"))

([
  (block) (if_statement) (for_statement) (expression_switch_statement)
  (expression_case) (type_case) (default_case) (communication_case)
] @block (#set! scoped))
(return_statement (_)? @value) @return

["," ";"] @layout.ignore
(parenthesized_expression) @layout.transparent
