; Markup that uses a component calls it. A name in lower case is an HTML tag.
((jsx_opening_element name: (identifier) @callee type_arguments: (_)? @type_arguments) @call
  (#capitalised? @callee) (#set! props) (#set! implicit "children key ref") (#set! ignored "key ref"))
((jsx_self_closing_element name: (identifier) @callee type_arguments: (_)? @type_arguments) @call
  (#capitalised? @callee) (#set! props) (#set! implicit "key ref") (#set! ignored "key ref"))
((jsx_opening_element name: (member_expression) @callee) @call
  (#set! props) (#set! implicit "children key ref") (#set! ignored "key ref"))
((jsx_self_closing_element name: (member_expression) @callee) @call
  (#set! props) (#set! implicit "key ref") (#set! ignored "key ref"))
([
  (jsx_element)
  (jsx_opening_element name: (_) @_tag)
  (jsx_self_closing_element name: (_) @_tag)
] @builtin (#set! name "Element"))
(jsx_closing_element) @skip
(jsx_namespace_name) @skip
((jsx_attribute . (_) @name (jsx_expression (_) @item)) @keyword (#set! field) (#set! quiet))

(jsx_text) @layout.prose
