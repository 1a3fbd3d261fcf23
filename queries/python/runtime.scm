; What code does when it runs. The first pattern that matches a node decides.

(module) @run.statements
((if_statement condition: (comparison_operator . (identifier) @_name "==" (string (string_content) @_value)) !alternative) @run.script
  (#eq? @_name "__name__") (#eq? @_value "__main__"))
((if_statement
  condition: (boolean_operator operator: "and" right: (comparison_operator . (identifier) @_name "==" (string (string_content) @_value)))
  !alternative) @run.script (#eq? @_name "__name__") (#eq? @_value "__main__"))
((if_statement
  condition: (boolean_operator left: (comparison_operator . (identifier) @_name "==" (string (string_content) @_value)) operator: "and")
  !alternative) @run.script (#eq? @_name "__name__") (#eq? @_value "__main__"))
((if_statement condition: (_) @_flag !alternative) @run.script (#last-name? @_flag "TYPE_CHECKING"))
((future_import_statement . (dotted_name) @_name .) @run.type_directive (#eq? @_name "annotations"))
(future_import_statement) @run.directive

; Effects

((expression_statement . (call function: (_) @_name) .) @run.inert
  (#last-name? @_name "print" "warn" "warning" "debug" "info" "error" "exception" "critical" "log" "isinstance" "len" "int" "float"))
((expression_statement . (call function: (_) @_name arguments: (argument_list . (_) @object)) .) @run.write
  (#last-name? @_name "setattr" "delattr" "update_wrapper" "insort" "heappush"))
((expression_statement . (call function: (attribute object: (_) @object attribute: (_) @_name)) .) @run.write
  (#any-of? @_name "append" "appendleft" "extend" "insert" "add" "update" "setdefault" "pop" "remove" "discard" "clear" "sort" "reverse"))
(expression_statement . (call function: (_) @callee) .) @run.discard
(augmented_assignment left: [(identifier) @name (_) @object]) @run.write
((assignment left: (attribute attribute: (_) @_name)) @run.set_doc (#eq? @_name "__doc__"))
(delete_statement (_) @object) @run.write
(decorator [(call function: (_) @callee) (_) @callee]) @run.decorate

; Computed names

((call function: (call function: (identifier) @_name arguments: (argument_list . (_) @object . (_) @path))) @run.dispatch
  (#eq? @_name "getattr"))
((call function: (_) @_name arguments: (argument_list . [(identifier) (attribute)] @item . (string . (string_start) . (string_content) . (string_end))))
  @run.stored (#last-name? @_name "getattr" "spy" "object" "setattr" "delattr" "hasattr"))
((call function: (identifier) @_name arguments: (argument_list . (_) @object . (_) @path)) @run.compute
  (#eq? @_name "getattr"))
((call function: (_) @_name arguments: (argument_list . (_) @path .)) @run.compute (#last-name? @_name "getfixturevalue"))
((call function: (_) @_name arguments: (argument_list . (_) @path)) @run.dispatch (#last-name? @_name "methodcaller"))
((call function: (_) @_name arguments: (argument_list . (_) @object)) @run.enumerate
  (#any-of? @_name "dir" "getmembers" "inspect.getmembers" "inspect.getmembers_static"))
((if_statement
  condition: (not_operator (call function: (attribute attribute: (_) @_name) arguments: (argument_list . (_) @path .)))
  consequence: (block (continue_statement))) @run.prefix (#eq? @_name "startswith"))
(if_statement consequence: (block . (continue_statement))) @run.inert
([
  (if_statement condition: (call function: (attribute attribute: (_) @_name) arguments: (argument_list . (_) @path .)))
  (elif_clause condition: (call function: (attribute attribute: (_) @_name) arguments: (argument_list . (_) @path .)))
  (if_clause (call function: (attribute attribute: (_) @_name) arguments: (argument_list . (_) @path .)))
] @run.prefix (#eq? @_name "startswith"))
((call function: (identifier) @_name arguments: (argument_list)) @run.own (#eq? @_name "globals"))

((attribute object: (_) @object attribute: (_) @_name) @run.heirs (#eq? @_name "__subclasses__"))
((attribute object: (_) @object attribute: (_) @_name) @run.folder (#eq? @_name "__path__"))
((identifier) @run.folder (#eq? @run.folder "__path__") (#not-inside? @run.folder "attribute"))
((attribute object: (_) @object attribute: (_) @_name) @run.doc (#eq? @_name "__doc__"))
((identifier) @run.doc (#eq? @run.doc "__doc__") (#not-inside? @run.doc "attribute"))
((call function: (_) @_name arguments: (argument_list . (_) @object)) @run.doc (#last-name? @_name "getdoc" "render_doc"))

; What becomes of a function or a class that is named

((attribute object: (_) @body attribute: (_) @_name) @run.inspected (#any-of? @_name "__name__" "__qualname__" "__module__"))
((call function: (_) @_name arguments: (argument_list . (string . (string_start) . (string_content) . (string_end)) @body .))
  @run.inspected (#last-name? @_name "startswith" "endswith" "removeprefix" "getLogger"))
((assignment left: (identifier) @_name right: [(list) (tuple)] @body) @run.inspected (#eq? @_name "__slots__"))
((call function: (identifier) @_name arguments: (argument_list . (_) . (_) @body)) @run.type (#eq? @_name "isinstance"))
((call function: (attribute object: (_) @object attribute: (_) @_name)) @run.write (#any-of? @_name "setdefault" "pop"))
((call function: (_) @_name arguments: (argument_list . (subscript value: (_) @item))) @run.inspected
  (#last-name? @item "__path__") (#last-name? @_name "join" "Path" "PurePath" "dirname" "abspath"))
(call function: (subscript)) @run.call_value
((call function: (_) @_name arguments: (argument_list [(lambda) @body (keyword_argument value: (lambda) @body)])) @run.at_once
  (#last-name? @_name "map" "filter" "reduce" "sorted" "min" "max"))
((call function: (_) @_name arguments: (argument_list . [(identifier) (attribute)] @item)) @run.call_value
  (#last-name? @_name "map" "filter" "reduce" "starmap"))
(call function: (call function: (_) @callee) arguments: (argument_list [(identifier) (attribute)]* @item)) @run.passed
((call function: (_) @callee) @run.passed (#inside? @run.passed "decorator"))
(call arguments: (argument_list [(identifier) (attribute)]+ @item)) @run.passed
(keyword_argument value: [(identifier) (attribute)] @item) @run.passed
(return_statement . (lambda) @body) @run.returned
(assignment left: (subscript) right: (identifier) @item) @run.stored
