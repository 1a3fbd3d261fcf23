; Modules and imports

(mod_item name: (_) @name body: (_) @body) @define.module
((mod_item name: (_) @name) @import.submodule (#set! prefix "mod:"))
((extern_crate_declaration name: (_) @path alias: (_)? @alias) @import.name (#set! rooted))
(use_declaration argument: (_) @item) @import.paths
(scoped_use_list path: (_)? @path list: (_) @item) @import.paths
(use_list (_)* @item) @import.paths
(use_as_clause path: (_) @path alias: (_) @alias) @import.name
(use_wildcard (_)? @path) @import.all
((crate) @import (#set! name "crate"))
((super) @module.parent (#set! name "super"))
((self) @module.current (#set! path_only))

; Attributes. Any but the language's own may be a macro that changes the item.

((attribute_item (attribute (identifier) @_name value: (_) @source)) @decorator (#eq? @_name "path"))
((attribute_item (attribute (identifier) @_name) @_all) @decorator (#eq? @_name "macro_export") (#set! exported))
((attribute_item (attribute . (identifier) @_name arguments: (_) @trait)) @decorator (#eq? @_name "derive")
  (#set! ignored "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd"))
((attribute_item (attribute . (_) @_name) @_all) @decorator
  (#last-name? @_name "test" "rstest" "test_case" "proptest" "quickcheck" "wasm_bindgen_test") (#set! test))
((attribute_item (attribute . (identifier) @_name) @_all) @decorator (#eq? @_name "cfg") (#set! dispensable))
((attribute_item (attribute . (identifier) @_name) @_all) @decorator
  (#any-of? @_name "doc" "inline" "cold" "allow" "warn" "deny" "expect" "must_use" "deprecated" "track_caller" "repr" "non_exhaustive"))
((attribute_item (attribute) @_all) @decorator (#set! decorated))
(inner_attribute_item) @skip
((visibility_modifier . (super) .) @modifier (#set! exported) (#set! private) (#set! for_parent))
((visibility_modifier (_) @_scope) @modifier (#set! exported) (#set! private))
((visibility_modifier) @modifier (#set! exported))
("async" @modifier (#set! async))

; Items

(function_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @define.function
(function_signature_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @define.function
(closure_expression parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @define.function
((self_parameter (self) @pattern) @parameter (#set! receiver))
((parameter pattern: (self) @pattern type: (_) @type) @parameter (#set! receiver))
(parameter pattern: _ @pattern type: (_) @type) @parameter
((variadic_parameter) @parameter (#set! rest))

[(struct_item name: (_) @name body: (_)? @body) (union_item name: (_) @name body: (_) @body)] @define.struct
(enum_item name: (_) @name body: (_) @body) @define.enum
((enum_variant name: (_) @name body: (_)? @body) @define.struct (#set! variant) (#set! exported))
(field_declaration name: (_) @name type: (_) @type) @define.variable
(ordered_field_declaration_list type: (_)* @type) @positional_fields

(trait_item name: (_) @name body: (_) @body) @define.interface
(trait_bounds (_)+ @type) @extends
(associated_type name: (_) @name bounds: (trait_bounds (_)+ @type)?) @define.generic
((impl_item trait: (_) @trait type: (reference_type) @type body: (_)? @body) @define.impl (#set! by_reference))
(impl_item trait: (_)? @trait type: (_) @type body: (_)? @body) @define.impl
(type_item name: (_) @name type: (_) @type) @define.type

(type_parameter name: (_) @name bounds: (trait_bounds (_)+ @type)? default_type: (_)? @value) @define.generic
(const_parameter name: (_) @name) @define.generic
(where_predicate left: (_) @name bounds: (trait_bounds (_)+ @type)) @bound
[(lifetime) (lifetime_parameter) (label) (for_lifetimes) (removed_trait_bound) (use_bounds)] @skip

((const_item name: (_) @name type: (_) @type value: (_)? @value) @define.variable (#set! constant) (#set! static))
((static_item name: (_) @name type: (_) @type value: (_)? @value) @define.variable (#set! static))

; Macros. A definition is never expanded; the arguments of a call are read as code.

(macro_definition name: (_) @name (macro_rule)* @_rules) @define.macro
((macro_invocation macro: (_) @_name (token_tree) @_text) @builtin
  (#last-name? @_name "quote" "quote_spanned" "parse_quote" "stringify" "cfg" "env" "option_env" "compile_error")
  (#set! name "str"))
((macro_invocation macro: (_) @_name (token_tree) @_text) @nothing (#any-of? @_name "unreachable" "todo" "unimplemented"))
((macro_invocation macro: (_) @callee (token_tree) @body) @embedded (#eq? @callee "vec") (#set! name "__vec"))
((macro_invocation macro: (_) @callee (token_tree) @body) @embedded (#eq? @callee "format") (#set! name "__format"))
((macro_invocation macro: (_) @callee (token_tree) @body) @embedded (#last-name? @callee "ready") (#set! name "__ready"))
((macro_invocation macro: (_) @callee (token_tree . "(") @body) @embedded (#last-name? @callee "pin") (#set! name "__pin"))
((macro_invocation macro: (_) @callee (token_tree . "{") @body) @embedded (#set! inline))
(macro_invocation macro: (_) @callee (token_tree) @body) @embedded

; Variables and patterns

; A sequence of `_` says less than its value does.
((let_declaration pattern: (_) @pattern type: (_) @_type value: (_) @value) @variable
  (#any-of? @_type "Vec<_>" "VecDeque<_>" "HashSet<_>" "BTreeSet<_>") (#set! local))
((let_declaration pattern: (_) @pattern type: (_)? @type value: (_)? @value) @variable (#set! local))
((let_condition pattern: (_) @pattern value: (_) @value) @variable (#set! local))
((for_expression pattern: (_) @pattern value: (_) @value) @variable (#set! scoped) (#set! via "*"))
(match_expression value: (_) @value body: (match_block (match_arm)* @item)) @match
((match_arm pattern: (match_pattern . _ @pattern) value: (_) @item) @variable (#set! scoped) (#set! subject))
(assignment_expression left: (_) @pattern right: (_) @value) @assign

((identifier) @bind.name (#not-capitalised? @bind.name))
(self) @bind.name
[(tuple_pattern) (slice_pattern)] @bind.sequence
[(tuple_struct_pattern type: (_) @path) (struct_pattern type: (_) @path)] @bind.variant
(field_pattern name: (_) @name pattern: (_)? @pattern) @bind.member

; Expressions

((identifier) @class_of (#eq? @class_of "Self"))
(identifier) @use
(scoped_identifier path: (bracketed_type (qualified_type type: (_) @type alias: (_) @path)) name: (_) @name) @member
(scoped_identifier path: (_)? @path name: (_) @name) @member
(field_expression value: (_) @object field: (_) @name) @member
((generic_function function: (_) @item type_arguments: (_) @_types) @forward
  (#any-of? @_types "<Vec<_>>" "<VecDeque<_>>" "<HashSet<_>>" "<BTreeSet<_>>"))
(generic_function function: (_) @item type_arguments: (_) @type_arguments) @applied
((call_expression function: (scoped_identifier path: (_) @_trait name: (_) @name) arguments: (_) @arguments) @call
  (#eq? @_trait "Default") (#set! contextual))
(call_expression function: (_) @callee arguments: (_) @arguments) @call
((struct_expression name: (_) @type body: (_) @body) @construct (#set! props))
((field_initializer field: (_) @name value: (_) @item) @keyword (#set! field))

((unary_expression "*" @name (_) @object) @operator (#set! methods "* deref") (#set! via "deref?"))
((unary_expression ["-" "!"] @name (_) @object) @operator (#set! methods "- neg ! not") (#set! like_object))
((binary_expression left: (_) @object operator: ["==" "!=" "<" ">" "<=" ">="] @name right: (_) @item) @operator
  (#set! methods "== eq != eq < partial_cmp > partial_cmp <= partial_cmp >= partial_cmp") (#set! name "bool"))
((binary_expression left: (_) @object operator: ["+" "-" "*" "/" "%" "&" "|" "^" "<<" ">>"] @name right: (_) @item) @operator
  (#set! methods "+ add - sub * mul / div % rem & bitand | bitor ^ bitxor << shl >> shr"))
((compound_assignment_expr left: (_) @object operator: _ @name right: (_) @item) @operator
  (#set! methods "+= add_assign -= sub_assign *= mul_assign /= div_assign %= rem_assign &= bitand_assign |= bitor_assign ^= bitxor_assign <<= shl_assign >>= shr_assign"))
[
  (parenthesized_expression (_) @item)
  (reference_expression value: (_) @item)
  (unsafe_block (_) @item)
  (async_block (_) @item)
  (else_clause (_) @item)
  (expression_statement [(if_expression) (match_expression) (block) (unsafe_block)] @item)
] @forward
(type_cast_expression value: (_) @value type: (_) @type) @forward
((try_expression (_) @value) @forward (#set! via "__try()"))
((await_expression (_) @value) @forward (#set! via "__await?"))
(index_expression . (_) @value (range_expression)) @forward
((index_expression . (_) @object "[" @name (_) @item) @operator (#set! methods "[ index") (#set! via "index()"))

((if_expression condition: (_) @condition consequence: (_) @body alternative: (_)? @item) @conditional (#set! confined))
((block) @block (#set! scoped) (#set! tail))
((while_expression) @block (#set! scoped))
(expression_statement) @block
(return_expression (_)? @value) @return

(tuple_expression (_)* @item) @tuple
((array_expression . (_)? @item) @builtin (#set! name "__Slice"))
((range_expression) @builtin (#set! name "Range"))
([(string_literal) (raw_string_literal)] @builtin (#set! name "str") (#set! text) (#set! formats))
([(integer_literal) (float_literal)] @builtin (#set! name "{number}"))
((boolean_literal) @builtin (#set! name "bool"))
((char_literal) @builtin (#set! name "char"))

; Layout

(token_tree) @layout.tokens
"," @layout.ignore
((block . (_) @check.only .) @layout.transparent (#not-ends-with? @check.only ";"))
(parenthesized_expression) @layout.transparent
