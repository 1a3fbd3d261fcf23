; Sinatra
((call !receiver method: (_) @name arguments: (argument_list . (string) @source) block: (_) @value) @route
  (#any-of? @name "get" "post" "put" "patch" "delete") (#contains? @source "/"))

; Rails. Routes count inside `routes.draw`. In a rule's name `*` is its source and `?` the singular.

((call receiver: (_) @check.routes method: (_) @_draw block: (_) @body) @route.group (#ends-with? @check.routes "routes") (#eq? @_draw "draw"))
((call !receiver method: (_) @_name arguments: (argument_list . [(simple_symbol) (string)] @source) block: (_) @body) @route.group
  (#eq? @_name "namespace") (#set! namespace) (#set! nested))
((call
  !receiver method: (_) @_name
  arguments: (argument_list . [(simple_symbol) (string)]? @source (pair key: (_) @_key value: (_) @path)?) block: (_) @body)
  @route.group (#eq? @_name "scope") (#eq? @_key "module") (#set! nested))
((call !receiver method: (_) @_name block: (_) @body) @route.group (#eq? @_name "member") (#set! name "../:id") (#set! nested))
((call !receiver method: (_) @_name block: (_) @body) @route.group (#eq? @_name "collection") (#set! name "..") (#set! nested))
((call
  !receiver method: (identifier) @name
  arguments: (argument_list
    . (simple_symbol) @source
    [(pair key: (_) @_only value: (_) @item) (pair key: (_) @_except value: (_) @except)]?)
  block: (_)? @body)
  @route.resource (#eq? @name "resources") (#eq? @_only "only") (#eq? @_except "except") (#set! name "*/:?_id") (#set! nested)
  (#set! via "GET * index; POST * create; GET */new new; GET */:id/edit edit; GET */:id show; PATCH */:id update; PUT */:id update; DELETE */:id destroy"))
((call
  !receiver method: (identifier) @name
  arguments: (argument_list
    . (simple_symbol) @source
    [(pair key: (_) @_only value: (_) @item) (pair key: (_) @_except value: (_) @except)]?)
  block: (_)? @body)
  @route.resource (#eq? @name "resource") (#eq? @_only "only") (#eq? @_except "except") (#set! implicit "s") (#set! nested)
  (#set! via "POST * create; GET */new new; GET */edit edit; GET * show; PATCH * update; PUT * update; DELETE * destroy"))
((call !receiver method: (_) @name arguments: (argument_list [(string) @alias (pair value: (string) @alias)])) @route
  (#eq? @name "root") (#set! via "GET") (#set! nested))
((call !receiver method: (_) @name arguments: (argument_list . (simple_symbol) @source (pair key: (_) @_on value: (_) @_scope))) @route
  (#any-of? @name "get" "post" "put" "patch" "delete") (#eq? @_on "on") (#eq? @_scope ":collection") (#set! name "../*") (#set! nested))
((call !receiver method: (_) @name arguments: (argument_list . (simple_symbol) @source (pair key: (_) @_on value: (_) @_scope))) @route
  (#any-of? @name "get" "post" "put" "patch" "delete") (#eq? @_on "on") (#eq? @_scope ":member") (#set! name "../:id/*") (#set! nested))
((call
  !receiver method: (_) @name
  arguments: [
    (argument_list . [(string) (simple_symbol)] @source (pair key: (_) @_key value: (string) @alias))
    (argument_list . (pair key: (string) @source value: (string) @alias))
    (argument_list . [(string) (simple_symbol)] @source)
  ])
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "match") (#eq? @_key "to") (#set! nested))
