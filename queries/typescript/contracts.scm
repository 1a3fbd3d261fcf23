; What is registered as the implementation of a service: Connect, grpc-js and nice-grpc.

((call_expression
  function: (member_expression property: (_) @_name)
  arguments: (arguments . [(identifier) (member_expression)] @type . (_) @value))
  @contract.implementation (#any-of? @_name "service" "addService"))
((call_expression function: (member_expression property: (_) @_name) arguments: (arguments . (_) @type . (_) @value .))
  @contract.implementation (#eq? @_name "add") (#set! imports "nice-grpc"))

; NestJS

((decorator (call_expression function: (_) @_name arguments: (arguments . (_) @path . (_) @path))) @channel.serve
  (#any-of? @_name "GrpcMethod" "GrpcStreamMethod" "GrpcStreamCall") (#set! channel "rpc handler") (#set! template "$1/$2"))
((decorator (call_expression function: (_) @_name arguments: (arguments . (_) @path))) @channel.serve
  (#any-of? @_name "GrpcMethod" "GrpcStreamMethod" "GrpcStreamCall") (#set! channel "rpc handler") (#set! template "$1/$0"))
((decorator (call_expression function: (_) @_name)) @channel.serve
  (#any-of? @_name "GrpcMethod" "GrpcStreamMethod" "GrpcStreamCall") (#set! channel "rpc handler") (#set! template "$class/$0"))

; Connect Query

((call_expression arguments: (arguments . (member_expression object: (member_expression object: (_) @label property: (_) @_method) property: (_) @label)))
  @channel.send (#eq? @_method "method") (#set! imports "@connectrpc/connect-query") (#set! channel "rpc") (#set! template "$1/$2"))

; openapi-fetch, whose paths are those of the contract.

((call_expression function: (member_expression property: (_) @name) arguments: (arguments . (string) @path))
  @channel.send (#any-of? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#contains? @path "/")
  (#set! channel "http") (#set! template "$?$1"))
