; Text that becomes code where a macro is used.

(macro_definition) @run.words
((macro_invocation macro: (_) @_name) @run.words (#last-name? @_name "quote" "quote_spanned" "parse_quote"))
(string_literal) @run.prose
