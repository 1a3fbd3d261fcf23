; Tests that run only on some platforms

((identifier) @clue.conditional (#any-of? @clue.conditional "TestOn" "testOn"))
