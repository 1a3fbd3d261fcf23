; Inertia's router and its forms, which look like the routes of a server.

((call_expression function: (member_expression object: (_) @object property: (_) @name) arguments: (arguments . (_) @path))
  @channel.send (#set! imports "@inertiajs") (#any-of? @name "get" "post" "put" "patch" "delete") (#ends-with? @object "router" "Inertia" "orm")
  (#set! channel "http") (#set! from "@inertiajs"))

; Express, and Fastify, Koa and Hono, which spell routes the same way. HTTP clients do too, so a call
; needs evidence: the name of its object, the parameters of its handler, an import of a framework, or
; an object that comes from one.

((call_expression
  function: (member_expression object: [(_) @check.end (_) @check.start] @object property: (_) @name) @check.call
  arguments: (arguments
    . [(string) @check.path (template_string) (identifier) (member_expression) (binary_expression) (array)] @path
    [
      (object (pair key: (_) @check.key value: (_) @value))
      [(arrow_function) (function_expression) (identifier) (member_expression) (call_expression)] @value
    ] .))
  @route (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".all")
  (#ends-with? @check.end "app" "App" "outer" "route" "Route" "routes" "Routes" "server" "Server" "fastify" "Fastify" "V1" "V2")
  (#starts-with? @check.start "app.get(" "app.post(" "app.use(" "router.get(" "router.post(" "router.use(" "new Hono" "new OpenAPIHono" "new Elysia" "new Router" "Router(" "express(" "express.Router(")
  (#not-contains? @check.path "://") (#eq? @check.key "handler")
  (#not-any-of? @value "data" "body" "payload" "config" "options" "params" "headers")
  (#not-inside? @route "await_expression" "arguments" "member_expression/call_expression/await_expression"))
((call_expression
  function: (member_expression object: (_) @object property: (_) @name) @check.call
  arguments: (arguments
    . [(identifier) @check.constant (member_expression) @check.constant [(string) (template_string) (array)] @check.path] @path
    [
      (arrow_function parameter: (_) @check.first)
      (arrow_function parameters: (formal_parameters . (required_parameter pattern: (_) @check.first)))
      (function_expression parameters: (formal_parameters . (required_parameter pattern: (_) @check.first)))
    ] @value .))
  @route (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".all")
  (#any-of? @check.first "req" "_req" "request" "_request" "ctx" "c" "context") (#not-any-of? @object "rest" "http")
  (#contains? @check.path "/" "*") (#not-contains? @check.path "://") (#capitalised? @check.constant))
((call_expression
  function: (member_expression object: (_) @object property: (_) @name) @check.call
  arguments: (arguments
    . [(identifier) @check.constant (member_expression) @check.constant [(string) (template_string) (array)] @check.path] @path
    [
      (object (pair key: (_) @check.key value: (_) @value))
      [(arrow_function) (function_expression) (identifier) (member_expression) (call_expression)] @value
    ] .))
  @route (#set! imports "express fastify fastify-plugin koa koa-router @koa/router hono @hono restify polka elysia h3 express-promise-router")
  (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".all")
  (#not-ends-with? @object "axios" "http" "https" "lient" "request" "agent" "ache" "map" "Map" "ky" "got" "rest" "Service")
  (#contains? @check.path "/" "*") (#not-contains? @check.path "://") (#capitalised? @check.constant) (#eq? @check.key "handler")
  (#not-any-of? @value "data" "body" "payload" "config" "options" "params" "headers")
  (#inside? @route "expression_statement" "member_expression/call_expression/expression_statement/program"))
((call_expression
  function: (member_expression object: [(identifier) (member_expression object: (this))] @object property: (_) @name) @check.call
  arguments: (arguments
    . [(string) (template_string)] @path
    [(arrow_function) (function_expression) (identifier) (member_expression) (call_expression)] @value .))
  @route (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".all")
  (#contains? @path "/" "*") (#not-contains? @path "://") (#not-ends-with? @object "lient" "request" "agent")
  (#not-inside? @route "await_expression" "return_statement" "member_expression" "arguments")
  (#set! from "express fastify koa-router @koa/router hono restify polka elysia express-promise-router") (#set! also))
((call_expression
  function: (member_expression object: (call_expression) @object property: (_) @name) @check.call
  arguments: (arguments [(identifier) (member_expression) (call_expression) (arrow_function) (function_expression)] @value .))
  @route (#ends-with? @check.call ".get" ".post" ".put" ".patch" ".delete" ".head" ".options" ".all") (#contains? @object ".route("))

; Hono's `on`, and the routes that Fastify and hapi take as objects.

((call_expression
  function: (member_expression object: (_) @object) @check.call
  arguments: (arguments . [(string) @method (array (string)+ @method)] . [(string) (array)] @path (_) @value .))
  @route (#set! imports "hono @hono") (#ends-with? @check.call ".on") (#contains? @path "/"))
((call_expression
  function: (member_expression object: (_) @object) @check.call
  arguments: (arguments
    . (object
      [
        (pair key: (_) @check.path value: (_) @path)
        (pair key: (_) @check.method value: [(string) @method (array (string)+ @method)])
        (pair key: (_) @check.handler value: [(identifier) (member_expression) (call_expression)] @value)
        [(pair key: (_) @check.handler) (method_definition name: (_) @check.handler) (shorthand_property_identifier) @check.handler] @value
      ]+) @check.settings .))
  @route (#ends-with? @check.call ".route") (#contains? @check.settings "url:" "path:") (#contains? @check.settings "handler")
  (#any-of? @check.path "url" "path") (#eq? @check.method "method") (#eq? @check.handler "handler"))

; Routers, and what puts them below a prefix.

((call_expression function: (member_expression object: (_) @object) @check.call arguments: (arguments . [(string) (template_string) (identifier) (member_expression)] @path .))
  @route.router (#ends-with? @check.call ".route" ".basePath"))
([
  (call_expression function: (_) @check.name arguments: (arguments . (object (pair key: (_) @check.key value: (_) @path))?))
  (new_expression constructor: (_) @check.name arguments: (arguments . (object (pair key: (_) @check.key value: (_) @path))?))
] @route.router
  (#last-name? @check.name "Router" "KoaRouter" "express" "Hono" "OpenAPIHono" "Elysia" "fastify" "Fastify") (#eq? @check.key "prefix"))
((call_expression function: (member_expression object: (_) @value) @check.call arguments: (arguments . (_) @path .))
  @route.mount (#set! imports "koa-router @koa/router") (#ends-with? @check.call ".prefix") (#set! sets_prefix))
((call_expression
  function: (member_expression object: (_) @object) @check.call
  arguments: [
    (arguments . [(string) (template_string) (identifier) (member_expression) (binary_expression) (array (string))]? @path (call_expression) @value . (call_expression) @check.methods .)
    (arguments . [(string) (template_string) (identifier) (member_expression) (binary_expression) (array (string))]? @path [(identifier) (member_expression) (call_expression)] @value .)
  ])
  @route.mount (#ends-with? @check.call ".use" ".route") (#ends-with? @check.methods ".allowedMethods()")
  (#not-ends-with? @value ".allowedMethods()"))

; A row of a table, over which a loop calls `router.use(row.path, row.route)`.

((object . (pair key: (_) @check.path value: [(string) (template_string)] @path) . (pair key: (_) @check.key value: [(identifier) (member_expression) (call_expression)] @value) .)
  @route.mount (#set! imports "express") (#any-of? @check.path "path" "prefix") (#any-of? @check.key "route" "router" "routes")
  (#inside? @route.mount "array") (#set! router "router"))

; Fastify's plugins

((call_expression
  function: (member_expression object: (_) @object) @check.call
  arguments: (arguments
    . (_)
    . (object
      (pair key: (_) @check.folder value: (_) @only)
      (pair value: (object (pair key: (_) @check.key value: (_) @path)))?) @check.settings))
  @route.mount (#set! imports "@fastify/autoload fastify-autoload") (#ends-with? @check.call ".register")
  (#eq? @check.folder "dir") (#eq? @check.key "prefix") (#not-contains? @check.settings "dirNameRoutePrefix" "plugins")
  (#set! application "loaded folder"))
((call_expression
  function: (member_expression) @check.call
  arguments: (arguments . [(arrow_function) (function_expression)] @body . (object (pair key: (_) @check.key value: (_) @path))))
  @route.group (#ends-with? @check.call ".register") (#eq? @check.key "prefix"))
((call_expression
  function: (member_expression object: (_) @object) @check.call
  arguments: (arguments
    . [(call_expression function: (import) arguments: (arguments . (string) @module)) [(identifier) (member_expression) (call_expression)] @value]
    . (object (pair key: (_) @check.key value: (_) @path))))
  @route.mount (#ends-with? @check.call ".register") (#eq? @check.key "prefix"))
((call_expression
  function: (member_expression object: (_) @object) @check.call
  arguments: (arguments . [(call_expression function: (import) arguments: (arguments . (string) @module)) [(identifier) (member_expression) (call_expression)] @value]))
  @route.mount (#ends-with? @check.call "fastify.register" "app.register" "server.register" "instance.register" "api.register"))

; NestJS

((decorator (call_expression function: (identifier) @name arguments: (arguments . (_)? @path))) @route
  (#any-of? @name "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All"))
((decorator (call_expression function: (identifier) @check.name arguments: (arguments . (_)? @path))) @route
  (#eq? @check.name "Sse") (#set! method "GET"))
((decorator
  (call_expression
    function: (identifier) @check.name
    arguments: (arguments
      . (object (pair key: (_) @check.key value: (_) @path) (pair key: (_) @check.version value: [(string) (array)] @path)))))
  @route.mount (#eq? @check.name "Controller") (#eq? @check.key "path") (#eq? @check.version "version")
  (#set! template "v$2/$1") (#set! application "prefix"))
((decorator
  (call_expression
    function: (identifier) @check.name
    arguments: (arguments
      . (object (pair key: (_) @check.version value: [(string) (array)] @path) (pair key: (_) @check.key value: (_) @path)?))))
  @route.mount (#eq? @check.name "Controller") (#eq? @check.key "path") (#eq? @check.version "version")
  (#set! template "v$1/$2") (#set! application "prefix"))
((decorator
  (call_expression
    function: (identifier) @check.name
    arguments: (arguments . [(object (pair key: (_) @check.key value: (_) @path)) (object) (_) @path]?)))
  @route.mount (#any-of? @check.name "Controller" "JsonController" "RestController") (#eq? @check.key "path")
  (#set! application "prefix version module"))
((decorator (call_expression function: (identifier) @object arguments: (arguments (object (pair key: (_) @check.key value: (array (identifier)+ @only))))))
  @route.mount (#eq? @object "Module") (#eq? @check.key "controllers") (#set! application "classes"))
((object (pair key: (_) @check.path value: (_) @path) (pair key: (_) @check.key value: (array) @body))
  @route.group (#set! imports "@nestjs/core") (#eq? @check.path "path") (#eq? @check.key "children") (#set! also))
((object (pair key: (_) @check.path value: (_) @path) (pair key: (_) @object value: (identifier) @only))
  @route.mount (#set! imports "@nestjs/core") (#eq? @check.path "path") (#eq? @object "module") (#set! application "module"))
((call_expression
  function: (member_expression object: (_) @object) @check.call
  arguments: (arguments
    . (_) @path
    . (object (pair value: (array [(string) @except (object (pair key: (_) @check.key value: (_) @except))]+)))?))
  @route.mount (#ends-with? @check.call ".setGlobalPrefix") (#eq? @check.key "path") (#set! application "prefix"))
((call_expression
  function: (member_expression object: (_) @object) @check.call
  arguments: (arguments . (object (pair key: (_) @check.key value: [(string) (array)] @path)) @check.settings))
  @route.mount (#ends-with? @check.call ".enableVersioning") (#eq? @check.key "defaultVersion") (#contains? @check.settings "URI")
  (#set! template "v*") (#set! application "version"))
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
