; ASP.NET's controllers, then its minimal APIs.

((attribute name: (_) @_name (attribute_argument_list . (attribute_argument . (string_literal) @path))) @route.mount
  (#eq? @_name "Route"))
((attribute name: (_) @name (attribute_argument_list . (attribute_argument . (string_literal . (_) @check.path) @path))) @route
  (#any-of? @name "HttpGet" "HttpPost" "HttpPut" "HttpPatch" "HttpDelete" "HttpHead" "HttpOptions")
  (#starts-with? @check.path "/" "~/") (#set! absolute "~")
  (#set! class_placeholder "[controller] Controller") (#set! method_placeholder "[action] Async"))
((attribute name: (_) @name (attribute_argument_list . (attribute_argument . (string_literal) @path))?) @route
  (#any-of? @name "HttpGet" "HttpPost" "HttpPut" "HttpPatch" "HttpDelete" "HttpHead" "HttpOptions")
  (#set! class_placeholder "[controller] Controller") (#set! method_placeholder "[action] Async"))
((invocation_expression
  function: (member_access_expression expression: (_) @object name: (_) @name)
  arguments: (argument_list . (argument (string_literal) @path) . (argument (_) @value .)))
  @route (#any-of? @name "MapGet" "MapPost" "MapPut" "MapPatch" "MapDelete"))
((invocation_expression
  function: (member_access_expression expression: (_) @object name: (_) @_name)
  arguments: (argument_list . (argument (string_literal) @path)))
  @route.router (#eq? @_name "MapGroup"))

; MediatR's requests and notifications, which go to the handlers of their type

((method_declaration name: (_) @_name parameters: (parameter_list . (parameter) . (parameter type: (_) @_token) .) body: (_))
  @event.listener (#eq? @_name "Handle") (#eq? @_token "CancellationToken"))
((invocation_expression function: (member_access_expression name: (identifier) @name) arguments: (argument_list . (argument) @value))
  @event.emit (#any-of? @name "Send" "Publish"))
