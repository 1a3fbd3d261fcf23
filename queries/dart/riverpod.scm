; Riverpod's generator. What it would write is declared here, so a committed `.g.dart` is not needed.
; Since version 3 the name of a provider drops a final `Notifier`.

((annotation name: (_) @_name) @generate (#any-of? @_name "riverpod" "Riverpod") (#set! marks "provided"))

; A function. Of the rules that fit, the first gives the provider its type.
((function_declaration (annotation) signature: (function_signature return_type: (_) @type)) @generate (#set! when "provided")
  (#starts-with? @type "Future<" "FutureOr<") (#set! members "{name:uncapital}Provider -> FutureProvider<type.__await()>"))
((function_declaration (annotation) signature: (function_signature return_type: (_) @type)) @generate (#set! when "provided")
  (#starts-with? @type "Stream<") (#set! members "{name:uncapital}Provider -> StreamProvider<type.*>"))
((function_declaration (annotation)) @generate (#set! when "provided")
  (#set! members "{name:uncapital}Provider -> Provider<type>"))
((function_declaration (annotation)) @generate (#set! when "provided") (#set! members "quiet class {Name}Ref -> Ref"))

; A class. Its provider runs `build`, and stands for the class too.
((method_declaration signature: (method_signature (function_signature return_type: (_) @type name: (_) @_name))) @generate
  (#eq? @_name "build") (#starts-with? @type "Future<" "FutureOr<") (#set! when "provided")
  (#set! members "outer quiet class _${class} -> AsyncNotifier<type.__await()>")
  (#set! members "outer {class:uncapital}Provider -> AsyncNotifierProvider<{class}, type.__await()>")
  (#set! members "outer {class:before(Notifier):uncapital}Provider -> AsyncNotifierProvider<{class}, type.__await()>"))
((method_declaration signature: (method_signature (function_signature return_type: (_) @type name: (_) @_name))) @generate
  (#eq? @_name "build") (#starts-with? @type "Stream<") (#set! when "provided")
  (#set! members "outer quiet class _${class} -> AsyncNotifier<type.*>")
  (#set! members "outer {class:uncapital}Provider -> AsyncNotifierProvider<{class}, type.*>")
  (#set! members "outer {class:before(Notifier):uncapital}Provider -> AsyncNotifierProvider<{class}, type.*>"))
((method_declaration signature: (method_signature (function_signature return_type: (_) @type name: (_) @_name))) @generate
  (#eq? @_name "build") (#not-starts-with? @type "Future<" "FutureOr<" "Stream<") (#set! when "provided")
  (#set! members "outer quiet class _${class} -> Notifier<type>")
  (#set! members "outer {class:uncapital}Provider -> NotifierProvider<{class}, type>")
  (#set! members "outer {class:before(Notifier):uncapital}Provider -> NotifierProvider<{class}, type>"))
((class_declaration (annotation)) @generate (#set! when "provided")
  (#set! members "outer shared {class:uncapital}Provider -> NotifierProvider<{class}, _>")
  (#set! members "outer shared {class:before(Notifier):uncapital}Provider -> NotifierProvider<{class}, _>"))
