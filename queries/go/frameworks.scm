; Gin and Echo, then chi and Fiber, then net/http.

((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . [(interpreted_string_literal) (raw_string_literal)] @path (_) @value .))
  @route (#any-of? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS" "Any") (#set! keeps_slash))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . (interpreted_string_literal) @path . [(identifier) (selector_expression) (func_literal)] @value .))
  @route (#any-of? @name "Get" "Post" "Put" "Patch" "Delete") (#contains? @path "/") (#not-contains? @path "://")
  (#not-any-of? @value "nil") (#any-of? @object "r" "router" "mux" "app" "api" "group" "v1"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . (interpreted_string_literal) @path . (_) @value .))
  @route (#any-of? @name "Handle" "HandleFunc") (#contains? @path "/") (#set! keeps_slash))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @_name)
  arguments: (argument_list . (interpreted_string_literal) @path . (func_literal) @body .))
  @route.group (#eq? @_name "Route"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @_name)
  arguments: (argument_list . (interpreted_string_literal) @path . (_) @value .))
  @route.mount (#eq? @_name "Mount"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @_name)
  arguments: (argument_list . (interpreted_string_literal) @path))
  @route.router (#eq? @_name "Group"))
