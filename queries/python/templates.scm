; Who renders a template: Django's shortcuts and loaders, Flask's, Starlette's and Jinja's own.

((call function: [(identifier) @_name (attribute attribute: (_) @_name)] arguments: (argument_list
    (keyword_argument name: (_) @_key value: [(string) (binary_operator) (identifier) (attribute) (list) (conditional_expression)] @path)))
  @channel.send (#any-of? @_name "TemplateResponse" "get_template") (#any-of? @_key "name" "template")
  (#set! channel "template") (#set! edge "calls")
  (#set! imports "django flask jinja2 fastapi starlette quart"))
((call function: [(identifier) @_name (attribute attribute: (_) @_name)] arguments: (argument_list . [(identifier) (attribute)] @check.request . [(string) (binary_operator) (identifier) (attribute) (list) (call) (conditional_expression)] @path))
  @channel.send (#any-of? @_name "render" "TemplateResponse") (#ends-with? @check.request "request" "req")
  (#set! channel "template") (#set! edge "calls")
  (#set! imports "django flask jinja2 fastapi starlette quart"))
((call function: [(identifier) @_name (attribute attribute: (_) @_name)] arguments: (argument_list . [(string) (binary_operator) (identifier) (attribute) (list) (call) (conditional_expression)] @path))
  @channel.send
  (#any-of? @_name "render_template" "render_to_string" "get_template" "select_template" "get_or_select_template" "stream_template"
    "TemplateResponse" "SimpleTemplateResponse" "render_to_response" "get_template_attribute" "inclusion_tag")
  (#not-ends-with? @path "request" "context" "ctx" "template_string") (#set! channel "template") (#set! edge "calls")
  (#set! imports "django flask jinja2 fastapi starlette quart"))

; An application wraps those. Whatever is handed the name of a template is taken to render it,
; unless it is known to do something else with a name. A test that asserts one only refers to it.

((call function: (attribute attribute: (_) @_name) arguments: (argument_list (string) @path))
  @channel.send (#any-of? @_name "assertTemplateUsed" "assertTemplateNotUsed") (#set! channel "template") (#set! edge "references")
  (#set! imports "django flask jinja2 fastapi starlette quart"))
((call arguments: (argument_list (keyword_argument name: (_) @_key value: [(string) (binary_operator left: (string))] @path)))
  @channel.send (#ends-with? @_key "template_name" "template") (#contains? @path ".ht" ".txt" ".xml" ".j" ".md")
  (#set! channel "template") (#set! edge "calls"))
((call function: [(identifier) @_name (attribute attribute: (_) @_name)] arguments: (argument_list (string (string_content) @check.end . (string_end)) @path))
  @channel.send
  (#not-any-of? @_name "open" "join" "joinpath" "Path" "path" "re_path" "url" "route" "get" "post" "redirect" "endswith" "replace" "glob"
    "rglob" "exists" "print" "send_file" "send_from_directory" "send_static_file" "FileResponse" "url_for" "static" "split")
  (#not-starts-with? @_name "assert") (#ends-with? @check.end ".html" ".j2" ".jinja" ".jinja2")
  (#set! channel "template") (#set! edge "calls"))
((call function: [(identifier) @_name (attribute attribute: (_) @_name)] arguments: (argument_list . (string) @path))
  @channel.send (#contains? @_name "render" "tmpl" "template") (#contains? @path ".txt" ".xml" ".json" ".md")
  (#set! channel "template") (#set! edge "calls"))

; A view, a form or a widget names the template that it renders, and so does a page of the admin.

((assignment left: [(identifier) (attribute)] @check.name right: [(string) (binary_operator left: (string)) (list . (string)) (identifier)] @path)
  @channel.send (#ends-with? @check.name "template_name" "template_names") (#not-ends-with? @path "template_name" "template")
  (#set! channel "template") (#set! edge "calls"))
((assignment left: (identifier) @check.name right: (string) @path)
  @channel.send (#contains? @check.name "template") (#contains? @path ".html" ".txt") (#inside? @channel.send "expression_statement/block/class_definition")
  (#set! channel "template") (#set! edge "calls"))
((function_definition name: (_) @check.name body: (block (return_statement (_) @path)))
  @channel.send (#eq? @check.name "get_template_names") (#contains? @path ".html" ".txt")
  (#set! channel "template") (#set! edge "calls") (#set! of_declaration))

; A generic view that names none renders the one that is called after its model.

((class_definition superclasses: (argument_list [(identifier) (attribute)] @check.base)
    body: (block (expression_statement (assignment left: (identifier) @check.key right: [(identifier) @label (attribute attribute: (_) @label)]))) @check.body)
  @channel.send (#ends-with? @check.base "ListView") (#eq? @check.key "model") (#not-contains? @check.body "template_name")
  (#set! channel "template") (#set! edge "calls") (#set! template "$?/$1_list.html") (#set! lower_case) (#set! of_declaration) (#set! imports "django"))
((class_definition superclasses: (argument_list [(identifier) (attribute)] @check.base)
    body: (block (expression_statement (assignment left: (identifier) @check.key right: [(identifier) @label (attribute attribute: (_) @label)]))) @check.body)
  @channel.send (#ends-with? @check.base "DetailView") (#eq? @check.key "model") (#not-contains? @check.body "template_name")
  (#set! channel "template") (#set! edge "calls") (#set! template "$?/$1_detail.html") (#set! lower_case) (#set! of_declaration) (#set! imports "django"))
((class_definition superclasses: (argument_list [(identifier) (attribute)] @check.base)
    body: (block (expression_statement (assignment left: (identifier) @check.key right: [(identifier) @label (attribute attribute: (_) @label)]))) @check.body)
  @channel.send (#ends-with? @check.base "CreateView" "UpdateView") (#eq? @check.key "model") (#not-contains? @check.body "template_name")
  (#set! channel "template") (#set! edge "calls") (#set! template "$?/$1_form.html") (#set! lower_case) (#set! of_declaration) (#set! imports "django"))
((class_definition superclasses: (argument_list [(identifier) (attribute)] @check.base)
    body: (block (expression_statement (assignment left: (identifier) @check.key right: [(identifier) @label (attribute attribute: (_) @label)]))) @check.body)
  @channel.send (#ends-with? @check.base "DeleteView") (#eq? @check.key "model") (#not-contains? @check.body "template_name")
  (#set! channel "template") (#set! edge "calls") (#set! template "$?/$1_confirm_delete.html") (#set! lower_case) (#set! of_declaration) (#set! imports "django"))

; Filters: Django's library, Flask's application and blueprints, and Jinja's environment.

((decorator (call function: (attribute) @check.name arguments: (argument_list [(string) @path (keyword_argument name: (_) @check.key value: (string) @path)])))
  @channel.serve (#ends-with? @check.name "register.filter" "template_filter" "library.filter") (#eq? @check.key "name") (#set! channel "template filter"))
((decorator [(attribute) @check.name (call function: (attribute) @check.name)])
  @channel.serve (#ends-with? @check.name "register.filter" "template_filter" "library.filter") (#set! channel "template filter"))
((call function: (attribute) @check.name arguments: (argument_list . (string) @path . [(identifier) (attribute)] @value))
  @channel.serve (#ends-with? @check.name "register.filter") (#set! channel "template filter")
  (#set! imports "django flask jinja2 fastapi starlette quart"))
((call function: (attribute) @check.name arguments: (argument_list . [(identifier) (attribute)] @value [(string) @path (keyword_argument name: (_) @check.key value: (string) @path)]?))
  @channel.serve (#ends-with? @check.name "register.filter" "template_filter") (#eq? @check.key "name") (#set! channel "template filter")
  (#set! imports "django flask jinja2 fastapi starlette quart"))
((assignment left: (subscript value: (attribute attribute: (_) @check.table) subscript: (string) @path) right: (_) @value)
  @channel.serve (#eq? @check.table "filters") (#set! channel "template filter"))
((call function: (attribute) @check.name arguments: (argument_list
    [(keyword_argument name: (_) @label value: (_) @value) (dictionary (pair key: (string) @label value: (_) @value)+)]+))
  @channel.serve (#ends-with? @check.name ".filters.update") (#set! channel "template filter") (#set! each)
  (#set! imports "django flask jinja2 fastapi starlette quart"))

; Tags, and Jinja's global functions. The first argument of an inclusion tag is its template.

((decorator (call function: (attribute) @check.name arguments: (argument_list (keyword_argument name: (_) @check.key value: (string) @path))))
  @channel.serve (#ends-with? @check.name "register.tag" "simple_tag" "simple_block_tag" "inclusion_tag" "template_global" "library.global_function")
  (#eq? @check.key "name") (#set! channel "template tag"))
((decorator (call function: (attribute) @check.name arguments: (argument_list . (string) @path)))
  @channel.serve (#ends-with? @check.name "register.tag" "template_global") (#set! channel "template tag"))
((decorator [(attribute) @check.name (call function: (attribute) @check.name)])
  @channel.serve (#ends-with? @check.name "register.tag" "simple_tag" "simple_block_tag" "inclusion_tag" "template_global" "library.global_function")
  (#set! channel "template tag"))
((call function: (attribute) @check.name arguments: (argument_list . (string) @path . [(identifier) (attribute)] @value))
  @channel.serve (#ends-with? @check.name "register.tag") (#set! channel "template tag")
  (#set! imports "django flask jinja2 fastapi starlette quart"))
((call function: (attribute) @check.name arguments: (argument_list . [(identifier) (attribute)] @value [(string) @path (keyword_argument name: (_) @check.key value: (string) @path)]?))
  @channel.serve (#ends-with? @check.name "register.tag" "simple_tag" "template_global") (#eq? @check.key "name") (#set! channel "template tag")
  (#set! imports "django flask jinja2 fastapi starlette quart"))
((assignment left: (subscript value: (attribute attribute: (_) @check.table) subscript: (string) @path) right: (_) @value)
  @channel.serve (#eq? @check.table "globals") (#set! channel "template tag"))
((call function: (attribute) @check.name arguments: (argument_list
    [(keyword_argument name: (_) @label value: (_) @value) (dictionary (pair key: (string) @label value: (_) @value)+)]+))
  @channel.serve (#ends-with? @check.name ".globals.update") (#set! channel "template tag") (#set! each)
  (#set! imports "django flask jinja2 fastapi starlette quart"))

; Jinja's tests.

((decorator (call function: (attribute) @check.name arguments: (argument_list [(string) @path (keyword_argument value: (string) @path)]?)))
  @channel.serve (#ends-with? @check.name "template_test") (#set! channel "template test"))
((assignment left: (subscript value: (attribute attribute: (_) @check.table) subscript: (string) @path) right: (_) @value)
  @channel.serve (#eq? @check.table "tests") (#set! channel "template test"))
