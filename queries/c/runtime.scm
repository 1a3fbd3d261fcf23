; A string that is a name has a site of its own. The words of the others are for people.

(string_literal) @run.prose
