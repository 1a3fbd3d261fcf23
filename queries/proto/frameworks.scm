; Clients reach an RPC, which hands the call on to its implementations.

((rpc (rpc_name) @label) @channel.serve (#set! channel "rpc") (#set! template "$class/$1") (#set! also))
((rpc (rpc_name) @label) @channel.send
  (#set! channel "rpc handler") (#set! template "$class/$1") (#set! edge "handles") (#set! of_declaration))

; `google.api.http`: a field of the option or of its block, and in that `additional_bindings` and `custom`.

((option (full_ident) @_option (identifier) @name (constant (string) @path)) @route
  (#eq? @_option "google.api.http") (#any-of? @name "get" "put" "post" "delete" "patch"))
((option (full_ident) @_option (constant (block_lit (identifier) @name . (constant (string) @path)))) @route
  (#eq? @_option "google.api.http") (#any-of? @name "get" "put" "post" "delete" "patch"))
((block_lit (identifier) @name . (constant (string) @path)) @route
  (#any-of? @name "get" "put" "post" "delete" "patch") (#inside? @route "constant/block_lit/constant/option/rpc")
  (#set! imports "google/api"))
((block_lit (identifier) @_kind . (constant (string) @method) (identifier) @_path . (constant (string) @path)) @route
  (#eq? @_kind "kind") (#eq? @_path "path") (#set! imports "google/api"))

(string) @string
