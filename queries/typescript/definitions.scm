; Functions

(function_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @define.function
(generator_function_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @define.function
(function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @define.function

(arrow_function parameter: (_) @pattern body: (_) @body) @define.function
(arrow_function parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @define.function
([
  (function_expression name: (_)? @alias parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  (generator_function name: (_)? @alias parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
] @define.function (#set! own_this))

(variable_declarator
  name: (identifier) @name
  type: (_)? @type
  value: [(arrow_function) (function_expression) (generator_function)] @definition) @define.function

; `Type.prototype.name = function` and `object.name = function`
((assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @receiver property: (_) @_prototype)
    property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)] @definition)
  @define.function (#eq? @_prototype "prototype"))
(assignment_expression
  left: (member_expression object: (identifier) @receiver property: (_) @name)
  right: [(function_expression) (generator_function)] @definition) @define.function

((call_expression
  function: (identifier) @check.runner
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)] @definition))
  @define.test (#any-of? @check.runner "it" "test" "fit" "xit" "xtest" "specify"))
((call_expression
  function: [(member_expression) (call_expression)] @check.runner
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)] @definition))
  @define.test
  (#starts-with? @check.runner "it." "test.only" "test.skip" "test.each" "test.for" "test.concurrent" "test.fail" "test.runIf" "Deno.test"))

; Parameters

(required_parameter pattern: (this)) @skip
((required_parameter pattern: (rest_pattern (_) @pattern) type: (_)? @type) @parameter (#set! rest) (#set! via "*"))
((required_parameter (accessibility_modifier) @check.access pattern: (_) @pattern type: (_)? @type value: (_)? @value) @parameter
  (#eq? @check.access "private") (#set! declares_field) (#set! private))
((required_parameter pattern: (_) @pattern type: (_ (predefined_type) @check.type) @type) @parameter
  (#eq? @check.type "void") (#set! optional))
([
  (required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @pattern type: (_)? @type value: (_)? @value)
] @parameter (#set! declares_field))
((optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @pattern type: (_)? @type) @parameter
  (#set! declares_field) (#set! optional))
(required_parameter pattern: (_) @pattern type: (_)? @type value: (_)? @value) @parameter
((optional_parameter pattern: (_) @pattern type: (_)? @type value: (_)? @value) @parameter (#set! optional))
(type_parameter name: (_) @name constraint: (_)? @type value: (_)? @value) @define.generic

; Classes and interfaces

(class_declaration name: (_) @name body: (_) @body) @define.class
((abstract_class_declaration name: (_) @name body: (_) @body) @define.class (#set! abstract))
(variable_declarator name: (identifier) @name value: (class) @definition) @define.class
(class name: (_)? @_name body: (_) @body) @define.class
(interface_declaration name: (_) @name body: (_) @body) @define.interface

(extends_clause value: (_) @object type_arguments: (_)? @type_arguments) @extends
(extends_type_clause type: (_)+ @type) @extends
(implements_clause (_)+ @type) @implements

((method_definition name: (_) @name parameters: (_) @parameters body: (_) @body) @define.function
  (#eq? @name "constructor") (#set! constructor))
((method_signature name: (_) @name parameters: (_) @parameters) @define.function
  (#eq? @name "constructor") (#set! constructor))
((method_definition name: (private_property_identifier) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @define.function (#set! private))
((method_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
  @define.function (#set! binds_this))
((method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @define.function (#set! minor))
((abstract_method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @define.function
  (#set! abstract))

(public_field_definition
  name: (_) @name
  type: (_)? @type
  value: [(arrow_function) (function_expression)] @definition) @define.function
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @define.variable
((property_signature name: (_) @name type: (_)? @type) @define.variable (#set! minor))
((index_signature name: (_) @_key index_type: (_) @_key type: (_) @type) @define.variable
  (#set! name "__index") (#set! hidden))
((call_signature parameters: (_) @parameters return_type: (_)? @type) @define.function
  (#set! name "__call") (#set! hidden))
((construct_signature parameters: (_) @parameters type: (_)? @type) @define.function
  (#set! name "__call") (#set! hidden))

("static" @modifier (#set! static))
("async" @modifier (#set! async))
("get" @modifier (#set! property))
("set" @modifier (#set! property) (#set! setter))
((accessibility_modifier) @modifier (#eq? @modifier "private") (#set! private))
((accessibility_modifier) @modifier (#eq? @modifier "protected") (#set! protected))
((override_modifier) @modifier (#set! overriding))
("abstract" @modifier (#inside? @modifier "public_field_definition") (#set! abstract))
("?" @modifier (#inside? @modifier "property_signature" "method_signature" "public_field_definition" "abstract_method_signature")
  (#set! dispensable))
((decorator [(identifier) (member_expression)]? @callee) @decorator (#set! decorated))

; Object literals

((object) @define.record (#set! props))
; One that a function keeps or returns is an object with methods, and not the options of a call.
((pair key: [(property_identifier) (string)] @name value: (arrow_function) @definition) @define.function
  (#inside? @define.function "object/variable_declarator" "object/return_statement"))
((pair key: [(property_identifier) (string)] @name value: (function_expression) @definition) @define.function
  (#inside? @define.function "object/variable_declarator" "object/return_statement") (#set! binds_this))
((pair key: [(property_identifier) (string)] @name value: (arrow_function) @definition) @define.function (#set! minor))
((pair key: [(property_identifier) (string)] @name value: (function_expression) @definition) @define.function
  (#set! minor) (#set! binds_this))
((pair key: (computed_property_name) value: (_) @value) @define.variable (#set! name "__index") (#set! hidden))
((pair key: (_) @name value: (_) @value) @define.variable (#set! hidden))
(shorthand_property_identifier) @shorthand

; Types, enums and namespaces

(type_alias_declaration name: (_) @name value: (_) @type) @define.type
(enum_declaration name: (_) @name body: (_) @body) @define.enum
((enum_assignment name: (_) @name value: (_) @value) @define.variable (#set! variant))
((property_identifier) @variable (#inside? @variable "enum_body") (#set! variant))
([
  (internal_module name: (_) @name body: (_)? @body)
  (module name: (_) @name body: (_)? @body)
] @define.module (#set! unqualified))
((ambient_declaration "global" (statement_block) @body) @define.module
  (#set! name "<global>") (#set! hidden) (#set! unqualified))

; Variables

((lexical_declaration "const") @declaration (#set! constant))
((variable_declaration) @declaration (#set! hoisted))
[(lexical_declaration) (ambient_declaration)] @declaration
(variable_declarator name: (_) @pattern type: (_)? @type value: (_)? @value) @variable
((for_in_statement left: (_) @pattern "of" right: (_) @value) @variable (#set! scoped) (#set! via "*"))
((for_in_statement left: (_) @pattern) @variable (#set! scoped))
((catch_clause parameter: (_) @pattern type: (_)? @type) @variable (#set! scoped))
((assignment_expression "using" left: (_) @pattern right: (_) @value) @variable (#set! local))
(assignment_expression left: (_) @pattern right: (_) @value) @assign
(augmented_assignment_expression left: (_) @pattern ["??=" "||="] right: (_) @value) @assign

(identifier) @bind.name
(shorthand_property_identifier_pattern) @bind.member
(array_pattern) @bind.sequence
(pair_pattern key: [(property_identifier) (string)] @name value: (_) @pattern) @bind.member
(object_assignment_pattern left: (shorthand_property_identifier_pattern) @name right: (_) @value) @bind.member
(assignment_pattern left: (_) @pattern right: (_) @value) @bind.wrapped
