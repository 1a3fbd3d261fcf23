; The views that a template includes, as `src/lang/php/blade.rs` writes them.

([
  (expression_statement (unary_op_expression "+" (array_creation_expression . (array_element_initializer (_) @path))))
  (expression_statement (unary_op_expression "-" (array_creation_expression . (_) . (array_element_initializer (_) @path))))
] @channel.send (#set! channel "view") (#set! edge "calls"))
((expression_statement (unary_op_expression "~" (array_creation_expression . (array_element_initializer (_) @path))))
  @channel.send (#set! channel "component") (#set! edge "calls"))
