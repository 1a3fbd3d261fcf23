; What becomes of the result of a call. Without a pattern it is used as one value.

(expression_statement (method_invocation) @item) @result.dropped
[(return_statement (method_invocation) @item) (lambda_expression body: (method_invocation) @item)] @result.forwarded
