; How the paths of files are built, and where they are opened. The first pattern that matches decides.

([(identifier) (member_expression)] @path.build (#any-of? @path.build "__dirname" "import.meta.dirname" "import.meta.dir")
  (#not-inside? @path.build "variable_declarator") (#set! template "$@/.."))
([(identifier) (member_expression)] @path.build (#any-of? @path.build "__filename" "import.meta.url" "import.meta.filename")
  (#not-inside? @path.build "variable_declarator") (#set! template "$@"))
((variable_declarator name: (_) @_name value: (_) @item) @path.build (#any-of? @_name "__dirname" "__filename") (#set! template "$!"))
((variable_declarator value: (_) @_own) @path.build
  (#any-of? @_own "__dirname" "import.meta.dirname" "import.meta.dir" "__filename" "import.meta.url" "import.meta.filename")
  (#set! template "$@/.."))
(parenthesized_expression . (_) @item .) @path.either
(ternary_expression consequence: (_) @item alternative: (_) @item) @path.either

((call_expression function: (_) @_name arguments: (arguments (_)+ @item)) @path.build
  (#any-of? @_name "path.join" "path.resolve" "path.normalize" "path.posix.join" "posix.join" "nodePath.join" "nodePath.resolve" "join"
    "fileURLToPath" "url.fileURLToPath" "pathToFileURL"))
((call_expression function: (identifier) @_name arguments: (arguments . (_) @item (_)+ @item)) @path.build (#eq? @_name "resolve"))
((call_expression function: (_) @_name arguments: (arguments . (_) @item .)) @path.build (#last-name? @_name "dirname") (#set! template "$1/.."))
((new_expression constructor: (_) @_class arguments: (arguments . (_) @item . (_) @_base .)) @path.build
  (#eq? @_class "URL") (#eq? @_base "import.meta.url") (#set! template "$@/../$1"))
((call_expression function: (_) @_name arguments: (arguments . (_) @item)) @path.build (#last-name? @_name "createRequire") (#set! template "$!"))
((call_expression function: (_) @_name) @path.build (#last-name? @_name "tmpdir" "mkdtempSync") (#set! template "$!"))

; Folders that are listed, and files that are read.

((call_expression function: (_) @_name arguments: (arguments . (_) @item)) @path.list
  (#last-name? @_name "readdir" "readdirSync" "opendir" "opendirSync" "cpSync" "copySync") (#set! template "$1/$?"))
((call_expression function: (_) @_name arguments: (arguments . (_) @item)) @path.list
  (#eq? @_name "require.context") (#set! template "$@/../$1/$?"))
((call_expression function: (_) @_name arguments: (arguments . (_) @item)) @path.list
  (#any-of? @_name "glob" "globSync" "glob.sync" "globby" "globbySync" "fg" "fg.sync" "fs.glob" "fs.globSync" "import.meta.glob"))
((call_expression function: (_) @_name arguments: (arguments . (_) @item)) @path.read
  (#last-name? @_name "readFile" "readFileSync" "createReadStream" "readJson" "readJsonSync" "readTextFile" "copyFile" "copyFileSync"))
((call_expression function: (_) @_name arguments: (arguments . [(template_string) (binary_expression) (identifier)] @item)) @path.read
  (#any-of? @_name "require" "import"))
