; How strings are spelled, for the paths and the addresses of frameworks.

[(string_literal) (raw_string_literal)] @string
(reference_expression value: (_) @item) @string
