; Flask and FastAPI.

((decorator
  (call
    function: (attribute object: (_) @object attribute: (_) @name)
    arguments: (argument_list . (string) @path (keyword_argument name: (_) @_key value: (_ (string)+ @method))?)))
  @route (#any-of? @name "route" "api_route" "get" "post" "put" "patch" "delete" "head" "options") (#eq? @_key "methods")
  (#not-any-of? @object "mock" "unittest.mock" "mocker") (#set! method "GET") (#set! keeps_slash))
((call
  function: (attribute object: (_) @object attribute: (_) @name)
  arguments: (argument_list
    . (string) @path
    [(keyword_argument name: (_) @_view value: (_) @value) (identifier) @value (attribute) @value (call) @value]
    (keyword_argument name: (_) @_key value: (_ (string)+ @method))?))
  @route (#any-of? @name "add_url_rule" "add_api_route") (#any-of? @_view "view_func" "endpoint") (#not-ends-with? @value "'" "None")
  (#eq? @_key "methods") (#set! method "GET") (#set! keeps_slash) (#set! adapter "as_view"))
((call function: (_) @check.name arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @path)?)) @route.router
  (#last-name? @check.name "Flask" "Blueprint" "FastAPI" "APIRouter") (#any-of? @_key "prefix" "url_prefix"))
((call
  function: (attribute object: (_) @object attribute: (_) @_name)
  arguments: (argument_list . (_) @value (keyword_argument name: (_) @_key value: (_) @path)?))
  @route.mount (#eq? @_name "include_router") (#eq? @_key "prefix"))
((call
  function: (attribute object: (_) @object attribute: (_) @_name)
  arguments: (argument_list . (_) @value (keyword_argument name: (_) @_key value: (_) @path)?))
  @route.mount (#eq? @_name "register_blueprint") (#eq? @_key "url_prefix") (#set! replaces_prefix))

; Django

((call
  function: (identifier) @_name
  arguments: (argument_list
    . (string) @path
    . (call function: (identifier) @_include arguments: (argument_list . [(string) @module (tuple . (string) @module) (_) @value]))))
  @route.mount (#any-of? @_name "path" "re_path" "url") (#eq? @_include "include"))
((call function: (identifier) @name arguments: (argument_list . (string) @path . [(identifier) (attribute) (call)] @value)) @route
  (#any-of? @name "path" "re_path" "url") (#inside? @route "list") (#set! keeps_slash) (#set! adapter "as_view"))
