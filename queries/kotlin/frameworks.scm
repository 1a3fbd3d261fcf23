; Spring's controllers. A class also serves the routes of its bases, below its own path.

((annotation (constructor_invocation (user_type) @_name (value_arguments
    [(value_argument (simple_identifier) @_key "=" (_) @path) (value_argument . (_) @path .)])))
  @route.mount (#last-name? @_name "RequestMapping") (#last-name? @_key "value" "path") (#inside? @route.mount "modifiers/class_declaration"))
((class_declaration (modifiers (annotation (constructor_invocation (user_type) @_name (value_arguments
    [(value_argument (simple_identifier) @_key "=" (_) @path) (value_argument . (_) @path .)]))))
    "class" (delegation_specifier [(user_type) @type (constructor_invocation (user_type) @type)])+)
  @route.mount (#last-name? @_name "RequestMapping") (#last-name? @_key "value" "path") (#set! inherits))
((annotation (constructor_invocation (user_type) @name (value_arguments . (value_argument . (_) .) . (value_argument . (_) .)) @path))
  @route (#last-name? @name "GetMapping" "PostMapping" "PutMapping" "PatchMapping" "DeleteMapping"))
((annotation [(user_type) @name (constructor_invocation (user_type) @name (value_arguments
    [(value_argument (simple_identifier) @_method "=" [(collection_literal (_)+ @method) (_) @method])
    (value_argument (simple_identifier) @_key "=" (_) @path) (value_argument . (_) @path .)]*))])
  @route (#last-name? @name "GetMapping" "PostMapping" "PutMapping" "PatchMapping" "DeleteMapping" "RequestMapping")
  (#last-name? @_key "value" "path") (#last-name? @_method "method") (#inside? @route "modifiers/function_declaration"))

; Spring's router DSL

([
  (call_expression . (simple_identifier) @name
    (call_suffix (value_arguments . (value_argument (_) @path .)) (annotated_lambda (lambda_literal) @value)))
  (call_expression . (simple_identifier) @name
    (call_suffix (value_arguments . (value_argument (_) @path .) (value_argument) @value .)))
] @route (#any-of? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS")
  (#set! imports "org.springframework.web.reactive.function.server org.springframework.web.servlet.function"))
((call_expression
    . (navigation_expression
      . [
        (string_literal) @path
        (parenthesized_expression (infix_expression (string_literal) @path))
        (call_expression . (simple_identifier) @_path (call_suffix (value_arguments . (value_argument (_) @path .))))
      ]
      (navigation_suffix (simple_identifier) @_name))
    (call_suffix (annotated_lambda) @body))
  @route.group (#eq? @_name "nest") (#last-name? @_path "path")
  (#set! imports "org.springframework.web.reactive.function.server org.springframework.web.servlet.function"))

; JAX-RS. A function with a path and no verb leads to the resource that it returns.

((annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (_) @path .)))) @route.mount
  (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "Path") (#inside? @route.mount "modifiers/class_declaration")
  (#set! router "__application"))
((annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (_) @path .)))) @route.mount
  (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "ApplicationPath"))
((class_declaration (modifiers (annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (_) @path .)))))
    "class" (delegation_specifier [(user_type) @type (constructor_invocation (user_type) @type)])+)
  @route.mount (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "Path") (#set! inherits) (#set! router "__application"))
((function_declaration (modifiers (annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (_) @path .))))) @check.modifiers
    (function_value_parameters) (user_type) @type)
  @route.mount (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "Path")
  (#not-contains? @check.modifiers "@GET" "@POST" "@PUT" "@PATCH" "@DELETE" "@HEAD" "@OPTIONS"))
((modifiers
    (annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (_) @path .))))?
    (annotation (user_type) @name)
    (annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (_) @path .))))?)
  @route (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "Path")
  (#last-name? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#inside? @route "function_declaration"))

; Spring's events

((annotation (user_type) @_name) @event.listener (#any-of? @_name "EventListener" "TransactionalEventListener"))
((call_expression
  . (navigation_expression (navigation_suffix (simple_identifier) @name))
  (call_suffix (value_arguments . (value_argument) @value .)))
  @event.emit (#eq? @name "publishEvent"))
