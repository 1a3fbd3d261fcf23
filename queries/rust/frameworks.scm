; axum and actix-web. A method such as `get(handler)` is a route only inside `.route(...)`.

((call_expression
  function: (field_expression value: (_) @object field: (_) @_name)
  arguments: (arguments . (string_literal) @path . (call_expression) @body .))
  @route.group (#eq? @_name "route") (#contains? @path "/"))
((call_expression
  function: (field_expression value: (_) @object field: (_) @_name)
  arguments: [(arguments . (_) @path . (call_expression) @body .) (arguments . (call_expression) @body .)])
  @route.group (#eq? @_name "route")
  (#starts-with? @body "get(" "post(" "put(" "patch(" "delete(" "head(" "options(" "any(" "routing::" "axum::" "web::" "actix_web::"))
((call_expression
  function: [(identifier) @name (scoped_identifier name: (_) @name) (field_expression field: (_) @name)]
  arguments: (arguments . (_) @value .))
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options" "any") (#set! grouped))
((call_expression
  function: (field_expression value: (call_expression function: (scoped_identifier name: (_) @name)) field: (_) @_to)
  arguments: (arguments . (_) @value .))
  @route (#eq? @_to "to") (#set! grouped))
((call_expression function: (scoped_identifier) @check.name arguments: (arguments . (_)? @path)) @route.router
  (#ends-with? @check.name "Router::new" "App::new" "web::scope" "web::resource"))
((call_expression
  function: (field_expression value: (_) @object field: (_) @_name)
  arguments: [(arguments . (_) @path . (_) @value .) (arguments . (_) @value .)])
  @route.mount (#any-of? @_name "nest" "merge" "service" "configure") (#contains? @object "Router" "router" "app" "App" "web::" "cfg" "config"))
; A client declares its requests in the same way, but in a trait or with a whole URL.
((attribute_item (attribute . [(identifier) @name (scoped_identifier name: (_) @name)] arguments: (token_tree . (string_literal) @path)))
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options")
  (#not-inside? @route "declaration_list/trait_item") (#not-contains? @path "://"))

; Tauri's commands and events

((attribute_item (attribute . (scoped_identifier) @_name arguments: (token_tree (identifier) @_key . (string_literal) @path))) @channel.serve
  (#eq? @_name "tauri::command") (#eq? @_key "rename") (#set! channel "tauri"))
((attribute_item (attribute . (scoped_identifier) @_name)) @channel.serve (#eq? @_name "tauri::command") (#set! channel "tauri"))
((attribute_item (attribute . (identifier) @_name)) @channel.serve (#eq? @_name "command") (#set! imports "tauri") (#set! channel "tauri"))
((call_expression function: (field_expression field: (_) @name) arguments: (arguments (_) @path . (_) .)) @channel.send
  (#set! imports "tauri") (#any-of? @name "emit" "emit_all" "emit_to") (#set! channel "tauri event"))
((call_expression function: (field_expression field: (_) @name) arguments: (arguments . (_) @path . (_) @value .)) @channel.serve
  (#set! imports "tauri") (#any-of? @name "listen" "listen_any" "listen_global" "once") (#set! channel "tauri event"))

; tonic. The trait of a server has the name of its service.

((impl_item trait: (_) @type body: (_) @check.body) @contract.implementation
  (#set! imports "tonic") (#contains? @check.body "Request<"))

; serde names functions, modules and types in strings. One attribute can hold several of these keys.

((attribute_item (attribute arguments: [(token_tree ["default" (identifier)] @_key . (string_literal) @path) (token_tree (token_tree ["default" (identifier)] @_key . (string_literal) @path))]))
  @named (#contains? @named "serde(") (#last-name? @_key "default") (#set! edge "calls") (#set! also))
((attribute_item (attribute arguments: [(token_tree (identifier) @_key . (string_literal) @path) (token_tree (token_tree (identifier) @_key . (string_literal) @path))]))
  @named (#contains? @named "serde(") (#last-name? @_key "serialize_with") (#set! edge "calls") (#set! also))
((attribute_item (attribute arguments: [(token_tree (identifier) @_key . (string_literal) @path) (token_tree (token_tree (identifier) @_key . (string_literal) @path))]))
  @named (#contains? @named "serde(") (#last-name? @_key "deserialize_with") (#set! edge "calls") (#set! also))
((attribute_item (attribute arguments: [(token_tree (identifier) @_key . (string_literal) @path) (token_tree (token_tree (identifier) @_key . (string_literal) @path))]))
  @named (#contains? @named "serde(") (#last-name? @_key "skip_serializing_if") (#set! edge "calls") (#set! also))
((attribute_item (attribute arguments: [(token_tree (identifier) @_key . (string_literal) @path) (token_tree (token_tree (identifier) @_key . (string_literal) @path))]))
  @named (#contains? @named "serde(") (#last-name? @_key "getter") (#set! edge "calls") (#set! also))
((attribute_item (attribute arguments: [(token_tree (identifier) @_key . (string_literal) @path) (token_tree (token_tree (identifier) @_key . (string_literal) @path))]))
  @named (#contains? @named "serde(") (#last-name? @_key "with") (#set! template "$1::serialize") (#set! edge "calls") (#set! also))
((attribute_item (attribute arguments: [(token_tree (identifier) @_key . (string_literal) @path) (token_tree (token_tree (identifier) @_key . (string_literal) @path))]))
  @named (#contains? @named "serde(") (#last-name? @_key "with") (#set! template "$1::deserialize") (#set! edge "calls") (#set! also))
((attribute_item (attribute arguments: [(token_tree (identifier) @_key . (string_literal) @path) (token_tree (token_tree (identifier) @_key . (string_literal) @path))]))
  @named (#contains? @named "serde(") (#last-name? @_key "from" "try_from" "remote") (#set! edge "references") (#set! also))
((attribute_item (attribute arguments: [(token_tree (identifier) @_key . (string_literal) @path) (token_tree (token_tree (identifier) @_key . (string_literal) @path))]))
  @named (#contains? @named "serde(") (#last-name? @_key "into") (#set! edge "references") (#set! also))
