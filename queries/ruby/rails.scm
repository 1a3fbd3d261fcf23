; Views. `src/lang/ruby/rails/views.rs` says what the name of one means on each of these channels.

((pair key: (_) @_key value: (_) @path) @channel.send (#last-name? @_key "partial" "spacer_template") (#set! channel "partial") (#set! edge "calls"))
((call method: (identifier) @_render arguments: (argument_list (pair key: (_) @_key value: [(string) (simple_symbol)] @path))) @channel.send
  (#any-of? @_render "render" "render_to_string") (#last-name? @_key "layout") (#set! channel "layout") (#set! edge "calls") (#set! also))
((call !receiver method: (identifier) @_layout arguments: (argument_list . (string) @path)) @channel.send
  (#eq? @_layout "layout") (#set! channel "layout") (#set! edge "calls"))
((call method: (identifier) @_render arguments: (argument_list (pair key: (_) @_key value: (_) @path))) @channel.send
  (#any-of? @_render "render" "render_to_string" "mail") (#last-name? @_key "template" "action" "template_name")
  (#set! channel "view") (#set! edge "calls"))
((call method: (identifier) @_render arguments: (argument_list . [(string) (simple_symbol) (conditional)] @path)) @channel.send
  (#any-of? @_render "render" "render_to_string") (#set! channel "view or partial") (#set! edge "calls"))
((call !receiver method: (identifier) @_render arguments: (argument_list . [(instance_variable) (identifier) (call)] @type)) @channel.send
  (#eq? @_render "render") (#set! channel "partial of class") (#set! edge "calls"))
((call method: (identifier) @_partial arguments: (argument_list . (string) @path)) @channel.send
  (#eq? @_partial "partial!") (#set! channel "partial") (#set! edge "calls"))

; A view sees the methods that its controller exposes, and the variables that its action assigns.

((call !receiver method: (identifier) @_expose arguments: (argument_list (simple_symbol)+ @name)) @generate
  (#eq? @_expose "helper_method") (#set! members "quiet exposed-{name}"))
((class name: (_) @check.name) @generate (#ends-with? @check.name "Controller" "Mailer") (#set! marks "renders"))
((assignment left: (instance_variable) @label right: (_) @value) @generate
  (#inside? @generate "body_statement/method") (#set! when "renders") (#set! members "quiet {name}{label} -> @value"))

; Forms and buttons send a POST unless they name another method.

((call
  !receiver method: (identifier) @_form
  arguments: (argument_list [(pair key: (_) @_url value: (_) @path) (pair key: (_) @_method value: (_) @method)]+) @check.all)
  @channel.send (#any-of? @_form "form_with" "form_for" "simple_form_for") (#contains? @check.all "url:" ":url")
  (#last-name? @_url "url") (#last-name? @_method "method") (#set! channel "http") (#set! method "POST"))
((call
  !receiver method: (identifier) @_form
  arguments: (argument_list [(identifier) (call) (string)] @path (pair key: (_) @_method value: (_) @method)?))
  @channel.send (#any-of? @_form "form_tag" "button_to") (#contains? @path "/" "_path" "_url") (#last-name? @_method "method")
  (#set! channel "http") (#set! method "POST"))
((call
  !receiver method: (identifier) @_link
  arguments: (argument_list
    [(identifier) (call) (string)] @path
    [(pair key: (_) @_method value: (_) @method) (pair value: (hash (pair key: (_) @_method value: (_) @method)))]))
  @channel.send (#eq? @_link "link_to") (#contains? @path "/" "_path" "_url") (#last-name? @_method "method" "turbo_method")
  (#set! channel "http"))
