; `src/lang/openapi/operations.rs` writes each operation as a call with these statements in it.

(arrow_function body: (_) @body) @define.function
((call_expression arguments: (arguments . (array . (_) @name) @path . (_) @value)) @route (#set! keeps_slash))
(array . (_) @_method [(identifier) @label (number) @item]+) @string

; Its id, in each group that a generator may put it in. Clients reach it, and it its implementations.

((throw_statement (array . (_) @label (_)? @label)) @channel.serve (#set! channel "operation") (#set! template "$2/$1") (#set! also))
((throw_statement (array . (_) @label (_)? @label)) @channel.send
  (#set! channel "operation handler") (#set! template "$2/$1") (#set! edge "handles"))

; A function that it names by a dotted path, as for Connexion.

((unary_expression (array . (_) @label . (_) @label)) @channel.send
  (#set! channel "operation function") (#set! template "$2.$1") (#set! edge "handles"))

; The route in code that has its method and its path.

((return_statement (array . (_) @method) @path) @channel.send (#set! channel "http") (#set! edge "handles"))
