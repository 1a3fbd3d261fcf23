; `src/lang/jvm/mybatis/translation.rs` shows how a mapper is written for these patterns.

((class_declaration name: (_) @name body: (_) @body) @define.class (#set! hidden) (#set! unqualified))
(super_interfaces (type_list (_) @type)) @implements
((method_declaration type: (_) @_tag name: (_) @name body: (_) @body) @define.function
  (#any-of? @_tag "select" "insert" "update" "delete"))
((method_declaration type: (_) @_tag name: (_) @name body: (_) @value) @define.variable (#set! static) (#set! constant))
(local_variable_declaration type: (_) @type declarator: (_) @_unused) @forward
(return_statement (identifier) @name) @use

; An id goes by its full name, so that other mappers and sessions find it too.

((method_declaration type: (_) @_tag name: (_) @label) @channel.serve
  (#eq? @_tag "sql") (#set! channel "sql fragment") (#set! template "$class.$1"))
((method_declaration type: (_) @_tag name: (_) @label) @channel.serve
  (#eq? @_tag "resultMap") (#set! channel "result map") (#set! template "$class.$1"))
((method_declaration name: (_) @label) @channel.serve (#set! channel "sql statement") (#set! template "$class.$1"))

((method_invocation name: (_) @_attribute arguments: (_ (_) @label)) @channel.send
  (#any-of? @_attribute "refid") (#contains? @label ".") (#set! channel "sql fragment") (#set! edge "references"))
((method_invocation name: (_) @_attribute arguments: (_ (_) @label)) @channel.send
  (#any-of? @_attribute "refid") (#set! template "$class.$1") (#set! channel "sql fragment") (#set! edge "references"))
((method_invocation name: (_) @_attribute arguments: (_ (_) @label)) @channel.send
  (#any-of? @_attribute "resultMap" "extends") (#contains? @label ".") (#set! channel "result map") (#set! edge "references"))
((method_invocation name: (_) @_attribute arguments: (_ (_) @label)) @channel.send
  (#any-of? @_attribute "resultMap" "extends") (#set! template "$class.$1") (#set! channel "result map") (#set! edge "references"))
((method_invocation name: (_) @_attribute arguments: (_ (_) @label)) @channel.send
  (#any-of? @_attribute "select") (#contains? @label ".") (#set! channel "sql statement") (#set! edge "calls"))
((method_invocation name: (_) @_attribute arguments: (_ (_) @label)) @channel.send
  (#any-of? @_attribute "select") (#set! template "$class.$1") (#set! channel "sql statement") (#set! edge "calls"))
