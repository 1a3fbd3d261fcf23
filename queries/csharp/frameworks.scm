; ASP.NET's controllers, then its minimal APIs. An empty template is the root, while an action with
; none at all goes by its name.

((attribute
  name: (_) @_name
  (attribute_argument_list . (attribute_argument . [(string_literal) (verbatim_string_literal) (interpolated_string_expression) (identifier) (member_access_expression) (binary_expression)] @path .)))
  @route.mount (#eq? @_name "Route") (#set! template "/*"))
((attribute name: (_) @name (attribute_argument_list . (attribute_argument . (string_literal . (_) @check.path) @path))) @route
  (#any-of? @name "HttpGet" "HttpPost" "HttpPut" "HttpPatch" "HttpDelete" "HttpHead" "HttpOptions")
  (#starts-with? @check.path "/" "~/") (#set! absolute "~")
  (#set! class_placeholder "[controller] Controller") (#set! method_placeholder "[action] Async"))
((attribute
  name: (_) @name
  (attribute_argument_list . (attribute_argument . [(string_literal) (verbatim_string_literal) (interpolated_string_expression) (identifier) (member_access_expression) (binary_expression)] @path .)))
  @route (#any-of? @name "HttpGet" "HttpPost" "HttpPut" "HttpPatch" "HttpDelete" "HttpHead" "HttpOptions") (#set! template "/*")
  (#set! class_placeholder "[controller] Controller") (#set! method_placeholder "[action] Async"))
((attribute name: (_) @name) @route
  (#any-of? @name "HttpGet" "HttpPost" "HttpPut" "HttpPatch" "HttpDelete" "HttpHead" "HttpOptions")
  (#set! class_placeholder "[controller] Controller") (#set! method_placeholder "[action] Async"))
((invocation_expression
  function: (member_access_expression expression: (_) @object name: (_) @name)
  arguments: (argument_list . (argument (_) @path) . (argument (_) @value .)))
  @route (#any-of? @name "MapGet" "MapPost" "MapPut" "MapPatch" "MapDelete"))
((invocation_expression
  function: (member_access_expression expression: (_) @object name: (_) @_name)
  arguments: (argument_list . (argument (_) @path)))
  @route.router (#eq? @_name "MapGroup"))

; The view of an action has the action's name, unless it is given one.

((invocation_expression
  function: [(identifier) @name (member_access_expression expression: "this" name: (identifier) @name)]
  arguments: (argument_list . (argument . [(string_literal) (interpolated_string_expression) (invocation_expression function: (identifier) @_nameof)] @path)))
  @channel.send (#any-of? @name "View" "PartialView" "Partial") (#eq? @_nameof "nameof") (#set! channel "razor view") (#set! edge "calls"))
((invocation_expression function: [(identifier) @name (member_access_expression expression: "this" name: (identifier) @name)]) @channel.send
  (#any-of? @name "View" "PartialView") (#set! channel "razor view") (#set! edge "calls"))

; Code that renders a Blazor component

((generic_name (identifier) @name (type_argument_list . (_) @label .)) @channel.send
  (#any-of? @name "RenderComponent" "Render" "OpenComponent" "MapRazorComponents" "AddChildContent" "Show" "ShowAsync")
  (#set! channel "razor component") (#set! edge "calls"))

((method_declaration returns: (_) @check.result name: (_) @_name) @channel.serve
  (#any-of? @_name "Invoke" "InvokeAsync") (#contains? @check.result "IViewComponentResult") (#set! channel "view component") (#set! template "$class"))

; HttpClient

((invocation_expression
  function: (member_access_expression name: [(identifier) @name (generic_name (identifier) @name)])
  arguments: (argument_list . (argument (_) @path)))
  @channel.send (#any-of? @name "GetFromJsonAsync" "PostAsJsonAsync" "PutAsJsonAsync" "PatchAsJsonAsync" "DeleteFromJsonAsync") (#set! channel "http"))
((invocation_expression
  function: (member_access_expression expression: (_) @object name: (identifier) @name)
  arguments: (argument_list . (argument (_) @path)))
  @channel.send (#any-of? @name "GetAsync" "GetStringAsync" "GetStreamAsync" "GetByteArrayAsync" "PostAsync" "PutAsync" "PatchAsync" "DeleteAsync")
  (#set! channel "http") (#set! from "HttpClient IHttpClientFactory WebApplicationFactory TestServer System.Net.Http"))
((object_creation_expression type: (identifier) @_type arguments: (argument_list . (argument (_) @method) . (argument (_) @path))) @channel.send
  (#eq? @_type "HttpRequestMessage") (#set! channel "http"))

; MediatR's requests and notifications, which go to the handlers of their type

((method_declaration name: (_) @_name parameters: (parameter_list . (parameter) . (parameter type: (_) @_token) .) body: (_))
  @event.listener (#eq? @_name "Handle") (#eq? @_token "CancellationToken"))
((invocation_expression function: (member_access_expression name: (identifier) @name) arguments: (argument_list . (argument) @value))
  @event.emit (#any-of? @name "Send" "Publish"))
