; What is registered as the implementation of a contract. `stubs.txt` reads the name of its `@type`.

((call_expression
  function: [(selector_expression field: (_) @_name) (identifier) @_name] @type
  arguments: (argument_list . (_) (_) @value .))
  @contract.implementation (#starts-with? @_name "Register") (#ends-with? @_name "Server" "Handlers"))
((call_expression
  function: [(selector_expression field: (_) @_name) (identifier) @_name] @type
  arguments: (argument_list . (_) . (_) @value))
  @contract.implementation (#starts-with? @_name "RegisterHandlersWith"))
((call_expression
  function: [(selector_expression field: (_) @_name) (identifier) @_name] @type
  arguments: (argument_list . (_) @value))
  @contract.implementation
  (#ends-with? @_name "ServiceHandler" "StrictHandler" "WithOptions" "FromMux" "FromMuxWithBaseURL" "APIController" "ApiController"))
((call_expression function: (selector_expression operand: (identifier) @_package) @type arguments: (argument_list . (_) @value))
  @contract.implementation (#ends-with? @_package "connect") (#ends-with? @type "Handler"))

; `var _ pb.CartServer = (*server)(nil)`
((var_spec
  name: (_) @_name
  type: (_) @type
  value: (expression_list [(call_expression function: (parenthesized_expression (unary_expression operand: (_) @value))) (_) @value]))
  @contract.implementation (#eq? @_name "_") (#ends-with? @type "Server" "Handler" "ServerInterface"))
