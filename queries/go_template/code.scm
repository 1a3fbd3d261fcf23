; The scanner writes what one of Go's templates names as these statements. `null` is a value of unknown type.

(function_declaration name: (_) @name body: (_) @body) @define.function
(member_expression object: (_) @object property: (_) @name) @member
((identifier) @use (#inside? @use "parenthesized_expression"))

((function_declaration) @channel.serve (#set! channel "named template"))
((throw_statement (_) @label) @channel.send (#set! channel "named template") (#set! edge "calls"))
((unary_expression "+" argument: (_) @label) @channel.send (#set! channel "template function") (#set! edge "calls"))
