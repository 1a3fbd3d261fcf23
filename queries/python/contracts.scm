; A servicer of gRPC need not derive from the generated one.

((call function: (_) @type arguments: (argument_list . (_) @value)) @contract.implementation
  (#ends-with? @type "Servicer_to_server"))
