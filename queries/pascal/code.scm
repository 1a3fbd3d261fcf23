((moduleName) @import.all (#inside? @import.all "declUses") (#set! bare) (#set! local))
[(moduleName) (procAttribute) (procExternal) (declLabels) (label) (goto) (guid) (asm) (rttiAttributes)] @skip
((interface) @section (#set! exported))

; Types. Their members stand beside their headers.

(declType type: [(declClass . (_) .) (declIntf . (_) .)]) @skip
((declType name: [(genericTpl entity: (_) @name) (_) @name] type: (declClass (kRecord))) @define.struct (#set! bodiless))
((declType name: [(genericTpl entity: (_) @name) (_) @name] type: (declClass parent: (typeref)* @item)) @define.class (#set! bodiless))
((declType name: [(genericTpl entity: (_) @name) (_) @name] type: (declIntf parent: (typeref)* @item)) @define.interface (#set! bodiless))
((declType name: (_) @_name type: (declHelper (kFor) . (typeref) @type)) @define.impl (#set! bodiless))
((declType name: (_) @name type: (type (declEnum) @body)) @define.enum (#set! embedded))
((declEnumValue name: (_) @name) @define.variable (#set! constant) (#set! static))
((declType name: [(genericTpl entity: (_) @name) (_) @name] type: (type (declProcRef args: (_)? @parameters type: (_)? @type))) @define.class (#set! delegate))
(declType name: [(genericTpl entity: (_) @name) (_) @name] type: (_) @type) @define.type
(genericArg name: (_)+ @name type: (_)? @type) @define.generic
((declSection (kPrivate)) @section (#set! private))
((kClass) @modifier (#inside? @modifier "declProc" "declProp") (#set! static))

; Routines

((defProc header: (declProc (kConstructor) name: (_) @name args: (_)? @parameters) body: (_) @body) @define.function
  (#set! constructor) (#set! parameters_first))
((defProc header: (declProc name: [(genericTpl entity: (_) @name) (_) @name] args: (_)? @parameters type: (_)? @type) body: (_) @body) @define.function
  (#set! parameters_first))
((declProc name: [(genericTpl entity: (_) @name) (_) @name] args: (_)? @parameters type: (_)? @type) @define.function
  (#inside? @define.function "declIntf"))
(declProc name: (_) @name args: (_)? @parameters type: (_)? @type [(procAttribute (kAbstract)) (procExternal)]) @define.function
((declProc (kConstructor) name: (_) @name args: (_)? @parameters) @define.function (#set! constructor) (#set! prototype))
((declProc name: [(genericTpl entity: (_) @name) (_) @name] args: (_)? @parameters type: (_)? @type) @define.function (#set! prototype))
((lambda args: (_)? @parameters type: (_)? @type body: (_) @body) @define.function (#set! parameters_first))
(declArg name: (identifier)+ @pattern type: (_)? @type defaultValue: (_)? @value) @parameter

; Properties and variables

(declProp name: (_) @name args: (_)? @_index type: (_)? @type) @define.variable
((declConst name: (_) @pattern type: (_)? @type defaultValue: (_) @value) @variable (#set! constant) (#set! static))
[
  (declField name: (identifier)+ @pattern type: (_) @type)
  (declVar name: (identifier)+ @pattern type: (_) @type defaultValue: (_)? @value)
  (varDef (identifier) @pattern type: (_) @type)
  (assignment lhs: (varAssignDef (identifier) @pattern type: (_)? @type) rhs: (_) @value)
] @variable
((exceptionHandler variable: (identifier) @pattern exception: (_) @type) @variable (#set! scoped))
(with entity: (_)+ @value) @with
(identifier) @bind.name

; Expressions. A routine's name is a call.

((identifier) @this (#any-of? @this "Self" "self" "SELF"))
(identifier) @use
(genericDot) @qualified
((genericArgs) @type_list (#not-inside? @type_list "genericTpl/declType" "genericTpl/declProc"))
(kNil) @nothing
((inherited (identifier) @name) @member (#set! of_super))
((inherited) @call (#set! props))
(exprDot lhs: (_) @object rhs: (identifier) @name) @member
(exprTpl entity: (_) @item args: (_)+ @type) @applied
(exprCall entity: (_) @callee args: (_)? @arguments) @call
((exprSubscript entity: (_) @value) @forward (#set! via "__index?"))
[(exprParens (_) @item) (exprUnary operand: (_) @item) (defaultValue (_) @item .) (exprBinary lhs: (_) @item operator: [(kAdd) (kSub) (kMul)])]
  @forward
(exprBinary lhs: (_) @value operator: (kAs) rhs: (_) @type) @forward
((literalString) @builtin (#set! name "string") (#set! text))
((literalNumber) @builtin (#set! name "Integer"))
([(kTrue) (kFalse)] @builtin (#set! name "Boolean"))
((block) @block (#set! scoped))

["," ";"] @layout.ignore
(exprParens) @layout.transparent
