; Sinatra. A file that does not require it has routes only where an application declares them.

((call !receiver method: (identifier) @name arguments: (argument_list . [(string) (constant) (scope_resolution) (binary)] @path) block: (_) @value)
  @route (#any-of? @name "get" "post" "put" "patch" "delete") (#set! imports "sinatra"))
((call !receiver method: (identifier) @name arguments: (argument_list . (string) @path) block: (_) @value) @route
  (#inside? @route "program" "body_statement/class" "body_statement/do_block/call/body_statement/class")
  (#any-of? @name "get" "post" "put" "patch" "delete") (#contains? @path "/"))
((call !receiver method: (identifier) @_erb arguments: (argument_list . [(simple_symbol) (delimited_symbol)] @path)) @channel.send
  (#eq? @_erb "erb") (#set! channel "view") (#set! edge "calls"))

; Rails. Routes count inside `routes.draw`. `#last-name?` takes a key in both of its spellings.

((call receiver: (_) @check.routes method: (_) @_draw block: (_) @body) @route.group
  (#ends-with? @check.routes "routes") (#any-of? @_draw "draw" "append" "prepend"))
((call
  !receiver method: (_) @name
  arguments: (argument_list
    . [(simple_symbol) (string)] @path
    [(pair key: (_) @_path value: (_) @source) (pair key: (_) @_module value: (_) @module) (pair key: (_) @_as value: (_) @alias)]*)
  block: (_) @body)
  @route.group (#eq? @name "namespace") (#last-name? @_path "path") (#last-name? @_module "module") (#last-name? @_as "as")
  (#set! names_module) (#set! grouped))
; A file that `draw` loads starts with its namespace.
((call !receiver method: (_) @name arguments: (argument_list . (simple_symbol) @path) block: (_) @body) @route.group
  (#inside? @route.group "program") (#eq? @name "namespace") (#contains? @body " resources :" " resource :") (#set! names_module))
((call
  !receiver method: (_) @name
  arguments: (argument_list [
    (pair key: (_) @_path value: (_) @source) (pair key: (_) @_module value: (_) @module)
    (pair key: (_) @_as value: (_) @alias) (pair key: (_) @_controller value: (_) @label)
    [(simple_symbol) (string) (constant) (scope_resolution)] @path
  ]*)
  block: (_) @body)
  @route.group (#eq? @name "scope") (#last-name? @_path "path") (#last-name? @_module "module") (#last-name? @_as "as")
  (#last-name? @_controller "controller") (#set! grouped))
((call !receiver method: (_) @name arguments: (argument_list . [(simple_symbol) (string)] @label) block: (_) @body) @route.group
  (#eq? @name "controller") (#set! grouped))
((call !receiver method: (_) @condition block: (_) @body) @route.group (#eq? @condition "shallow") (#set! grouped))
; A concern stands below an item of each resource that uses it.
((call !receiver method: (_) @name block: (_) @body) @route.group (#eq? @name "concern") (#set! template ":resource/:resource_id") (#set! grouped))
((call !receiver method: (_) @name block: (_) @body) @route.group (#eq? @name "member") (#set! template "../:#") (#set! grouped))
((call !receiver method: (_) @name block: (_) @body) @route.group (#eq? @name "collection") (#set! template "..") (#set! grouped))
((call
  !receiver method: (identifier) @name
  arguments: (argument_list
    . [(simple_symbol) (string)] @path
    [
      (pair key: (_) @_only value: (_) @only) (pair key: (_) @_except value: (_) @except)
      (pair key: (_) @_path value: (_) @source) (pair key: (_) @_module value: (_) @module)
      (pair key: (_) @_as value: (_) @alias) (pair key: (_) @_controller value: (_) @label)
      (pair key: (_) @_param value: (_) @pattern) (pair key: (_) @_shallow value: (true) @condition)
    ]*)
  block: (_)? @body)
  @route.resource (#eq? @name "resources") (#last-name? @_param "param") (#last-name? @_shallow "shallow")
  (#last-name? @_only "only") (#last-name? @_except "except") (#last-name? @_path "path")
  (#last-name? @_module "module") (#last-name? @_as "as") (#last-name? @_controller "controller") (#set! template "*/:?_#") (#set! grouped)
  (#set! routes "GET * index; POST * create; GET */new new; GET */:#/edit edit; GET */:# show; PATCH */:# update; PUT */:# update; DELETE */:# destroy"))
((call
  !receiver method: (identifier) @name
  arguments: (argument_list
    . [(simple_symbol) (string)] @path
    [
      (pair key: (_) @_only value: (_) @only) (pair key: (_) @_except value: (_) @except)
      (pair key: (_) @_path value: (_) @source) (pair key: (_) @_module value: (_) @module)
      (pair key: (_) @_as value: (_) @alias) (pair key: (_) @_controller value: (_) @label)
    ]*)
  block: (_)? @body)
  @route.resource (#eq? @name "resource") (#last-name? @_only "only") (#last-name? @_except "except") (#last-name? @_path "path")
  (#last-name? @_module "module") (#last-name? @_as "as") (#last-name? @_controller "controller") (#set! controller_suffix " in plural") (#set! grouped)
  (#set! routes "POST * create; GET */new new; GET */edit edit; GET * show; PATCH * update; PUT * update; DELETE * destroy"))
((call
  !receiver method: (_) @name
  arguments: (argument_list [(string) @action (pair key: (_) @_to value: (string) @action) (pair key: (_) @_as value: (_) @alias)]+))
  @route (#eq? @name "root") (#last-name? @_to "to") (#last-name? @_as "as") (#set! method "GET") (#set! grouped))
((call
  !receiver method: (_) @name
  arguments: (argument_list
    . [(simple_symbol) (string)] @path
    [(pair key: (_) @_to value: [(string) (simple_symbol)] @action) (pair key: (_) @_as value: (_) @alias) (pair key: (_) @_on value: (_) @item)]+)
    @check.all)
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "match") (#contains? @check.all "on: :collection" ":on => :collection")
  (#last-name? @_to "to" "action") (#last-name? @_as "as") (#last-name? @_on "on") (#set! template "../*") (#set! grouped))
((call
  !receiver method: (_) @name
  arguments: (argument_list
    . [(simple_symbol) (string)] @path
    [(pair key: (_) @_to value: [(string) (simple_symbol)] @action) (pair key: (_) @_as value: (_) @alias) (pair key: (_) @_on value: (_) @item)]+)
    @check.all)
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "match") (#contains? @check.all "on: :member" ":on => :member")
  (#last-name? @_to "to" "action") (#last-name? @_as "as") (#last-name? @_on "on") (#set! template "../:#/*") (#set! grouped))
((call
  !receiver method: (_) @name
  arguments: (argument_list
    . [
      (pair key: (string) @path value: [(string) @action (simple_symbol) @action (_) @value])
      [(string) (simple_symbol) (constant) (scope_resolution) (binary)] @path
    ]
    [
      (pair key: (_) @_to value: [(string) @action (simple_symbol) @action (_) @value])
      (pair key: (_) @_as value: (_) @alias) (pair key: (_) @_controller value: (_) @label)
      (pair key: (_) @_via value: [(array (_)+ @method) (simple_symbol) @method (symbol_array (_)+ @method)])
    ]*))
  @route (#any-of? @name "get" "post" "put" "patch" "delete" "match") (#last-name? @_to "to" "action") (#last-name? @_as "as")
  (#last-name? @_controller "controller") (#last-name? @_via "via") (#set! grouped))

; The clients of Rails' tests, Rack::Test and Capybara

((call !receiver method: (identifier) @name arguments: (argument_list . (simple_symbol) @label)) @channel.send
  (#any-of? @name "get" "post" "put" "patch" "delete" "head") (#set! channel "tested action"))
((call !receiver method: (identifier) @name arguments: (argument_list . (_) @path)) @channel.send
  (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options") (#set! channel "test client"))
((call receiver: (_) @check.client method: (identifier) @name arguments: (argument_list . (_) @path)) @channel.send
  (#ends-with? @check.client "session" "driver" "browser") (#any-of? @name "get" "post" "put" "patch" "delete")
  (#contains? @path "/" "_path" "_url") (#set! channel "test client"))
((call method: (identifier) @name arguments: (argument_list . (_) @path)) @channel.send
  (#eq? @name "visit") (#contains? @path "/" "path" "url") (#set! channel "test client") (#set! method "GET"))

; Active Job, Sidekiq and their like, then Action Mailer

((call receiver: (_)? @object method: (identifier) @name) @hand_over
  (#any-of? @name "perform_later" "perform_now" "perform_async" "perform_in" "perform_at" "perform_bulk" "perform_inline" "perform_sync")
  (#set! runs "perform"))
((call receiver: (_) @check.queue method: (identifier) @name arguments: (argument_list [(constant) (scope_resolution) (call)] @object)) @hand_over
  (#any-of? @check.queue "Resque" "Sidekiq::Client" "Delayed::Job" "ActiveJob") (#starts-with? @name "enqueue" "perform_all_later")
  (#set! runs "perform"))
((call receiver: (call receiver: (_) @object method: (identifier) @action) method: (identifier) @name) @hand_over
  (#any-of? @name "deliver_later" "deliver_later!" "deliver_now" "deliver_now!" "deliver"))
