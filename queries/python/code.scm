; Imports

((import_from_statement module_name: (_) @source (wildcard_import)) @import.all (#set! exported))
(import_from_statement module_name: (_) @source) @import
(future_import_statement) @skip
((import_statement name: (_)+ @item) @import.modules)
(aliased_import name: (_) @path alias: (_) @alias) @import.name
(dotted_name) @import.name
([
  (assignment left: (identifier) @_all right: [(list (string)* @name) (tuple (string)* @name)])
  (augmented_assignment left: (identifier) @_all right: [(list (string)* @name) (tuple (string)* @name)])
] @export.names (#eq? @_all "__all__"))

; Functions and classes

((function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @define.function (#any-of? @name "__init__" "__post_init__") (#set! constructor))
((function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @define.function (#starts-with? @name "__") (#not-ends-with? @name "__") (#set! private))
((function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @define.function (#any-of? @name "__new__" "__init_subclass__" "__class_getitem__") (#set! class_method))
((function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @define.function (#starts-with? @name "test") (#set! injected))
(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @define.function
(lambda parameters: (_)? @parameters body: (_) @body) @define.function
(class_definition name: (_) @name body: (_) @body) @define.class
(argument_list [(identifier) (attribute) (subscript) (call)]+ @type) @extends
((expression_statement . (string) .) @doc)
(type_parameter (type (identifier) @name)+) @define.generic
(type_parameter (type (constrained_type . (type (identifier) @name) (type) @type))) @define.generic

(decorated_definition) @declaration
((decorator (_) @callee) @decorator
  (#last-name? @callee "property" "cached_property" "abstractproperty" "getter") (#set! property))
((decorator (attribute attribute: (_) @_kind) @_name) @decorator
  (#any-of? @_kind "setter" "deleter") (#set! property) (#set! setter))
((decorator (_) @_name) @decorator (#eq? @_name "staticmethod") (#set! static))
((decorator (_) @_name) @decorator (#eq? @_name "classmethod") (#set! class_method))
((decorator (_) @_name) @decorator (#last-name? @_name "overload") (#set! overload))
((decorator (_) @_name) @decorator (#eq? @_name "__marker") (#set! marker))
((decorator (_) @_name) @decorator (#eq? @_name "__open") (#set! open))
((decorator (_) @_name) @decorator (#eq? @_name "__from_fields") (#set! from_fields))
((decorator [(identifier) (attribute)] @callee) @decorator
  (#last-name? @callee "dataclass" "define" "frozen" "mutable") (#set! decorated) (#set! from_fields))
((decorator (call function: (_) @check.name arguments: (_) @check.options)) @decorator
  (#last-name? @check.name "dataclass" "define" "frozen" "mutable") (#not-contains? @check.options "init")
  (#set! decorated) (#set! from_fields))
((decorator (_) @_name) @decorator (#last-name? @_name "abstractmethod") (#set! abstract))
((decorator (_) @_name) @decorator (#last-name? @_name "override") (#set! overriding))
((decorator (_) @_name) @decorator (#last-name? @_name "final"))
((decorator
  (call function: (_) @check.name arguments: (argument_list (keyword_argument name: (_) @check.key value: (true)))))
  @decorator
  (#last-name? @check.name "fixture") (#eq? @check.key "autouse") (#set! fixture) (#set! injected) (#set! autouse))
((decorator [(call function: (_) @check.name) (attribute) @check.name (identifier) @check.name]) @decorator
  (#last-name? @check.name "fixture") (#set! fixture) (#set! injected))
((decorator [(identifier) (attribute)]? @callee) @decorator (#set! decorated))
("async" @modifier (#set! async))

([(typed_parameter (list_splat_pattern (_) @pattern) type: (_) @type) (list_splat_pattern (_) @pattern)] @parameter
  (#set! rest) (#set! ends_positional) (#set! name "tuple"))
([(typed_parameter (dictionary_splat_pattern (_) @pattern) type: (_) @type) (dictionary_splat_pattern (_) @pattern)]
  @parameter (#set! keyword_rest) (#set! name "__Keywords"))
(typed_parameter . (_) @pattern type: (_) @type) @parameter
(default_parameter name: (_) @pattern value: (_) @value) @parameter
(typed_default_parameter name: (_) @pattern type: (_) @type value: (_) @value) @parameter
((keyword_separator) @parameter (#set! ends_positional))
(positional_separator) @skip

; Variables

((assignment
  left: (identifier) @name
  right: (call
    function: (_) @_function
    arguments: (argument_list (keyword_argument name: (_) @_bound value: (_) @type)?)))
  @define.generic (#last-name? @_function "TypeVar") (#eq? @_bound "bound"))
(type_alias_statement left: (type [(identifier) @name (generic_type . (identifier) @name)]) right: (_) @type) @define.type
((assignment left: (identifier) @name type: (_) @_alias right: (_) @type) @define.type (#last-name? @_alias "TypeAlias"))
((assignment left: (identifier) @name !type right: (subscript value: (_) @check.name) @type) @define.type
  (#last-name? @check.name "Union" "Optional" "Callable" "Annotated" "Type" "List" "Dict" "Tuple" "list" "dict" "tuple" "Iterable" "Sequence" "Mapping"))
((assignment left: (identifier) @name !type right: (call function: (_) @check.name)) @define.class
  (#last-name? @check.name "namedtuple" "NamedTuple"))
((assignment left: (_) @pattern type: (_) @type !right) @variable (#contains? @type "ClassVar" "KW_ONLY") (#set! dispensable))
(assignment left: (_) @pattern type: (_)? @type right: (_)? @value) @variable
((named_expression name: (_) @pattern value: (_) @value) @variable (#set! local))
([(for_statement left: (_) @pattern right: (_) @value) (for_in_clause left: (_) @pattern right: (_) @value)] @variable
  (#set! local) (#set! via "*"))
((with_item value: (as_pattern . (_) @value alias: (_) @pattern)) @variable
  (#set! local) (#set! via "__enter__()|__aenter__()"))
((except_clause value: (as_pattern . (_) @type alias: (_) @pattern)) @variable (#set! local) (#set! clause))
((case_clause (case_pattern)+ @pattern) @variable (#set! local) (#set! clause))
[(global_statement (_)+ @name) (nonlocal_statement (_)+ @name)] @outer

(identifier) @bind.name
(dotted_name . (identifier) @name .) @bind.name
(dotted_name) @bind.wrapped
[(pattern_list) (tuple_pattern) (list_pattern) (tuple)] @bind.sequence
((list_splat_pattern (_) @pattern) @bind.wrapped (#set! name "list"))
(as_pattern . (case_pattern (class_pattern . (dotted_name . (identifier) @type .))) (identifier) @pattern) @bind.wrapped
(class_pattern . (dotted_name) @_class (case_pattern)* @pattern) @bind.wrapped
(keyword_pattern . (identifier) @_name (_)? @pattern) @bind.wrapped

; Control flow

((if_statement condition: (_) @_flag consequence: (_) @body !alternative) @block
  (#last-name? @_flag "TYPE_CHECKING") (#set! erased))
[
  (if_statement condition: (_) @condition consequence: (_) @body alternative: (_)* @item)
  (conditional_expression . (_) @body (_) @condition (_) @item .)
  (boolean_operator left: (_) @condition "and" right: (_) @body)
  (assert_statement . (_) @condition)
  (if_clause (_) @condition)
] @conditional
((elif_clause condition: (_) @condition consequence: (_) @body) @conditional (#set! clause))
((call function: (identifier) @_test arguments: (argument_list . [(identifier) (attribute)] @name . (_) @type)) @test.is
  (#eq? @_test "isinstance"))
(parenthesized_expression (_) @item) @test.same
(not_operator argument: (_) @item) @test.not
(boolean_operator left: (_) @item "and" right: (_) @item) @test.and
(boolean_operator left: (_) @item "or" right: (_) @item) @test.or
([(else_clause) (except_clause)] @block (#set! clause))
[(with_statement body: (_) @body) (finally_clause (block) @body)] @block
(block) @branch
((return_statement (_)? @value) @return (#set! exits))
((raise_statement) @block (#set! exits))
([(continue_statement) (break_statement)] @skip (#set! jumps))
((yield "from") @builtin (#set! name "object"))
((yield (_)? @value) @return (#set! name "Generator"))

; Expressions

(identifier) @use
(none) @nothing
(attribute object: (_) @object attribute: (_) @name) @member
(subscript value: (_) @value subscript: (integer) @name) @element
(subscript value: (_) @value subscript: (slice)) @forward
((subscript value: (_) @object "[" @name subscript: (_) @item) @operator
  (#set! methods "[ __getitem__ [= __setitem__") (#set! via "__getitem__()"))

((call function: (identifier) @_super arguments: (argument_list . (_)? @check.class)) @super (#eq? @_super "super"))
((call function: (_) @_cast arguments: (argument_list . (_) @type . (_) @value .)) @forward
  (#any-of? @_cast "cast" "t.cast" "typing.cast"))
((call function: (identifier) @_type arguments: (argument_list . (_) @value .)) @class_of (#eq? @_type "type"))
((call function: (_) @callee arguments: (argument_list) @arguments) @call (#set! keyword_fields))
(call function: (_) @callee arguments: (_) @item) @call
(keyword_argument name: (_) @name value: (_) @item) @keyword
[(list_splat (_) @value) (dictionary_splat (_) @value)] @spread

[(parenthesized_expression (_) @item) (await (_) @item)] @forward
(boolean_operator left: (_) @item "or" right: (_) @item) @union
[(tuple (_)* @item) (expression_list (_)* @item)] @tuple
((list (_)* @item) @builtin (#set! name "list"))
((set (_)* @item) @builtin (#set! name "set"))
((dictionary (pair key: (_) @item value: (_) @item)?) @builtin (#set! name "dict") (#set! each))
((list_comprehension body: (_) @item) @builtin (#set! name "list") (#set! scoped))
((set_comprehension body: (_) @item) @builtin (#set! name "set") (#set! scoped))
((generator_expression body: (_) @item) @builtin (#set! name "Generator") (#set! scoped))
((dictionary_comprehension body: (pair key: (_) @item value: (_) @item)) @builtin
  (#set! name "dict") (#set! each) (#set! scoped))
([(string) (concatenated_string) (binary_operator left: (string))] @builtin (#set! name "str") (#set! text))
((binary_operator left: (_) @object operator: ["+" "-" "*" "/" "//" "%" "**" "@" "&" "^" "<<" ">>"] @name right: (_) @item) @operator
  (#set! methods "+ __add__ - __sub__ * __mul__ / __truediv__ // __floordiv__ % __mod__ ** __pow__ @ __matmul__ & __and__ ^ __xor__ << __lshift__ >> __rshift__"))
((unary_operator operator: _ @name argument: (_) @object) @operator (#set! methods "- __neg__ + __pos__ ~ __invert__"))
([(integer) (float) (true) (false) (comparison_operator) (not_operator)] @builtin (#set! name "number"))

; Layout. A docstring is a comment.

(subscript "," . "]") @layout.prose
["," ";" (line_continuation) (expression_statement . (string) .)] @layout.ignore
(parenthesized_expression) @layout.transparent
((string_start) @layout.ignore (#not-starts-with? @layout.ignore "r" "R" "b" "B" "f" "F"))
(string_end) @layout.ignore
[(string_content) (format_specifier)] @layout.verbatim
