; axum and actix-web. A method such as `get(handler)` is a route only inside `.route(...)`.

((call_expression
  function: (field_expression value: (_) @object field: (_) @_name)
  arguments: (arguments . (string_literal)? @path . (call_expression) @body .))
  @route.group (#eq? @_name "route"))
((call_expression
  function: [(identifier) @name (scoped_identifier name: (_) @name) (field_expression field: (_) @name)]
  arguments: (arguments . (_) @value .))
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options" "any") (#set! grouped))
((call_expression
  function: (field_expression value: (call_expression function: (scoped_identifier name: (_) @name)) field: (_) @_to)
  arguments: (arguments . (_) @value .))
  @route (#eq? @_to "to") (#set! grouped))
((call_expression function: (scoped_identifier) @check.name arguments: (arguments . (string_literal)? @path)) @route.router
  (#ends-with? @check.name "Router::new" "App::new" "web::scope" "web::resource"))
((call_expression
  function: (field_expression value: (_) @object field: (_) @_name)
  arguments: [(arguments . (string_literal) @path . (_) @value .) (arguments . (_) @value .)])
  @route.mount (#any-of? @_name "nest" "merge" "service" "configure") (#contains? @object "Router" "router" "app" "App" "web::" "cfg" "config"))
((attribute_item (attribute . [(identifier) @name (scoped_identifier name: (_) @name)] arguments: (token_tree . (string_literal) @path)))
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options"))
