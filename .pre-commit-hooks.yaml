- id: revgraph
  name: revgraph
  description: Refuse a commit that breaks a reference. pre-commit builds revgraph with cargo.
  entry: revgraph diff --staged --fail-on broken
  language: rust
  pass_filenames: false
  # A commit that only deletes files gives pre-commit no file names, and is the likeliest to break.
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"

- id: revgraph-system
  name: revgraph
  description: Refuse a commit that breaks a reference, with the revgraph that is on the PATH.
  entry: revgraph diff --staged --fail-on broken
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
