; Laravel

([
  (scoped_call_expression
    scope: (_) @check.start name: (_) @name
    arguments: (arguments . (argument [(string) (encapsed_string)] @path) . (argument [
      (array_creation_expression . (_ (class_constant_access_expression . (_) @controller)) . (_ (string) @action))
      (string) @action
      (_) @value
    ])))
  (member_call_expression
    object: (_) @check.start name: (_) @name
    arguments: (arguments . (argument [(string) (encapsed_string)] @path) . (argument [
      (array_creation_expression . (_ (class_constant_access_expression . (_) @controller)) . (_ (string) @action))
      (string) @action
      (_) @value
    ])))
] @route (#starts-with? @check.start "Route") (#any-of? @name "get" "post" "put" "patch" "delete" "options" "any"))
((scoped_call_expression
  scope: (_) @_facade name: (_) @name
  arguments: (arguments . (argument (string) @path) . (argument (class_constant_access_expression . (_) @controller))))
  @route.resource (#eq? @_facade "Route") (#eq? @name "apiResource")
  (#set! routes "GET * index; POST * store; GET */{?} show; PUT */{?} update; PATCH */{?} update; DELETE */{?} destroy"))
((scoped_call_expression
  scope: (_) @_facade name: (_) @name
  arguments: (arguments . (argument (string) @path) . (argument (class_constant_access_expression . (_) @controller))))
  @route.resource (#eq? @_facade "Route") (#eq? @name "resource")
  (#set! routes "GET * index; POST * store; GET */{?} show; PUT */{?} update; PATCH */{?} update; DELETE */{?} destroy; GET */create create; GET */{?}/edit edit"))
((scoped_call_expression
  scope: (_) @_facade name: (_) @_group
  arguments: (arguments
    . (argument (array_creation_expression (array_element_initializer . (string) @_key . (string) @path)))
    . (argument) @body))
  @route.group (#eq? @_facade "Route") (#eq? @_group "group") (#contains? @_key "prefix"))
((member_call_expression
  object: [
    (_ name: (_) @_prefix arguments: (arguments (argument (string) @path)))
    (_ object: (_ name: (_) @_prefix arguments: (arguments (argument (string) @path))))
    (_ object: (_ object: (_ name: (_) @_prefix arguments: (arguments (argument (string) @path)))))
    (_ name: (_) @_controller arguments: (arguments (argument (class_constant_access_expression . (_) @controller))))
  ]
  name: (_) @_group arguments: (_) @body)
  @route.group (#eq? @_prefix "prefix") (#eq? @_controller "controller") (#eq? @_group "group"))
