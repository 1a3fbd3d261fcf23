; A base that a call makes, such as `Struct.new(:a)`, is not known.
(call) @forward
