; How the paths of files are built, and where they are opened. The first pattern that matches decides.

((method_invocation object: (_) @_class name: (_) @_name arguments: (argument_list (_)+ @item)) @path.build
  (#last-name? @_class "Path" "Paths") (#any-of? @_name "of" "get"))
((object_creation_expression type: (_) @_class arguments: (argument_list (_)+ @item)) @path.build (#last-name? @_class "File"))
((method_invocation object: (_) @item name: (_) @_name arguments: (argument_list . (_) @item .)) @path.build (#eq? @_name "resolve"))
((method_invocation object: (_) @item name: (_) @_name arguments: (argument_list . (_) @item .)) @path.build
  (#eq? @_name "resolveSibling") (#set! template "$1/../$2"))
((method_invocation object: (_) @item name: (_) @_name) @path.build (#any-of? @_name "toPath" "toFile" "toAbsolutePath"))
((method_invocation object: (_) @item name: (_) @_name) @path.build (#any-of? @_name "getParent" "getParentFile") (#set! template "$1/.."))

((method_invocation object: (_) @_class name: (_) @_name arguments: (argument_list . (_) @item)) @path.list
  (#eq? @_class "Files") (#any-of? @_name "list" "walk" "find" "walkFileTree" "newDirectoryStream") (#set! template "$1/$?"))
((method_invocation object: (_) @item name: (_) @_name) @path.list (#eq? @_name "listFiles") (#set! template "$1/$?"))
((method_invocation object: (_) @_class name: (_) @_name arguments: (argument_list . (_) @item)) @path.read
  (#eq? @_class "Files") (#any-of? @_name "readString" "readAllBytes" "readAllLines" "lines" "newBufferedReader" "newInputStream"))
((object_creation_expression type: (_) @_class arguments: (argument_list . (_) @item)) @path.read
  (#last-name? @_class "FileReader" "FileInputStream" "ClassPathResource"))

; A resource is found below any folder of the class path. A bundle has a file for each language.
((method_invocation name: (_) @_name arguments: (argument_list . (_) @item .)) @path.read
  (#any-of? @_name "getResource" "getResources" "getResourceAsStream" "getSystemResource" "getSystemResourceAsStream"))
((method_invocation name: (_) @_name arguments: (argument_list . (string_literal) @module)) @path.read (#eq? @_name "getBundle") (#set! template "$1$?"))
