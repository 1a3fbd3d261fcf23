; Angular: what a decorator says of its class. A template finds the class by that.

((decorator (call_expression function: (identifier) @_name arguments: (arguments . (object (pair key: (_) @_key value: [(string) (template_string)] @label)))))
  @channel.send (#eq? @_name "Component") (#eq? @_key "templateUrl")
  (#set! channel "files") (#set! edge "calls") (#set! template "./$1") (#set! also))
((decorator (call_expression function: (identifier) @_name arguments: (arguments . (object (pair key: (_) @_key value: [(string) (template_string)] @label)))))
  @channel.serve (#any-of? @_name "Component" "Directive") (#eq? @_key "selector") (#set! channel "selector") (#set! also))
((decorator (call_expression function: (identifier) @_name arguments: (arguments . (object (pair key: (_) @_key value: (string) @label)))))
  @channel.serve (#eq? @_name "Pipe") (#eq? @_key "name") (#set! channel "pipe") (#set! also))

((pair key: (_) @_key value: [(string) (template_string)] @body) @embedded
  (#inside? @embedded "object/arguments/call_expression/decorator") (#eq? @_key "template") (#set! translated))

; What a template is written as. `with` holds it, and an `import.meta` that has no text is its file.
; Each operator on that gives a package of the classes that templates can use.

((with_statement object: (parenthesized_expression (number)) @value) @with (#set! via "<component>"))
(with_statement object: (parenthesized_expression (this)) @value) @with
((meta_property "import") @module.current (#eq? @module.current ""))
((await_expression (meta_property "import") @value) @forward (#set! via "<elements>"))
((update_expression (meta_property) @value) @forward (#set! via "<attributes>"))
((yield_expression (meta_property) @value) @forward (#set! via "<pipes>"))
((non_null_expression (meta_property) @value) @forward (#set! via "<bindings>"))
