; Who parses a file of templates. Its path starts at a folder that is not known.

((call_expression function: (selector_expression field: (_) @check.name) arguments: (argument_list . (_) @path (_)* @path))
  @channel.send (#any-of? @check.name "ParseFiles" "ParseGlob" "LoadHTMLGlob" "LoadHTMLFiles")
  (#set! channel "files") (#set! edge "calls") (#set! template "$?/$1") (#set! each)
  (#set! imports "html/template text/template github.com/gin-gonic/gin"))
((call_expression function: (selector_expression field: (_) @check.name) arguments: (argument_list . (_) (_)+ @path))
  @channel.send (#any-of? @check.name "ParseFS" "LoadHTMLFS")
  (#set! channel "files") (#set! edge "calls") (#set! template "$?/$1") (#set! each)
  (#set! imports "html/template text/template github.com/gin-gonic/gin"))
((call_expression function: (selector_expression field: (_) @check.name) arguments: (argument_list (interpreted_string_literal) @path))
  @channel.send (#eq? @check.name "Glob") (#contains? @path ".html" ".tmpl" ".gohtml")
  (#set! channel "files") (#set! edge "references") (#set! template "$?/$1") (#set! imports "html/template text/template"))

(variadic_argument (_) @item) @string
((composite_literal type: (slice_type element: (_) @_type) body: (literal_value (literal_element (_) @item)+)) @string.either
  (#eq? @_type "string"))
((call_expression function: (selector_expression) @_name arguments: (argument_list . (_) @item . (_) @item .)) @string
  (#any-of? @_name "filepath.Join" "path.Join") (#set! template "$1/$2"))
((call_expression function: (selector_expression) @_name arguments: (argument_list . (_) @item . (_) @item . (_) @item .)) @string
  (#any-of? @_name "filepath.Join" "path.Join") (#set! template "$1/$2/$3"))

; Who renders a template by its name: the standard library, Gin, Echo and Fiber, and an application's wrappers.

((call_expression function: (selector_expression field: (_) @check.name) arguments: (argument_list . (_) . (_) @path . (_) .))
  @channel.send (#any-of? @check.name "ExecuteTemplate" "HTML") (#set! channel "named template") (#set! edge "calls"))
((call_expression function: [(identifier) @check.name (selector_expression field: (_) @check.name)] arguments: (argument_list (interpreted_string_literal) @path))
  @channel.send (#starts-with? @check.name "render" "Render" "executeTemplate") (#set! channel "named template") (#set! edge "calls"))
((call_expression function: [(identifier) @check.name (selector_expression field: (_) @check.name)]
    arguments: (argument_list (interpreted_string_literal (interpreted_string_literal_content) @check.end) @path))
  @channel.send (#not-any-of? @check.name "Join" "HasSuffix" "TrimSuffix" "Sprintf" "Glob" "Equal" "Contains" "ServeFile" "GET" "Get" "New")
  (#ends-with? @check.end ".html" ".tmpl" ".gohtml" ".gotmpl") (#set! channel "named template") (#set! edge "calls"))

; The functions of a `FuncMap`.

((composite_literal type: [(qualified_type) (type_identifier) (map_type)] @check.type
    body: (literal_value (keyed_element . (literal_element (interpreted_string_literal) @label) (literal_element [(identifier) (selector_expression) (func_literal) (call_expression)] @value))+))
  @channel.serve (#ends-with? @check.type "FuncMap") (#set! channel "template function") (#set! each))
((call_expression function: (selector_expression field: (_) @check.name) arguments: (argument_list . (composite_literal type: (map_type)
    body: (literal_value (keyed_element . (literal_element (interpreted_string_literal) @label) (literal_element (_) @value))+))))
  @channel.serve (#any-of? @check.name "Funcs" "SetFuncMap" "AddFuncMap") (#set! channel "template function") (#set! each)
  (#set! imports "html/template text/template github.com/gin-gonic/gin"))
((assignment_statement left: (expression_list . (index_expression operand: (_) @check.map index: (interpreted_string_literal) @label)) right: (expression_list . (_) @value))
  @channel.serve (#contains? @check.map "func" "Func") (#set! channel "template function")
  (#set! imports "html/template text/template github.com/gin-gonic/gin"))
