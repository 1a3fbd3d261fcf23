; Spring's controllers. A class also serves the routes of its bases, below its own path.

((annotation name: (_) @_name arguments: (annotation_argument_list
    [(element_value_pair key: (_) @_key value: (_) @path) (string_literal) @path (identifier) @path (field_access) @path
    (binary_expression) @path (element_value_array_initializer) @path]))
  @route.mount (#last-name? @_name "RequestMapping") (#last-name? @_key "value" "path")
  (#inside? @route.mount "modifiers/class_declaration" "modifiers/interface_declaration"))
((class_declaration (modifiers (annotation name: (_) @_name arguments: (annotation_argument_list
    [(element_value_pair key: (_) @_key value: (_) @path) (string_literal) @path (identifier) @path (field_access) @path
    (binary_expression) @path (element_value_array_initializer) @path])))
    (superclass (_) @type)? (super_interfaces (type_list (_)+ @type))?)
  @route.mount (#last-name? @_name "RequestMapping") (#last-name? @_key "value" "path") (#set! inherits))
([(marker_annotation name: (_) @name) (annotation name: (_) @name arguments: (annotation_argument_list
    [(element_value_pair key: (_) @_method value: [(element_value_array_initializer (_)+ @method) (_) @method])
    (element_value_pair key: (_) @_key value: (_) @path) (string_literal) @path (identifier) @path (field_access) @path
    (binary_expression) @path (element_value_array_initializer) @path]*))]
  @route (#last-name? @name "GetMapping" "PostMapping" "PutMapping" "PatchMapping" "DeleteMapping" "RequestMapping")
  (#last-name? @_key "value" "path") (#last-name? @_method "method") (#inside? @route "modifiers/method_declaration"))

; Spring's functional routes

((method_invocation name: (_) @name arguments: (argument_list . [(string_literal) (field_access) (binary_expression) (identifier)] @path (_) @value .))
  @route (#any-of? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS")
  (#set! imports "org.springframework.web.reactive.function.server org.springframework.web.servlet.function"))
((method_invocation name: (_) @_route arguments: (argument_list
    . [
      (method_invocation name: (_) @name arguments: (argument_list . (_) @path .))
      (method_invocation object: (method_invocation name: (_) @name arguments: (argument_list . (_) @path .)))
    ]
    (_) @value .))
  @route (#any-of? @_route "route" "andRoute") (#last-name? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS")
  (#set! imports "org.springframework.web.reactive.function.server org.springframework.web.servlet.function"))
((method_invocation name: (_) @_name arguments: (argument_list . (_) @path . (_) @body .)) @route.group (#eq? @_name "path")
  (#set! imports "org.springframework.web.reactive.function.server org.springframework.web.servlet.function"))
((method_invocation name: (_) @_nest arguments: (argument_list
    . [
      (method_invocation name: (_) @_name arguments: (argument_list . (_) @path .))
      (method_invocation object: (method_invocation name: (_) @_name arguments: (argument_list . (_) @path .)))
    ]
    (_) @body .))
  @route.group (#any-of? @_nest "nest" "andNest") (#last-name? @_name "path")
  (#set! imports "org.springframework.web.reactive.function.server org.springframework.web.servlet.function"))

; JAX-RS. A method with a path and no verb leads to the resource that it returns.

((annotation name: (_) @_name arguments: (_ [(element_value_pair value: (_) @path) (_) @path])) @route.mount (#set! imports "jakarta.ws.rs javax.ws.rs")
  (#last-name? @_name "Path") (#inside? @route.mount "modifiers/class_declaration" "modifiers/interface_declaration")
  (#set! router "__application"))
((annotation name: (_) @_name arguments: (_ [(element_value_pair value: (_) @path) (_) @path])) @route.mount (#set! imports "jakarta.ws.rs javax.ws.rs")
  (#last-name? @_name "ApplicationPath"))
((class_declaration (modifiers (annotation name: (_) @_name arguments: (_ [(element_value_pair value: (_) @path) (_) @path])))
    (superclass (_) @type)? (super_interfaces (type_list (_)+ @type))?)
  @route.mount (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "Path") (#set! inherits) (#set! router "__application"))
((method_declaration (modifiers (annotation name: (_) @_name arguments: (_ [(element_value_pair value: (_) @path) (_) @path]))) @check.modifiers
    type: [(generic_type (type_arguments (_) @type)) (type_identifier) @type])
  @route.mount (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "Path")
  (#not-contains? @check.modifiers "@GET" "@POST" "@PUT" "@PATCH" "@DELETE" "@HEAD" "@OPTIONS"))
((modifiers
    (annotation name: (_) @_name arguments: (_ [(element_value_pair value: (_) @path) (_) @path]))?
    (marker_annotation name: (_) @name)
    (annotation name: (_) @_name arguments: (_ [(element_value_pair value: (_) @path) (_) @path]))?)
  @route (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "Path")
  (#last-name? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#inside? @route "method_declaration"))

; Spring's and Guava's events

([(marker_annotation name: (_) @_name) (annotation name: (_) @_name)] @event.listener
  (#any-of? @_name "EventListener" "TransactionalEventListener" "Subscribe"))
((method_invocation name: (_) @name arguments: (argument_list . (_) @value .)) @event.emit (#eq? @name "publishEvent"))
