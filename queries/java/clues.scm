; With one of these a test is reported under another name than its method's, or needs other tests.

([(marker_annotation name: (_) @_name) (annotation name: (_) @_name)] @clue.runs_whole
  (#last-name? @_name "RunWith" "ParameterizedClass" "ClassTemplate" "Factory"))
((element_value_pair key: (_) @_key) @clue.runs_whole (#starts-with? @_key "dependsOn"))

; A suite that looks for its members

((annotation name: (_) @_name) @clue.searches (#last-name? @_name "SelectPackages"))
((class_literal (_) @_class) @clue.searches (#ends-with? @_class "ClasspathSuite"))
