((identifier) @nothing (#eq? @nothing "undefined"))
([(identifier) (member_expression)] @module.current (#any-of? @module.current "exports" "module.exports"))
(identifier) @use
(this) @this
(super) @super
[(null) (undefined)] @nothing

(member_expression object: (_) @object property: (_) @name) @member
(nested_identifier object: (_) @object property: (_) @name) @member
(subscript_expression object: (_) @object index: (string) @name) @member
(subscript_expression object: (_) @value index: (number) @name) @element
((subscript_expression object: (_) @value) @forward (#set! via "__index"))

((call_expression function: (super) @name arguments: (_) @arguments) @call (#set! chained))
; The grammar reads `await f<T>(x)` and `!f<T>(x)` as calls of `await f` and `!f`.
((call_expression function: (await_expression (_) @callee) type_arguments: (_) @type_arguments arguments: (_) @arguments)
  @call (#set! via "__awaited?"))
(call_expression function: (unary_expression argument: (_) @callee) type_arguments: (_) @type_arguments arguments: (_) @arguments)
  @call
(call_expression function: (_) @callee type_arguments: (_)? @type_arguments arguments: (arguments) @arguments) @call
((call_expression function: (_) @callee arguments: (template_string)) @call (#set! props))
(new_expression constructor: (_) @callee type_arguments: (_)? @type_arguments arguments: (_)? @arguments) @call
(instantiation_expression . (_) @item type_arguments: (_) @type_arguments) @applied
(spread_element (_) @value) @spread

(as_expression . (_) @item "const") @forward
(as_expression . (_) @value (_) @type) @forward
[
  (satisfies_expression . (_) @item)
  (parenthesized_expression . (_) @item)
  (non_null_expression (_) @item)
  (sequence_expression (_) @item .)
] @forward
((await_expression (_) @value) @forward (#set! via "__awaited?"))

[
  (if_statement condition: (_) @condition consequence: (_) @body alternative: (_)? @item)
  (ternary_expression condition: (_) @condition consequence: (_) @body alternative: (_) @item)
  (binary_expression left: (_) @condition "&&" right: (_) @body)
] @conditional
(binary_expression left: (_) @item ["||" "??"] right: (_) @item) @union
([(binary_expression) (unary_expression) (update_expression)] @builtin (#set! name "primitive"))

(array (_)* @item) @tuple
([(string) (template_string)] @builtin (#set! name "String") (#set! text))
((regex) @builtin (#set! name "RegExp"))
([(number) (true) (false)] @builtin (#set! name "primitive"))

([(statement_block) (for_statement) (switch_body)] @block (#set! scoped))
((return_statement (_)? @value) @return (#set! exits))
((throw_statement) @block (#set! exits))
([(continue_statement) (break_statement)] @skip (#set! jumps))
((yield_expression (_)? @value) @return (#set! name "Generator"))

; What a condition says about a type. A guard is known by how such functions are named.
(binary_expression left: [(identifier) (member_expression)] @name "instanceof" right: [(identifier) (member_expression)] @type)
  @test.is
((call_expression function: (identifier) @callee arguments: (arguments . (identifier) @name)) @test.is
  (#starts-with? @callee "is" "has"))
(parenthesized_expression . (_) @item) @test.same
(unary_expression "!" argument: (_) @item) @test.not
(binary_expression left: (_) @item "&&" right: (_) @item) @test.and
(binary_expression left: (_) @item "||" right: (_) @item) @test.or

(array "," . ",") @layout.prose
[(union_type . (_) .) (required_parameter . (identifier) .) (formal_parameters . (required_parameter . (identifier) .) .)]
  @layout.transparent
["," ";"] @layout.ignore

[(parenthesized_expression) (parenthesized_type)] @layout.transparent
(string) @layout.unquoted
