; Spring

((annotation (constructor_invocation (user_type) @_name (value_arguments . (value_argument (string_literal) @path)))) @route.mount
  (#eq? @_name "RequestMapping") (#inside? @route.mount "modifiers/class_declaration"))
((annotation [(user_type) @name (constructor_invocation (user_type) @name (value_arguments . (value_argument (string_literal) @path)?))])
  @route (#any-of? @name "GetMapping" "PostMapping" "PutMapping" "PatchMapping" "DeleteMapping" "RequestMapping")
  (#inside? @route "modifiers/function_declaration"))
((annotation (user_type) @_name) @event.listener (#any-of? @_name "EventListener" "TransactionalEventListener"))
((call_expression
  . (navigation_expression (navigation_suffix (simple_identifier) @name))
  (call_suffix (value_arguments . (value_argument) @value .)))
  @event.emit (#eq? @name "publishEvent"))
