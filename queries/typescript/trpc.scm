; tRPC. The words of its clients are in `src/lang/typescript/trpc.rs`.

; A procedure is a chain of calls that ends with its kind and its resolver.

((pair
  key: [(property_identifier) (string)] @name
  value: [
    (call_expression
      function: (member_expression) @check.chain
      arguments: (arguments . [(arrow_function) (function_expression) (generator_function)] .))
    (call_expression function: (member_expression object: (_) @check.builder) @check.chain)
  ] @value)
  @define.variable
  (#ends-with? @check.chain ".query" ".mutation" ".subscription") (#contains? @check.builder "rocedure" ".input(" ".output(")
  (#set! endpoint) (#set! decorated))
((variable_declarator
  name: (identifier) @pattern
  value: (call_expression function: (member_expression object: (_) @check.builder) @check.chain) @value)
  @variable
  (#ends-with? @check.chain ".query" ".mutation" ".subscription") (#contains? @check.builder "rocedure" ".input(" ".output(")
  (#set! endpoint) (#set! decorated))

; Clients are typed with the router whose paths they spell.

((type_alias_declaration name: (_) @check.name value: [(type_query) (generic_type) (lookup_type)] @value) @channel.serve
  (#ends-with? @check.name "Router" "RouterType") (#set! channel "trpc") (#set! template "") (#set! also))
((type_alias_declaration name: (_) @check.name value: (type_query) @value) @channel.serve
  (#ends-with? @check.name "Router" "RouterType") (#set! channel "trpc") (#set! template "$0 "))
((variable_declarator name: (identifier) @check.name value: (call_expression) @value) @channel.serve
  (#any-of? @check.name "appRouter" "rootRouter") (#set! channel "trpc") (#set! template "") (#set! also))

; A caller can be made of any router.

((variable_declarator
  name: (identifier) @label
  value: [(call_expression arguments: (arguments . [(object) (identifier)])) (satisfies_expression) (object)] @value)
  @channel.serve (#ends-with? @label "outer") (#set! channel "trpc") (#set! template "$1 "))
