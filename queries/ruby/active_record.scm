; Associations. The first type that a rule gives counts, so each kind goes from its exceptions to its custom.

((call !receiver method: (identifier) @_kind arguments: (argument_list . (simple_symbol) @name (pair key: (_) @_key value: (string) @label)))
  @generate (#any-of? @_kind "has_many" "has_and_belongs_to_many") (#last-name? @_key "class_name" "source_type")
  (#set! members "symbol uses {name} -> Relation<{label}>"))
((call
  !receiver method: (identifier) @_kind
  arguments: (argument_list . (simple_symbol) @name [(pair key: (_) @_through value: (_) @label) (pair key: (_) @_source value: (_) @alias)]+))
  @generate (#eq? @_kind "has_many") (#last-name? @_through "through") (#last-name? @_source "source")
  (#set! members "symbol {name} -> Relation<Self.{label}.*.{alias|name}.*|Self.{label}.*.{alias|name:singular}|Self.{label}.{alias|name}.*>"))
((call !receiver method: (identifier) @_kind arguments: (argument_list . (simple_symbol) @name)) @generate
  (#any-of? @_kind "has_many" "has_and_belongs_to_many") (#set! members "symbol uses {name} -> Relation<{name:singular:pascal}>; {name:singular}_ids"))
((call !receiver method: (identifier) @_kind arguments: (argument_list . (simple_symbol) @name (pair key: (_) @_key))) @generate
  (#eq? @_kind "belongs_to") (#last-name? @_key "polymorphic") (#set! members "symbol {name}"))
((call !receiver method: (identifier) @_kind arguments: (argument_list . (simple_symbol) @name (pair key: (_) @_key value: (string) @label)))
  @generate (#any-of? @_kind "belongs_to" "has_one") (#last-name? @_key "class_name" "source_type") (#set! members "symbol uses {name} -> {label}"))
((call !receiver method: (identifier) @_kind arguments: (argument_list . (simple_symbol) @name (pair key: (_) @_key value: (_) @alias)?))
  @generate (#any-of? @_kind "belongs_to" "has_one") (#last-name? @_key "source")
  (#set! members "symbol uses {name} -> {alias|name:pascal}; build_{name}(...) -> type; create_{name}(...) -> type; create_{name}!(...) -> type; reload_{name}() -> type"))

; A scope is a relation, whatever its body returns.

((call !receiver method: (identifier) @_scope arguments: (argument_list . (simple_symbol) @name . [(lambda) (call !receiver block: (_))])) @generate
  (#not-inside? @generate "body_statement/do_block") (#eq? @_scope "scope") (#set! members "static {name}() -> Relation<Self>"))
((call !receiver method: (identifier) @_scope arguments: (argument_list . (simple_symbol) @name . [(lambda) (call !receiver block: (_))])) @generate
  (#inside? @generate "body_statement/do_block") (#eq? @_scope "scope") (#set! members "{name}() -> Relation<Self>"))

; Each value of an enum is a test, a setter and a scope.

((call
  !receiver method: (identifier) @_enum
  arguments: [
    (argument_list . (simple_symbol) @label . [(array (_)+ @name) (symbol_array (_)+ @name) (string_array (_)+ @name) (hash (pair key: (_) @name)+)])
    (argument_list . (simple_symbol) @label (pair key: (_) @name value: [(integer) (string)])+)
    (argument_list . (pair key: (_) @label value: [(array (_)+ @name) (symbol_array (_)+ @name) (string_array (_)+ @name) (hash (pair key: (_) @name)+)]))
  ] @check.all)
  @generate (#eq? @_enum "enum") (#not-contains? @check.all "prefix" "suffix")
  (#set! members "{name}?(); {name}!(); static {name}() -> Relation<Self>; static not_{name}() -> Relation<Self>"))
((call
  !receiver method: (identifier) @_enum
  arguments: (argument_list
    . [(simple_symbol) @label (pair key: (_) @label value: [(array (_)+ @name) (symbol_array (_)+ @name) (hash (pair key: (_) @name)+)])]
    [(array (_)+ @name) (symbol_array (_)+ @name) (hash (pair key: (_) @name)+)]?
    (pair key: (_) @_key value: [(true) (_) @alias])))
  @generate (#eq? @_enum "enum") (#last-name? @_key "prefix" "_prefix")
  (#set! members "{alias|label}_{name}?(); {alias|label}_{name}!(); static {alias|label}_{name}() -> Relation<Self>"))
((call
  !receiver method: (identifier) @_enum
  arguments: (argument_list
    . [(simple_symbol) @label (pair key: (_) @label value: [(array (_)+ @name) (symbol_array (_)+ @name) (hash (pair key: (_) @name)+)])]
    [(array (_)+ @name) (symbol_array (_)+ @name) (hash (pair key: (_) @name)+)]?
    (pair key: (_) @_key value: [(true) (_) @alias])))
  @generate (#eq? @_enum "enum") (#last-name? @_key "suffix" "_suffix")
  (#set! members "{name}_{alias|label}?(); {name}_{alias|label}!(); static {name}_{alias|label}() -> Relation<Self>"))

; Active Support's `delegate`, and Forwardable's

((call
  !receiver method: (identifier) @_delegate
  arguments: (argument_list (simple_symbol)+ @name (pair key: (_) @_to value: (_) @label)) @check.all)
  @generate (#eq? @_delegate "delegate") (#last-name? @_to "to") (#not-contains? @check.all "prefix:" ":prefix =>")
  (#inside? @generate "body_statement/class" "body_statement/module" "body_statement/singleton_class" "body_statement/do_block/call/body_statement/module")
  (#set! members "symbol uses {name} -> Self.{label}.{name}"))
((call
  !receiver method: (identifier) @_delegate
  arguments: (argument_list
    (simple_symbol)+ @name [(pair key: (_) @_to value: (_) @label) (pair key: (_) @_prefix value: [(true) (_) @alias])]+) @check.all)
  @generate (#eq? @_delegate "delegate") (#last-name? @_to "to") (#last-name? @_prefix "prefix") (#contains? @check.all "prefix:" ":prefix =>")
  (#inside? @generate "body_statement/class" "body_statement/module" "body_statement/singleton_class" "body_statement/do_block/call/body_statement/module")
  (#set! members "symbol uses {alias|label}_{name} -> Self.{label}.{name}"))
((call !receiver method: (identifier) @_delegate arguments: (argument_list . (simple_symbol) @label (simple_symbol)+ @name)) @generate
  (#eq? @_delegate "def_delegators") (#inside? @generate "body_statement/class" "body_statement/module") (#set! members "symbol uses {name} -> Self.{label}.{name}"))
((call !receiver method: (identifier) @_delegate arguments: (argument_list . (simple_symbol) @label . (simple_symbol) @name . (simple_symbol)? @alias)) @generate
  (#eq? @_delegate "def_delegator") (#inside? @generate "body_statement/class" "body_statement/module")
  (#set! members "symbol uses {alias|name} -> Self.{label}.{name}"))
