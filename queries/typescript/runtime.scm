; What code does when it runs. The first pattern that matches a node decides.

(program) @run.statements
((if_statement condition: (parenthesized_expression (_) @_test) !alternative) @run.script
  (#any-of? @_test "require.main === module" "module === require.main" "require.main == module" "import.meta.main"))

; Effects

((expression_statement (call_expression function: (_) @_name)) @run.inert (#starts-with? @_name "console."))
((expression_statement (call_expression function: (_) @_name arguments: (arguments . (_) @object))) @run.write
  (#any-of? @_name "Object.assign" "Object.defineProperty" "Object.defineProperties" "Object.setPrototypeOf" "Object.freeze"
    "Reflect.set" "Reflect.defineProperty"))
((expression_statement (call_expression function: (member_expression object: (_) @object property: (_) @_name))) @run.write
  (#any-of? @_name "push" "unshift" "splice" "pop" "shift" "sort" "reverse" "add" "set" "delete" "clear"))
(expression_statement
  [
    (call_expression function: (_) @callee)
    (new_expression constructor: (_) @callee)
    (await_expression (call_expression function: (_) @callee))
    (unary_expression argument: (call_expression function: (_) @callee))
    (binary_expression right: (call_expression function: (_) @callee))
  ]) @run.discard
[
  (augmented_assignment_expression left: [(identifier) @name (_) @object])
  (update_expression argument: [(identifier) @name (_) @object])
] @run.write
(decorator [(call_expression function: (_) @callee) (_) @callee]) @run.decorate

; Computed names

(subscript_expression index: [(string) (number)]) @run.inert
(subscript_expression object: (this) @object index: (_) @path) @run.compute
(subscript_expression
  object: (_) @object
  index: [(template_string) (binary_expression left: (string)) (binary_expression right: (string))] @path) @run.compute
((subscript_expression object: (_) @object index: (_) @path) @run.compute (#inside? @run.compute "call_expression"))
((call_expression function: (_) @_name arguments: (arguments . (_) @object)) @run.enumerate
  (#last-name? @_name "getOwnPropertyNames" "getOwnPropertyDescriptors" "ownKeys"))

; What becomes of a function or a class that is named

[(import_statement "type" source: (_) @body) (export_statement "type" source: (_) @body)] @run.type
(binary_expression "instanceof" right: [(identifier) (member_expression)] @item) @run.type
(export_statement "default" value: (object (shorthand_property_identifier)+ @item)) @run.listed
((assignment_expression left: (member_expression) @_exports right: (object (shorthand_property_identifier)+ @item)) @run.listed
  (#eq? @_exports "module.exports"))
(assignment_expression left: (subscript_expression) right: (identifier) @item) @run.stored
(call_expression function: (parenthesized_expression [(arrow_function) (function_expression)] @body)) @run.at_once
((call_expression
  function: (member_expression property: (_) @_name)
  arguments: (arguments . [(arrow_function) (function_expression)] @body))
  @run.at_once (#any-of? @_name "map" "flatMap" "forEach" "filter" "reduce" "sort" "find" "some" "every"))
((call_expression function: (member_expression property: (_) @_name) arguments: (arguments . [(identifier) (member_expression)] @item))
  @run.call_value (#any-of? @_name "map" "flatMap" "forEach" "filter" "reduce" "sort" "find" "some" "every"))
((call_expression function: (member_expression property: (_) @_name) arguments: (arguments . (identifier) @item . (string))) @run.stored
  (#any-of? @_name "spyOn" "stub" "spy" "method" "replaceProperty"))
(call_expression function: (subscript_expression)) @run.call_value
(call_expression function: (call_expression function: (_) @callee) arguments: (arguments [(identifier) (member_expression)]* @item))
  @run.passed
((call_expression function: (_) @callee) @run.passed (#inside? @run.passed "decorator"))
(call_expression arguments: (arguments [(identifier) (member_expression)]+ @item)) @run.passed
[
  (return_statement . [(arrow_function) (function_expression)] @body)
  (arrow_function body: [(arrow_function) (function_expression)] @body)
] @run.returned
