; Text that becomes code where a macro is used.

(macro_definition) @run.words
((macro_invocation macro: (_) @_name) @run.words (#last-name? @_name "quote" "quote_spanned" "parse_quote"))

; What names no item there.

[(string_literal) (metavariable) (fragment_specifier)] @run.prose
((token_tree . "[" . (identifier) @_name) @run.prose (#any-of? @_name "cfg" "cfg_attr" "allow" "inline"))

; What follows a dot is never a function or a type of a module.

(field_expression field: (_) @item) @run.member
