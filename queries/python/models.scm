; The members that the fields of models and named tuples generate.

; A relation has the mark `to`, for the class that it leads to, and `back`, for what that class calls
; it. `src/lang/python/models.rs` finds the members of `__repository`.

((assignment
  right: (call
    function: (_) @_field
    arguments: [
      (argument_list . [(identifier) (attribute)] @label)
      (argument_list (keyword_argument name: (_) @_key value: [(identifier) (attribute)] @label))
    ]))
  @generate (#inside? @generate "expression_statement/block/class_definition")
  (#ends-with? @_field "ForeignKey" "OneToOneField" "ManyToManyField" "ParentalKey" "GenericRelation" "relationship")
  (#any-of? @_key "to" "argument") (#not-contains? @label "settings." "AUTH_USER_MODEL")
  (#set! marks "to={label}"))
((assignment
  right: (call
    function: (_) @_field
    arguments: [
      (argument_list . (string (string_content) @label))
      (argument_list (keyword_argument name: (_) @_key value: (string (string_content) @label)))
    ]))
  @generate (#inside? @generate "expression_statement/block/class_definition")
  (#ends-with? @_field "ForeignKey" "OneToOneField" "ManyToManyField" "ParentalKey" "GenericRelation" "relationship")
  (#any-of? @_key "to" "argument") (#not-eq? @label "self")
  (#set! marks "to=__repository.{label}"))
((assignment
  right: (call
    function: (_) @_field
    arguments: [
      (argument_list . (string (string_content) @_to))
      (argument_list (keyword_argument name: (_) @_key value: (string (string_content) @_to)))
    ]))
  @generate (#inside? @generate "expression_statement/block/class_definition")
  (#ends-with? @_field "ForeignKey" "OneToOneField" "ManyToManyField") (#eq? @_key "to") (#eq? @_to "self")
  (#set! marks "to={class}"))
((assignment
  right: (call
    function: (_) @_field
    arguments: [
      (argument_list . [(identifier) (attribute) (call)] @_to)
      (argument_list (keyword_argument name: (_) @_key value: (_) @_to))
    ]))
  @generate (#inside? @generate "expression_statement/block/class_definition")
  (#ends-with? @_field "ForeignKey" "OneToOneField" "ManyToManyField") (#eq? @_key "to")
  (#contains? @_to "AUTH_USER_MODEL" "get_user_model")
  (#set! marks "to=__repository.__user"))
((assignment
  right: (call
    arguments: (argument_list
      (keyword_argument
        name: (_) @_key
        value: [(string (string_content) @label) (call arguments: (argument_list . (string (string_content) @label)))]))))
  @generate (#inside? @generate "expression_statement/block/class_definition")
  (#any-of? @_key "related_name" "backref") (#set! marks "back={label}"))

; Django. What has fields is a model, also if its base is another package's. The manager of a relation
; is like that of its model.

((class_definition
  superclasses: (_) @_bases
  body: (block (expression_statement (assignment right: (call function: (attribute) @_field)))))
  @generate (#not-contains? @_bases "models.Model") (#starts-with? @_field "models.") (#ends-with? @_field "Field" "ForeignKey")
  (#set! imports "django.db") (#set! members "outer class {class} -> __repository::__model"))
((assignment right: (attribute attribute: (_) @_setting)) @generate
  (#inside? @generate "expression_statement/module") (#eq? @_setting "AUTH_USER_MODEL")
  (#set! imports "django.db") (#set! members "{name} -> __repository::__user.__class__"))
((assignment !type right: (call function: (_) @_field)) @generate
  (#inside? @generate "expression_statement/block/class_definition")
  (#ends-with? @_field "ForeignKey" "OneToOneField" "ParentalKey") (#set! members "{name} -> {to}|object"))
((assignment right: (call function: (_) @_field)) @generate
  (#inside? @generate "expression_statement/block/class_definition")
  (#ends-with? @_field "ForeignKey" "ParentalKey") (#set! when "to")
  (#set! members "{name}_id -> int; <{to}>::{back} -> {class}.objects"))
((assignment right: (call function: (_) @_field)) @generate
  (#inside? @generate "expression_statement/block/class_definition")
  (#ends-with? @_field "OneToOneField") (#set! members "{name}_id -> int; <{to}>::{back|class:lower} -> {class}"))
((assignment right: (call function: (_) @_field)) @generate
  (#inside? @generate "expression_statement/block/class_definition")
  (#ends-with? @_field "ManyToManyField" "GenericRelation")
  (#set! members "{name} -> {to}.objects|object; <{to}>::{back} -> {class}.objects"))
((assignment right: (call function: (_) @_field)) @generate
  (#inside? @generate "expression_statement/block/class_definition")
  (#ends-with? @_field "ForeignKey" "ParentalKey" "ManyToManyField") (#set! when "!back")
  (#set! members "<{to}>::{class:lower}_set -> {class}.objects"))
((assignment right: (call arguments: (argument_list (keyword_argument name: (_) @_key)))) @generate
  (#inside? @generate "expression_statement/block/class_definition") (#eq? @_key "choices")
  (#set! imports "django.db") (#set! members "get_{name}_display() -> str"))

; A generic view finds its object by its `model` or its `queryset`. Another base could do otherwise.

((class_definition
  superclasses: [(argument_list . (_) @_base .) (argument_list . (_) @_base . (_) @_base .)]
  body: (block (expression_statement (assignment left: (identifier) @_key right: [(identifier) (attribute)] @label))))
  @generate (#eq? @_key "model") (#set! imports "django.views")
  (#last-name? @_base "DetailView" "CreateView" "UpdateView" "DeleteView" "ListView" "LoginRequiredMixin" "PermissionRequiredMixin" "UserPassesTestMixin")
  (#set! members "quiet get_object(...) -> {label}; quiet get_queryset() -> {label}.objects; quiet object -> {label}"))
((class_definition
  superclasses: [(argument_list . (_) @_base .) (argument_list . (_) @_base . (_) @_base .)]
  body: (block (expression_statement (assignment left: (identifier) @_key right: (call)))))
  @generate (#eq? @_key "queryset") (#set! imports "rest_framework")
  (#last-name? @_base "ModelViewSet" "ReadOnlyModelViewSet" "GenericViewSet" "GenericAPIView" "RetrieveAPIView" "ListAPIView"
    "ListCreateAPIView" "RetrieveUpdateDestroyAPIView" "ListModelMixin" "RetrieveModelMixin")
  (#set! members "quiet get_object() -> Self.queryset.*; quiet get_queryset() -> Self.queryset"))

; SQLAlchemy. Only the foreign keys would tell whether a relationship without a type is a list.

((assignment !type right: (call function: (_) @_field arguments: (_) @_options)) @generate
  (#inside? @generate "expression_statement/block/class_definition")
  (#last-name? @_field "relationship") (#not-contains? @_options "dynamic")
  (#set! members "{name} -> __OneOrMany<{to}|object>"))
((assignment !type right: (call function: (_) @_field arguments: (_) @_options)) @generate
  (#inside? @generate "expression_statement/block/class_definition")
  (#last-name? @_field "relationship") (#contains? @_options "dynamic") (#set! members "{name} -> {to}.query|object"))
((assignment right: (call function: (_) @_field)) @generate
  (#inside? @generate "expression_statement/block/class_definition")
  (#last-name? @_field "relationship") (#set! members "<{to}>::{back} -> __OneOrMany<{class}>"))

; Named tuples that a call makes: a class by `code.scm`, or the base of one.

([
  (assignment
    left: (identifier)
    !type
    right: (call
      function: (_) @_make
      arguments: (argument_list . (_) . [(string) @name (list (string)+ @name) (tuple (string)+ @name) (list (tuple . (string) @name (_) @type)+)])))
  (class_definition
    superclasses: (argument_list
      (call
        function: (_) @_make
        arguments: (argument_list . (_) . [(string) @name (list (string)+ @name) (tuple (string)+ @name) (list (tuple . (string) @name (_) @type)+)]))))
] @generate (#last-name? @_make "namedtuple" "NamedTuple") (#set! members "symbol {name} -> @type"))
([
  (assignment left: (identifier) !type right: (call function: (_) @_make))
  (class_definition superclasses: (argument_list (call function: (_) @_make)))
] @generate (#last-name? @_make "namedtuple" "NamedTuple") (#set! members "outer class {class} -> NamedTuple"))
