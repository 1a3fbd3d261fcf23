; Flask, FastAPI, and the frameworks that are written like them.

; A route decorator. A path in place on something that is called like a router is evidence enough,
; since a function may be given its router untyped. Any other router must come from a framework.
((decorator
  (call
    function: (attribute object: (_) @object attribute: (_) @name)
    arguments: (argument_list
      . (string . (string_start) . (string_content) @_start) @path
      [(keyword_argument name: (_) @_methods value: (_ (string)+ @method)) (keyword_argument name: (_) @_alias value: (_) @alias)]*)))
  @route (#any-of? @name "route" "api_route" "get" "post" "put" "patch" "delete" "head" "options" "websocket" "websocket_route")
  (#ends-with? @object "app" "router" "routes" "api" "bp" "blueprint") (#starts-with? @_start "/")
  (#last-name? @_methods "methods") (#last-name? @_alias "endpoint" "name")
  (#set! method "GET") (#set! keeps_slash) (#set! named_after_handler) (#set! by_class))
((decorator
  (call
    function: (attribute object: (_) @object attribute: (_) @name)
    arguments: (argument_list
      . (string . (string_start) . (string_content) @_start) @path
      [(keyword_argument name: (_) @_methods value: (_ (string)+ @method)) (keyword_argument name: (_) @_alias value: (_) @alias)]*)))
  @route (#any-of? @name "route" "api_route") (#starts-with? @_start "/")
  (#last-name? @_methods "methods") (#last-name? @_alias "endpoint" "name")
  (#set! method "GET") (#set! keeps_slash) (#set! named_after_handler) (#set! by_class))
((decorator
  (call
    function: (attribute object: (_) @object attribute: (_) @name)
    arguments: (argument_list
      . [
        (call arguments: (argument_list . (string . (string_start) . (string_content) @_start) @path .))
        [(string) (concatenated_string) (identifier) (attribute) (binary_operator) (call) (subscript)] @path
      ]?
      [
        (keyword_argument name: (_) @_path value: (_) @path)
        (keyword_argument name: (_) @_methods value: (_ (string)+ @method))
        (keyword_argument name: (_) @_alias value: (_) @alias)
      ]*)))
  @route (#any-of? @name "route" "api_route" "get" "post" "put" "patch" "delete" "head" "options" "websocket" "websocket_route")
  (#not-ends-with? @object "mock" "mocker" "cache") (#starts-with? @_start "/")
  (#last-name? @_path "path" "rule") (#last-name? @_methods "methods") (#last-name? @_alias "endpoint" "name")
  (#set! from "flask fastapi starlette quart sanic bottle ninja aiohttp chalice apiflask flask_smorest flask_restx flask_restplus flask_openapi3 fastapi_utils")
  (#set! method "GET") (#set! keeps_slash) (#set! named_after_handler) (#set! by_class))

; Routes that are added by a call.
((call
  function: (attribute object: (_) @object) @_call
  arguments: (argument_list
    . [(string) (identifier) (attribute) (binary_operator)] @path
    [(string) @alias (keyword_argument name: (_) @_alias value: (string) @alias)]?
    [
      (call function: (attribute attribute: (_) @_adapter) arguments: (argument_list . (string) @alias)) @value
      (keyword_argument value: (call function: (attribute attribute: (_) @_adapter) arguments: (argument_list . (string) @alias)) @value)
      (keyword_argument name: (_) @_view value: [(identifier) (attribute) (call)] @value)
      (identifier) @value
      (attribute) @value
      (call) @value
    ]
    [(keyword_argument name: (_) @_methods value: (_ (string)+ @method)) (keyword_argument name: (_) @_alias value: (string) @alias)]*))
  @route (#ends-with? @_call ".add_url_rule" ".add_api_route" ".add_api_websocket_route" ".add_websocket_route")
  (#last-name? @_view "view_func" "endpoint") (#last-name? @_methods "methods") (#last-name? @_alias "endpoint" "name")
  (#last-name? @_adapter "as_view")
  (#set! method "GET") (#set! keeps_slash) (#set! adapter "as_view") (#set! named_after_handler) (#set! by_class))
; A resource may have a second path, and a subclass of `Api` may wrap the method.
((call
  function: (attribute object: (_) @object attribute: (_) @_name)
  arguments: (argument_list . [(identifier) (attribute)] @value . (string) . (string) @path))
  @route (#starts-with? @_name "add_") (#ends-with? @_name "_resource") (#contains? @path "/")
  (#set! imports "flask flask_restful flask_restx flask_restplus") (#set! keeps_slash) (#set! by_class) (#set! also))
((call
  function: (attribute object: (_) @object attribute: (_) @_name)
  arguments: (argument_list . [(identifier) (attribute)] @value . (string) @path (keyword_argument name: (_) @_alias value: (string) @alias)?))
  @route (#starts-with? @_name "add_") (#ends-with? @_name "_resource") (#contains? @path "/") (#last-name? @_alias "endpoint")
  (#set! imports "flask flask_restful flask_restx flask_restplus") (#set! keeps_slash) (#set! by_class))
((call
  function: (identifier) @_name
  arguments: (argument_list
    . (string) @path
    . [(identifier) @value (attribute) @value (keyword_argument value: (_) @value)]
    [(keyword_argument name: (_) @_methods value: (_ (string)+ @method)) (keyword_argument name: (_) @_alias value: (_) @alias)]*))
  @route (#any-of? @_name "Route" "WebSocketRoute") (#last-name? @_methods "methods") (#last-name? @_alias "name")
  (#set! imports "starlette.routing") (#set! method "GET") (#set! keeps_slash) (#set! named_after_handler) (#set! by_class))
((call function: (identifier) @_name arguments: (argument_list . (string) @path . (keyword_argument value: [(_) @value] @body)))
  @route.mount (#eq? @_name "Mount") (#set! imports "starlette.routing"))

; Routers. A subclass is known by the end of its name, or by being given a prefix.
((call function: (_) @check.name arguments: (argument_list . (_) @object . (string) @path (keyword_argument name: (_) @_slash value: (false) @except)?))
  @route.router (#last-name? @check.name "NestedSimpleRouter" "NestedDefaultRouter") (#last-name? @_slash "trailing_slash")
  (#set! imports "rest_framework_nested") (#set! template "*/{?_pk}"))
((call function: (_) @check.name arguments: (argument_list . (_) @object (keyword_argument name: (_) @_key value: (_) @path)?))
  @route.router (#last-name? @check.name "Api") (#last-name? @_key "prefix") (#set! imports "flask_restful flask_restx flask_restplus"))
((call function: (_) @check.name arguments: [(argument_list (keyword_argument name: (_) @_key value: (_) @path)) (argument_list . (string) @path)])
  @route.router (#last-name? @check.name "Namespace" "namespace") (#last-name? @_key "path") (#set! imports "flask_restx flask_restplus"))
((call
  function: (_) @check.name
  arguments: (argument_list . (string)? @alias (keyword_argument name: (_) @_key value: (_) @path)?))
  @route.router (#ends-with? @check.name "Blueprint") (#last-name? @_key "url_prefix") (#set! separator "."))
((call
  function: (_) @check.name
  arguments: (argument_list [(keyword_argument name: (_) @_key value: (_) @path) (keyword_argument name: (_) @_slash value: (false) @except)]*))
  @route.router (#ends-with? @check.name "Router" "FastAPI" "Flask" "NinjaAPI")
  (#last-name? @_key "prefix") (#last-name? @_slash "trailing_slash"))
((call
  function: (identifier) @check.name
  arguments: (argument_list (keyword_argument name: (_) @_key value: [(string . (string_start) . (string_content) @_start) (attribute)] @path)))
  @route.router (#capitalised? @check.name) (#any-of? @_key "prefix" "url_prefix") (#starts-with? @_start "/"))
((call function: (attribute) @_init arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @path)))
  @route.mount (#ends-with? @_init ".__init__") (#any-of? @_key "prefix" "url_prefix")
  (#set! imports "fastapi flask quart") (#set! of_instances))

; Mounts. A loop may go over routers, or over the modules that hold them.
((for_statement
  right: [(list [(identifier) (attribute)]+ @type) (tuple [(identifier) (attribute)]+ @type) (expression_list [(identifier) (attribute)]+ @type)]
  body: (block
    (expression_statement
      (call function: (attribute object: (_) @object) @_call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @path)?)))))
  @route.mount (#ends-with? @_call ".include_router" ".register_blueprint") (#last-name? @_key "prefix" "url_prefix"))
((call
  function: (attribute object: (_) @object) @_call
  arguments: (argument_list
    [(keyword_argument name: (_) @_router value: (_) @value) (keyword_argument name: (_) @_key value: (_) @path) (identifier) @value (attribute) @value (call) @value]+))
  @route.mount (#ends-with? @_call ".include_router") (#last-name? @_router "router") (#last-name? @_key "prefix"))
((call
  function: (attribute object: (_) @object) @_call
  arguments: (argument_list . (_) @value (keyword_argument name: (_) @_key value: (_) @path)?))
  @route.mount (#ends-with? @_call ".register_blueprint" ".add_namespace") (#last-name? @_key "url_prefix" "path") (#set! replaces_prefix))
((call
  function: (attribute object: (_) @object) @_call
  arguments: (argument_list . [(keyword_argument value: (_) @path) (_) @path] . [(keyword_argument value: (_) @value) (_) @value]))
  @route.mount (#ends-with? @_call ".mount" ".add_router") (#set! imports "fastapi starlette ninja"))

; A route that is asked for by its name.
((call function: (_) @_name arguments: (argument_list . (string) @path)) @channel.send
  (#last-name? @_name "url_for" "url_path_for") (#set! imports "flask quart fastapi starlette") (#set! channel "route name") (#set! edge "references"))
