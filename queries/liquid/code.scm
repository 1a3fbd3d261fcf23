; The scanner writes each tag that names a template as one of these statements.
((import_statement source: (_) @source) @import (#set! prefix "snippets/"))
((throw_statement (string) @source) @import (#set! prefix "sections/"))
((return_statement (string) @source) @import (#set! prefix "layout/"))
((parenthesized_expression (string) @source) @import (#set! prefix "blocks/"))
