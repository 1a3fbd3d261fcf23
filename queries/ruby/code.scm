((call !receiver method: (identifier) @_require arguments: (argument_list . (string . (string_content) .) @source)) @import
  (#eq? @_require "require_relative") (#set! prefix "./"))
((call !receiver method: (identifier) @_require arguments: (argument_list (string . (string_content) .) @source)) @import
  (#any-of? @_require "require" "autoload"))

; Classes and modules

((class name: (_) @name body: (_)? @body) @define.class (#set! partial))
((module name: (_) @name body: (_)? @body) @define.class (#set! partial) (#set! mixin))
((assignment
  left: (constant) @name
  right: (call receiver: (constant) @_class method: (identifier) @_new arguments: (argument_list . [(constant) (scope_resolution)] @trait .)
    block: (_ body: (_) @body)?))
  @define.class (#eq? @_class "Class") (#eq? @_new "new") (#set! partial))
((singleton_class value: (self) body: (_)? @body) @section (#set! static))
((call !receiver method: (identifier) @_name block: (do_block body: (_) @body)) @section (#eq? @_name "class_methods") (#set! static))
((call !receiver method: (identifier) @_name block: (do_block body: (_) @body)) @section
  (#inside? @section "body_statement/module") (#any-of? @_name "included" "prepended"))
; Whatever runs a block in the body of a class, a `def` in it is a method of that class.
((call !receiver method: (identifier) @_name block: (do_block !parameters body: (body_statement . (method)) @body)) @section
  (#inside? @section "body_statement/class") (#not-any-of? @_name "describe" "context" "refine" "concerning"))
(superclass (_) @type) @extends
((call !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) (scope_resolution)]+ @type)) @implements
  (#any-of? @_mixin "include" "prepend"))
((call !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) (scope_resolution)]+ @type)) @implements
  (#eq? @_mixin "extend") (#set! fallback))
((call !receiver method: (identifier) @_attribute arguments: (argument_list (simple_symbol)+ @pattern)) @variable
  (#any-of? @_attribute "attr" "attr_reader" "attr_writer" "attr_accessor") (#set! readers) (#set! prefix "@"))
((identifier) @modifier (#eq? @modifier "private") (#inside? @modifier "body_statement") (#set! sticky) (#set! private))
((identifier) @modifier (#any-of? @modifier "public" "protected") (#inside? @modifier "body_statement") (#set! sticky))

; Methods

((method name: (identifier) @name parameters: (_)? @parameters body: (_)? @body) @define.function
  (#eq? @name "initialize") (#set! constructor))
(method name: (_) @name parameters: (_)? @parameters body: (_)? @body) @define.function
((singleton_method object: (self) name: (_) @name parameters: (_)? @parameters body: (_)? @body) @define.function (#set! static))
((singleton_method object: (constant) @receiver name: (_) @name parameters: (_)? @parameters body: (_)? @body) @define.function (#set! static))
(singleton_method name: (_) @_name parameters: (_)? @parameters body: (_)? @body) @define.function
((call !receiver method: (identifier) @_define arguments: (argument_list . (simple_symbol) @name) block: (_) @definition) @define.function
  (#any-of? @_define "define_method" "define_singleton_method"))
; A module lends only the methods of its instances, so a scope in `included` counts as one.
((call !receiver method: (identifier) @_scope arguments: (argument_list . (simple_symbol) @name . [(lambda) @definition (call !receiver block: (_) @definition)])) @define.function
  (#inside? @define.function "body_statement/do_block") (#eq? @_scope "scope"))
((call !receiver method: (identifier) @_scope arguments: (argument_list . (simple_symbol) @name . [(lambda) @definition (call !receiver block: (_) @definition)])) @define.function
  (#eq? @_scope "scope") (#set! static))
(alias name: (_) @name alias: (_) @value) @define.variable
((call !receiver method: (identifier) @_alias arguments: (argument_list . (simple_symbol) @name . (simple_symbol) @value)) @define.variable
  (#eq? @_alias "alias_method"))
((simple_symbol) @use (#inside? @use "alias"))
((call !receiver method: (identifier) @_enum arguments: (argument_list . [(simple_symbol) @name (pair key: (_) @name)])) @define.variable
  (#eq? @_enum "enum"))
; What a class's body names by a symbol is one of its methods, if it has one: `before_save :tidy`.
((simple_symbol) @member (#inside? @member "argument_list/call/body_statement/class" "argument_list/call/body_statement/do_block/call/body_statement/module")
  (#set! text) (#set! of_instances))
([(block parameters: (_)? @parameters body: (_)? @body) (do_block parameters: (_)? @parameters body: (_)? @body)] @define.function (#set! receives))
(lambda parameters: (_)? @parameters body: (_ body: (_)? @body)) @define.function

((call !receiver method: (identifier) @_runner arguments: (argument_list . (string) @name) block: (_) @definition) @define.test
  (#any-of? @_runner "it" "specify" "example" "scenario" "test" "should" "xit" "fit"))
((call !receiver method: (identifier) @_let arguments: (argument_list . (simple_symbol) @pattern) block: (_) @value) @variable
  (#any-of? @_let "let" "let!" "subject") (#set! local) (#set! via "()"))

(optional_parameter name: (_) @pattern value: (_) @value) @parameter
((keyword_parameter name: (_) @pattern value: (_)? @value) @parameter (#set! keyword_only))
((splat_parameter name: (_)? @pattern) @parameter (#set! rest) (#set! name "Array"))
((forward_parameter) @parameter (#set! rest))
((hash_splat_parameter name: (_)? @pattern) @parameter (#set! keyword_rest) (#set! name "Hash"))
((block_parameter name: (_)? @pattern) @parameter (#set! optional) (#set! keyword_only))

; Variables

((assignment left: (constant) @name right: (_) @value) @define.variable (#set! constant) (#set! static))
((assignment left: (call receiver: (_) @object method: (_) @name)) @member (#set! writes))
([
  (assignment left: (_) @pattern right: (_) @value)
  (operator_assignment left: [(instance_variable) (class_variable)] @pattern operator: "||=" right: (_) @value)
] @variable (#set! local))
(operator_assignment left: (_) @item operator: "||=" right: (_) @item) @union
((for pattern: (_) @pattern value: (in (_) @value)) @variable (#set! local) (#set! via "*"))
((rescue exceptions: (exceptions . (_) @type)? variable: (exception_variable (_) @pattern)) @variable (#set! local) (#set! clause))
([(rescue) (ensure)] @block (#set! clause))

[(identifier) (simple_symbol)] @bind.name
[(left_assignment_list) (destructured_parameter) (destructured_left_assignment)] @bind.sequence

; Expressions. A name that no local binds is a call.

((identifier) @call (#eq? @call "new") (#set! of_this))
[(identifier) (constant)] @use
([(instance_variable) (class_variable)] @member (#set! of_this))
[(scope_resolution scope: [(constant) (scope_resolution)]) (scope_resolution !scope)] @qualified
(scope_resolution scope: (_) @object name: (_) @name) @member
; `&:name` is a member of whatever the block is given.
(block_argument "&" @object (simple_symbol) @name) @member
((block_argument . (identifier)? @item .) @yield (#not-contains? @yield ":" "." "(" "@") (#set! contextual))
(self) @this
(nil) @nothing
((super) @call (#set! props))
(call method: (super) @_super arguments: (_)? @arguments block: (_)? @trailing) @call
((call !receiver method: (identifier) @_new arguments: (_)? @arguments block: (_)? @trailing) @call (#eq? @_new "new") (#set! of_this))
((call receiver: (constant) @_class method: (identifier) @_new arguments: (argument_list . (_) @value .) !block) @forward
  (#eq? @_class "Class") (#eq? @_new "new"))
((call !receiver method: (constant) @_name arguments: (argument_list . (_) @value)) @forward (#eq? @_name "Array") (#set! via "to_a?"))
((call !receiver method: (constant) @_name arguments: (_)) @builtin (#any-of? @_name "String" "Integer" "Float" "Hash" "Rational") (#set! name "Object"))
((call receiver: (_) @callee method: (identifier) @_new arguments: (_)? @arguments block: (_)? @trailing) @call (#eq? @_new "new"))
((call receiver: (_) @value method: (identifier) @_class !arguments) @class_of (#eq? @_class "class"))
(call receiver: (_) @object method: (_) @name !arguments !block) @member
(call receiver: (_)? @object method: (_) @name arguments: (_)? @arguments block: (_)? @trailing) @call
(pair key: (hash_key_symbol) @name value: (_)? @item) @keyword
[(splat_argument (_) @value) (hash_splat_argument (_) @value) (forward_argument)] @spread
((element_reference object: (_) @object "[" @name (_)* @item) @operator (#set! methods "[ [] [= []=") (#set! via "[]()"))

(binary left: (_) @item ["||" "or"] right: (_) @item) @union
(binary left: (_) @condition ["&&" "and"] right: (_) @body) @conditional
((binary left: (_) @object operator: _ @name right: (_) @item) @operator
  (#set! methods "+ + - - * * / / % % ** ** << << >> >> & & | | ^ ^ == == != == === === =~ =~ <=> <=> < < > > <= <= >= >="))
(case value: (_)? @value [(when) (else)]* @item) @match
((when . pattern: (pattern [(constant) (scope_resolution)] @type) . body: (_) @body) @narrow)
(when body: (_) @item) @forward
(unless consequence: (_)? @item alternative: (_)? @item) @union
[
  (if condition: (_) @condition consequence: (_)? @body alternative: (_)? @item)
  (elsif condition: (_) @condition consequence: (_)? @body alternative: (_)? @item)
  (conditional condition: (_) @condition consequence: (_) @body alternative: (_) @item)
  (if_modifier body: (_) @body condition: (_) @condition)
] @conditional
([(body_statement) (block_body) (then) (else) (begin) (parenthesized_statements)] @block (#set! tail))
(yield (argument_list (_)+ @item)) @yield
((return (argument_list . (_) @value)?) @return (#set! exits))
((call receiver: (identifier) @name method: (_) @_test arguments: (argument_list . (_) @type)) @test.is (#any-of? @_test "is_a?" "kind_of?"))

((array (_)* @item) @builtin (#set! name "Array"))
((hash) @builtin (#set! name "Hash"))
([(string) (simple_symbol)] @builtin (#set! name "String") (#set! text))
([(integer) (float) (true) (false) (regex)] @builtin (#set! name "Numeric"))

["," ";"] @layout.ignore
(string . (string_content) .) @layout.unquoted
