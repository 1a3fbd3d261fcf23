; Code that runs around every test of an assembly or a namespace

((attribute name: (_) @_name) @clue.shared_setup
  (#contains? @_name "SetUpFixture" "AssemblyInitialize" "AssemblyFixture" "ModuleInitializer" "CollectionDefinition"))
((base_list) @clue.shared_setup (#contains? @clue.shared_setup "AssemblyFixture"))

(preproc_if) @clue.conditional
