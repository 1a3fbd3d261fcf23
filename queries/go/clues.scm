((comment) @clue.output
  (#starts-with? @clue.output "// Output:" "//Output:" "// output:" "//output:" "// OUTPUT:"
    "// Unordered output:" "// Unordered Output:" "// unordered output:"))
