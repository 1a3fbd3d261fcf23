; Shared examples run only where they are included, and a guard may skip the whole file.

((call method: (identifier) @_name) @clue.conditional (#starts-with? @_name "shared_"))
([(if) (unless) (return) (if_modifier body: (return)) (unless_modifier body: (return))] @clue.conditional
  (#inside? @clue.conditional "program"))
