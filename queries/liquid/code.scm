; The scanner writes each tag that names a template as one of these statements.
((import_statement source: (_) @source) @import (#set! via "snippets/"))
((throw_statement (string) @source) @import (#set! via "sections/"))
((return_statement (string) @source) @import (#set! via "layout/"))
((parenthesized_expression (string) @source) @import (#set! via "blocks/"))
