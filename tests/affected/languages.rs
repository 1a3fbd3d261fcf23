//! The command of each runner that is not run here. The projects are those of the cases.

use std::collections::BTreeMap;

use crate::support::Repo;

fn commands(case: &str) -> String {
    let path = format!("{}/fixtures/cases/affected/{case}.toml", env!("CARGO_MANIFEST_DIR"));
    let case: toml::Table = std::fs::read_to_string(path).unwrap().parse().unwrap();
    let repo = Repo::new();
    for commit in case["commit"].as_array().unwrap() {
        let files: BTreeMap<String, String> = commit["files"].clone().try_into().unwrap();
        files.iter().for_each(|(path, text)| repo.write(path, text));
        repo.commit(&[]);
    }
    let answer = repo.json(&["affected", "HEAD~1..HEAD"]);
    let runner = answer["tests"][0]["runner"].as_str().unwrap_or_else(|| panic!("{answer}"));
    repo.text(&["affected", "HEAD~1..HEAD", "--runner", runner])
}

#[test]
fn each_runner_is_asked_for_the_selection_in_its_own_terms() {
    let cases = [
        "swift-xctest-and-testing",
        "objc-xctest",
        "dart-test",
        "flutter-test",
        "kotlin-junit-and-kotest",
        "scala-sbt",
        "dotnet-test",
        "phpunit",
        "pest",
        "rspec",
        "minitest",
        "rails",
        "googletest",
        "busted",
        "dunit",
        "vitest-svelte-and-vue",
    ];
    insta::assert_snapshot!(cases.map(|case| format!("# {case}\n{}", commands(case))).concat());
}
