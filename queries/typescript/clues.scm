((call_expression function: (member_expression) @_callee) @clue.runner (#eq? @_callee "Deno.test") (#set! name "Deno"))
((comment) @clue.directive (#contains? @clue.directive "@jest-environment " "@jsxImportSource ") (#set! text))
