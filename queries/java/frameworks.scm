; Spring

((annotation
  name: (_) @_name
  arguments: (annotation_argument_list
    [
      (string_literal) @path
      (element_value_array_initializer . (string_literal) @path)
      (element_value_pair key: (_) @_key value: [(string_literal) @path (element_value_array_initializer . (string_literal) @path)])
    ]?))
  @route.mount (#eq? @_name "RequestMapping") (#any-of? @_key "value" "path")
  (#inside? @route.mount "modifiers/class_declaration" "modifiers/interface_declaration"))
((annotation
  name: (_) @name
  arguments: (annotation_argument_list
    [
      (string_literal) @path
      (element_value_array_initializer . (string_literal) @path)
      (element_value_pair key: (_) @_key value: [(string_literal) @path (element_value_array_initializer . (string_literal) @path)])
    ]?
    (element_value_pair key: (_) @_method value: [(element_value_array_initializer (_)+ @method) (_) @method])?))
  @route (#any-of? @name "GetMapping" "PostMapping" "PutMapping" "PatchMapping" "DeleteMapping" "RequestMapping")
  (#any-of? @_key "value" "path") (#eq? @_method "method"))
((marker_annotation name: (_) @name) @route
  (#any-of? @name "GetMapping" "PostMapping" "PutMapping" "PatchMapping" "DeleteMapping" "RequestMapping")
  (#inside? @route "modifiers/method_declaration"))
([(marker_annotation name: (_) @_name) (annotation name: (_) @_name)] @event.listener
  (#any-of? @_name "EventListener" "TransactionalEventListener" "Subscribe"))
((method_invocation name: (_) @name arguments: (argument_list . (_) @value .)) @event.emit (#eq? @name "publishEvent"))
