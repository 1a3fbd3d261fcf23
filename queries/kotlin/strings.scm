; How strings are spelled, for the paths and the addresses of frameworks.

(string_literal [(string_content) @label (interpolated_identifier) @item (interpolated_expression (_) @item)]*) @string
(additive_expression . (_) @item "+" (_) @item) @string
(collection_literal (_)+ @item) @string.either
