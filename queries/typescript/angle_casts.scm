; `<T>value`, which only files without JSX can hold.
(type_assertion (type_arguments (_) @type) (_) @value) @forward
