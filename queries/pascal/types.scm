(typerefDot lhs: (_) @path rhs: (identifier) @name) @member
(typerefTpl entity: (_) @item args: (_) @type_arguments) @applied
(typerefPtr operand: (_) @item) @forward
((declArray (type) @item .) @builtin (#set! name "TArray"))
((declString) @builtin (#set! name "string"))
(declMetaClass (typeref) @type) @class_of
[(declSet) (declProcRef)] @forward
