; The full name of a class.
(type_identifier) @use
(scoped_type_identifier . (_) @path (type_identifier) @name .) @member
