; These come before the patterns of C#. What the scanner adds to a file has no text.

((class_declaration name: (_) @_name body: (_) @body) @define.class (#eq? @_name "") (#set! name "@code") (#set! hidden) (#set! unqualified))
((destructor_declaration name: (_) @_name body: (_) @body) @define.function (#eq? @_name ""))
((using_directive name: (_) @alias "=" (_) @path) @import.name (#set! rooted) (#set! exported))
((using_directive (_) @path) @import.all (#set! rooted) (#set! exported))

; `@model` is an event, and `@page` a field without a type.

((event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @_name))) @define.variable
  (#eq? @_name "") (#set! name "Model") (#set! hidden))
((field_declaration
  (variable_declaration type: (_) @_type [(variable_declarator name: (_) @_name (string_literal) @name) (variable_declarator name: (_) @name)]))
  @define.variable (#eq? @_type "") (#set! constant) (#set! hidden))
((event_field_declaration (variable_declaration type: (_) @label (variable_declarator name: (_) @_name))) @channel.send
  (#eq? @_name "") (#set! channel "page handlers") (#set! edge "calls"))

; The files that count in each one below them

((class_declaration name: (_) @label) @channel.send (#eq? @label "") (#set! channel "razor imports") (#set! edge "references") (#set! also))
((class_declaration name: (_) @label) @channel.send (#eq? @label "") (#set! channel "razor start") (#set! edge "calls"))

; A component's tag and `@layout` are a `sizeof`. `<partial>` and `asp-action` throw their strings.

(sizeof_expression type: (_) @type) @forward
([(sizeof_expression type: (_) @label) (typeof_expression type: (_) @label)] @channel.send (#set! channel "razor component") (#set! edge "calls"))
((throw_statement (string_literal) @path) @channel.send (#set! channel "razor view") (#set! edge "calls"))
((throw_statement (tuple_expression . (argument (string_literal) @path) . (argument (string_literal) @path))) @channel.send
  (#set! channel "controller action") (#set! template "$1/$2") (#set! edge "references"))
((throw_statement (parenthesized_expression (string_literal) @path)) @channel.send (#set! channel "controller action") (#set! edge "references"))

; Helpers and properties that name a view

((assignment_expression left: (identifier) @_name right: [(string_literal) (conditional_expression)] @path) @channel.send
  (#eq? @_name "Layout") (#set! channel "razor view") (#set! edge "calls"))
((invocation_expression function: (member_access_expression name: (identifier) @name) arguments: (argument_list . (argument (_) @path)))
  @channel.send (#any-of? @name "Partial" "PartialAsync" "RenderPartial" "RenderPartialAsync") (#set! channel "razor view") (#set! edge "calls"))
((invocation_expression function: (member_access_expression) @_call arguments: (argument_list . (argument (string_literal) @path)))
  @channel.send (#eq? @_call "Component.InvokeAsync") (#set! channel "view component") (#set! template "$1ViewComponent") (#set! edge "calls"))
