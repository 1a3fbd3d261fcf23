; How the paths of files are built, and where they are opened. The first pattern that matches decides.

((identifier) @path.build (#eq? @path.build "__file__") (#not-inside? @path.build "attribute") (#set! template "$@"))
((identifier) @path.build (#any-of? @path.build "tmp_path" "tmpdir") (#not-inside? @path.build "parameters" "typed_parameter") (#set! template "$!"))
((attribute object: (_) @item attribute: (_) @_name) @path.build (#eq? @_name "__file__"))
((attribute object: (_) @item attribute: (_) @_name) @path.build (#eq? @_name "parent") (#set! template "$1/.."))
((subscript value: (attribute object: (_) @item attribute: (_) @_name)) @path.build (#eq? @_name "__path__") (#set! template "$1/.."))
((subscript value: (attribute object: (_) @item attribute: (_) @_name) subscript: (_) @_index) @path.build
  (#eq? @_name "parents") (#eq? @_index "0") (#set! template "$1/.."))
((subscript value: (attribute object: (_) @item attribute: (_) @_name) subscript: (_) @_index) @path.build
  (#eq? @_name "parents") (#eq? @_index "1") (#set! template "$1/../.."))
((subscript value: (attribute object: (_) @item attribute: (_) @_name) subscript: (_) @_index) @path.build
  (#eq? @_name "parents") (#eq? @_index "2") (#set! template "$1/../../.."))
((subscript value: (attribute object: (_) @item attribute: (_) @_name) subscript: (_) @_index) @path.build
  (#eq? @_name "parents") (#eq? @_index "3") (#set! template "$1/../../../.."))
(binary_operator left: (_) @item "/" right: (_) @item) @path.build
(parenthesized_expression . (_) @item .) @path.either
(conditional_expression . (_) @item (_) @_test (_) @item .) @path.either
(boolean_operator left: (_) @item "or" right: (_) @item) @path.either

((call function: (_) @_name arguments: (argument_list (_)+ @item)) @path.build
  (#any-of? @_name "os.path.join" "path.join" "osp.join" "op.join" "posixpath.join" "join" "pjoin"))
((call function: (_) @_name arguments: (argument_list (_)+ @item)) @path.build
  (#last-name? @_name "Path" "PurePath" "PosixPath" "PurePosixPath" "abspath" "realpath" "normpath" "fspath"))
((call function: (identifier) @_name arguments: (argument_list . (_) @item .)) @path.build (#eq? @_name "str"))
((call function: (_) @_name arguments: (argument_list . (_) @item .)) @path.build (#last-name? @_name "dirname") (#set! template "$1/.."))
((call function: (attribute object: (_) @item attribute: (_) @_name) arguments: (argument_list (_)+ @item)) @path.build (#eq? @_name "joinpath"))
((call function: (attribute object: (_) @item attribute: (_) @_name) arguments: (_) @_none) @path.build
  (#any-of? @_name "resolve" "absolute" "as_posix") (#eq? @_none "()"))
((call function: (attribute object: (_) @item attribute: (_) @_name) arguments: (argument_list . (_) @item .)) @path.build
  (#eq? @_name "with_name") (#set! template "$1/../$2"))
((call function: (attribute object: (_) @item attribute: (_) @_name) arguments: (argument_list . (_) @item .)) @path.build
  (#eq? @_name "with_suffix") (#set! template "$1/../$?$2"))

((call function: (_) @_name arguments: (argument_list (_) @item .)) @path.build
  (#any-of? @_name "sys.path.insert" "sys.path.append") (#set! template "$1/$?.py"))

; The data of a package.

((call function: (_) @_name arguments: (argument_list . (identifier) @_own (_)* @item)) @path.build
  (#last-name? @_name "files" "get_data" "resource_filename" "resource_string" "resource_stream" "read_text" "read_binary" "open_text" "open_binary" "path")
  (#any-of? @_own "__name__" "__package__") (#set! template "$@/../$*"))
((call function: (_) @_name arguments: (_) @_none) @path.build
  (#any-of? @_name "files" "resources.files" "importlib.resources.files") (#eq? @_none "()") (#set! template "$@/.."))
((call function: (_) @_name arguments: (argument_list . (_) @module (_)* @item)) @path.build
  (#ends-with? @_name "resources.files" "pkgutil.get_data" "resource_filename" "resource_string" "resource_stream" "resources.read_text"
    "resources.read_binary" "resources.open_text" "resources.open_binary" "resources.path" "resources.contents"))
((call function: (identifier) @_name arguments: (argument_list . (_) @module .)) @path.build (#eq? @_name "files"))

; Folders that are listed, and files that are read.

((call function: (_) @_name arguments: (argument_list . (_) @item)) @path.list (#any-of? @_name "glob" "iglob" "glob.glob" "glob.iglob"))
((call function: (attribute object: (_) @item attribute: (_) @_name) arguments: (argument_list . (_) @item)) @path.list (#eq? @_name "glob"))
((call function: (attribute object: (_) @item attribute: (_) @_name) arguments: (argument_list . (_) @item)) @path.list
  (#eq? @_name "rglob") (#set! template "$1/**/$2"))
((call function: (attribute object: (_) @item attribute: (_) @_name) arguments: (_) @_none) @path.list
  (#any-of? @_name "iterdir" "walk") (#eq? @_none "()") (#set! template "$1/$?"))
((call function: (_) @_name arguments: (argument_list . (_) @item)) @path.list
  (#any-of? @_name "os.listdir" "listdir" "os.scandir" "scandir" "os.walk" "shutil.copytree" "copytree") (#set! template "$1/$?"))
((call function: (_) @_name arguments: (argument_list . (_) @item . (string) @_mode)) @path.build
  (#any-of? @_name "open" "io.open" "codecs.open") (#contains? @_mode "w" "x") (#set! template "$!"))
((call function: (_) @_name arguments: (argument_list . (_) @item)) @path.read
  (#any-of? @_name "open" "io.open" "codecs.open" "gzip.open" "np.load" "np.loadtxt" "np.genfromtxt" "pd.read_csv" "pd.read_json"
    "pd.read_parquet" "pd.read_excel" "shutil.copy" "shutil.copyfile"))
((call function: (attribute object: (_) @item attribute: (_) @_name)) @path.read (#any-of? @_name "read_text" "read_bytes"))
((call function: (attribute object: [(parenthesized_expression) (call)] @item attribute: (_) @_name)) @path.read (#eq? @_name "open"))
