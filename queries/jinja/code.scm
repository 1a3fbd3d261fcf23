; The scanner writes what a template names as these statements. `null` is a value of unknown type.

(function_declaration name: (_) @name body: (_) @body) @define.function
(import_statement source: (_) @source) @import
(import_specifier name: (_) @path alias: (_)? @alias) @import.name
(namespace_import (identifier) @alias) @import.whole

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(member_expression object: (_) @object property: (_) @name) @member
((identifier) @use (#inside? @use "call_expression" "member_expression"))

; Templates, by their name or by a relative path.

(string) @string
(binary_expression left: (_) @item "+" right: (_) @item) @string
((throw_statement (_) @path) @channel.send (#set! channel "template") (#set! edge "calls"))
((unary_expression "delete" argument: (_) @path) @channel.send (#set! channel "files") (#set! edge "calls"))

; What Python registers. A global function of Jinja's counts as a tag.

((unary_expression "+" argument: (_) @label) @channel.send (#set! channel "template tag") (#set! edge "calls"))
((unary_expression "-" argument: (_) @label) @channel.send (#set! channel "template filter") (#set! edge "calls"))
((unary_expression "~" argument: (_) @label) @channel.send (#set! channel "template test") (#set! edge "calls"))
((unary_expression "!" argument: (_) @label) @channel.send (#set! channel "template library") (#set! edge "imports"))

; Links to a route by its name, or by the end of that.

((return_statement (_) @path) @channel.send (#set! channel "route name") (#set! edge "references"))
((unary_expression "void" argument: (_) @path) @channel.send
  (#set! channel "route name") (#set! edge "references") (#set! template "$?$1"))
