(package (full_ident) @name) @package
((import "public" path: (_) @source) @import.whole (#set! name "<public import>"))
((import path: (_) @source) @import.whole (#set! name "<import>"))

((service (service_name) @name) @define.interface (#set! bodiless))
(rpc (rpc_name) @name) @define.function
[(message (message_name) @name (message_body) @body) (group (message_name) @name (message_body) @body)] @define.struct
(enum (enum_name) @name (enum_body) @body) @define.enum
((enum_field . (identifier) @name) @define.variable (#set! variant))
[(field (type) @type . (identifier) @name) (oneof_field (type) @type . (identifier) @name) (map_field (type) @type . (identifier) @name)]
  @define.variable

(message_or_enum_type) @qualified

[";" ","] @layout.ignore
