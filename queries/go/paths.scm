; How the paths of files are built, and where they are opened. The first pattern that matches decides.

((comment) @path.embed (#starts-with? @path.embed "//go:embed "))

((call_expression function: (_) @_name arguments: (argument_list (_)+ @item)) @path.build
  (#any-of? @_name "filepath.Join" "path.Join" "filepath.Clean" "filepath.FromSlash"))
((call_expression function: (_) @_name arguments: (argument_list . (_) @item .)) @path.build
  (#any-of? @_name "filepath.Dir" "path.Dir") (#set! template "$1/.."))
((call_expression function: (_) @_name) @path.build (#last-name? @_name "TempDir") (#set! template "$!"))

((call_expression function: (_) @_name arguments: (argument_list . (_) @item)) @path.list
  (#any-of? @_name "os.ReadDir" "ioutil.ReadDir" "os.DirFS" "http.Dir" "filepath.Walk" "filepath.WalkDir") (#set! template "$1/$?"))
((call_expression function: (_) @_name arguments: (argument_list . (_) @item .)) @path.list (#last-name? @_name "Glob" "ParseGlob"))
((call_expression function: (_) @_name arguments: (argument_list . (_) @item)) @path.read
  (#any-of? @_name "os.Open" "os.ReadFile" "ioutil.ReadFile"))
