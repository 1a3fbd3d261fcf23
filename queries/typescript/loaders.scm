; Folders that are loaded whole. `src/lang/typescript/loaders.rs` makes globs of these specifiers.

((call_expression
  function: [(import) (identifier)] @check.loader
  arguments: (arguments . [(template_string) (binary_expression) (identifier) (call_expression)] @path))
  @channel.send (#any-of? @check.loader "import" "require")
  (#set! channel "files") (#set! edge "imports") (#set! template "load $1"))

; Vite

((call_expression function: (member_expression object: (meta_property) property: (_) @name) @check.loader arguments: (arguments . (_) @path))
  @channel.send (#ends-with? @check.loader ".glob" ".globEager")
  (#set! channel "files") (#set! edge "imports") (#set! template "load $1"))

; webpack

((call_expression
  function: (member_expression) @check.loader
  arguments: (arguments . (_) @path . (false) . (regex pattern: (_) @label)?))
  @channel.send (#eq? @check.loader "require.context")
  (#set! channel "files") (#set! edge "imports") (#set! template "load $1/* where $2"))
((call_expression function: (member_expression) @check.loader arguments: (arguments . (_) @path (regex pattern: (_) @label)?))
  @channel.send (#eq? @check.loader "require.context")
  (#set! channel "files") (#set! edge "imports") (#set! template "load $1/**/* where $2"))

; The script of a worker

((new_expression
  constructor: (identifier) @check.class
  arguments: (arguments . (new_expression arguments: (arguments . (string) @path . (member_expression) @check.base .))))
  @channel.send (#any-of? @check.class "Worker" "SharedWorker") (#eq? @check.base "import.meta.url")
  (#set! channel "files") (#set! edge "imports") (#set! template "load $1"))
