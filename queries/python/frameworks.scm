; Flask and FastAPI. `constant` keeps a final slash, and `setter` replaces a router's own prefix.

((decorator
  (call
    function: (attribute object: (_) @object attribute: (_) @name)
    arguments: (argument_list . (string) @source (keyword_argument name: (_) @_key value: (_ (string)+ @item))?)))
  @route (#any-of? @name "route" "api_route" "get" "post" "put" "patch" "delete" "head" "options") (#eq? @_key "methods")
  (#not-any-of? @object "mock" "unittest.mock" "mocker") (#set! via "GET") (#set! constant))
((call
  function: (attribute object: (_) @object attribute: (_) @name)
  arguments: (argument_list
    . (string) @source
    [(keyword_argument name: (_) @_view value: (_) @value) (identifier) @value (attribute) @value (call) @value]
    (keyword_argument name: (_) @_key value: (_ (string)+ @item))?))
  @route (#any-of? @name "add_url_rule" "add_api_route") (#any-of? @_view "view_func" "endpoint") (#not-ends-with? @value "'" "None")
  (#eq? @_key "methods") (#set! via "GET") (#set! constant))
((call function: (_) @check.name arguments: (argument_list (keyword_argument name: (_) @_key value: (string) @source)?)) @route.router
  (#last-name? @check.name "Flask" "Blueprint" "FastAPI" "APIRouter") (#any-of? @_key "prefix" "url_prefix"))
((call
  function: (attribute object: (_) @object attribute: (_) @_name)
  arguments: (argument_list . (_) @value (keyword_argument name: (_) @_key value: (string) @source)?))
  @route.mount (#eq? @_name "include_router") (#eq? @_key "prefix"))
((call
  function: (attribute object: (_) @object attribute: (_) @_name)
  arguments: (argument_list . (_) @value (keyword_argument name: (_) @_key value: (string) @source)?))
  @route.mount (#eq? @_name "register_blueprint") (#eq? @_key "url_prefix") (#set! setter))

; Django

((call
  function: (identifier) @_name
  arguments: (argument_list
    . (string) @source
    . (call function: (identifier) @_include arguments: (argument_list . [(string) @path (tuple . (string) @path) (_) @value]))))
  @route.mount (#any-of? @_name "path" "re_path" "url") (#eq? @_include "include"))
((call function: (identifier) @name arguments: (argument_list . (string) @source . [(identifier) (attribute) (call)] @value)) @route
  (#any-of? @name "path" "re_path" "url") (#inside? @route "list") (#set! constant))
