; How the paths of files are built, and where they are opened. The first pattern that matches decides.

; The arguments of these macros are tokens.
((macro_invocation macro: (_) @_name (token_tree . (string_literal) @item .)) @path.read
  (#last-name? @_name "include_str" "include_bytes" "include") (#set! template "$@/../$1"))
((token_tree . (identifier) @_name . (token_tree . (string_literal) @item .) .) @path.read
  (#any-of? @_name "include_str" "include_bytes") (#set! template "$@/../$1"))
((macro_invocation macro: (_) @_name (token_tree [(string_literal) (token_tree)]+ @item)) @path.build (#last-name? @_name "concat") (#set! template "$+"))
((token_tree . (identifier) @_name . (token_tree [(string_literal) (token_tree)]+ @item) .) @path.build (#eq? @_name "concat") (#set! template "$+"))
((macro_invocation (token_tree . (string_literal) @_name .)) @path.build
  (#contains? @_name "CARGO_MANIFEST_DIR") (#not-contains? @_name "/") (#set! template "$~"))
((token_tree . (string_literal) @_name .) @path.build
  (#inside? @path.build "token_tree") (#contains? @_name "CARGO_MANIFEST_DIR") (#not-contains? @_name "/") (#set! template "$~"))
((call_expression arguments: (arguments . (string_literal) @_name .)) @path.build
  (#contains? @_name "CARGO_MANIFEST_DIR") (#not-contains? @_name "/") (#set! template "$~"))

((call_expression function: (_) @_name arguments: (arguments . (_) @item .)) @path.build (#ends-with? @_name "Path::new" "PathBuf::from"))
((call_expression function: (field_expression value: (_) @item field: (_) @_name) arguments: (arguments . (_) @item .)) @path.build (#eq? @_name "join"))
((call_expression function: (field_expression value: (_) @item field: (_) @_name) arguments: (arguments . (_) @item .)) @path.build
  (#eq? @_name "with_file_name") (#set! template "$1/../$2"))
((call_expression function: (field_expression value: (_) @item field: (_) @_name) arguments: (arguments . (_) @item .)) @path.build
  (#eq? @_name "with_extension") (#set! template "$1/../$?.$2"))
((call_expression function: (field_expression value: (_) @item field: (_) @_name)) @path.build (#eq? @_name "parent") (#set! template "$1/.."))
((call_expression function: (field_expression value: (_) @item field: (_) @_name)) @path.build (#any-of? @_name "to_path_buf" "canonicalize" "as_path"))
((call_expression function: (field_expression value: (call_expression function: (_) @_maker) @item field: (_) @_name)) @path.build
  (#any-of? @_name "unwrap" "expect") (#last-name? @_maker "parent" "canonicalize" "var" "var_os"))

((call_expression function: (_) @_name arguments: (arguments . (_) @item .)) @path.list
  (#ends-with? @_name "read_dir" "WalkDir::new") (#set! template "$1/$?"))
((call_expression function: (field_expression value: (_) @item field: (_) @_name)) @path.list (#eq? @_name "read_dir") (#set! template "$1/$?"))
((call_expression function: (_) @_name arguments: (arguments . (_) @item .)) @path.list (#last-name? @_name "glob" "compile_fail"))
((call_expression function: [(identifier) (scoped_identifier)] @_name arguments: (arguments . (_) @item .)) @path.read
  (#ends-with? @_name "read_to_string" "fs::read" "File::open"))
