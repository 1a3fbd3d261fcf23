; Express, and Fastify, Koa and Hono, which spell routes the same way. HTTP clients do too, so a
; call counts only with a function written in it or on something that is named like a router.

((call_expression
  function: (member_expression object: (_) @object property: (_) @name)
  arguments: (arguments . (string) @path [(arrow_function) (function_expression)] @value .))
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options" "all") (#contains? @path "/" "*") (#not-contains? @path "://"))
((call_expression
  function: (member_expression object: (_) @object property: (_) @name)
  arguments: (arguments . (string) @path [(identifier) (member_expression) (call_expression)] @value .))
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options" "all") (#contains? @path "/" "*")
  (#contains? @object "app" "App" "router" "Router" "route" "Route" "server" "fastify"))
((call_expression
  function: (member_expression object: (call_expression) @object property: (_) @name)
  arguments: (arguments [(identifier) (member_expression) (call_expression) (arrow_function) (function_expression)] @value .))
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options" "all") (#contains? @object ".route("))
((call_expression function: (member_expression object: (_) @object property: (_) @_name) arguments: (arguments . (string) @path .))
  @route.router (#any-of? @_name "route" "basePath"))
([(call_expression function: (_) @check.name) (new_expression constructor: (_) @check.name)] @route.router
  (#last-name? @check.name "Router" "express" "Hono" "fastify" "Fastify"))
((call_expression
  function: (member_expression object: (_) @object property: (_) @_name)
  arguments: (arguments . (string)? @path [(identifier) (member_expression) (call_expression)] @value .))
  @route.mount (#any-of? @_name "use" "route"))

; NestJS

((decorator (call_expression function: (identifier) @name arguments: (arguments . (string)? @path))) @route
  (#any-of? @name "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All"))
((decorator
  (call_expression
    function: (identifier) @_name
    arguments: (arguments . [(string) @path (object (pair key: (_) @_key value: (string) @path))])))
  @route.mount (#eq? @_name "Controller") (#eq? @_key "path"))
((decorator (call_expression function: (identifier) @_name arguments: (arguments . (string) @event))) @event.listener (#eq? @_name "OnEvent"))

; Event emitters. An event is a string, or the constant that holds one.

((call_expression
  function: (member_expression object: (_) @object property: (_) @_name)
  arguments: (arguments . [(string) (member_expression) (identifier)] @event . (_) @value))
  @event.listener (#any-of? @_name "on" "once" "addListener" "prependListener" "$on"))
((call_expression
  function: (member_expression object: (_) @object property: (_) @name)
  arguments: (arguments . [(string) (member_expression) (identifier)] @event))
  @event.emit (#any-of? @name "emit" "emitAsync" "$emit"))

; Requests

((call_expression
  function: (identifier) @object
  arguments: (arguments . (_) @path (object (pair key: (_) @_key value: (_) @method))?))
  @channel.send (#eq? @object "fetch") (#eq? @_key "method") (#set! channel "http") (#set! method "GET") (#set! from "fetch"))
