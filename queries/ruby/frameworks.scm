; Sinatra
((call !receiver method: (_) @name arguments: (argument_list . (string) @path) block: (_) @value) @route
  (#any-of? @name "get" "post" "put" "patch" "delete") (#contains? @path "/"))

; Rails. Routes count inside `routes.draw`.

((call receiver: (_) @check.routes method: (_) @_draw block: (_) @body) @route.group (#ends-with? @check.routes "routes") (#eq? @_draw "draw"))
((call !receiver method: (_) @_name arguments: (argument_list . [(simple_symbol) (string)] @path) block: (_) @body) @route.group
  (#eq? @_name "namespace") (#set! names_module) (#set! grouped))
((call
  !receiver method: (_) @_name
  arguments: (argument_list . [(simple_symbol) (string)]? @path (pair key: (_) @_key value: (_) @module)?) block: (_) @body)
  @route.group (#eq? @_name "scope") (#eq? @_key "module") (#set! grouped))
((call !receiver method: (_) @_name block: (_) @body) @route.group (#eq? @_name "member") (#set! template "../:id") (#set! grouped))
((call !receiver method: (_) @_name block: (_) @body) @route.group (#eq? @_name "collection") (#set! template "..") (#set! grouped))
((call
  !receiver method: (identifier) @name
  arguments: (argument_list
    . (simple_symbol) @path
    [(pair key: (_) @_only value: (_) @only) (pair key: (_) @_except value: (_) @except)]?)
  block: (_)? @body)
  @route.resource (#eq? @name "resources") (#eq? @_only "only") (#eq? @_except "except") (#set! template "*/:?_id") (#set! grouped)
  (#set! routes "GET * index; POST * create; GET */new new; GET */:id/edit edit; GET */:id show; PATCH */:id update; PUT */:id update; DELETE */:id destroy"))
((call
  !receiver method: (identifier) @name
  arguments: (argument_list
    . (simple_symbol) @path
    [(pair key: (_) @_only value: (_) @only) (pair key: (_) @_except value: (_) @except)]?)
  block: (_)? @body)
  @route.resource (#eq? @name "resource") (#eq? @_only "only") (#eq? @_except "except") (#set! controller_suffix "s") (#set! grouped)
  (#set! routes "POST * create; GET */new new; GET */edit edit; GET * show; PATCH * update; PUT * update; DELETE * destroy"))
((call !receiver method: (_) @name arguments: (argument_list [(string) @action (pair value: (string) @action)])) @route
  (#eq? @name "root") (#set! method "GET") (#set! grouped))
((call !receiver method: (_) @name arguments: (argument_list . (simple_symbol) @path (pair key: (_) @_on value: (_) @_scope))) @route
  (#any-of? @name "get" "post" "put" "patch" "delete") (#eq? @_on "on") (#eq? @_scope ":collection") (#set! template "../*") (#set! grouped))
((call !receiver method: (_) @name arguments: (argument_list . (simple_symbol) @path (pair key: (_) @_on value: (_) @_scope))) @route
  (#any-of? @name "get" "post" "put" "patch" "delete") (#eq? @_on "on") (#eq? @_scope ":member") (#set! template "../:id/*") (#set! grouped))
((call
  !receiver method: (_) @name
  arguments: [
    (argument_list . [(string) (simple_symbol)] @path (pair key: (_) @_key value: (string) @action))
    (argument_list . (pair key: (string) @path value: (string) @action))
    (argument_list . [(string) (simple_symbol)] @path)
  ])
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "match") (#eq? @_key "to") (#set! grouped))
