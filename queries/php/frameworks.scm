; Laravel's routes

([
  (scoped_call_expression
    scope: (_) @check.facade name: (_) @name
    arguments: (arguments . (argument (_) @path) . (argument [
      (array_creation_expression . (_ (class_constant_access_expression . (_) @controller)) . (_ [(string) (encapsed_string)] @action))
      [(string) (encapsed_string)] @action
      (_) @value
    ])))
  (member_call_expression
    object: (_) @check.chain name: (_) @name
    arguments: (arguments . (argument (_) @path) . (argument [
      (array_creation_expression . (_ (class_constant_access_expression . (_) @controller)) . (_ [(string) (encapsed_string)] @action))
      [(string) (encapsed_string)] @action
      (_) @value
    ])))
] @route (#last-name? @check.facade "Route" "Router") (#starts-with? @check.chain "Route::")
  (#any-of? @name "get" "post" "put" "patch" "delete" "options" "any"))
((scoped_call_expression
  scope: (_) @check.facade name: (_) @_match
  arguments: (arguments . (argument (array_creation_expression (_)+ @method)) . (argument (_) @path) . (argument [
    (array_creation_expression . (_ (class_constant_access_expression . (_) @controller)) . (_ [(string) (encapsed_string)] @action))
    [(string) (encapsed_string)] @action
    (_) @value
  ])))
  @route (#last-name? @check.facade "Route") (#eq? @_match "match"))
([
  (scoped_call_expression
    scope: (_) @check.facade name: (_) @name
    arguments: (arguments . (argument (string) @path) . (argument (class_constant_access_expression . (_) @controller))))
  (member_call_expression
    object: (_) @check.chain name: (_) @name
    arguments: (arguments . (argument (string) @path) . (argument (class_constant_access_expression . (_) @controller))))
] @route.resource (#last-name? @check.facade "Route") (#starts-with? @check.chain "Route::") (#eq? @name "apiResource")
  (#set! routes "GET * index; POST * store; GET */{?} show; PUT */{?} update; PATCH */{?} update; DELETE */{?} destroy"))
([
  (scoped_call_expression
    scope: (_) @check.facade name: (_) @name
    arguments: (arguments . (argument (string) @path) . (argument (class_constant_access_expression . (_) @controller))))
  (member_call_expression
    object: (_) @check.chain name: (_) @name
    arguments: (arguments . (argument (string) @path) . (argument (class_constant_access_expression . (_) @controller))))
] @route.resource (#last-name? @check.facade "Route") (#starts-with? @check.chain "Route::") (#eq? @name "resource")
  (#set! routes "GET * index; POST * store; GET */create create; GET */{?}/edit edit; GET */{?} show; PUT */{?} update; PATCH */{?} update; DELETE */{?} destroy"))

; Its groups. Each call of a chain is one, and so is what follows a route to name it.

((scoped_call_expression
  scope: (_) @_facade name: (_) @_group
  arguments: (arguments
    . (argument (array_creation_expression [
      (array_element_initializer . (_) @_prefix . (_) @path)
      (array_element_initializer . (_) @_as . (_) @alias)
      (array_element_initializer . (_) @_controller . (class_constant_access_expression . (_) @controller))
    ]+))
    . (argument) @body))
  @route.group (#last-name? @_facade "Route") (#eq? @_group "group") (#contains? @_prefix "prefix") (#contains? @_controller "controller")
  (#last-name? @_as "'as'"))
((member_call_expression
  object: [
    (_ name: (_) @_prefix arguments: (arguments (argument (_) @path)))
    (_ object: (_ name: (_) @_prefix arguments: (arguments (argument (_) @path))))
    (_ object: (_ object: (_ name: (_) @_prefix arguments: (arguments (argument (_) @path)))))
    (_ object: (_ object: (_ object: (_ name: (_) @_prefix arguments: (arguments (argument (_) @path))))))
  ]
  name: (_) @_group arguments: (_) @body)
  @route.group (#starts-with? @route.group "Route::") (#eq? @_prefix "prefix") (#eq? @_group "group") (#set! also))
((member_call_expression
  object: [
    (_ name: (_) @_as arguments: (arguments (argument (_) @alias)))
    (_ object: (_ name: (_) @_as arguments: (arguments (argument (_) @alias))))
    (_ object: (_ object: (_ name: (_) @_as arguments: (arguments (argument (_) @alias)))))
    (_ object: (_ object: (_ object: (_ name: (_) @_as arguments: (arguments (argument (_) @alias))))))
  ]
  name: (_) @_group arguments: (_) @body)
  @route.group (#starts-with? @route.group "Route::") (#any-of? @_as "name" "as") (#eq? @_group "group") (#set! also))
((member_call_expression
  object: [
    (_ name: (_) @_controller arguments: (arguments (argument (class_constant_access_expression . (_) @controller))))
    (_ object: (_ name: (_) @_controller arguments: (arguments (argument (class_constant_access_expression . (_) @controller)))))
    (_ object: (_ object: (_ name: (_) @_controller arguments: (arguments (argument (class_constant_access_expression . (_) @controller))))))
    (_ object: (_ object: (_ object: (_ name: (_) @_controller arguments: (arguments (argument (class_constant_access_expression . (_) @controller)))))))
  ]
  name: (_) @_group arguments: (_) @body)
  @route.group (#starts-with? @route.group "Route::") (#eq? @_controller "controller") (#eq? @_group "group"))
((member_call_expression object: (_) @body name: (_) @name arguments: (arguments . (argument [(string) (encapsed_string)] @alias) .))
  @route.group (#starts-with? @route.group "Route::") (#any-of? @name "name" "names"))
([
  (member_call_expression object: (_) @body name: (_) @_only arguments: (_) @only)
  (member_call_expression object: (_) @body name: (_) @_except arguments: (_) @except)
] @route.group (#starts-with? @route.group "Route::") (#eq? @_only "only") (#eq? @_except "except"))

; A file of routes is below the group that loads it, and that of the API below `api`.

((function_call_expression function: (name) @_function arguments: (arguments . (argument (string) @module) .)) @route.mount
  (#eq? @_function "base_path") (#set! grouped))
((member_call_expression
  name: (_) @_method
  arguments: (arguments [(argument name: (_) @_api (binary_expression right: (string) @module)) (argument name: (_) @_prefix (_) @path)]+) @check.all)
  @route.mount (#eq? @_method "withRouting") (#last-name? @_api "api") (#last-name? @_prefix "apiPrefix") (#contains? @check.all "apiPrefix:"))
((member_call_expression name: (_) @_method arguments: (arguments (argument name: (_) @_api (binary_expression right: (string) @module))))
  @route.mount (#eq? @_method "withRouting") (#eq? @_api "api") (#set! template "api"))

; A route by its name

([
  (function_call_expression function: (name) @_function arguments: (arguments . (argument (_) @path)))
  (member_call_expression object: (_) @_maker name: (name) @_method arguments: (arguments . (argument (_) @path)))
  (scoped_call_expression scope: (_) @_maker name: (name) @_method arguments: (arguments . (argument (_) @path)))
] @channel.send (#any-of? @_function "route" "to_route") (#any-of? @_maker "redirect()" "url()" "URL" "Redirect")
  (#any-of? @_method "route" "signedRoute" "temporarySignedRoute") (#set! channel "route name") (#set! edge "references"))

; A view by its name

([
  (function_call_expression function: (name) @_function arguments: (arguments . (argument (_) @path)))
  (member_call_expression name: (name) @_method arguments: (arguments . (argument (_) @path)))
] @channel.send (#eq? @_function "view") (#any-of? @_method "view" "markdown" "loadView") (#set! channel "view") (#set! edge "calls"))
((scoped_call_expression scope: (_) @_facade name: (name) @_method arguments: (arguments . (argument (_) @path))) @channel.send
  (#last-name? @_facade "View") (#eq? @_method "make") (#set! channel "view") (#set! edge "calls"))
((scoped_call_expression scope: (_) @_facade name: (name) @_method arguments: (arguments . (_) . (argument (_) @path))) @channel.send
  (#last-name? @_facade "Route") (#eq? @_method "view") (#set! channel "view") (#set! edge "calls"))
((argument name: (name) @_key (string) @path) @channel.send (#any-of? @_key "view" "markdown") (#set! channel "view") (#set! edge "calls"))

; The client of its tests, also as Pest's functions, and Dusk's browser

([
  (member_call_expression object: (_) @check.test name: (name) @name arguments: (arguments . (argument (_) @path)))
  (function_call_expression function: (name) @name arguments: (arguments . (argument (_) @path)))
] @channel.send (#eq? @check.test "$this")
  (#any-of? @name "get" "post" "put" "patch" "delete" "head" "getJson" "postJson" "putJson" "patchJson" "deleteJson") (#set! channel "test client"))
((member_call_expression object: (_) @check.chain name: (name) @name arguments: (arguments . (argument (_) @path))) @channel.send
  (#starts-with? @check.chain "$this->actingAs" "$this->as" "$this->with" "$this->from" "$this->follow" "$this->be(" "actingAs" "with")
  (#any-of? @name "get" "post" "put" "patch" "delete" "head") (#set! channel "test client"))
((member_call_expression name: (name) @name arguments: (arguments . (argument (_) @path))) @channel.send
  (#any-of? @name "getJson" "postJson" "putJson" "patchJson" "deleteJson") (#set! channel "test client"))
((member_call_expression object: [(member_call_expression) (function_call_expression)] @check.chain name: (name) @name arguments: (arguments . (argument (_) @path)))
  @channel.send (#any-of? @name "get" "post" "put" "patch" "delete") (#contains? @path "/" "route(") (#not-contains? @check.chain "Storage" "Http" "disk(")
  (#set! channel "test client"))
((member_call_expression name: (name) @_method arguments: (arguments . (argument [(string) (encapsed_string)] @method) . (argument (_) @path)))
  @channel.send (#any-of? @_method "json" "call" "request") (#contains? @method "GET" "POST" "PUT" "PATCH" "DELETE" "get" "post" "put" "patch" "delete")
  (#set! channel "test client"))
((member_call_expression name: (name) @name arguments: (arguments . (argument (_) @path))) @channel.send
  (#eq? @name "visit") (#contains? @path "/" "route(") (#set! channel "test client") (#set! method "GET"))

; Its jobs

([
  (function_call_expression function: (name) @name arguments: (arguments . (argument (_) @object)))
  (member_call_expression name: (name) @name arguments: (arguments . (argument (_) @object)))
] @hand_over (#any-of? @name "dispatch" "dispatch_sync" "dispatch_now" "dispatchSync" "dispatchNow" "job" "prependToChain" "appendToChain")
  (#set! runs "handle __invoke"))
((scoped_call_expression scope: (_) @_facade name: (name) @name arguments: (arguments (argument [(object_creation_expression) (variable_name) (member_call_expression) (class_constant_access_expression)] @object)+))
  @hand_over (#last-name? @_facade "Bus" "Queue" "Schedule") (#starts-with? @name "dispatch" "push" "later" "job") (#set! runs "handle __invoke"))
((scoped_call_expression scope: (_) @object name: (name) @name) @hand_over
  (#any-of? @name "dispatch" "dispatchSync" "dispatchNow" "dispatchIf" "dispatchUnless" "dispatchAfterResponse" "withChain")
  (#set! runs "handle __invoke") (#set! also))
([
  (scoped_call_expression name: (name) @name arguments: (arguments . (argument (array_creation_expression (array_element_initializer (_) @object)+))))
  (member_call_expression name: (name) @name arguments: (arguments . (argument (array_creation_expression (array_element_initializer (_) @object)+))))
] @hand_over (#any-of? @name "chain" "batch" "bulk" "withChain") (#set! runs "handle __invoke"))
