((function_call name: (identifier) @_require arguments: (arguments . (string) @source .)) @import (#eq? @_require "require"))
((function_call name: (identifier) @_pcall arguments: (arguments . (identifier) @_require . (string) @source)) @import
  (#eq? @_pcall "pcall") (#eq? @_require "require"))
((return_statement (expression_list . (_) @value)) @export (#inside? @export "chunk") (#set! name "<module>"))

; Functions

(function_declaration
  name: [(dot_index_expression table: (_) @receiver field: (_) @name) (method_index_expression table: (_) @receiver method: (_) @name)]
  parameters: (_) @parameters body: (_)? @body) @define.function
(function_declaration "local" name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.function
((function_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.function (#set! exported))
(function_definition parameters: (_) @parameters body: (_)? @body) @define.function
(variable_declaration
  (assignment_statement (variable_list . (identifier) @name .) (expression_list . (function_definition) @definition .))) @define.function
(assignment_statement
  (variable_list . (dot_index_expression table: (_) @receiver field: (_) @name) .)
  (expression_list . (function_definition) @definition .)) @define.function
((assignment_statement (variable_list . (identifier) @name .) (expression_list . (function_definition) @definition .)) @define.function
  (#inside? @define.function "chunk"))
((function_call name: (identifier) @check.runner arguments: (arguments . (string) @name (function_definition) @definition))
  @define.test (#any-of? @check.runner "it" "test" "spec" "pending"))
((vararg_expression) @parameter (#set! rest))

; Tables. `__index` names the table that answers for the missing keys.

(table_constructor) @define.record
((field name: (identifier) @_key value: [(identifier) (dot_index_expression) (function_call)] @value) @spread (#eq? @_key "__index"))
((field . name: (identifier) @name value: (function_definition) @definition) @define.function
  (#not-starts-with? @define.function "[") (#contains? @definition "function(self") (#set! minor) (#set! binds_this))
((field . name: (identifier) @name value: (function_definition) @definition) @define.function
  (#not-starts-with? @define.function "[") (#set! minor))
((field name: (identifier) @name value: (_) @value) @define.variable (#not-starts-with? @define.variable "[") (#set! hidden))
((function_call name: (identifier) @_set arguments: (arguments . (_) @item . (_) @item)) @union (#eq? @_set "setmetatable"))

; Variables

((assignment_statement
  (variable_list . (dot_index_expression table: (_) @receiver field: (_) @name) .) (expression_list . (_) @value .))
  @define.variable (#inside? @define.variable "chunk") (#not-starts-with? @name "__") (#not-starts-with? @receiver "vim" "_G"))
((assignment_statement (variable_list . (identifier) @name .) (expression_list . (_) @value .)) @define.variable
  (#inside? @define.variable "chunk") (#capitalised? @name) (#set! exported))
((variable_declaration (assignment_statement (variable_list name: (_)+ @pattern) (expression_list) @value)) @variable (#set! unpacks))
((variable_declaration (variable_list name: (_)+ @pattern)) @variable (#set! hidden))
((assignment_statement (variable_list . (_) @pattern .) (expression_list) @value) @assign (#set! declares_field))
((for_statement clause: (for_generic_clause (variable_list name: (_)+ @pattern) (expression_list) @value)) @variable
  (#set! scoped) (#set! unpacks))
((for_statement clause: (for_numeric_clause name: (_) @pattern)) @variable (#set! scoped))
(identifier) @bind.name

; Expressions

((identifier) @this (#eq? @this "self"))
(identifier) @use
(nil) @nothing
[(attribute) (goto_statement) (label_statement)] @skip
[
  (dot_index_expression table: (_) @object field: (_) @name)
  (method_index_expression table: (_) @object method: (_) @name)
  (bracket_index_expression table: (_) @object field: (string) @name)
] @member
(function_call name: (_) @callee arguments: (_) @arguments) @call
[(expression_list . (_) @item .) (parenthesized_expression (_) @item) (binary_expression "and" right: (_) @item)] @forward
(expression_list (_)* @item) @tuple
(binary_expression left: (_) @item "or" right: (_) @item) @union
((string) @builtin (#set! name "string") (#set! text))
([(number) (true) (false)] @builtin (#set! name "number"))
((block) @block (#set! scoped))
(return_statement (_)? @value) @return

["," ";"] @layout.ignore
(string) @layout.transparent
