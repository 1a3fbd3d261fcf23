; How strings are spelled, for the paths and the addresses of frameworks.

(string) @string
(template_string [(string_fragment) @label (template_substitution (_) @item)]*) @string
(binary_expression left: (_) @item "+" right: (_) @item) @string
(array [(string) (template_string) (identifier) (member_expression)]+ @item) @string.either

((new_expression constructor: (identifier) @check.class arguments: (arguments . (_) @item . (_)? @item .)) @string
  (#eq? @check.class "URL") (#set! template "$2$1"))
((call_expression function: (member_expression object: (_) @item) @check.method arguments: (arguments) @check.none) @string
  (#ends-with? @check.method ".toString") (#eq? @check.none "()"))

; A function that makes a URL of a path puts a base before it.

((call_expression function: (_) @check.maker arguments: (arguments . [(string) (template_string)] @item .)) @string
  (#ends-with? @check.maker "Url" "URL" ".url" "UrlFor" "ndpoint" "ndpointFor") (#contains? @item "/") (#not-contains? @item "./" "://")
  (#set! template "$?$1"))

; A path beside the file that writes it.

((call_expression
  function: (_) @check.join
  arguments: (arguments . (_) @check.folder . (_) @item . (_)? @item .))
  @string (#any-of? @check.join "path.join" "path.resolve" "join" "resolve") (#any-of? @check.folder "__dirname" "import.meta.dirname")
  (#set! template "./$1/$2"))

; A client stands for its base URL, and a queue for its name.

((call_expression
  function: (member_expression) @check.maker
  arguments: (arguments . (object (pair key: (_) @check.key value: (_) @item))))
  @string (#ends-with? @check.maker ".create" ".extend") (#any-of? @check.key "baseURL" "prefixUrl"))
((new_expression constructor: (_) @check.class arguments: (arguments . (_) @item)) @string
  (#last-name? @check.class "Queue" "Bull" "BullQueue" "BullMQQueue"))
((decorator (call_expression function: (identifier) @check.name arguments: (arguments . (_) @item))) @string
  (#eq? @check.name "InjectQueue"))
