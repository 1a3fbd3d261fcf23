; DUnit, DUnitX and FPCUnit

((identifier) @clue.runner (#any-case-of? @clue.runner "TestFramework" "fpcunit"))
((identifier) @clue.tests
  (#any-case-of? @clue.tests "RegisterTest" "RegisterTests" "RegisterTestFixture" "RegisterTestDecorator" "TTestCase" "TestFixture"))
